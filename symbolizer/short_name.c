// Scans a demangled C++ name, keeping its scopes and dropping what is in brackets.
#include "symbolizer/short_name.h"

#include <glib.h>
#include <stdbool.h>

// Each of the functions below returns the position after what it skips or copies, and `at` itself
// when that thing is not there.

static const char *skip_text(const char *at, const char *text) {
    size_t length = strlen(text);
    return strncmp(at, text, length) == 0 ? at + length : at;
}

static const char *skip_identifier(const char *at) {
    while (g_ascii_isalnum(*at) || *at == '_' || *at == '$' || (unsigned char)*at >= 0x80) at++;
    return at;
}

// The operators whose characters could be taken for brackets, the longest first.
static const char *skip_bracket_operator(const char *at) {
    static const char *const operators[] = {"<=>", "<<=", ">>=", "->*", "<<", ">>",
                                            "<=",  ">=",  "->",  "()",  "<",  ">"};
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        const char *end = skip_text(at, operators[i]);
        if (end != at) return end;
    }
    return at;
}

static bool is_operator_keyword(const char *start, const char *end) {
    return end != start && skip_text(start, "operator") == end;
}

// Only parentheses are counted, since the expressions in parameter types hold a bare `<` or `>`.
static const char *skip_parentheses(const char *at) {
    size_t depth = 0;
    do {
        depth += *at == '(';
        depth -= *at == ')';
    } while (*++at && depth > 0);
    return at;
}

// In `apply<&T::operator->`, the last character closes the list. After an operator's own `>`, the
// demangler puts a space before closing.
static const char *skip_operator_argument(const char *at) {
    const char *end = skip_bracket_operator(at);
    bool closes_list = end != at && end[-1] == '>' && (!*end || !strchr(" ,<(", *end));
    return closes_list ? end - 1 : end;
}

static const char *skip_template_arguments(const char *at) {
    size_t depth = 0;
    do {
        const char *end = skip_identifier(at);
        if (end != at) {
            at = is_operator_keyword(at, end) ? skip_operator_argument(end) : end;
        } else if (*at == '(') {
            at = skip_parentheses(at);
        } else {
            depth += *at == '<';
            depth -= *at == '>';
            at++;
        }
    } while (*at && depth > 0);
    return at;
}

static const char *skip_qualifiers(const char *at) {
    static const char *const qualifiers[] = {" const", " volatile", " restrict", " &&", " &"};
    for (size_t i = 0; i < G_N_ELEMENTS(qualifiers); i++) at = skip_text(at, qualifiers[i]);
    return at;
}

static const char *copy(GString *out, const char *at, const char *end) {
    g_string_append_len(out, at, end - at);
    return end;
}

// clang calls a lambda that no other file can see `$_0`; give it the form that others have.
static const char *copy_clang_lambda(GString *out, const char *at) {
    const char *digits = skip_text(at, "$_");
    if (digits == at || !g_ascii_isdigit(*digits)) return at;
    char *end = NULL;
    guint64 number = g_ascii_strtoull(digits, &end, 10);
    if (skip_text(end, "::operator") == end && skip_text(end, "::__invoke") == end) return at;
    g_string_append_printf(out, "{lambda#%" G_GUINT64_FORMAT "}", number + 1);
    return end;
}

// Sets `in_type` on reaching the type that a conversion operator is named after.
static const char *copy_word(GString *out, const char *at, bool *in_type) {
    const char *end = copy_clang_lambda(out, at);
    if (end != at) return end;
    end = skip_identifier(at);
    if (is_operator_keyword(at, end)) {
        *in_type = *end == ' ';
        end = skip_bracket_operator(end);
    }
    return copy(out, at, end);
}

// Parentheses hold parameters, except in a type such as that of `operator void (*)(int)`.
static const char *copy_parentheses(GString *out, const char *at, bool *in_type) {
    const char *end = skip_parentheses(at);
    const char *next = skip_qualifiers(end);
    bool encloses_a_name = skip_text(next, "::") != next;
    bool is_namespace = skip_text(at, "(anonymous namespace)") != at;
    if (is_namespace) return copy(out, at, end);
    if (*in_type && !encloses_a_name && *next != '#') return copy(out, at, end);
    if (encloses_a_name) *in_type = false;
    return next;
}

char *short_name(const char *name) {
    GString *out = g_string_new(NULL);
    bool in_type = false;
    for (const char *at = name; *at;) {
        if (skip_identifier(at) != at) {
            at = copy_word(out, at, &in_type);
        } else if (*at == '(') {
            at = copy_parentheses(out, at, &in_type);
        } else if (*at == '<' && at == name) {  // Rust's `<Type as Trait>::method`
            at = copy(out, at, skip_template_arguments(at));
        } else if (*at == '<') {
            at = skip_template_arguments(at);
        } else if (skip_text(at, " <") != at || skip_text(at, "::<") != at) {
            at = strchr(at, '<');  // as in `operator< <int>`, and Rust's `parse::<u8>`
        } else if (skip_text(at, "[abi:") != at) {
            at = skip_text(strchrnul(at, ']'), "]");
        } else {
            at = copy(out, at, at + 1);
        }
    }
    return g_string_free(out, FALSE);
}
