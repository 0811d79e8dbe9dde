// Lets a C or C++ program mark its own sections and phases for callprof.
//
// It needs no link flag and no -finstrument-functions. Unless libcallprof.so is preloaded or
// linked, every call does nothing. Any thread may call any function. Names are copied.
#ifndef CALLPROF_H
#define CALLPROF_H

#include <stdarg.h>
#include <stddef.h>

typedef struct callprof_stopwatch callprof_stopwatch;

enum callprof_form {
    CALLPROF_SUMMARY,  // setup=3.21s { reset=2.10s warm=1.05s } | run=25.30s
    CALLPROF_TREE,     // [{"name": "setup", "elapsed_s": 3.21, "children": [...]}, ...]
    CALLPROF_FLAT      // {"setup": 3.21, "setup.reset": 2.1, ...}; repeats of a path add up
};

// Private, like every name that ends in an underscore. Programs outlive versions of the library,
// so members are only ever added, at the end.
struct callprof_library_ {
    size_t size;
    void (*section_begin)(const char *, va_list);
    void (*section_end)(void);
    void (*enable)(void);
    void (*disable)(void);
    void (*phase_begin)(const char *);
    void (*phase_end)(void);
    void (*phase_record)(const char *, double);
    size_t (*scope_begin)(const char *);
    void (*scope_end)(size_t);
    size_t (*timers_format)(char *, size_t);
    callprof_stopwatch *(*stopwatch_new)(void);
    void (*stopwatch_free)(callprof_stopwatch *);
    void (*stopwatch_reset)(callprof_stopwatch *);
    callprof_stopwatch *(*stopwatch_bind)(callprof_stopwatch *);
    callprof_stopwatch *(*stopwatch_current)(void);
    double (*stopwatch_total)(const callprof_stopwatch *);
    size_t (*stopwatch_format)(const callprof_stopwatch *, enum callprof_form, char *, size_t);
};

// Odd and in the first page, so never the address of anything.
#define CALLPROF_QUESTION_ 0xca1U

#ifndef CALLPROF_TYPES_ONLY_

#define CALLPROF_INLINE_ static inline __attribute__((__no_instrument_function__, __unused__))

#ifdef __cplusplus
#define CALLPROF_NULL_ nullptr
#define CALLPROF_AS_LIBRARY_(address) reinterpret_cast<const callprof_library_ *>(address)
#else
#define CALLPROF_NULL_ NULL
#define CALLPROF_AS_LIBRARY_(address) ((const struct callprof_library_ *)(address))
#endif

// Given no bytes, glibc's memfrob returns its first argument. The library has a memfrob that
// answers this one argument with its table. A weak symbol would stay null in a non-PIE program, and
// a failed dlsym would call malloc and replace dlerror's message. This call also makes a linker
// keep -lcallprof under --as-needed.
#ifdef __gnu_linux__
extern size_t callprof_ask_(size_t question, size_t no_bytes) __asm__("memfrob")
    __attribute__((__visibility__("default"), __nothrow__));
#else
#define callprof_ask_(question, no_bytes) (question)
#endif

CALLPROF_INLINE_ const struct callprof_library_ *callprof_find_(void) {
    static size_t remembered;
    size_t answer = __atomic_load_n(&remembered, __ATOMIC_RELAXED);
    if (__builtin_expect(answer == CALLPROF_QUESTION_, 1)) return CALLPROF_NULL_;
    if (!answer) {
        answer = callprof_ask_(CALLPROF_QUESTION_, 0);
        __atomic_store_n(&remembered, answer, __ATOMIC_RELAXED);
    }
    return answer == CALLPROF_QUESTION_ ? CALLPROF_NULL_ : CALLPROF_AS_LIBRARY_(answer);
}

CALLPROF_INLINE_ size_t callprof_no_text_(char *buffer, size_t size) {
    if (buffer && size) buffer[0] = '\0';
    return 0;
}

// Sections: a function table for what all threads do between a begin and its end. They nest.

CALLPROF_INLINE_ __attribute__((__format__(__printf__, 1, 2))) void callprof_section_begin(
    const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (callprof_find_()) callprof_find_()->section_begin(format, arguments);
    va_end(arguments);
}

CALLPROF_INLINE_ void callprof_section_end(void) {
    if (callprof_find_()) callprof_find_()->section_end();
}

// Leaves what all threads do out of the function tables, until callprof_enable. Phases go on.
CALLPROF_INLINE_ void callprof_disable(void) {
    if (callprof_find_()) callprof_find_()->disable();
}

CALLPROF_INLINE_ void callprof_enable(void) {
    if (callprof_find_()) callprof_find_()->enable();
}

// Phases: named stretches of one thread's wall time. They nest, and make up the timer tree.

CALLPROF_INLINE_ void callprof_phase_begin(const char *name) {
    const struct callprof_library_ *library = callprof_find_();
    if (library) library->phase_begin(name);
}

// Ends this thread's latest callprof_phase_begin.
CALLPROF_INLINE_ void callprof_phase_end(void) {
    const struct callprof_library_ *library = callprof_find_();
    if (library) library->phase_end();
}

// Adds a duration that was measured elsewhere, under the open phase.
CALLPROF_INLINE_ void callprof_phase_record(const char *name, double seconds) {
    const struct callprof_library_ *library = callprof_find_();
    if (library) library->phase_record(name, seconds);
}

CALLPROF_INLINE_ size_t callprof_scope_begin_(const char *name) {
    const struct callprof_library_ *library = callprof_find_();
    return library ? library->scope_begin(name) : 0;
}

CALLPROF_INLINE_ void callprof_scope_end_(const size_t *token) {
    const struct callprof_library_ *library = *token ? callprof_find_() : CALLPROF_NULL_;
    if (library) library->scope_end(*token);
}

#define CALLPROF_JOIN_(prefix, number) prefix##number##_
#define CALLPROF_VARIABLE_(number) CALLPROF_JOIN_(callprof_scope_, number)

// A phase that lasts until the end of the scope. Each of these is a declaration.
#define CALLPROF_PHASE(name)                                                                 \
    __attribute__((__cleanup__(callprof_scope_end_), __unused__)) size_t CALLPROF_VARIABLE_( \
        __COUNTER__) = callprof_scope_begin_(name)
#define CALLPROF_TIMED CALLPROF_PHASE(__func__)

// Writes this process's timers.json so far. As snprintf does, it returns the whole text's length
// and writes at most `size` bytes, the last a NUL. Without the library the text is empty.
CALLPROF_INLINE_ size_t callprof_timers_format(char *buffer, size_t size) {
    if (!callprof_find_()) return callprof_no_text_(buffer, size);
    return callprof_find_()->timers_format(buffer, size);
}

// Stopwatches: each keeps the phases of the threads bound to it, one entry apiece, in order.

// NULL without the library or without memory. Every call below accepts NULL.
CALLPROF_INLINE_ callprof_stopwatch *callprof_stopwatch_new(void) {
    return callprof_find_() ? callprof_find_()->stopwatch_new() : CALLPROF_NULL_;
}

// Also unbinds it from every thread.
CALLPROF_INLINE_ void callprof_stopwatch_free(callprof_stopwatch *stopwatch) {
    if (callprof_find_()) callprof_find_()->stopwatch_free(stopwatch);
}

// Forgets every entry, those still open included.
CALLPROF_INLINE_ void callprof_stopwatch_reset(callprof_stopwatch *stopwatch) {
    if (callprof_find_()) callprof_find_()->stopwatch_reset(stopwatch);
}

// Binds it to this thread; NULL unbinds. Returns the one that was bound before.
CALLPROF_INLINE_ callprof_stopwatch *callprof_stopwatch_bind(callprof_stopwatch *stopwatch) {
    return callprof_find_() ? callprof_find_()->stopwatch_bind(stopwatch) : CALLPROF_NULL_;
}

CALLPROF_INLINE_ callprof_stopwatch *callprof_stopwatch_current(void) {
    return callprof_find_() ? callprof_find_()->stopwatch_current() : CALLPROF_NULL_;
}

// The seconds of its top-level phases. One that is open counts up to now.
CALLPROF_INLINE_ double callprof_stopwatch_total(const callprof_stopwatch *stopwatch) {
    return callprof_find_() ? callprof_find_()->stopwatch_total(stopwatch) : 0;
}

// Returns as callprof_timers_format does. The text of NULL is empty.
CALLPROF_INLINE_ size_t callprof_stopwatch_format(const callprof_stopwatch *stopwatch,
                                                  enum callprof_form form, char *buffer,
                                                  size_t size) {
    if (!callprof_find_()) return callprof_no_text_(buffer, size);
    return callprof_find_()->stopwatch_format(stopwatch, form, buffer, size);
}

#endif
#endif
