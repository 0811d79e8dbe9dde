// Begins and ends the sections and phases of the functions that options name.
#include "preload/sections/chosen_calls.h"

#include "preload/phases/phases.h"
#include "preload/process/board.h"
#include "preload/sections/sections.h"
#include "preload/system/memory.h"

// Only the outermost call begins anything. All the functions that one FUNC matches share its label.
static bool is_outermost(uint32_t label) {
    for (const struct chosen_call *call = LOAD(thread.chosen_call); call; call = call->outer) {
        if (call->choice->section_label == label || call->choice->timer_label == label)
            return false;
    }
    return label != 0;
}

bool chosen_call_begins(const struct board_choice *choice) {
    return choice && (is_outermost(choice->section_label) || is_outermost(choice->timer_label));
}

void chosen_call_begin(const struct board_choice *choice, uint32_t depth) {
    if (!chosen_call_begins(choice)) return;
    struct chosen_call *call = thread.tables->spare_chosen_calls;
    if (!call) call = memory_allocate(sizeof *call);
    if (!call) return;
    thread.tables->spare_chosen_calls = call->outer;
    *call = (struct chosen_call){.depth = depth,
                                 .choice = choice,
                                 .generation = process.generation,
                                 .outer = thread.chosen_call};
    if (is_outermost(choice->section_label))
        call->section = section_open(board->text + choice->section_label);
    if (is_outermost(choice->timer_label))
        call->phase = phase_open(board->text + choice->timer_label);
    thread.chosen_call = call;
}

void chosen_call_end(uint32_t depth) {
    if (!chosen_call_ends(depth)) return;
    struct chosen_call *call = thread.chosen_call;
    if (call->phase) phase_close(call->phase);
    if (call->section && call->generation == process.generation) section_close(call->section);
    thread.chosen_call = call->outer;
    call->outer = thread.tables->spare_chosen_calls;
    thread.tables->spare_chosen_calls = call;
}

// The list is turned around, so that in it `outer` leads inwards.
struct chosen_call *chosen_calls_suspend(uint32_t base) {
    struct chosen_call *suspended = NULL;
    while (chosen_call_ends(base + 1)) {
        struct chosen_call *call = thread.chosen_call;
        if (call->phase) phase_close(call->phase);
        thread.chosen_call = call->outer;
        call->depth -= base;
        call->outer = suspended;
        suspended = call;
    }
    return suspended;
}

void chosen_calls_resume(struct chosen_call *outermost, uint32_t base) {
    while (outermost) {
        struct chosen_call *call = outermost;
        outermost = call->outer;
        if (call->phase) call->phase = phase_open(board->text + call->choice->timer_label);
        call->depth += base;
        call->outer = thread.chosen_call;
        thread.chosen_call = call;
    }
}
