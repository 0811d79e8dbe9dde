// Asks the launcher which of a module's functions its options name.
#include "preload/tables/choices.h"

#include <linux/futex.h>
#include <string.h>

#include "preload/process/board.h"
#include "preload/process/clock.h"
#include "preload/system/kernel.h"
#include "preload/tables/thread.h"

// Long enough to read the symbols of a very large program; it runs out only if the launcher hangs.
#define LONGEST_WAIT_NS (UINT64_C(30) * 1000000000)
enum { NAP_NS = 100 * 1000 * 1000 };

static struct board_request *find_request(const struct record_module *file) {
    uint32_t path_hash = module_path_hash(file);
    uint32_t count = ACQUIRE(board->request_count);
    for (uint32_t i = 0; i < count && i < BOARD_REQUEST_LIMIT; i++) {
        struct board_request *request = &board->requests[i];
        if (ACQUIRE(request->state) != BOARD_REQUEST_EMPTY && request->path_hash == path_hash &&
            memcmp(&request->identity, &file->identity, sizeof file->identity) == 0 &&
            memcmp(board->text + request->path, file->path, strlen(file->path) + 1) == 0) {
            return request;
        }
    }
    return NULL;
}

static struct board_request *post_request(const struct record_module *file) {
    uint32_t path = board_add_text(board, file->path, strlen(file->path) + 1);
    uint32_t index = path ? COUNT(board->request_count) : BOARD_REQUEST_LIMIT;
    if (index >= BOARD_REQUEST_LIMIT) return NULL;
    struct board_request *request = &board->requests[index];
    request->path = path;
    request->path_hash = module_path_hash(file);
    memcpy(&request->identity, &file->identity, sizeof file->identity);
    PUBLISH(request->state, BOARD_REQUEST_ASKED);
    KERNEL(utimensat, AT_FDCWD, settings.board_path);
    return request;
}

static bool await_answer(struct board_request *request) {
    const struct timespec nap = {.tv_nsec = NAP_NS};
    uint64_t start = clock_read_ns(CLOCK_MONOTONIC);
    uint64_t waited = 0;
    while (ACQUIRE(request->state) != BOARD_REQUEST_ANSWERED && !LOAD(board->closed) &&
           !board_launcher_died()) {
        KERNEL(futex, &request->state, FUTEX_WAIT, BOARD_REQUEST_ASKED, &nap);
        waited = clock_read_ns(CLOCK_MONOTONIC) - start;
        if (waited > LONGEST_WAIT_NS) STORE(board->closed, true);
    }
    __atomic_fetch_add(&board->waited_ns, waited, __ATOMIC_RELAXED);
    return ACQUIRE(request->state) == BOARD_REQUEST_ANSWERED;
}

static void ask_launcher(struct module *module) {
    uint64_t start_ticks = clock_ticks(thread.record);
    struct board_request *request = find_request(module->record);
    if (!request) request = post_request(module->record);
    if (request && await_answer(request)) {
        module->choices = &board->choices[request->first_choice];
        module->choice_count = request->choice_count;
    } else {
        module->choices = board->choices;
        COUNT(board->unanswered);
    }
    clock_leave_out_since(thread.record, start_ticks);
}

const struct board_choice *choice_find(struct module *module, uint64_t offset) {
    if (!board || !board->has_choices) return NULL;
    if (!module->choices) ask_launcher(module);
    for (uint32_t low = 0, high = module->choice_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (module->choices[middle].offset == offset) return &module->choices[middle];
        if (module->choices[middle].offset < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}
