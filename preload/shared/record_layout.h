// The layout of the record, the mapped file in which a process keeps its tables. It is private to
// one build of callprof.
//
// Pointers are addresses in the profiled process; a reader translates them through the header's
// chunks. The process can die at any instruction, so a thing is linked in only once it is whole.
#ifndef CALLPROF_RECORD_LAYOUT_H
#define CALLPROF_RECORD_LAYOUT_H

#include <linux/magic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/statfs.h>

#include "preload/shared/counting_layout.h"
#include "preload/shared/lengths_layout.h"

#define RECORD_MAGIC UINT64_C(0x666f72706c6c6163)  // "callprof"
#define RECORD_VERSION 2
#define RECORD_SUFFIX ".record"
// On overlayfs a mapping does not hold the file that was opened, but the one beneath it. There an
// empty file in shared memory, the record's lifeline, is locked and mapped in its stead.
#define LIFELINE_SUFFIX ".live"
#define RECORD_SIZE_LIMIT (UINT64_C(32) << 30)

// Where Open MPI, MPICH, PMIx and Slurm put a process's rank. A launcher may itself have been
// started by one further down this list, whose variables its ranks then inherit.
#define RANK_VARIABLES "OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID"

enum {
    RECORD_ALIGNMENT = 64,  // a cache line, so that no two threads write to the same one
    RECORD_FIRST_CHUNK_SIZE = 64 * 1024,
    RECORD_CHUNK_LIMIT = 128,
    RECORD_PATH_SIZE = 4096,
    RECORD_LIFELINE_SIZE = 256,
    RECORD_BUILD_ID_SIZE = 64,
    RECORD_STACK_MODULE_LIMIT = 16,
};

// Elsewhere (btrfs, NFS) a full disk can raise SIGBUS for a page that was already written once.
// overlayfs passes on the figures of what lies beneath it, and btrfs states no number of inodes.
static inline bool record_can_live_on(const struct statfs *disk) {
    return disk->f_type == EXT4_SUPER_MAGIC || disk->f_type == XFS_SUPER_MAGIC ||
           disk->f_type == TMPFS_MAGIC || (disk->f_type == OVERLAYFS_SUPER_MAGIC && disk->f_files);
}

static inline bool record_needs_lifeline(const struct statfs *disk) {
    return disk->f_type == OVERLAYFS_SUPER_MAGIC;
}

// A growing array whose items never move. They follow each block's header.
struct record_block {
    struct record_block *next;
    uint32_t count, capacity;
    char padding[48];
};

struct record_list {
    struct record_block *first, *last;
    uint32_t count;
};

// An ELF file as the process saw it.
struct record_file_identity {
    uint64_t size;
    int64_t modified_ns;
    uint64_t build_id_size;  // this wide so that there is no padding, and bytes can be compared
    uint8_t build_id[RECORD_BUILD_ID_SIZE];
};

// Modules, functions and edges are numbered from 1 by their place in their lists.
struct record_module {
    uint64_t bias, start, end;
    struct record_file_identity identity;
    const char *path;
    uint32_t has_hooks;  // others only lend an address to a function that was inlined elsewhere
};

struct record_code {
    uint64_t offset;  // of a function's start
    uint64_t module;  // 0 for none. This wide so that there is no padding
};

// A function, as called from code that may be an OpenMP region. Only its name can tell.
struct record_entrance {
    uint64_t callee;
    struct record_code code[2];  // what it is inlined into, and what called that
};

// An item is either a function or, with nothing else set, an entrance.
struct record_function {
    uint64_t offset;
    uint32_t module;
    uint16_t throttled;
    uint16_t inlined;  // it has hooks in a copy inside another function
    struct record_entrance entrance;
    uint64_t longest_ticks;  // of its calls that were not recursive, and returned
};

// The stack of an uninstrumented caller, from which the frames between two functions are named.
struct record_saved_stack {
    uint64_t ip, sp, fp;
    // Unwinding stops in the instrumented caller: in its code, or at its stack pointer if not 0.
    uint64_t caller_start, caller_end, caller_sp;
    uint32_t size;
    uint32_t module_count;
    uint32_t modules[RECORD_STACK_MODULE_LIMIT];
    uint8_t bytes[];
};

struct record_edge {
    uint32_t caller, callee;  // caller is 0 when there is none
    const struct record_saved_stack *saved_stack;
    const struct record_call_place *place;
};

// Calls count when they begin and ticks when they end; a reader adds the calls still open, and
// the counts that frames hold.
struct record_tally {
    uint64_t calls, total_ticks, child_ticks;
    uint64_t waited_ticks, preempted_ticks;  // a part of the self time, and a part of that
};

// cProfile's accounting follows from which of its edge's three tallies a call goes to.
enum record_recursion {
    RECORD_PRIMITIVE,         // the callee was not open
    RECORD_CALLEE_RECURSIVE,  // the callee was open, but not through this edge
    RECORD_EDGE_RECURSIVE,    // this edge was open
    RECORD_RECURSION_KINDS,
};

struct record_thread_edge {
    uint32_t edge;
    uint32_t outermost;  // the depth at which it was last opened other than recursively
    struct record_tally tallies[RECORD_RECURSION_KINDS];
};

// Tells a tally from the thread's others, and is the same in every thread.
static inline uint64_t record_tally_number(uint32_t edge, enum record_recursion kind) {
    return (uint64_t)edge * RECORD_RECURSION_KINDS + kind;
}

struct record_rows {
    const struct record_thread_edge *rows;
    uint32_t count;
};

enum record_section_state { RECORD_SECTION_OPEN, RECORD_SECTION_ENDED, RECORD_SECTION_LOST };

struct record_section {
    uint32_t state;  // first, so that a copy which says it has ended has the rest too
    const char *name;
    uint64_t start_ns, end_ns;
    // Until it ends: the rows of `section_totals` that have changed, as they were at its start.
    struct record_rows baseline;
    struct record_rows changes;                       // once it has ended
    uint32_t first_length_change, end_length_change;  // its part of `length_changes`
};

struct record_path_tally {
    uint64_t calls, total_ticks;
};

// A node of the call-path tree. The first of a thread is its root.
struct record_path {
    struct record_path_tally own;
    struct record_path_tally beyond;  // callees that have no node
    struct record_path_tally deeper;  // their callees, whose ticks `beyond` already includes
    struct record_path *parent;
    uint32_t function;
    uint32_t index;
};

// Where a call's time goes. Those that are open lead from a thread's `top` to its `bottom`, which
// stands for their caller and has none.
struct record_frame {
    const struct record_frame *caller;
    uint64_t start_ticks;
    uint64_t resumed_ticks;  // when a callee last returned to it, if later than the start
    uint64_t calls;          // those that are in neither tally yet; a reader adds them to both
    uint64_t tally;          // its record_tally_number
    struct record_path_tally *path;
    void *original;  // in the process's private memory
    struct record_call_parts parts;
};

// The sampled clock of one thread. The hooks write the low byte; the sampler advances the rest with
// a compare-and-swap that expects that byte to be 0, which drops exactly the samples inside a hook.
union record_sampled_clock {
    uint64_t word;
    struct __attribute__((packed)) {
        uint8_t in_hook;
        uint64_t ns;  // the word's upper seven bytes, and one that stays 0
    };
};

// A thread's `pause` is the ticks to leave out of its clock or, with this bit, where it stopped.
#define RECORD_CLOCK_STOPPED (UINT64_C(1) << 63)

static inline uint64_t record_paused_ticks(uint64_t pause, uint64_t ticks) {
    return pause & RECORD_CLOCK_STOPPED ? pause & ~RECORD_CLOCK_STOPPED : ticks - pause;
}

// What `pause` becomes when its clock, which stands at `ticks`, is stopped or started again.
static inline uint64_t record_pause(uint64_t pause, uint64_t ticks, bool stop) {
    uint64_t shown = record_paused_ticks(pause, ticks);
    return stop ? RECORD_CLOCK_STOPPED | shown : ticks - shown;
}

// What a thread had used at one moment. The ticks are the processor's counter under that clock, and
// CLOCK_MONOTONIC under every other.
struct record_usage {
    uint64_t wall_ticks, cpu_ns;
    uint64_t blocks, preemptions;  // the times that it gave up its processor, or lost it
};

// A look at a thread from outside its hooks.
struct record_sighting {
    uint64_t hook_ticks;  // its `last_ticks` then
    struct record_usage usage;
};

// See waiting.h.
struct record_waiting {
    struct record_usage settled;     // after the last long gap
    uint64_t wall_pause, cpu_pause;  // as a thread's `pause`
    uint64_t charged_ticks;          // all its waits together
    uint64_t quiet_readings;         // since the last that found a wait
    uint64_t preemption_ticks;       // how long one has lately lasted
    struct record_sighting seen, seen_before;
};

enum record_thread_state {
    RECORD_THREAD_RUNNING,
    RECORD_THREAD_ENDED,
    RECORD_THREAD_UNUSED,  // holds nothing of the program's
};

struct record_thread {
    union record_sampled_clock sampled;
    uint64_t pause;
    uint64_t last_ticks;  // when a call last began or ended
    const struct record_frame *top;
    uint64_t long_gap_ticks;  // a longer gap between two hooks may hold a wait
    uint64_t repairs;
    struct record_tally root;
    const struct record_frame *bottom;  // past the cache line that the hooks write
    uint32_t shared;                    // more than one thread has used these tables
    uint32_t state;
    int32_t tid;
    char name[16];
    struct record_list edges;   // struct record_thread_edge
    struct record_list paths;   // struct record_path
    struct record_list frames;  // struct record_frame: all that can have `calls`
    struct record_waiting waiting;
    struct record_hot_table *hot_table, *direct_table;  // the newest, under RECORD_CLOCK_FAST
    char padding[8];
};

_Static_assert(sizeof(struct record_block) == RECORD_ALIGNMENT, "items start on a cache line");
_Static_assert(sizeof(struct record_frame) % RECORD_ALIGNMENT == 0, "frames start on a cache line");
_Static_assert(sizeof(struct record_path) == RECORD_ALIGNMENT, "a tally is rounded to its node");
_Static_assert(sizeof(struct record_thread) % RECORD_ALIGNMENT == 0, "threads share no line");

enum record_clock {
    RECORD_CLOCK_COUNTER,    // the processor's counter
    RECORD_CLOCK_MONOTONIC,  // this and the rest tick in nanoseconds
    RECORD_CLOCK_CPU,
    RECORD_CLOCK_SAMPLED,
    RECORD_CLOCK_FAST,  // never ticks, as the hooks only count: see counting_layout.h
};

// The processor's counter and CLOCK_MONOTONIC, read together.
struct record_moment {
    uint64_t counter, ns;
};

enum record_ending {
    RECORD_NOT_ENDED,  // or ended with nobody there to see it
    RECORD_EXITED,     // with `status`
    RECORD_KILLED,     // by the signal `status`
    RECORD_REPLACED,   // by exec
    RECORD_VANISHED,   // at a known time, in an unknown way
};

// The ways of using callprof.h wrongly, each of which is counted and let pass.
enum record_misuse {
    RECORD_MISUSE_SECTION_END,  // with no begin
    RECORD_MISUSE_PHASE_END,
    RECORD_MISUSE_NULL_NAME,
    RECORD_MISUSE_LONG_NAME,
    RECORD_MISUSE_DURATION,
    RECORD_MISUSE_KINDS,
};

// The signs that stacks were switched in a way that the hooks could not follow.
enum record_switch {
    RECORD_SWITCH_UNKNOWN,  // a call ran on a stack that nothing had announced
    RECORD_SWITCH_BACK,     // a call returned that seemed to have been left by a jump
    RECORD_SWITCH_THREAD,   // a coroutine was resumed while another thread still had its calls open
    RECORD_SWITCH_KINDS,
};

// A longer name of a section or a phase is cut to fit.
enum { RECORD_NAME_SIZE = 1024 };

// A node of the timer tree. They are numbered from 1 in order of first use.
struct record_timer {
    const char *name;
    uint32_t parent;  // 0 at the top level
};

// One thread's part in a timer. Phases count when they begin. Their ticks are the processor's
// counter under that clock, and CLOCK_MONOTONIC under every other.
struct record_timer_tally {
    uint64_t count, total_ticks;
    uint64_t recorded_ns;      // measured elsewhere
    uint64_t start_ticks;      // 0 unless it is open
    uint64_t last_ticks;       // when it last ended
    uint64_t inherited_ticks;  // the start, if it was open when this process was forked
    uint32_t left_open;        // times that it ended only because its thread or an outer phase did
    uint32_t timer;
    const struct record_timer_tally *earlier;  // another thread's part in the same timer
};

_Static_assert(sizeof(struct record_timer_tally) == RECORD_ALIGNMENT, "threads share no line");

// With the open phase up to `now`. Read in this order, one that ends meanwhile never counts twice.
static inline uint64_t record_timer_ticks(const struct record_timer_tally *tally, uint64_t now) {
    uint64_t total = __atomic_load_n(&tally->total_ticks, __ATOMIC_ACQUIRE);
    uint64_t start = __atomic_load_n(&tally->start_ticks, __ATOMIC_RELAXED);
    return start && now > start ? total + (now - start) : total;
}

// Whether the open phase is the parent process's to end.
static inline bool record_timer_is_inherited(const struct record_timer_tally *tally) {
    return tally->inherited_ticks && tally->start_ticks == tally->inherited_ticks;
}

// Durations that a program states can be of any size.
static inline uint64_t saturating_sum(uint64_t one, uint64_t other) {
    return one > UINT64_MAX - other ? UINT64_MAX : one + other;
}

struct record_chunk {
    uint64_t address, offset, size;
};

struct record_header {
    uint64_t magic;  // written last
    uint32_t version;
    uint32_t chunk_count;
    uint64_t used_size;  // nothing lies past this offset

    int32_t pid;
    int32_t rank;  // -1 when it has none
    uint32_t clock;
    uint32_t throttle, only;
    uint32_t no_waits, no_lengths;  // these were not measured throughout
    uint32_t ending;
    int32_t status;
    int32_t patch_error;  // why a hook call could not be patched out
    uint64_t started_ns;  // since 1970
    struct record_moment start;
    struct record_moment latest;  // the end, once there is one
    int64_t clock_offset_ns;      // by which its time namespace sets CLOCK_MONOTONIC ahead
    // What the hooks add to a call: within it, and to its caller around it.
    double inner_overhead_ticks, outer_overhead_ticks;

    uint64_t lost_calls;
    uint64_t shortages;   // times that memory or disk space ran out
    uint32_t file_error;  // why the file could not be made longer
    uint32_t intruded;    // a forked child has written here, as it could not tell that it was one
    uint64_t samples, dropped_samples;
    uint64_t sampled_until_ns;  // the sampler's latest look
    // The latest call of _exit, by this process or by a vfork child. `ns` is 0 without one.
    struct {
        uint64_t ns;
        int32_t status;
    } sudden_exit;
    uint64_t misuses[RECORD_MISUSE_KINDS];
    uint64_t stack_switches[RECORD_SWITCH_KINDS];  // not 0 once that sign has been seen

    struct record_list modules, functions, edges, threads, sections;
    // A struct record_thread_edge for each edge: all threads' sums when a section last began or
    // ended.
    struct record_list section_totals;

    // For RECORD_CLOCK_FAST.
    struct record_switches *switches;  // NULL until the first
    uint64_t inherits_inlined_calls;   // it was forked, perhaps inside an inlined call with hooks

    struct record_list histograms, length_changes;
    struct record_list slowest, timeline;  // struct record_long_call
    struct record_list long_phases;        // the same, with a timer's number for the function
    uint64_t timeline_least_ticks;         // it has every call that was longer

    struct record_list timers, timer_tallies;
    uint64_t lost_phases;

    char lifeline[RECORD_LIFELINE_SIZE];  // its path; empty when the record needs none
    char host[72];
    uint32_t command_size;
    char command[2048];  // the words, each ended by a NUL
    struct record_chunk chunks[RECORD_CHUNK_LIMIT];
};

#endif
