// A library whose function is named by -DNAME, and calls one of the program's.
int called_back(int value);

int NAME(int value) {
    return called_back(value) + 1;
}
