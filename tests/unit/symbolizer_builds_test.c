// Rebuilds sample programs in many ways, and checks the name and place of each function they enter.
#include "tests/unit/symbolizer_fixture.h"

#define LINKED_DEBUG_FILE(folder)                                      \
    "mkdir -p " folder " && objcopy --only-keep-debug program " folder \
    "/program.dbg && "                                                 \
    "objcopy --strip-all --add-gnu-debuglink=" folder "/program.dbg program"

static const struct build {
    const char *compiler;
    const char *afterwards;
} c_builds[] = {
    {"gcc -g -O0", "true"},
    {"gcc -g -O2", "true"},
    {"gcc -g -O2 -fno-pie -no-pie", "true"},
    {"gcc -gdwarf-4 -O2", "true"},
    {"gcc -g -O2 -flto", "true"},
    {"gcc -g -O2 -flto -flto-partition=max", "true"},
    {"gcc -g -O2 -gsplit-dwarf", "true"},
    {"gcc -gdwarf-4 -gsplit-dwarf", "true"},
    {"gcc -g -gsplit-dwarf", "rm *.dwo"},
    {"gcc -g -gsplit-dwarf", "for file in *.dwo; do rm $file; mkfifo $file; done"},
    {"gcc -g -gz", "true"},
    {"gcc -g -gz=zlib-gnu", "true"},
    {"gcc -g -O2 -ffunction-sections -Wl,--gc-sections", "true"},
    {"gcc -g", LINKED_DEBUG_FILE(".")},
    {"gcc -g", LINKED_DEBUG_FILE(".debug")},
    {"gcc -g -Wl,--build-id=none", LINKED_DEBUG_FILE(".")},
    {"clang -g -O0", "true"},
    {"clang -g -O2", "true"},
    {"clang -gdwarf-4 -O2 -fno-pie -no-pie", "true"},
    {"clang -g -O2 -gsplit-dwarf", "true"},
    {"clang -gline-tables-only", "true"},
    {"clang -g -funique-internal-linkage-names -gz", "true"},
};

static const char *const cpp_compilers[] = {
    "g++ -g -O0",     "g++ -g -O2",     "g++ -g -O2 -flto",         "g++ -g -gsplit-dwarf",
    "clang++ -g -O0", "clang++ -g -O2", "clang++ -g -gsplit-dwarf", "clang++ -gdwarf-4",
};

static const char *const fortran_compilers[] = {"gfortran -g -O0", "gfortran -g -O2",
                                                "gfortran -gdwarf-4", "gfortran -g -O2 -flto"};

// Returns the offsets that the entry hook received, one on each line.
static const char *build_and_run(const char *compiler, const char *sources) {
    return shell_ok("gcc -c " SAMPLES
                    "/hooks.c && "
                    "%s -finstrument-functions %s hooks.o -o program && ./program",
                    compiler, sources);
}

static void assert_line_names(const struct symbol *symbol) {
    ck_assert_msg(symbol->line > 0, "%s has no line", symbol->func);
    ck_assert(g_path_is_absolute(symbol->file));
    g_auto(GStrv) lines = g_strsplit(read_file(symbol->file), "\n", -1);
    ck_assert_uint_le(symbol->line, g_strv_length(lines));
    const char *line = lines[symbol->line - 1];
    g_autofree char *comment = g_strconcat(" is ", symbol->func, NULL);
    ck_assert_msg(g_str_has_suffix(line, comment), "%s is placed at: %s", symbol->func, line);
}

// Each function must lead to the line whose comment names it, and each such line must be reached.
static void assert_named_as_commented(const char *offsets, const char *sources, const char *skip) {
    struct symbolizer_module *module = open_module("program");
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char *at = (char *)offsets; *at; at++) {
        const struct symbol *symbol = symbolizer_lookup(module, g_ascii_strtoull(at, &at, 16));
        if (g_strcmp0(symbol->func, skip) == 0) continue;
        assert_line_names(symbol);
        g_hash_table_add(places, g_strdup_printf("%s:%u", symbol->file, symbol->line));
    }
    const char *commented = shell_ok("cat %s | grep -cE '(//|!) is '", sources);
    ck_assert_uint_eq(g_hash_table_size(places), g_ascii_strtoull(commented, NULL, 10));
    ck_assert_pstr_eq(symbolizer_module_problem(module), NULL);
}

START_TEST(c_functions_have_their_names_and_lines) {
    const char *offsets = build_and_run(c_builds[_i].compiler, PLAIN_SOURCES);
    shell_ok("%s", c_builds[_i].afterwards);
    assert_named_as_commented(offsets, PLAIN_SOURCES " " SAMPLES "/plain.h", NULL);
}
END_TEST

START_TEST(cpp_functions_have_their_names_and_lines) {
    const char *offsets = build_and_run(cpp_compilers[_i], "-std=c++20 " SAMPLES "/kinds.cpp");
    assert_named_as_commented(offsets, SAMPLES "/kinds.cpp", NULL);
}
END_TEST

START_TEST(fortran_procedures_have_their_source_names) {
    const char *offsets = build_and_run(fortran_compilers[_i], SAMPLES "/solver.f90");
    assert_named_as_commented(offsets, SAMPLES "/solver.f90", "main");
}
END_TEST

static void append_name(uint64_t offset G_GNUC_UNUSED, const char *func, const char *signature,
                        void *text) {
    g_string_append_printf(text, "[%s=%s]", func, signature);
}

static const char *list_functions(void) {
    GString *text = g_string_new(NULL);
    symbolizer_each_function(open_module("program"), append_name, text);
    return keep(g_string_free(text, FALSE));
}

START_TEST(fortran_without_dwarf_keeps_its_modules) {
    build_and_run("gfortran", SAMPLES "/solver.f90");
    const char *functions = list_functions();
    assert_contains(functions, "[physics::solve=physics::solve]");
    assert_contains(functions, "[refine=refine]");
    assert_contains(functions, "[outside_=outside_]");
}
END_TEST

START_TEST(listed_functions_are_named_as_in_a_look_up) {
    build_and_run("gfortran -g", SAMPLES "/solver.f90");
    assert_contains(list_functions(), "[simulate=simulate]");
    build_and_run("g++ -std=c++20", SAMPLES "/kinds.cpp");
    assert_contains(list_functions(), "[geo::area=geo::area(int)][geo::area=geo::area(int, int)]");
}
END_TEST

START_TEST(a_cold_fragment_has_its_functions_name_but_is_not_listed) {
    write_file("cold.c",
               "#include <stdlib.h>\n"
               "int main(int count, char **words) { if (count > 5) abort(); return !*words; }\n");
    shell_ok("gcc -g -O2 -freorder-blocks-and-partition cold.c -o program");
    const struct symbol *symbol =
        symbolizer_lookup(open_module("program"), offset_of("program", "main.cold"));
    ck_assert_str_eq(symbol->func, "main");
    ck_assert_str_eq(symbol->file, keep(g_canonicalize_filename("cold.c", NULL)));
    assert_lacks(strstr(list_functions(), "[main=") + 1, "[main=");
}
END_TEST

START_TEST(a_plt_stub_leads_to_the_librarys_function) {
    shell_ok("gcc -g -shared -fPIC -finstrument-functions " SAMPLES "/other.c -o libother.so");
    const char *offsets =
        build_and_run("gcc -g -fno-pie -no-pie", SAMPLES "/takes_address.c ./libother.so");
    uint64_t second_call = g_ascii_strtoull(strchr(offsets, '\n'), NULL, 16);
    const struct symbol *stub = symbolizer_lookup(open_module("program"), second_call);
    ck_assert(stub->is_plt_stub);
    assert_contains(list_functions(), "[other=other]");
    uint64_t offset = 0;
    ck_assert(!symbolizer_find_export(open_module("program"), stub->linkage, &offset));
    struct symbolizer_module *library = open_module("libother.so");
    ck_assert(!symbolizer_find_export(library, "hidden", &offset));
    ck_assert(symbolizer_find_export(library, stub->linkage, &offset));
    ck_assert_str_eq(symbolizer_lookup(library, offset)->func, "other");
    assert_line_names(symbolizer_lookup(library, offset));
}
END_TEST

SUITE(symbolizer_builds) {
    add_symbolizer_fixture(tests);
    tcase_add_loop_test(tests, c_functions_have_their_names_and_lines, 0, G_N_ELEMENTS(c_builds));
    tcase_add_loop_test(tests, cpp_functions_have_their_names_and_lines, 0,
                        G_N_ELEMENTS(cpp_compilers));
    tcase_add_loop_test(tests, fortran_procedures_have_their_source_names, 0,
                        G_N_ELEMENTS(fortran_compilers));
    tcase_add_test(tests, fortran_without_dwarf_keeps_its_modules);
    tcase_add_test(tests, listed_functions_are_named_as_in_a_look_up);
    tcase_add_test(tests, a_cold_fragment_has_its_functions_name_but_is_not_listed);
    tcase_add_test(tests, a_plt_stub_leads_to_the_librarys_function);
}
