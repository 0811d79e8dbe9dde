// An MPI program in which rank N makes 10 * (N + 1) steps, and only rank 1 naps.
#include <mpi.h>
#include <unistd.h>

static volatile int steps;

static void step(void) {
    steps++;
}

static void nap(void) {
    usleep(20000);
}

int main(int argc, char **argv) {
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 10 * (rank + 1); i++) step();
    if (rank == 1) nap();
    return MPI_Finalize();
}
