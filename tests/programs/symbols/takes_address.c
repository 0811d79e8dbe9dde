// Built without PIE, this makes a PLT stub the address of a library's function.
int other(int value);

int main(void) {
    int (*volatile function)(int) = other;
    return function(1) == 0;
}
