// Opens the CSV in LibreOffice Calc, and checks the type that it gives to each cell.
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// Calc's filter options: separator, quote, UTF-8, first line, column types, language.
#define ENGLISH "44,34,76,1,,1033"
#define GERMAN_WITH_COMMAS "44,34,76,1,,1031"
#define GERMAN "59,34,76,1,,1031"

// Returns the sheet as Calc saves it in flat XML.
static const char *open_in_calc(const char *options, const char *filter) {
    if (shell("command -v soffice").status != 0) skip_test("LibreOffice Calc");
    struct profile *profile = sample_profile();
    const char *const names[] = {"=1+1", "operator,", "say \"hi\"; bye", "面積", "007"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        sample_add_callee(profile, names[i], 250000000);
    sample_save(profile, "p");
    shell_ok(
        "callprof report p --format csv %s -o table.csv &&"
        " soffice \"-env:UserInstallation=file://${PWD// /%%20}/calc\" --headless"
        " --infilter=CSV:%s --convert-to fods table.csv",
        options, filter);
    return read_file("table.fods");
}

START_TEST(numbers_arrive_as_numbers_and_names_as_text) {
    const char *sheet = _i ? open_in_calc("--decimal-comma", GERMAN) : open_in_calc("", ENGLISH);
    // Ten rows of ten numbers; Calc saves equal neighbours as one cell, hence the sum.
    ck_assert_str_eq(shell_ok("grep 'office:value-type=\"float\"' table.fods |"
                              " awk '{ n += /columns-repeated=\"2\"/ ? 2 : 1 } END { print n }'"),
                     "100\n");
    assert_contains(sheet, "office:value=\"0.25\"");
    assert_lacks(sheet, "table:formula");
    assert_contains(sheet, "<text:p>func</text:p>");
    assert_contains(sheet, "=1+1</text:p>");
    assert_contains(sheet, "007</text:p>");
    assert_contains(sheet, "<text:p>operator,</text:p>");
    assert_contains(sheet, "<text:p>say &quot;hi&quot;; bye</text:p>");
    assert_contains(sheet, "<text:p>面積</text:p>");
}

START_TEST(a_german_import_needs_the_decimal_comma) {
    const char *sheet = open_in_calc("", GERMAN_WITH_COMMAS);
    assert_contains(sheet, "<text:p>0.250000000</text:p>");
    assert_lacks(sheet, "office:value=\"0.25\"");
}

SUITE(spreadsheet) {
    tcase_add_loop_test(tests, numbers_arrive_as_numbers_and_names_as_text, 0, 2);
    tcase_add_test(tests, a_german_import_needs_the_decimal_comma);
}
