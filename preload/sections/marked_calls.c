// Begins and ends the sections and phases of marked functions.
#include "preload/sections/marked_calls.h"

#include "preload/phases/phases.h"
#include "preload/process/board.h"
#include "preload/sections/sections.h"
#include "preload/system/memory.h"

// Only the outermost call does. All the functions that one FUNC matches share its label.
static bool begins_section(const struct board_mark *mark) {
    for (const struct marked_call *call = LOAD(thread.marked_call); call; call = call->outer) {
        if (call->section_label == mark->section_label) return false;
    }
    return mark->section_label != 0;
}

bool marked_call_begins(const struct board_mark *mark) {
    return mark && (mark->timer_label || begins_section(mark));
}

void marked_call_begin(const struct board_mark *mark, uint32_t depth) {
    if (!marked_call_begins(mark)) return;
    struct marked_call *call = thread.tables->spare_marked_calls;
    if (!call) call = memory_allocate(sizeof *call);
    if (!call) return;
    thread.tables->spare_marked_calls = call->outer;
    *call = (struct marked_call){.depth = depth, .outer = thread.marked_call};
    if (begins_section(mark)) {
        call->section_label = mark->section_label;
        call->section = section_open(board->text + mark->section_label);
    }
    if (mark->timer_label) call->phase = phase_open(board->text + mark->timer_label);
    thread.marked_call = call;
}

void marked_call_end(uint32_t depth) {
    if (!marked_call_ends(depth)) return;
    struct marked_call *call = thread.marked_call;
    if (call->phase) phase_close(call->phase);
    if (call->section) section_close(call->section);
    thread.marked_call = call->outer;
    call->outer = thread.tables->spare_marked_calls;
    thread.tables->spare_marked_calls = call;
}
