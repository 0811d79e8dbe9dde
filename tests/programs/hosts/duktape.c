// Runs a script that recurses, sorts and throws in the Duktape engine.
#include "duktape.h"

int main(void) {
    duk_context *engine = duk_create_heap_default();
    int status = duk_peval_string(
        engine,
        "function depth(n) { if (!n) throw new Error('bottom'); return [n - 1].map(depth) }"
        "var words = [];"
        "for (var i = 0; i < 300; i++) {"
        "    try { depth(i % 7) } catch (error) { words.push(error.message + i * i) }"
        "}"
        "JSON.parse(JSON.stringify(words.sort())).join().replace(/t+/g, 'T')");
    duk_destroy_heap(engine);
    return status;
}
