// Opens and closes phases. One that the thread has been through before takes no lock and makes no
// system call, unless it is long enough for the timeline.
//
// A thread's open phases are `current` and its ancestors. That one word moves by a single store,
// and a phase's tally changes only while it is current, so a signal handler's own phases simply
// nest in whichever phase it finds.
#include "preload/phases/phases.h"

#include "preload/lengths/lengths.h"
#include "preload/phases/stopwatch.h"
#include "preload/phases/timer_tree.h"
#include "preload/process/record.h"
#include "preload/system/guard.h"
#include "preload/system/memory.h"
#include "preload/tables/thread.h"

// One thread's node of the timer tree.
struct phase {
    struct outline outline;
    struct record_timer_tally *tally;
    struct timer *timer;  // NULL for the root
    uint32_t generation;  // of the process that it belongs to
    // Loops go through their phases in the same order each time, which spares most a look-up.
    struct phase *latest_child, *follower;
    // While it is open:
    uint64_t token;  // 0 when callprof_phase_end is to close it
    struct lap_handle lap;
};

// It goes with the thread's tables to the next thread that takes them over.
struct phase_tree {
    struct phase root;
    struct hash_table *index;
    uint64_t latest_token;
};

// A token is a tree's number above a count. With this bit it is a depth of lost phases instead.
#define LOST_TOKEN (UINT64_C(1) << 63)
enum { TOKEN_COUNT_BITS = 40 };

// About two years. A longer duration is a mistake, such as a time of day.
#define LONGEST_SECONDS 7e7

static struct phase no_phase;
static __thread struct phase_tree *own_tree;
static __thread struct phase *current = &no_phase;
// Open phases that could not be recorded, above `current`. Their ends must close nothing else.
static __thread uint64_t lost_depth;

static struct phase *parent_of(const struct phase *phase) {
    return (struct phase *)phase->outline.parent;
}

static void count_misuse(enum record_misuse kind) {
    COUNT(record->misuses[kind]);
}

static void count_loss(void) {
    if (LOAD(control.mode) != MODE_CLOSED) COUNT(record->lost_phases);
}

static struct name checked_name(const char *text) {
    if (!text) {
        count_misuse(RECORD_MISUSE_NULL_NAME);
        text = "(null)";
    }
    size_t length = 0;
    while (length < RECORD_NAME_SIZE - 1 && text[length]) length++;
    if (text[length]) {
        count_misuse(RECORD_MISUSE_LONG_NAME);
        // Back to the start of a UTF-8 character.
        for (int i = 0; i < 3 && (text[length] & 0xc0) == 0x80; i++) length--;
    }
    return (struct name){text, length};
}

static struct phase *add_child(struct phase *parent, struct name name) {
    GUARD();
    // Just before the guard, a signal handler may have forked, or added this very child.
    if (!thread_is_ready() || parent->generation != process.generation) return NULL;
    struct phase_tree *tree = own_tree;
    struct phase *child = (struct phase *)name_tree_find(tree->index, &parent->outline, name);
    if (child) return child;

    struct timer *timer = timer_resolve(parent->timer, name);
    child = timer ? name_tree_prepare(&tree->index, sizeof *child, name) : NULL;
    if (child) child->tally = timer_add_tally(timer);
    if (!child || !child->tally) return NULL;
    child->timer = timer;
    child->generation = parent->generation;
    name_tree_add(tree->index, &parent->outline, &child->outline);
    return child;
}

static NEVER_INLINE struct phase *look_up_child(struct phase *parent, const char *text) {
    struct name name = checked_name(text);
    struct phase *child = (struct phase *)name_tree_find(own_tree->index, &parent->outline, name);
    if (!child) child = add_child(parent, name);
    if (child && parent->latest_child) parent->latest_child->follower = child;
    return child;
}

static ALWAYS_INLINE bool same_text(const char *one, const char *other) {
    for (; *one == *other; one++, other++) {
        if (!*one) return true;
    }
    return false;
}

// NULL when memory ran out.
static ALWAYS_INLINE struct phase *child_named(struct phase *parent, const char *name) {
    struct phase *child = parent->latest_child ? parent->latest_child->follower : NULL;
    if (UNLIKELY(!child || !name || !same_text(child->outline.name, name))) {
        child = look_up_child(parent, name);
    }
    parent->latest_child = child;
    return child;
}

static struct phase_tree *new_tree(void) {
    static uint64_t tree_count;  // outlives a fork, so that a child repeats no inherited token
    struct phase_tree *tree = memory_allocate(sizeof *tree);
    if (!tree) return NULL;
    tree->root.generation = process.generation;
    tree->index = &hash_table_empty;
    tree->latest_token = COUNT(tree_count) << TOKEN_COUNT_BITS;
    return tree;
}

// The phases that were open at a fork go on in the child from that moment, uncounted.
static void reopen_inherited(struct phase *innermost) {
    struct phase *old = innermost;
    for (; parent_of(old); old = parent_of(old)) parent_of(old)->latest_child = old;
    while (old != innermost) {
        old = old->latest_child;
        struct phase *phase = add_child(current, name_of(&old->outline));
        if (!phase) {
            for (; innermost != parent_of(old); innermost = parent_of(innermost)) lost_depth++;
            return;
        }
        phase->token = old->token;
        phase->lap = old->lap;
        bool counter = settings.clock == RECORD_CLOCK_COUNTER;
        phase->tally->inherited_ticks = counter ? process.start.counter : process.start.ns;
        STORE(phase->tally->start_ticks, phase->tally->inherited_ticks);
        current = phase;
    }
}

static ALWAYS_INLINE bool has_tree(void) {
    return thread_is_ready() && LOAD(current)->generation == process.generation;
}

static NEVER_INLINE bool take_tree(void) {
    if (process_has_failed()) return false;
    GUARD();
    if (!thread_make_ready()) return false;
    if (has_tree()) return true;
    if (!thread.tables->phases) thread.tables->phases = new_tree();
    if (!thread.tables->phases) return false;
    struct phase *inherited = current;
    own_tree = thread.tables->phases;
    current = &own_tree->root;
    reopen_inherited(inherited);
    return true;
}

static ALWAYS_INLINE bool make_ready(void) {
    return LIKELY(has_tree()) || take_tree();
}

// Of the innermost open phase around this one that is in the bound stopwatch, or 0.
static uint64_t enclosing_stamp(const struct phase *phase) {
    while ((phase = parent_of(phase))) {
        if (lap_is_in_bound_stopwatch(&phase->lap)) return phase->lap.stamp;
    }
    return 0;
}

static NEVER_INLINE uint64_t lose_phase(void) {
    count_loss();
    return LOST_TOKEN | lost_depth++;
}

static ALWAYS_INLINE uint64_t open_phase(const char *name, bool scoped) {
    if (UNLIKELY(!LOAD(process.constructed))) return LOST_TOKEN;
    struct phase *phase = !lost_depth && make_ready() ? child_named(LOAD(current), name) : NULL;
    if (UNLIKELY(!phase)) return lose_phase();
    STORE(current, phase);
    SIGNAL_FENCE();
    uint64_t token = scoped ? ++own_tree->latest_token : 0;
    phase->token = token;
    processor_add(&phase->tally->count, 1);
    uint64_t now = clock_wall_ticks();
    STORE(phase->tally->start_ticks, now);
    if (stopwatch_may_be_bound()) {
        lap_begin(&phase->lap, enclosing_stamp(phase), phase->outline.name, now);
    }
    return token;
}

static ALWAYS_INLINE void close_innermost(struct phase *phase) {
    struct record_timer_tally *tally = phase->tally;
    uint64_t now = clock_wall_ticks();
    uint64_t start = LOAD(tally->start_ticks);
    STORE(tally->start_ticks, 0);
    // The order that record_timer_ticks relies on.
    __atomic_thread_fence(__ATOMIC_RELEASE);
    if (LIKELY(start && now > start)) processor_add(&tally->total_ticks, now - start);
    STORE(tally->last_ticks, now);
    if (phase->lap.stopwatch) lap_end(&phase->lap, now);
    SIGNAL_FENCE();
    STORE(current, parent_of(phase));
    if (UNLIKELY(now - start > LOAD(long_phases.least_ticks)) && start && now > start)
        lengths_note_phase(tally->timer, phase->generation, start, now);
}

// Closes `innermost` and its ancestors, up to but not including `kept`.
static NEVER_INLINE void close_left_open(struct phase *innermost, const struct phase *kept) {
    for (struct phase *phase = innermost; phase != kept; phase = parent_of(phase)) {
        if (!record_timer_is_inherited(phase->tally)) COUNT(phase->tally->left_open);
        close_innermost(phase);
    }
}

// False when no open phase has this token.
static ALWAYS_INLINE bool close_phase(uint64_t token) {
    struct phase *innermost = LOAD(current);
    struct phase *phase = innermost;
    while (phase->timer && phase->token != token) phase = parent_of(phase);
    if (UNLIKELY(!phase->timer)) return false;
    if (UNLIKELY(phase != innermost)) close_left_open(innermost, phase);
    close_innermost(phase);
    lost_depth = 0;
    return true;
}

uint64_t phase_open(const char *name) {
    return open_phase(name, true);
}

void phase_close(uint64_t token) {
    if (UNLIKELY(!LOAD(process.constructed))) return;
    if (UNLIKELY(token & LOST_TOKEN)) {
        if (lost_depth > (token & ~LOST_TOKEN)) lost_depth = token & ~LOST_TOKEN;
    } else if (make_ready()) {
        close_phase(token);
    }
}

EXPORT void callprof_phase_begin(const char *name) {
    open_phase(name, false);
}

EXPORT void callprof_phase_end(void) {
    if (UNLIKELY(!LOAD(process.constructed))) return;
    if (UNLIKELY(lost_depth)) {
        lost_depth--;
    } else if (make_ready() && !close_phase(0)) {
        count_misuse(RECORD_MISUSE_PHASE_END);
    }
}

EXPORT void callprof_phase_record(const char *name, double seconds) {
    if (!LOAD(process.constructed)) return;
    if (lost_depth || !make_ready()) return count_loss();
    // Unlike < and >, these raise no floating-point exception for a NaN.
    if (!__builtin_isgreaterequal(seconds, 0.0) || __builtin_isgreater(seconds, LONGEST_SECONDS)) {
        return count_misuse(RECORD_MISUSE_DURATION);
    }
    struct phase *phase = child_named(LOAD(current), name);
    if (!phase) return count_loss();
    uint64_t ns = (uint64_t)(seconds * 1e9 + 0.5);
    uint64_t room = UINT64_MAX - LOAD(phase->tally->recorded_ns);
    processor_add(&phase->tally->count, 1);
    processor_add(&phase->tally->recorded_ns, ns < room ? ns : room);
    if (stopwatch_may_be_bound()) lap_record(enclosing_stamp(phase), phase->outline.name, ns);
}

void phases_end_thread(void) {
    if (has_tree()) close_left_open(current, &own_tree->root);
}
