// scripts/check-layers, on small trees that each break one of its rules.
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define CHECK "\"$SOURCE/scripts/check-layers\" ."

static void add_file(const char *path, const char *text) {
    shell_ok("mkdir -p \"$(dirname %s)\"", path);
    write_file(path, text);
}

static void make_sound_tree(void) {
    add_file("preload/shared/layout.h", "#ifndef LAYOUT_H\n#define LAYOUT_H\n#endif\n");
    add_file("preload/hooks/hooks.h", "#include \"preload/shared/layout.h\"\n");
    add_file("symbolizer/names.h", "#include <stdio.h>\n");
    add_file("report/base/error.h", "#include \"symbolizer/names.h\"\n");
    add_file("report/model/profile.h",
             "#include \"preload/shared/layout.h\"\n#include \"report/base/error.h\"\n");
}

static const struct {
    const char *path, *text, *complaint;
} breaks[] = {
    {"report/base/a.c", "\n#include \"report/model/profile.h\"\n",
     "report/base/a.c:2: includes report/model/profile.h, but report/model is above report/base"},
    {"report/base/a.c", "#include \"../model/profile.h\"\n", "report/model is above report/base"},
    {"report/base/a.c", "#  include <report/model/profile.h>\n", "report/model is above"},
    {"preload/stack/a.c", "#include \"preload/hooks/hooks.h\"\n", "preload/hooks is above"},
    {"preload/hooks/a.c", "#include \"symbolizer/names.h\"\n", "symbolizer is above"},
    {"preload/hooks/a.c", "#include \"report/base/error.h\"\n", "report/base is above"},
    {"report/model/a.c", "#include \"preload/hooks/hooks.h\"\n", "only preload/shared"},
    {"report/extra/a.c", "", "report/extra is in no layer"},
    {"report/model/inner/a.h", "", "report/model/inner is in no layer"},
    {"report/model/a.h", "#ifndef LAYOUT_H\n#define LAYOUT_H\n#endif\n",
     "guard LAYOUT_H is also that of preload/shared/layout.h"},
};

START_TEST(a_sound_tree_passes_until_one_rule_is_broken) {
    make_sound_tree();
    shell_ok(CHECK);
    add_file(breaks[_i].path, breaks[_i].text);
    struct outcome outcome = shell(CHECK);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, breaks[_i].complaint);
}

START_TEST(a_folder_without_sources_does_not_pass) {
    struct outcome outcome = shell(CHECK);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "no source files");
}

SUITE(layers) {
    tcase_add_loop_test(tests, a_sound_tree_passes_until_one_rule_is_broken, 0,
                        G_N_ELEMENTS(breaks));
    tcase_add_test(tests, a_folder_without_sources_does_not_pass);
}
