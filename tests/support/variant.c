// Builds and runs test programs.
#include "tests/support/variant.h"

#define CROSS_GCC "aarch64-linux-gnu-gcc", "aarch64-linux-gnu-g++"
#define CROSS_CLANG "clang --target=aarch64-linux-gnu", "clang++ --target=aarch64-linux-gnu"
#define EMULATOR "qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_PRELOAD=\"$LIBCALLPROF_AARCH64\" "

// The programs' expectations name every function of their source, so each has to be emitted.
#define AFTER_INLINING_FLAGS                                                                \
    "$(callprof flags --compiler gcc --after-inlining) -DHOOKS_AFTER_INLINING -fno-inline " \
    "-fno-ipa-icf -fno-ipa-pure-const -fno-ipa-modref"

// Every scenario runs once for each row.
const struct variant variants[] = {
    [GCC_O0] = {"gcc", "g++", "-O0", "", false, false},
    [GCC_O2] = {"gcc", "g++", "-O2", "", false, false},
    [CLANG_O0] = {"clang", "clang++", "-O0", "", false, false},
    [CLANG_O2] = {"clang", "clang++", "-O2", "", false, false},
    [GCC_AFTER_INLINING] = {"gcc", "g++", "-O2", "", false, true},
    {"gcc", "g++", "-O0 -fno-pie -no-pie", "--clock sampled", false, true},
    {"gcc", "g++", "-O2 -fcf-protection", "--throttle", false, true},
    {"gcc", "g++", "-O2 -fno-pie -no-pie", "--clock monotonic", false, false},
    {"gcc", "g++", "-O2", "--clock sampled", false, false},
    {"clang", "clang++", "-O2", "--clock cpu", false, false},
    {"gcc", "g++", "-O2", "--throttle", false, false},
    {"gcc", "g++", "-O2", "--fast", false, false},
    {"gcc", "g++", "-O2", "--fast", false, true},
    {CROSS_GCC, "-O0", "", true, false},
    {CROSS_GCC, "-O2 -mbranch-protection=standard", "", true, false},
    {CROSS_CLANG, "-O0 -mbranch-protection=standard", "", true, false},
    {CROSS_CLANG, "-O2", "", true, false},
    {CROSS_GCC, "-O2 -mbranch-protection=standard", "--fast", true, false},
};
const int variant_count = G_N_ELEMENTS(variants);

void variant_build(int variant, const char *source, const char *flags, const char *output) {
    const struct variant *row = &variants[variant];
    const char *hooks = row->after_inlining ? AFTER_INLINING_FLAGS : "-finstrument-functions";
    g_autofree char *command = g_strdup_printf(
        "%s -g %s -pthread -D_GNU_SOURCE -I\"$SOURCE\" %s \"$PROGRAMS/%s\" %s",
        g_str_has_suffix(source, ".cpp") ? row->cxx : row->c, hooks, row->flags, source, flags);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA1, command, -1);
    // The folder above a test's own lasts for the whole run, and other tests are using it now.
    shell_ok(
        "built=../%s; { flock 9 && { test -e $built || %s -o $built; }; } 9>$built.lock &&"
        " cp $built '%s'",
        key, command, output);
}

struct outcome variant_run(int variant, const char *command) {
    return variant_run_with(variant, variants[variant].options, command);
}

struct outcome variant_run_with(int variant, const char *options, const char *command) {
    const struct variant *row = &variants[variant];
    return shell("ulimit -c 0; callprof run -q -o prof %s -- %s%s", options,
                 row->emulated ? EMULATOR : "", command);
}
