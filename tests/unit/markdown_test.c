// Tests that Markdown tables and paragraphs keep text as text.
#include "report/base/markdown.h"

#include "tests/support/shell.h"
#include "tests/support/suite.h"

// A name, and the cell that holds it.
static const char *const names[][2] = {
    {"std::vector<int>::__at", "`std::vector<int>::__at`"},
    {"operator||", "`operator\\|\\|`"},
    {"`a``b", "``` `a``b ```"},
    {"two\nlines\033", "`twolines`"},
    {"", ""},
};

START_TEST(a_table_sets_names_as_code_and_drops_empty_details) {
    static const struct grid_column columns[] = {
        {"a|b", GRID_FIGURE}, {"name", GRID_NAME}, {"unused", GRID_DETAIL}};
    g_autoptr(Grid) grid = grid_new(columns, G_N_ELEMENTS(columns));
    grid_add(grid, "<1%");
    grid_add(grid, names[_i][0]);
    grid_add(grid, "");
    FILE *out = fopen("table.md", "we");
    markdown_table(out, grid);
    fclose(out);
    const char *expected =
        keep(g_strdup_printf("| a\\|b | name |\n|--:|---|\n| \\<1%% | %s |\n\n", names[_i][1]));
    ck_assert_str_eq(read_file("table.md"), expected);
}

static const char *const paragraphs[][2] = {
    {"<b>*x*</b> [a](b)", "\\<b\\>\\*x\\*\\</b\\> \\[a\\](b)\n\n"},
    {"    - item", "\\- item\n\n"},
    {"12. item", "12\\. item\n\n"},
    {"12 functions", "12 functions\n\n"},
};

START_TEST(a_paragraph_holds_no_markup) {
    FILE *out = fopen("text.md", "we");
    markdown_paragraph(out, "%s", paragraphs[_i][0]);
    fclose(out);
    ck_assert_str_eq(read_file("text.md"), paragraphs[_i][1]);
}

SUITE(markdown) {
    tcase_add_loop_test(tests, a_table_sets_names_as_code_and_drops_empty_details, 0,
                        G_N_ELEMENTS(names));
    tcase_add_loop_test(tests, a_paragraph_holds_no_markup, 0, G_N_ELEMENTS(paragraphs));
}
