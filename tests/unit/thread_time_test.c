// What becomes of a thread's processor time under --fast, with events at exact moments.
#include "report/sampling/tracker.h"
#include "tests/support/suite.h"

enum { US = 1000, PERIOD_NS = 1000 * US, CODE_START = 0x1000, CODE_SIZE = 0x1000 };

static const struct events events = {.period_ns = PERIOD_NS, .sees_kernel = true};
static struct task_context context = {.events = &events};
static struct code_files *files;
static struct running_process *process;
static uint64_t now_ns = PERIOD_NS;

static void start_process(void) {
    context.stretches = stretches_new();
    files = code_files_new();
    process = running_process_new(G_MAXINT32, now_ns, "app", NULL);
    struct event_mapping mapping = {.start = CODE_START, .size = CODE_SIZE, .path = "//anon"};
    struct code_range range = {.start = CODE_START, .end = CODE_START + CODE_SIZE};
    range.file = code_files_open(files, process->image->pid, &mapping, &range.bias);
    code_map_add(process->map, range);
}

static void end_process(void) {
    g_array_unref(context.stretches);
    running_process_end(process, now_ns, false);
    code_files_free(files);
}

struct thread_life {
    int work_us;
    int samples;  // a period apart, or as near to the end of the work as they fit
    bool in_kernel;
    int sleep_us;  // after the work
};

static void play_threads(int count, struct thread_life life) {
    struct event event = {.sample = {.in_kernel = life.in_kernel, .has_registers = true}};
    event.sample.registers[UNWIND_IP] = CODE_START;
    for (int tid = 1; tid <= count; tid++) {
        struct task *task = g_new(struct task, 1);
        *task = (struct task){.context = &context, .process = process, .tid = tid};
        task_change(task, TASK_RUNNING, now_ns);
        for (int i = 1; i <= life.samples; i++) {
            event.time_ns = now_ns + MIN((uint64_t)i * PERIOD_NS, (uint64_t)life.work_us * US);
            task_sample(task, &event);
        }
        now_ns += (uint64_t)life.work_us * US;
        task_change(task, TASK_BLOCKED, now_ns);
        now_ns += (uint64_t)life.sleep_us * US;
        task_end(task, now_ns);
        task_free(task);
    }
}

struct periods_found {
    uint64_t samples, in_code, in_kernel, unknown;
};

static void assert_periods(struct periods_found expected) {
    struct periods_found found = {0};
    for (guint i = 0; i < context.stretches->len; i++) {
        const struct stretch *stretch = &g_array_index(context.stretches, struct stretch, i);
        if (stretch->activity == ACTIVITY_BLOCKED) continue;
        ck_assert_uint_eq(stretch->spent_ns % PERIOD_NS, 0);
        uint64_t *known = stretch->activity == ACTIVITY_KERNEL ? &found.in_kernel : &found.in_code;
        *(stretch->stack ? known : &found.unknown) += stretch->spent_ns / PERIOD_NS;
        found.samples += stretch->is_sample;
    }
    ck_assert_uint_eq(found.samples, expected.samples);
    ck_assert_uint_eq(found.in_code, expected.in_code);
    ck_assert_uint_eq(found.in_kernel, expected.in_kernel);
    ck_assert_uint_eq(found.unknown, expected.unknown);
}

START_TEST(work_after_the_last_sample_goes_to_that_sample) {
    play_threads(100, (struct thread_life){.work_us = 1900, .samples = 1});
    play_threads(10, (struct thread_life){.work_us = 1500, .samples = 1, .in_kernel = true});
    assert_periods((struct periods_found){.samples = 110, .in_code = 190, .in_kernel = 15});
}

START_TEST(threads_with_no_sample_lend_no_time_to_those_with_one) {
    for (int i = 0; i < 100; i++) {
        play_threads(3, (struct thread_life){.work_us = 150});
        play_threads(1, (struct thread_life){.work_us = 1000, .samples = 1});
    }
    assert_periods((struct periods_found){.samples = 100, .in_code = 100, .unknown = 45});
}

START_TEST(a_sample_from_another_threads_timer_does_not_count_twice) {
    for (int i = 0; i < 100; i++) {
        play_threads(1, (struct thread_life){.work_us = 1500, .samples = 2});
        play_threads(1, (struct thread_life){.work_us = 1500, .samples = 1});
    }
    assert_periods((struct periods_found){.samples = 300, .in_code = 300});
}

START_TEST(a_last_sample_gets_one_more_period_at_most) {
    play_threads(100, (struct thread_life){.work_us = 4000, .samples = 1});
    // Ten periods are put down to chance.
    assert_periods((struct periods_found){.samples = 100, .in_code = 200, .unknown = 190});
}

START_TEST(a_sample_from_long_before_the_end_gets_no_more) {
    play_threads(10, (struct thread_life){.work_us = 1500, .samples = 1, .sleep_us = 2000000});
    assert_periods((struct periods_found){.samples = 10, .in_code = 10, .unknown = 5});
}

SUITE(thread_time) {
    tcase_add_checked_fixture(tests, start_process, end_process);
    tcase_add_test(tests, work_after_the_last_sample_goes_to_that_sample);
    tcase_add_test(tests, threads_with_no_sample_lend_no_time_to_those_with_one);
    tcase_add_test(tests, a_sample_from_another_threads_timer_does_not_count_twice);
    tcase_add_test(tests, a_last_sample_gets_one_more_period_at_most);
    tcase_add_test(tests, a_sample_from_long_before_the_end_gets_no_more);
}
