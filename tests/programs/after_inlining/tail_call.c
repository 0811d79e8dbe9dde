// `outer` ends in a call that the compiler can turn into a jump.
__attribute__((noinline)) static int inner(int number) {
    __asm__ volatile("" : "+r"(number));
    return number;
}

__attribute__((noinline)) static int outer(int number) {
    __asm__ volatile("" : "+r"(number));
    return inner(number + 1);
}

int main(void) {
    return outer(0) + outer(1) != 3;
}
