// Checks how symbols become names, hostile ones included.
#include <signal.h>

#include "symbolizer/demangle.h"
#include "symbolizer/names.h"
#include "symbolizer/short_name.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static struct names names_of(const char *symbol) {
    struct names names = names_from_symbol(symbol);
    keep(names.func);
    keep(names.signature);
    return names;
}

static const struct {
    const char *symbol, *func, *signature;
} examples[] = {
    {"f", "f", "f"},
    {"_Zebra", "_Zebra", "_Zebra"},
    {"parse.constprop.0.isra.0", "parse", "parse"},
    {"parse.lto_priv.0.cold", "parse", "parse"},
    {"parse.llvm.1234567890", "parse", "parse"},
    {"memcpy@@GLIBC_2.14", "memcpy", "memcpy"},
    {"main._omp_fn.1", "main._omp_fn.1", "main._omp_fn.1"},
    {".omp_outlined.", ".omp_outlined.", ".omp_outlined."},
    {"_ZN3geo4areaEii.part.0", "geo::area", "geo::area(int, int)"},
    {"_Z3sumi._omp_fn.0", "sum._omp_fn.0", "sum(int) [clone ._omp_fn.0]"},
    {"_Z4pickIlcET_S0_T0_", "pick", "long pick<long, char>(long, char)"},
    {"_ZN1AcviEv", "A::operator int", "A::operator int()"},
    {"_ZN1AcvPFviEEv", "A::operator void (*)(int)", "A::operator void (*)(int)()"},
    {"_ZZNK1AcviEvENKUlcE_clEc", "A::operator int::{lambda#1}::operator()",
     "A::operator int() const::{lambda(char)#1}::operator()(char) const"},
    {"_ZN1BIXadL_ZN1AmiEiEEE1fEv", "B::f", "B<&A::operator->::f()"},
    {"_ZN1BIXadL_ZN1AptEvEEE1fEv", "B::f", "B<&A::operator-> >::f()"},
    {"_ZN1BIXadL_ZN1AltEiEEE1fEv", "B::f", "B<&A::operator<>::f()"},
    {"_ZN11my_operatorIiE1fEv", "my_operator::f", "my_operator<int>::f()"},
    {"_ZNSs4sizeEv", "std::string::size", "std::string::size()"},
    {"_ZThn8_N1AIiE1fEi", "non-virtual thunk to A::f", "non-virtual thunk to A<int>::f(int)"},
    {"_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write", "core::fmt::write"},
    {"_RNvCs1234_5crate3run", "crate::run", "crate::run"},
    {"__physics_MOD_solve.constprop.0", "physics::solve", "physics::solve"},
    {"__physics.waves_MOD_step", "physics::waves::step", "physics::waves::step"},
    {"__libc_start_main", "__libc_start_main", "__libc_start_main"},
};

START_TEST(symbols_become_source_names) {
    struct names names = names_of(examples[_i].symbol);
    ck_assert_str_eq(names.func, examples[_i].func);
    ck_assert_str_eq(names.signature, examples[_i].signature);
}
END_TEST

static const char *repeated(const char *before, const char *part, int count, const char *after) {
    GString *text = g_string_new(before);
    for (int i = 0; i < count; i++) g_string_append(text, part);
    return keep(g_string_free(g_string_append(text, after), FALSE));
}

START_TEST(a_name_of_several_kilobytes_is_demangled) {
    struct names names = names_of(repeated("_ZN5TupleI", "9LongClass", 500, "E3getEv"));
    ck_assert_str_eq(names.func, "Tuple::get");
    ck_assert_str_eq(names.signature, repeated("Tuple<", "LongClass, ", 499, "LongClass>::get()"));
}
END_TEST

// A type that is a pair of the type before it, 35 times over. Its template is substitution 0.
static const char *doubling_type(const char *before, const char *after) {
    static const char digits[] = G_CSET_DIGITS G_CSET_A_2_Z;
    GString *text = g_string_new(repeated(before, "S_I", 35, "iiE"));
    for (int i = 0; i < 34; i++) g_string_append_printf(text, "S%c_E", digits[i]);
    return keep(g_string_free(g_string_append(text, after), FALSE));
}

START_TEST(hostile_names_stay_mangled) {
    sigset_t inherited;  // the time limit must hold whatever signals the parent blocked
    sigemptyset(&inherited);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++) sigaddset(&inherited, number);
    sigprocmask(SIG_BLOCK, &inherited, NULL);
    const char *const symbols[] = {
        repeated("_Z1f", "i", DEMANGLE_MAX_INPUT, ""),
        repeated("_Z1f", "P", DEMANGLE_MAX_INPUT - 10, "i"),
        repeated("_Z", "Z", DEMANGLE_MAX_INPUT - 10, "1f"),
        repeated("_Z1fI", "J", DEMANGLE_MAX_INPUT - 10, "i"),
        repeated("_Z1fIiEv", "1aIRT_E", 2000, ""),
        repeated("_ZN1Acv", "T_I", 60, "E"),
        doubling_type("_Z1f1P", ""),
        doubling_type("_Z1f1PDp", ""),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        ck_assert_msg(strcmp(names_of(symbols[i]).signature, symbols[i]) == 0, "symbol %zu", i);
    }
    ck_assert_str_eq(names_of("_Z1fi").signature, "f(int)");
}
END_TEST

START_TEST(mutated_names_never_come_out_empty) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        g_autofree char *symbol = g_strdup(examples[round % G_N_ELEMENTS(examples)].symbol);
        g_autofree char *text = g_strdup(examples[round % G_N_ELEMENTS(examples)].signature);
        symbol[g_rand_int(random) % strlen(symbol)] = (char)g_rand_int_range(random, '!', '~');
        text[g_rand_int(random) % strlen(text)] = "<>()[] :"[g_rand_int(random) % 9];
        struct names names = names_of(symbol);
        const char *shortened = keep(short_name(text));
        if (!*names.func || !*names.signature) ck_abort_msg("%s has no name", symbol);
        if (strlen(shortened) > strlen(text)) ck_abort_msg("%s grew", text);
    }
}
END_TEST

SUITE(symbolizer_names) {
    tcase_add_loop_test(tests, symbols_become_source_names, 0, G_N_ELEMENTS(examples));
    tcase_add_test(tests, a_name_of_several_kilobytes_is_demangled);
    tcase_add_test(tests, hostile_names_stay_mangled);
    tcase_add_test(tests, mutated_names_never_come_out_empty);
}
