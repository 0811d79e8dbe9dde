// A real C program: the Duktape JavaScript engine, which recurses deeply and throws with longjmp.
// Usage: duktape_host [REPEATS]
#include <duktape.h>
#include <err.h>
#include <stdio.h>

#include "workload.h"

static const char SCRIPT[] =
    "function fibonacci(n) {\n"
    "    return n <= 1 ? n : fibonacci(n - 1) + fibonacci(n - 2);\n"
    "}\n"
    "var checksum = fibonacci(25);\n"
    "var orders = [];\n"
    "var random = 7;\n"
    "var n;\n"
    "for (n = 0; n < 20000; n++) {\n"
    "    random = (random * 1664525 + 1013904223) % 2147483647;\n"
    "    orders.push({number: n, code: 'c' + random.toString(36), price: random % 1000});\n"
    "}\n"
    "orders.sort(function (left, right) {\n"
    "    return left.price - right.price || left.number - right.number;\n"
    "});\n"
    "for (n = 0; n < 3; n++) checksum += JSON.parse(JSON.stringify(orders)).length;\n"
    "for (n = 0; n < orders.length; n++) {\n"
    "    checksum += orders[n].code.replace(/[a-e]+/g, '*').length;\n"
    "}\n"
    "for (n = 0; n < 5000; n++) {\n"
    "    try { undefined.price; } catch (error) { checksum++; }\n"
    "}\n"
    "checksum;\n";

static void run_script(void) {
    duk_context *context = duk_create_heap_default();
    if (!context) errx(1, "no memory for the engine");
    if (duk_peval_string(context, SCRIPT) != 0) errx(1, "%s", duk_safe_to_string(context, -1));
    printf("%.0f\n", duk_get_number(context, -1));
    duk_destroy_heap(context);
}

int main(int argc, char **argv) {
    for (long left = argument_or(argc, argv, 1, 1); left > 0; left--) run_script();
}
