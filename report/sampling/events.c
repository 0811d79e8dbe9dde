// Opens perf events, with buffers as large as the kernel allows.
//
// An inherited event can only have a buffer if it is bound to a processor, so each processor gets
// two: one for samples and for what is needed to unwind them, and one for context switches, whose
// floods must not crowd those out.
#include "report/sampling/events.h"

#include <errno.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "report/base/error.h"
#include "report/base/units.h"
#include "report/sampling/ring.h"

enum {
    // Neither period is in step with a timer that programs commonly have.
    //
    // A sample can take 20 to 40 us in a virtual machine, or up to 4% of the first. A longer one
    // would make a short run's times rougher.
    PLAIN_PERIOD_NS = 1103 * 1000,
    // Hooks blur the times of tiny functions, which leaves less room for the error of sampling.
    PERIOD_WITH_HOOKS_NS = 479 * 1000,
    MOST_SAMPLES_A_SECOND = 128 * 1000,  // from all processors; one thread unwinds them
    LARGEST_RING = 8 << 20,
    SMALLEST_RING = 64 << 10,
    SMALLEST_UNFORCED_RING = 256 << 10,  // however many processors there are
    ALL_RINGS = 32 << 20,
    SWITCH_RING_SHARE = 4,
    LARGEST_STACK = 32 << 10,
    SMALLEST_STACK = 8 << 10,
    SAMPLES_PER_RING = 32,  // at least, unless the stacks are at their smallest
};

static long kernel_setting(const char *name, long otherwise) {
    g_autofree char *path = g_strconcat("/proc/sys/kernel/", name, NULL);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? strtol(text, NULL, 10) : otherwise;
}

// The kernel throttles an event that comes near its limit, which it lowers on slow machines.
static uint64_t choose_period_ns(bool has_hooks) {
    cpu_set_t usable;
    long processors = sched_getaffinity(0, sizeof usable, &usable) == 0
                          ? CPU_COUNT(&usable)
                          : sysconf(_SC_NPROCESSORS_ONLN);
    long allowed = kernel_setting("perf_event_max_sample_rate", MOST_SAMPLES_A_SECOND) / 2;
    long rate = MAX(1, MIN(allowed, MOST_SAMPLES_A_SECOND / processors));
    return MAX(has_hooks ? PERIOD_WITH_HOOKS_NS : PLAIN_PERIOD_NS, NS_PER_SECOND / rate);
}

static struct perf_event_attr attributes_for(const struct events *events, bool of_switches) {
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_SOFTWARE,
        .size = PERF_ATTR_SIZE_VER5,
        .config = PERF_COUNT_SW_DUMMY,
        .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
        .sample_id_all = true,
        .disabled = true,
        .enable_on_exec = true,
        .inherit = true,
        .exclude_kernel = !events->sees_kernel,
        .exclude_hv = true,
        .use_clockid = true,
        .clockid = CLOCK_MONOTONIC,
        .context_switch = of_switches,
    };
    if (of_switches) return attributes;
    attributes.config = PERF_COUNT_SW_CPU_CLOCK;
    attributes.sample_period = events->period_ns;
    attributes.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    attributes.sample_regs_user = ring_register_mask();
    attributes.sample_stack_user = events->stack_size;
    attributes.mmap = attributes.mmap2 = attributes.task = true;
    attributes.comm = attributes.comm_exec = true;
    return attributes;
}

static void close_ring(void *item) {
    const struct ring *ring = item;
    munmap(ring->control, ring->size + getpagesize());
    close(ring->descriptor);
}

// Returns 0 or an errno, which is ENOMEM if the buffer is more than this user may lock.
static int add_ring(struct events *events, int processor, size_t size, bool of_switches) {
    struct perf_event_attr attributes = attributes_for(events, of_switches);
    int descriptor =
        (int)syscall(SYS_perf_event_open, &attributes, 0, processor, -1, PERF_FLAG_FD_CLOEXEC);
    if (descriptor < 0) return errno;
    size_t page = getpagesize();
    size = MAX(size, page);
    uint8_t *mapping = mmap(NULL, size + page, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (mapping == MAP_FAILED) {
        close(descriptor);
        return ENOMEM;
    }
    struct ring ring = {.descriptor = descriptor,
                        .control = (struct perf_event_mmap_page *)mapping,
                        .bytes = mapping + page,
                        .size = size,
                        .of_switches = of_switches};
    g_array_append_val(events->rings, ring);
    return 0;
}

static int add_rings(struct events *events, long processors, size_t size) {
    g_array_set_size(events->rings, 0);
    events->stack_size = CLAMP(size / SAMPLES_PER_RING, SMALLEST_STACK, LARGEST_STACK);
    for (int processor = 0; processor < processors; processor++) {
        int failure = add_ring(events, processor, size, false);
        if (!failure) failure = add_ring(events, processor, size / SWITCH_RING_SHARE, true);
        if (failure && failure != ENODEV) return failure;  // which an offline processor gives
    }
    return events->rings->len ? 0 : ENODEV;
}

static int add_largest_rings(struct events *events) {
    long processors = sysconf(_SC_NPROCESSORS_CONF);
    size_t size = LARGEST_RING;
    while (size * processors > ALL_RINGS && size > SMALLEST_UNFORCED_RING) size /= 2;
    int failure = 0;
    while ((failure = add_rings(events, processors, size)) == ENOMEM && size > SMALLEST_RING) {
        size /= 2;
    }
    return failure;
}

static void explain_refusal(int failure, GError **error) {
    long paranoia = kernel_setting("perf_event_paranoid", 0);
    bool is_denied = failure == EACCES || failure == EPERM;
    if (failure == ENOMEM) {
        fail(error,
             "this user may lock no more memory for perf events; raise `ulimit -l`, or run "
             "`sudo sysctl kernel.perf_event_mlock_kb=8192`");
    } else if (failure == EMFILE) {
        fail(error, "perf events need two descriptors for each processor; raise `ulimit -n`");
    } else if (is_denied && paranoia > 2) {
        fail(error,
             "the kernel refuses perf events, as kernel.perf_event_paranoid is %ld; allow them "
             "with `sudo sysctl kernel.perf_event_paranoid=2`",
             paranoia);
    } else if (is_denied || failure == ENOSYS) {
        fail(error,
             "perf events are refused (%s), though kernel.perf_event_paranoid allows them; a "
             "container's seccomp filter does that, and Docker's yields to `--cap-add PERFMON`",
             g_strerror(failure));
    } else {
        fail(error, "this kernel lacks the perf events that are needed (%s)", g_strerror(failure));
    }
}

struct events *events_open(bool has_hooks, GError **error) {
    struct events *events = g_new(struct events, 1);
    *events = (struct events){
        .rings = g_array_new(FALSE, FALSE, sizeof(struct ring)),
        .unwrapped = g_malloc(UINT16_MAX),
        .period_ns = choose_period_ns(has_hooks),
        .sees_kernel = true,
    };
    g_array_set_clear_func(events->rings, close_ring);
    int failure = add_largest_rings(events);
    if (failure == EACCES || failure == EPERM) {
        events->sees_kernel = false;
        failure = add_largest_rings(events);
    }
    if (!failure) return events;
    explain_refusal(failure, error);
    events_close(events);
    return NULL;
}

void events_close(struct events *events) {
    g_array_unref(events->rings);
    g_free(events->unwrapped);
    g_free(events);
}

void events_drain(struct events *events, uint64_t until_ns, event_visitor *visit, void *context) {
    rings_drain((struct ring *)events->rings->data, events->rings->len, events, until_ns, visit,
                context);
}
