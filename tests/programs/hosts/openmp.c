// Shares 1000 calls among four OpenMP threads.
static int square(int value) {
    return value * value;
}

int main(void) {
    int sum = 0;
#pragma omp parallel for num_threads(4) reduction(+ : sum) schedule(static)
    for (int i = 0; i < 1000; i++) sum += square(i);
    return sum != 332833500;
}
