// Turns a thread's events into stretches.
#include "report/sampling/task.h"

#include "report/record/record_file.h"

enum {
    SHORT_WAIT_NS = 4 * TASK_LOOK_NS,
    LONGEST_KEPT_BACK_NS = 500 * 1000 * 1000,
    MOST_FAILED_LOOKS = 8,
    // Threads that take turns on a processor share one timer, so each has a few samples too many
    // or too few. This many periods, and one in this many, are put down to that.
    CHANCE_PERIODS = 10,
};

static void hand_over(struct task *task, enum activity activity, struct pool time,
                      struct stack *stack) {
    if (time.spent_ns == 0) return;
    struct stretch stretch = {
        .image = running_process_image(task->process),
        .tid = task->tid,
        .activity = activity,
        .is_sample = time.from_ns == time.to_ns,
        .from_ns = time.from_ns,
        .to_ns = time.to_ns,
        .spent_ns = time.spent_ns,
        .stack = stack ? g_atomic_rc_box_acquire(stack) : NULL,
    };
    memcpy(stretch.thread_name, task->name, sizeof task->name);
    g_array_append_val(task->context->stretches, stretch);
}

static void pool_add(struct pool *pool, struct pool time) {
    if (pool->spent_ns == 0) pool->from_ns = time.from_ns;
    pool->to_ns = time.to_ns;
    pool->spent_ns += time.spent_ns;
}

static void empty_pool(struct task *task, struct pool *pool, enum activity activity,
                       struct stack *stack) {
    hand_over(task, activity, *pool, stack);
    *pool = (struct pool){0};
}

static void replace(struct stack **place, struct stack *stack) {
    stack_release(*place);
    *place = stack;
}

static void account_for_wait(struct task *task, struct pool time) {
    // A stack that was read after the thread had woken may be anything.
    bool was_seen = task->waiting && task->seen_ns <= time.to_ns;
    bool is_short = time.to_ns - task->changed_ns < SHORT_WAIT_NS;
    if (!was_seen && is_short) return pool_add(&task->short_waits, time);
    hand_over(task, ACTIVITY_BLOCKED, time, was_seen ? task->waiting : NULL);
    if (!is_short) return;
    if (task->short_wait) empty_pool(task, &task->short_waits, ACTIVITY_BLOCKED, task->short_wait);
    replace(&task->short_wait, g_atomic_rc_box_acquire(task->waiting));
}

static void account_until(struct task *task, uint64_t time_ns) {
    if (time_ns <= task->accounted_ns) return;
    struct pool time = {task->accounted_ns, time_ns, time_ns - task->accounted_ns};
    task->accounted_ns = time_ns;
    if (task->state == TASK_RUNNING) task->unsampled_ns += (int64_t)time.spent_ns;
    if (task->state == TASK_PREEMPTED) pool_add(&task->preempted, time);
    if (task->state == TASK_BLOCKED) account_for_wait(task, time);
}

// Hands over the processor time that no sample stands for. Where samples in the kernel vanish, it
// is the kernel's. Elsewhere the timer has gone with a thread that ended before it ran out.
static void balance(struct task *task, uint64_t time_ns) {
    const struct events *events = task->context->events;
    if (task->context->lost_ns >= task->balanced_ns) {
        task->context->written_off_ns += task->unsampled_ns;
        task->unsampled_ns = 0;
    }
    int64_t periods = task->unsampled_ns / (int64_t)events->period_ns;
    if (events->sees_kernel) periods -= CHANCE_PERIODS + (int64_t)task->samples / CHANCE_PERIODS;
    if (periods > 0 && time_ns > task->balanced_ns) {
        struct pool time = {task->balanced_ns, time_ns, periods * events->period_ns};
        hand_over(task, events->sees_kernel ? ACTIVITY_WORK : ACTIVITY_KERNEL, time, NULL);
        task->unsampled_ns -= (int64_t)time.spent_ns;
    }
    task->balanced_ns = time_ns;
}

void task_change(struct task *task, enum task_state state, uint64_t time_ns) {
    if (state != TASK_UNKNOWN) account_until(task, time_ns);
    task->state = state;
    task->changed_ns = task->accounted_ns = MAX(time_ns, task->accounted_ns);
    task->failed_looks = 0;
    replace(&task->waiting, NULL);
    if (!task->balanced_ns) task->balanced_ns = time_ns;
}

void task_sample(struct task *task, const struct event *event) {
    uint64_t period_ns = task->context->events->period_ns;
    if (task->state != TASK_RUNNING) task_change(task, TASK_UNKNOWN, event->time_ns);
    if (task->state != TASK_RUNNING) task_change(task, TASK_RUNNING, event->time_ns);
    account_until(task, event->time_ns);
    task->unsampled_ns -= (int64_t)period_ns;
    task->samples++;
    balance(task, event->time_ns);
    struct stack *stack = stack_of_sample(task->process->map, task->tid, &event->sample);
    enum activity activity = event->sample.in_kernel ? ACTIVITY_KERNEL : ACTIVITY_WORK;
    hand_over(task, activity, (struct pool){event->time_ns, event->time_ns, period_ns}, stack);
    if (!stack) return;
    empty_pool(task, &task->preempted, ACTIVITY_PREEMPTED, task->sampled ? task->sampled : stack);
    replace(&task->sampled, stack);
    task->sampled_ns = event->time_ns;
    task->sampled_activity = activity;
}

bool task_look(struct task *task) {
    if (task->state != TASK_BLOCKED || task->waiting) return false;
    task->waiting = stack_of_sleeper(task->process->map, task->process->image->pid, task->tid);
    task->seen_ns = record_moment_now().ns;
    return !task->waiting && ++task->failed_looks < MOST_FAILED_LOOKS;
}

static void settle_pool(struct task *task, struct pool *pool, enum activity activity,
                        struct stack *stack, uint64_t kept_from_ns) {
    if (stack || pool->from_ns < kept_from_ns) empty_pool(task, pool, activity, stack);
}

void task_settle(struct task *task, uint64_t time_ns, bool wholly) {
    // A wait that has only just begun may yet prove long, and a later one may yet be seen.
    uint64_t patience_ns = task->waiting ? SHORT_WAIT_NS : LONGEST_KEPT_BACK_NS;
    bool is_young = task->state == TASK_BLOCKED && time_ns < task->changed_ns + patience_ns;
    if (wholly || !is_young) account_until(task, time_ns);
    balance(task, time_ns);
    uint64_t kept_from_ns = wholly ? UINT64_MAX : time_ns - MIN(time_ns, LONGEST_KEPT_BACK_NS);
    settle_pool(task, &task->short_waits, ACTIVITY_BLOCKED, task->short_wait, kept_from_ns);
    settle_pool(task, &task->preempted, ACTIVITY_PREEMPTED,
                task->sampled ? task->sampled : task->short_wait, kept_from_ns);
}

// One more period for the task's last sample, which is the nearest to its end. It keeps that
// sample's moment, so as to stay in its section, but has a length, so as not to count as a sample.
static void hand_over_last_period(struct task *task, uint64_t end_ns) {
    bool is_known = task->sampled && end_ns < task->sampled_ns + LONGEST_KEPT_BACK_NS;
    uint64_t moment_ns = is_known ? task->sampled_ns : end_ns;
    hand_over(task, is_known ? task->sampled_activity : ACTIVITY_WORK,
              (struct pool){moment_ns - 1, moment_ns, task->context->events->period_ns},
              is_known ? task->sampled : NULL);
}

// A thread's timer ends with it, so the time since its last sample would be missing: nothing in a
// long thread, but half of one that lasts two periods. These remainders are added up, and the
// thread that completes a period gets it, which is the likelier the more it has left. The sum also
// evens out the samples that threads take from each other's timers.
void task_end(struct task *task, uint64_t time_ns) {
    struct task_context *context = task->context;
    int64_t period_ns = (int64_t)context->events->period_ns;
    int64_t slack_ns = CHANCE_PERIODS * period_ns;
    task_settle(task, time_ns, true);
    int64_t own_ns = CLAMP(task->unsampled_ns, -slack_ns, slack_ns);
    context->left_ns += own_ns;
    if (own_ns <= 0 || context->left_ns < period_ns) return;
    hand_over_last_period(task, time_ns);
    context->left_ns -= period_ns;
    // More is left by threads that move between processors, each of which has its own timer.
    int64_t excess_ns = (context->left_ns - slack_ns) / period_ns * period_ns;
    if (excess_ns <= 0) return;
    hand_over(task, ACTIVITY_WORK, (struct pool){time_ns - excess_ns, time_ns, excess_ns}, NULL);
    context->left_ns -= excess_ns;
}

void task_free(struct task *task) {
    stack_release(task->sampled);
    stack_release(task->waiting);
    stack_release(task->short_wait);
    g_free(task);
}
