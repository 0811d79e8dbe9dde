// Programs that give up rights or lower their limits, and then make the record grow.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "tests/programs/scenarios/scenario.h"

enum { NOBODY = 65534, DEPTH = 10000 };

OWN_FRAME static void descend(int depth) {
    if (depth > 1) descend(depth - 1);
}

#define TIMES_4(code) code code code code
#define TIMES_64(code) TIMES_4(TIMES_4(TIMES_4(code)))

OWN_FRAME static void from_everywhere(void) {
    __asm__ volatile("");
}

// Depth takes no room under --fast, but each call instruction does.
OWN_FRAME static void call_from_many_places(void) {
    TIMES_64(TIMES_64(from_everywhere();))
}

NO_HOOKS static void grow_record(void) {
    call_from_many_places();
    expect("call_from_many_places>from_everywhere=4096");
    descend(DEPTH);
    expect("@>descend=1 descend>descend=%d", DEPTH - 1);
}

NO_HOOKS static void grow_record_in_child(void) {
    pid_t child = fork();
    if (child == 0) {
        grow_record();
        exit(0);
    }
    await_success(child);
}

NO_HOOKS static void become_nobody(void) {
    if (setgid(NOBODY) != 0 || setuid(NOBODY) != 0) skip_without("the right to change users");
}

SCENARIO(recording_goes_on_after_setuid) {
    become_nobody();
    grow_record();
}

SCENARIO(a_child_forked_after_setuid_is_recorded) {
    become_nobody();
    grow_record_in_child();
}

NO_HOOKS static void enter_empty_root(void) {
    REQUIRE(mkdir("jail", 0755) == 0);
    if (chroot("jail") != 0) skip_without("the right to chroot");
    REQUIRE(chdir("/") == 0);
}

SCENARIO(recording_goes_on_after_chroot) {
    enter_empty_root();
    grow_record();
}

NO_HOOKS static void lose_child(void) {
    pid_t child = fork();
    if (child == 0) {
        leaf();
        exit(0);
    }
    await_success(child);
    expect(">@=1 *>leaf=0 lost=0 warnings=1");
}

SCENARIO(a_child_forked_after_chroot_is_reported_as_lost) {
    enter_empty_root();
    lose_child();
}

NO_HOOKS static void limit(int resource, rlim_t soft, rlim_t hard) {
    REQUIRE(setrlimit(resource, &(struct rlimit){soft, hard}) == 0);
}

SCENARIO(recording_needs_no_descriptor_process_or_file_size) {
    const int resources[] = {RLIMIT_NOFILE, RLIMIT_NPROC,      RLIMIT_FSIZE,   RLIMIT_MEMLOCK,
                             RLIMIT_LOCKS,  RLIMIT_SIGPENDING, RLIMIT_MSGQUEUE};
    for (size_t i = 0; i < sizeof resources / sizeof *resources; i++) limit(resources[i], 0, 0);
    grow_record();
}

SCENARIO(a_child_under_a_soft_file_size_limit_is_recorded) {
    limit(RLIMIT_FSIZE, 0, RLIM_INFINITY);
    grow_record_in_child();
}

SCENARIO(a_child_under_a_soft_descriptor_limit_is_recorded) {
    limit(RLIMIT_NOFILE, 0, 64);
    grow_record_in_child();
}

SCENARIO(a_child_that_can_open_no_file_is_reported_as_lost) {
    limit(RLIMIT_NOFILE, 0, 0);
    lose_child();
}

NO_HOOKS static void run_short_of(int resource) {
    descend(DEPTH / 10);
    limit(resource, 1, 1);
    descend(DEPTH / 5);
    call_from_many_places();
    leaf();
}

// This and the next: qemu-user ignores limits on memory.
NATIVE_SCENARIO(running_out_of_data_space_is_stated) {
    run_short_of(RLIMIT_DATA);
    expect(">@=1 lost=1..%d warnings=1", DEPTH);
}

NO_HOOKS OWN_FRAME static void map_stack(void) {
    char room[DEPTH * 100];
    memset(room, 0, sizeof room);
    use(room);
}

NATIVE_SCENARIO(running_out_of_address_space_is_stated) {
    map_stack();
    run_short_of(RLIMIT_AS);
    expect(">@=1 lost=1..%d warnings=1", DEPTH);
}

// qemu-user refuses filters.
NATIVE_SCENARIO(a_seccomp_filter_can_forbid_exec) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_execve, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
    grow_record();
}
