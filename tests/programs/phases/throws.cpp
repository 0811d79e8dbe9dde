// Leaves scoped phases by an exception.
#include <stdexcept>

#include "callprof.h"

static void fails() {
    CALLPROF_TIMED;
    CALLPROF_PHASE("inner");
    throw std::runtime_error("failed");
}

int main() {
    for (int attempt = 0; attempt < 3; attempt++) {
        CALLPROF_PHASE("attempt");
        try {
            fails();
        } catch (const std::exception &) {
            CALLPROF_PHASE("recover");
        }
    }
}
