// A function that is compiled for two processors, and reached through an IFUNC. It is C and C++.
__attribute__((target_clones("avx2", "default"))) int sum(int number) {
    return number + 1;
}

int main(void) {
    return sum(sum(-2));
}
