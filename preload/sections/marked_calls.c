// Begins and ends the sections and phases of marked functions.
#include "preload/sections/marked_calls.h"

#include "preload/phases/phases.h"
#include "preload/process/board.h"
#include "preload/sections/sections.h"
#include "preload/system/memory.h"

// Only the outermost call begins anything. All the functions that one FUNC matches share its label.
static bool is_outermost(uint32_t label) {
    for (const struct marked_call *call = LOAD(thread.marked_call); call; call = call->outer) {
        if (call->mark->section_label == label || call->mark->timer_label == label) return false;
    }
    return label != 0;
}

bool marked_call_begins(const struct board_mark *mark) {
    return mark && (is_outermost(mark->section_label) || is_outermost(mark->timer_label));
}

void marked_call_begin(const struct board_mark *mark, uint32_t depth) {
    if (!marked_call_begins(mark)) return;
    struct marked_call *call = thread.tables->spare_marked_calls;
    if (!call) call = memory_allocate(sizeof *call);
    if (!call) return;
    thread.tables->spare_marked_calls = call->outer;
    *call = (struct marked_call){.depth = depth,
                                 .mark = mark,
                                 .generation = process.generation,
                                 .outer = thread.marked_call};
    if (is_outermost(mark->section_label))
        call->section = section_open(board->text + mark->section_label);
    if (is_outermost(mark->timer_label)) call->phase = phase_open(board->text + mark->timer_label);
    thread.marked_call = call;
}

void marked_call_end(uint32_t depth) {
    if (!marked_call_ends(depth)) return;
    struct marked_call *call = thread.marked_call;
    if (call->phase) phase_close(call->phase);
    if (call->section && call->generation == process.generation) section_close(call->section);
    thread.marked_call = call->outer;
    call->outer = thread.tables->spare_marked_calls;
    thread.tables->spare_marked_calls = call;
}

// The list is turned around, so that in it `outer` leads inwards.
struct marked_call *marked_calls_suspend(uint32_t base) {
    struct marked_call *suspended = NULL;
    while (marked_call_ends(base + 1)) {
        struct marked_call *call = thread.marked_call;
        if (call->phase) phase_close(call->phase);
        thread.marked_call = call->outer;
        call->depth -= base;
        call->outer = suspended;
        suspended = call;
    }
    return suspended;
}

void marked_calls_resume(struct marked_call *outermost, uint32_t base) {
    while (outermost) {
        struct marked_call *call = outermost;
        outermost = call->outer;
        if (call->phase) call->phase = phase_open(board->text + call->mark->timer_label);
        call->depth += base;
        call->outer = thread.marked_call;
        thread.marked_call = call;
    }
}
