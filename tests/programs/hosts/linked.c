// Calls a library's function directly and through its address, which without PIE is a PLT stub's.
int alpha(int value);

static int helper(int value) {
    int (*volatile pointer)(int) = alpha;
    return pointer(alpha(value));
}

int main(void) {
    return helper(-2);
}
