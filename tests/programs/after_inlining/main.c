// Calls `work` three times.
#include "work.h"

int main(void) {
    return work() + work() + work() != 300;
}
