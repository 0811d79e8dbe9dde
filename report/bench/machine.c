// Describes this machine, and how another differs from it.
#include "report/bench/machine.h"

#include <sys/utsname.h>

#include "report/model/profile.h"

const char *const machine_fact_names[MACHINE_FACTS] = {"host", "architecture", "processor", "cpus"};

static char *processor_model(void) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL)) return g_strdup("unknown");
    // AArch64 has a part number in place of a name.
    g_autoptr(GRegex) line = g_regex_new("^(?:model name|CPU part)\\s*: *(.+)$",
                                         G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(line, text, 0, &match)) return g_strdup("unknown");
    g_autofree char *model = g_match_info_fetch(match, 1);
    return text_make_valid(model);
}

struct machine machine_this(void) {
    struct utsname system = {0};
    uname(&system);
    return (struct machine){{
        [MACHINE_HOST] = text_make_valid(system.nodename),
        [MACHINE_ARCHITECTURE] = text_make_valid(system.machine),
        [MACHINE_PROCESSOR] = processor_model(),
        [MACHINE_CPUS] = g_strdup_printf("%u", g_get_num_processors()),
    }};
}

void machine_clear(struct machine *machine) {
    for (int i = 0; i < MACHINE_FACTS; i++) g_clear_pointer(&machine->facts[i], g_free);
}

char *machine_differences(const struct machine *other, const struct machine *here) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < MACHINE_FACTS; i++) {
        if (g_str_equal(other->facts[i], here->facts[i])) continue;
        g_string_append_printf(text, "%s%s %s, here %s", text->len ? "; " : "",
                               machine_fact_names[i], other->facts[i], here->facts[i]);
    }
    return g_string_free(text, text->len == 0);
}
