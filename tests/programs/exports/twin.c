// A static function with the name of one in mixture.c.
#include "twin.h"

static int helper(int number) {
    return 2 * number;
}

int call_twin(int number) {
    return helper(number) + helper(number);
}
