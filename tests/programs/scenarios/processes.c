// The ways of making a process. A child counts only the calls that it makes itself.
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include "tests/programs/scenarios/scenario.h"

OWN_FRAME static void in_child(void) {
    leaf();
}

NO_HOOKS static void fork_with(pid_t (*make_process)(void)) {
    for (int i = 0; i < 3; i++) {
        leaf();
        pid_t child = make_process();
        if (child == 0) {
            leaf();
            in_child();
            exit(0);
        }
        await_success(child);
    }
    expect(">@=1 @>leaf=6 @>in_child=3 in_child>leaf=3 processes=4");
}

SCENARIO(a_forked_child_has_its_own_counts) {
    fork_with(fork);
}

// This and the next rest on MADV_WIPEONFORK, which qemu-user ignores.
NATIVE_SCENARIO(a_fork_that_skips_the_handlers_is_noticed) {
    fork_with(_Fork);
}

NO_HOOKS static pid_t raw_clone(void) {
    return (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
}

NATIVE_SCENARIO(a_raw_clone_is_noticed) {
    fork_with(raw_clone);
}

static void before_fork(void) {}
static void after_in_parent(void) {}
static void after_in_child(void) {}

SCENARIO(atfork_handlers_count_once) {
    pthread_atfork(before_fork, after_in_parent, after_in_child);
    fork_with(fork);
    expect("@>before_fork=3 @>after_in_parent=3 @>after_in_child=3");
}

OWN_FRAME static void fork_generations(int count) {
    if (count == 0) return;
    pid_t child = fork();
    if (child == 0) fork_generations(count - 1);
    if (child != 0) await_success(child);
}

SCENARIO(children_can_return_through_inherited_calls) {
    fork_generations(3);
    leaf();
    expect("@>fork_generations=1 fork_generations>fork_generations=3");
    expect("@>leaf=4 repairs=0");
}

static void *churn(void *unused) {
    in_child();
    return unused;
}

static volatile bool stopping;

NO_HOOKS static void *start_threads(void *unused) {
    while (!stopping) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, churn, NULL) == 0) pthread_join(thread, NULL);
    }
    return unused;
}

OWN_FRAME static void after_fork(void) {}

static void *fork_repeatedly(void *unused) {
    for (int i = 0; i < 30; i++) {
        pid_t child = fork();
        if (child == 0) {
            after_fork();
            _exit(0);
        }
        await_success(child);
    }
    return unused;
}

// qemu-user itself can deadlock here.
NATIVE_SCENARIO(a_thread_can_fork_while_others_are_in_slow_paths) {
    pthread_t starter;
    pthread_t forker;
    pthread_create(&starter, NULL, start_threads, NULL);
    pthread_create(&forker, NULL, fork_repeatedly, NULL);
    pthread_join(forker, NULL);
    stopping = true;
    pthread_join(starter, NULL);
    expect(">fork_repeatedly=1 fork_repeatedly>after_fork=30 processes=31");
}

static volatile int forks;
static volatile bool is_child;

static void forking_handler(int number) {
    (void)number;
    pid_t child = fork();
    is_child = child == 0;
    if (is_child) return;
    await_success(child);
    forks++;
}

SCENARIO(a_handler_can_fork_and_return_into_a_hook) {
    signal(SIGALRM, forking_handler);
    for (int i = 0; i < 30; i++) {
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 300}}, NULL);
        while (forks == i && !is_child) in_child();
        if (!is_child) continue;
        after_fork();
        _exit(0);
    }
    expect("*>forking_handler=30 @>after_fork=30 processes=31");
}

// This and the next three exec an AArch64 program, which qemu-user leaves to the kernel.
NATIVE_SCENARIO(exec_keeps_the_calls_before_and_after_it) {
    leaf();
    if (arguments[2]) return;
    expect(">@=2 @>leaf=2 processes=2");
    execl(arguments[0], arguments[0], arguments[1], "again", NULL);
}

OWN_FRAME static void exec_again(void) {
    execl(arguments[0], arguments[0], arguments[1], "again", NULL);
    _exit(1);
}

NATIVE_SCENARIO(a_vfork_child_can_exec_from_an_instrumented_function) {
    if (arguments[2]) return in_child();
    for (int i = 0; i < 3; i++) {
        pid_t child = vfork();
        if (child == 0) exec_again();
        await_success(child);
        leaf();
    }
    expect("@>exec_again=3 @>in_child=3 in_child>leaf=3 @>leaf=3 processes=4");
}

NATIVE_SCENARIO(posix_spawn_is_followed) {
    if (arguments[2]) return in_child();
    pid_t child = 0;
    char *command[] = {arguments[0], arguments[1], "again", NULL};
    REQUIRE(posix_spawn(&child, command[0], NULL, NULL, command, environ) == 0);
    await_success(child);
    expect("@>in_child=1 processes=2");
}

NATIVE_SCENARIO(a_shell_in_between_is_followed) {
    if (arguments[2]) return in_child();
    char command[256];
    snprintf(command, sizeof command, "cd / && \"$OLDPWD\"/%s %s again", arguments[0],
             arguments[1]);
    REQUIRE(system(command) == 0);
    expect("@>in_child=1 processes=2");
}

SCENARIO(a_failed_exec_changes_nothing) {
    execl("./missing", "missing", NULL);
    leaf();
    expect(">@=1 @>leaf=1 processes=1");
}

SCENARIO(a_daemon_is_waited_for) {
    expect(">@=1 @>in_child=1");
    REQUIRE(daemon(0, 0) == 0);
    closefrom(0);
    usleep(20000);
    in_child();
}
