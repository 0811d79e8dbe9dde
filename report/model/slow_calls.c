// Keeps a profile's slowest calls and its timeline in order, and within their bounds.
#include "report/model/slow_calls.h"

#include <string.h>

const char *call_ending_name(enum call_ending ending) {
    static const char *const names[CALL_ENDINGS] = {"returned", "unfinished", "cut off"};
    return names[ending];
}

void profile_add_slow_call(struct profile *profile, const struct slow_call *slow) {
    struct slow_call copy = *slow;
    copy.callers = g_memdup2(slow->callers, slow->caller_count * sizeof *slow->callers);
    g_array_append_val(profile->slowest, copy);
}

static int compare_places(const void *left, const void *right) {
    const struct call *one = left, *other = right;
    if (one->process != other->process) return COMPARE(one->process, other->process);
    if (one->tid != other->tid) return COMPARE(one->tid, other->tid);
    if (one->start_ns != other->start_ns) return COMPARE(one->start_ns, other->start_ns);
    return COMPARE(other->duration_ns, one->duration_ns);
}

static int compare_durations(const void *left, const void *right) {
    const struct call *one = left, *other = right;
    return COMPARE(other->duration_ns, one->duration_ns);
}

static int compare_slow_calls(const void *left, const void *right) {
    const struct call *one = &((const struct slow_call *)left)->call;
    const struct call *other = &((const struct slow_call *)right)->call;
    if (one->function != other->function) return COMPARE(one->function, other->function);
    int order = compare_durations(one, other);
    return order != 0 ? order : compare_places(one, other);
}

// Many thousands of deep stacks would be most of profile.db.
static void cut_stacks(GArray *slowest) {
    g_array_sort(slowest, compare_durations);  // a slow call begins with its call
    for (guint i = WHOLE_STACKS_KEPT; i < slowest->len; i++) {
        struct slow_call *slow = &g_array_index(slowest, struct slow_call, i);
        if (slow->caller_count <= CUT_STACK_CALLERS) continue;
        memmove((uint32_t *)slow->callers, slow->callers + slow->caller_count - CUT_STACK_CALLERS,
                CUT_STACK_CALLERS * sizeof *slow->callers);
        slow->caller_count = CUT_STACK_CALLERS;
        slow->callers_are_cut = true;
    }
    g_array_sort(slowest, compare_slow_calls);
}

static void settle_slowest(GArray *slowest) {
    g_array_sort(slowest, compare_slow_calls);
    struct slow_call *all = (struct slow_call *)slowest->data;
    guint kept = 0;
    for (guint i = 0; i < slowest->len; i++) {
        if (kept >= SLOWEST_KEPT &&
            all[kept - SLOWEST_KEPT].call.function == all[i].call.function) {
            continue;
        }
        // Swapped, so that those left at the end each own their callers, to be freed.
        struct slow_call dropped = all[kept];
        all[kept++] = all[i];
        all[i] = dropped;
    }
    g_array_set_size(slowest, kept);
    if (kept > WHOLE_STACKS_KEPT) cut_stacks(slowest);
}

// A caller lasts at least as long as its callee, so dropping by length leaves whole trees.
uint64_t profile_shorten_timeline(struct profile *profile, uint32_t most) {
    if (profile->timeline->len <= most) return 0;
    g_array_sort(profile->timeline, compare_durations);
    uint64_t least_ns = profile_timeline_call(profile, most)->duration_ns + 1;
    guint kept = most;
    while (kept > 0 && profile_timeline_call(profile, kept - 1)->duration_ns < least_ns) kept--;
    for (guint i = kept; i < profile->timeline->len; i++) {
        const struct call *dropped = profile_timeline_call(profile, i);
        struct process *process = profile_process(profile, dropped->process);
        process->timeline_least_ns = MAX(process->timeline_least_ns, dropped->duration_ns + 1);
    }
    g_array_set_size(profile->timeline, kept);
    return least_ns;
}

GArray *profile_timeline_longest_first(const struct profile *profile) {
    GArray *copy = g_array_copy(profile->timeline);
    g_array_sort(copy, compare_durations);
    return copy;
}

// A merge appends later processes, so the timeline mostly is, and this is far quicker than a sort.
static bool is_in_place(const struct profile *profile) {
    for (guint i = 1; i < profile->timeline->len; i++) {
        const struct call *call = profile_timeline_call(profile, i);
        if (compare_places(call - 1, call) > 0) return false;
    }
    return true;
}

void profile_add_phase(struct profile *profile, struct long_phase phase) {
    phase.name = profile_text(profile, phase.name);
    g_array_append_val(profile->phases, phase);
}

static struct call as_call(const struct long_phase *phase) {
    return (struct call){.process = phase->process,
                         .tid = phase->tid,
                         .start_ns = phase->start_ns,
                         .duration_ns = phase->duration_ns};
}

static int compare_phases(const void *left, const void *right, void *compare_calls) {
    struct call one = as_call(left), other = as_call(right);
    return ((GCompareFunc)compare_calls)(&one, &other);
}

static void settle_phases(GArray *phases) {
    if (phases->len > PHASES_KEPT) {
        g_array_sort_with_data(phases, compare_phases, compare_durations);
        g_array_set_size(phases, PHASES_KEPT);
    }
    g_array_sort_with_data(phases, compare_phases, compare_places);
}

void profile_settle_calls(struct profile *profile) {
    settle_phases(profile->phases);
    settle_slowest(profile->slowest);
    profile_shorten_timeline(profile, TIMELINE_KEPT);
    if (!is_in_place(profile)) g_array_sort(profile->timeline, compare_places);
}

// The index of the first element that is not before `key`, which stands for such an element.
static guint first_from(GArray *array, const void *key, GCompareFunc compare) {
    guint low = 0, high = array->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (compare(array->data + (size_t)middle * g_array_get_element_size(array), key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

struct slow_range profile_slowest_of(const struct profile *profile, uint32_t function) {
    static const struct slow_call no_call;
    struct slow_call longest = {.call = {.function = function, .duration_ns = UINT64_MAX}};
    guint first = first_from(profile->slowest, &longest, compare_slow_calls), end = first;
    while (end < profile->slowest->len &&
           profile_slow_call(profile, end)->call.function == function)
        end++;
    return (struct slow_range){end > first ? profile_slow_call(profile, first) : &no_call,
                               end - first};
}

guint profile_find_in_timeline(const struct profile *profile, const struct call *call) {
    struct call longest = *call;
    longest.duration_ns = UINT64_MAX;
    guint length = profile->timeline->len;
    for (guint i = first_from(profile->timeline, &longest, compare_places); i < length; i++) {
        const struct call *each = profile_timeline_call(profile, i);
        if (call_is_same(each, call)) return i;
        if (each->start_ns != call->start_ns) break;
    }
    return length;
}

bool profile_has_lengths(const struct profile *profile) {
    for (guint i = 0; i < profile->processes->len; i++) {
        if (profile_process(profile, i)->has_lengths) return true;
    }
    return false;
}

uint64_t profile_timeline_least_ns(const struct profile *profile) {
    uint64_t least_ns = 0;
    for (guint i = 0; i < profile->processes->len; i++) {
        least_ns = MAX(least_ns, profile_process(profile, i)->timeline_least_ns);
    }
    return least_ns;
}

bool call_is_same(const struct call *one, const struct call *other) {
    return one->function == other->function && one->process == other->process &&
           one->tid == other->tid && one->start_ns == other->start_ns;
}

bool call_is_within(const struct call *inner, const struct call *outer) {
    // A start and a duration are rounded apart, so an end can be a nanosecond or two out.
    return inner->process == outer->process && inner->tid == outer->tid &&
           inner->start_ns >= outer->start_ns && inner->start_ns < call_end_ns(outer) &&
           call_end_ns(inner) <= call_end_ns(outer) + 2;
}
