// Has one child killed after each instruction of an exit hook in turn.
#include <sys/wait.h>
#include <unistd.h>

#include "tests/programs/scenarios/stepping.h"

__attribute__((noinline)) static void inner(bool last) {
    if (last) usleep(1000);
}

__attribute__((noinline)) static void outer(bool last) {
    inner(last);
    set_stepping(last);
}

// The first call makes the tables ready. The second holds nearly all of the time.
__attribute__((noinline)) static void victim(void) {
    for (volatile int last = 0; last <= 1; last++) outer(last);
    set_stepping(false);
}

__attribute__((no_instrument_function)) static void die(int number) {
    (void)number;
    raise(SIGKILL);
}

__attribute__((no_instrument_function)) int main(void) {
    at_chosen_step = die;
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = count_step, .sa_flags = SA_SIGINFO},
              NULL);
    int status = SIGKILL;
    for (steps_left = 1; status == SIGKILL; steps_left++) {
        if (fork() == 0) {
            victim();
            _exit(0);
        }
        wait(&status);
    }
    return status != 0;
}
