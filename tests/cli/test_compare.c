/* hloref compare on files, cases and trees, with planted faults. */
#include "tests/cli/shell.h"

#define ZERO "00000000"
#define MINUS_ZERO "00000080"
#define SUBNORMAL "00006000"  /* 1.5 * 2^-127 */
#define TWICE_THAT "0000c000" /* which is normal */
#define SMALLEST_NORMAL "00008000"
#define ONE "0000803f"
#define ONE_AND_5_ULP "0500803f"
#define TWO "00000040"
#define THREE "00004040"
#define FOUR "00008040"
#define INFINITE "0000807f"
#define QUIET_NAN "0000c07f"

static const struct {
    const char *dtype, *golden, *actual, *options;
    int status;
    const char *report;
} pairs[] = {
    {"<f4", ONE, ONE, "", 0, "0 of 1 elements fail, 0 differ, 0 not judged\n1 passed, 0 failed\n$"},
    {"<f4", ONE, ONE_AND_5_ULP, "--ulp 4", 1,
     "5 ULP, 5.96e-07 absolute, 5.96e-07 relative\n.* 5-8 ULP +1 #\n.*rounding, 5 ULP\n"
     " +golden +0x3F800000 +1.0\n +actual +0x3F800005 +1.0000006\n0 passed, 1 failed\n$"},
    {"<f4", ONE, ONE_AND_5_ULP, "--ulp 5", 0, "rounding, 5 ULP \\(passes\\)"},
    {"<f4", TWO, ONE, "--atol 0.5 --rtol 0.25", 0, "^PASS a.npy \\(atol 0.5, rtol 0.25\\)"},
    {"<f4", TWO, ONE, "--atol 0.5 --rtol 0.24", 1, "gross error, 8388608 ULP"},
    {"<f4", SUBNORMAL, ZERO, "", 1, "flushed subnormal result"},
    {"<f4", SMALLEST_NORMAL, ZERO, "", 1, "flushed subnormal result"},
    {"<f4", "01008000", ZERO, "", 1, "gross error"},
    {"<f2", "0004", "0000", "", 1, "gross error"},
    {"<f4", ZERO, MINUS_ZERO, "", 0, "sign of zero \\(passes\\)"},
    {"<f4", ZERO, MINUS_ZERO, "--signed-zeros", 1, "sign of zero\n"},
    {"<f4", INFINITE, QUIET_NAN, "", 1, "NaN mismatch\n.*0x7F800000 +inf\n.*0x7FC00000 +nan\n"},
    {"<f4", ONE, INFINITE, "--rtol 1e300", 1, "infinity mismatch"},
    {"<f4", ONE, "0020803f", "--type tf32", 1, "rounding, 1 ULP"},
    {"<f8", "ffffffffffffef7f", "ffffffffffffefff", "--json", 1,
     "\"max_ulp\":1.84377369e19,\"max_absolute\":1.79769313e308,\"max_relative\":2.0,"},
    {"<V2", "803f", "823f", "", 1, "bf16.*2 ULP"},
    {"<V1", "38", "39", "--type f8E4M3FN", 1, "0x39 +1.125\n"},
    {"|i1", "80", "7f", "--ulp 999", 1, "gross error, 255 ULP\n +golden +0x80 +-128\n"},
    {"<c8", THREE FOUR, THREE THREE, "", 1,
     "1 absolute, 0.2 relative.*\\(0x40400000, 0x40800000\\) +\\(3.0, 4.0\\)"},
};

START_TEST(a_difference_is_measured_and_named)
{
    write_npy("g.npy", pairs[_i].dtype, "()", pairs[_i].golden);
    write_npy("a.npy", pairs[_i].dtype, "()", pairs[_i].actual);
    expect(text("hloref compare g.npy a.npy %s", pairs[_i].options), pairs[_i].status,
           pairs[_i].report, "^$");
}
END_TEST

#define MATRIX "tensor<2x2xf32>"
#define VECTOR "tensor<2xf32>"
#define BOTH " : (" MATRIX ", " VECTOR ") -> " MATRIX

/* The case g, whose golden values are those of %x * %y along the last dimension. */
static void write_case(const char *body)
{
    expect_output("mkdir g a", "");
    write_file("g/model.mlir",
               text("func.func @main(%%x: " MATRIX ", %%y: " VECTOR ") -> " MATRIX " {\n%s\n"
                    "return %%r : " MATRIX "\n}\n"
                    "func.func private @spread(%%v: " VECTOR ") -> " MATRIX " {\n"
                    "%%m = stablehlo.broadcast_in_dim %%v, dims = [0] : (" VECTOR ") -> " MATRIX
                    "\nreturn %%m : " MATRIX "\n}\n",
                    body));
    write_npy("g/arg0.npy", "<f4", "(2, 2)", ONE SUBNORMAL THREE ONE);
    write_npy("g/arg1.npy", "<f4", "(2,)", ONE TWO);
    write_npy("g/expected0.npy", "<f4", "(2, 2)", ONE TWICE_THAT THREE TWO);
    expect_output("cp g/expected0.npy a/result0.npy", "");
}

#define MULTIPLY "%r = chlo.broadcast_multiply %x, %y" BOTH

static const struct {
    const char *body, *inputs;
} alignments[] = {
    {MULTIPLY, "; arg0 3.0; arg1 1.0"},
    {"%r = chlo.broadcast_multiply %x, %y {broadcast_dimensions = array<i64: 0>}" BOTH,
     "; arg0 3.0; arg1 2.0"},
    {"%s = func.call @spread(%y) : (" VECTOR ") -> " MATRIX "\n%r = stablehlo.tanh %s : " MATRIX,
     "; arg1 2.0"},
    /* An element of these has no single element of an argument behind it. */
    {"%r = stablehlo.transpose %x, dims = [1, 0] : (" MATRIX ") -> " MATRIX, ""},
    {"%s = func.call @spread(%y) : (" VECTOR ") -> " MATRIX "\n%r = chlo.broadcast_add %s, %y" BOTH,
     ""},
};

START_TEST(the_inputs_shown_are_those_of_the_element)
{
    write_case(alignments[_i].body);
    write_npy("a/result0.npy", "<f4", "(2, 2)", ONE TWICE_THAT FOUR TWO);
    expect("mkdir G A && cp -r g G/1 && cp -r g G/2 && cp -r a A/1 && hloref compare G A", 1,
           text("at \\[1, 0\\]: gross error, 4194304 ULP%s; golden 3.0; actual 4.0\n",
                alignments[_i].inputs),
           "^$");
}
END_TEST

START_TEST(a_flushed_input_is_told_from_another_error_on_that_input)
{
    write_case(MULTIPLY);
    write_npy("a/result0.npy", "<f4", "(2, 2)", ONE ZERO THREE TWO);
    expect("hloref compare g a", 1, "at \\[0, 1\\]: flushed subnormal input", "^$");
    write_npy("a/result0.npy", "<f4", "(2, 2)", ONE ONE THREE TWO);
    expect("hloref compare g a", 1, "at \\[0, 1\\]: gross error", "^$");

    write_npy("g/expected0.npy", "<f4", "(2, 2)", ONE_AND_5_ULP TWICE_THAT THREE TWO);
    write_npy("a/result0.npy", "<f4", "(2, 2)", ONE TWICE_THAT THREE TWO);
    expect("hloref compare g a", 1, "at \\[0, 0\\]: rounding", "^$");
}
END_TEST

START_TEST(a_case_has_its_own_tolerance_and_unspecified_elements)
{
    write_case(MULTIPLY);
    write_npy("a/result0.npy", "<f4", "(2, 2)", ONE_AND_5_ULP TWICE_THAT THREE QUIET_NAN);
    write_file("g/tolerance.json", "{\"ulp\": 5}");
    expect("hloref compare g a", 1, "1 of 4 elements fail", "^$");
    write_npy("g/unspecified0.npy", "|b1", "(2, 2)", "00 00 00 01");
    expect("hloref compare g/ a/", 0, "0 of 4 elements fail, 1 differ, 1 not judged", "^$");
    expect("hloref compare g a --atol 0", 1, "^FAIL g \\(equality\\)", "^$");
}
END_TEST

static const struct {
    const char *damage;
    int status;
    const char *out, *err;
} damages[] = {
    {"true", 0, "1 passed, 0 failed\n$", "^$"},
    {"rm g/model.mlir", 0, "1 passed, 0 failed\n$", "^$"},
    {"rm a/result0.npy", 1, "result 0: missing: cannot open a/result0.npy", "^$"},
    {"cp g/arg1.npy a/result0.npy", 1,
     "wrong shape: expected a tensor<2x2xf32>, but found a tensor<2xf32>", "^$"},
    {"sed -i 's/<f4/<i4/' a/result0.npy", 1, "wrong type: .* found a tensor<2x2xi32>", "^$"},
    {"sed -i 's/<f4/<U1/' a/result0.npy", 1, "wrong type: .* found the dtype '<U1'", "^$"},
    {"truncate -s -1 a/result0.npy", 1, "unreadable: .*truncated", "^$"},
    {"cp g/arg1.npy a/result1.npy", 1, "result 1: extra", "^$"},
    {"echo '{\"kind\": \"timeout\", \"message\": \"after 9 s\"}' >a/failure.json", 1,
     "^FAIL g \\(timeout\\)\n  after 9 s\n", "^$"},
    {"echo '{\"kind\": \"passed\"}' >a/failure.json", 1, "unreadable.*its kind must be", "^$"},
    {"echo '{' >a/failure.json", 1, "unreadable.*failure.json", "^$"},
    {"rm -r a", 2, "^$", "cannot open a"},
    {"rm -r a && touch a", 2, "^$", "only g is a folder"},
    {"rm g/*", 2, "^$", "g holds no case directory"},
    {"rm g/expected0.npy", 2, "^$", "cannot open g/expected0.npy"},
    {"cp g/arg1.npy g/unspecified0.npy", 2, "^$", "g/unspecified0.npy"},
    {"echo '{\"format_version\": 3}' >g/manifest.json", 3, "^$", "manifest.json"},
};

START_TEST(what_is_amiss_is_named)
{
    write_case(MULTIPLY);
    expect(text("%s && hloref compare g a --html p.html", damages[_i].damage), damages[_i].status,
           damages[_i].out, damages[_i].err);
    expect("test -s p.html", damages[_i].status > 1, "", "");
}
END_TEST

START_TEST(bad_usage_is_refused)
{
    write_npy("g.npy", "<V1", "()", "38");
    expect("hloref compare g.npy g.npy", 2, "^$", "any 8-bit float");
    expect("hloref compare g.npy g.npy --type f7", 2, "^$", "unknown element type 'f7'");
    expect("hloref compare g.npy g.npy --ulp -1", 2, "^$", "ulp: expected a whole number");
    expect("hloref compare g.npy g.npy --rtol nan", 2, "^$", "rtol: expected a number");
    expect("hloref compare g.npy /dev/null --type i4", 2, "^$", "/dev/null: .*truncated");
    expect("hloref compare g.npy g.npy --type i4 --html no/p.html", 2, "^$", "no/p.html");
}
END_TEST

START_TEST(a_tree_is_graded_case_by_case)
{
    write_case(MULTIPLY);
    write_file("g/manifest.json", "{\"format_version\": 1, \"op\": \"mul\", \"type\": \"f32\"}");
    expect_output(
        "mkdir -p G/m A/m/refused && for c in good gone refused wrong; do cp -r g G/m/$c;"
        " done && cp -r a A/m/good && mv a A/m/wrong && cp g/arg0.npy A/m/wrong/result0.npy",
        "");
    write_file("A/m/refused/failure.json", "{\"kind\": \"refused\", \"message\": \"no\\nmore\"}");
    expect("hloref compare G/ A", 1,
           "^FAIL m/gone \\(missing\\)\n.*FAIL m/refused \\(refused\\)\n  no\nFAIL m/wrong .*"
           "2 of 4 elements fail: 2 gross error; 0 not judged\n.* 1 gross error\n +1 missing\n"
           " +1 refused\n0 of 8 elements not judged\n1 passed, 3 failed\n$",
           "^$");
    expect("hloref compare G A --verbose", 1, "  no\n  more\n.*worst error", "^$");
    expect("hloref compare G A --json", 1,
           "\"name\":\"m/good\",\"status\":\"passed\".*\"op\":\"mul\",\"type\":\"f32\"", "^$");
}
END_TEST

/* The square of 1e-20 is subnormal in f32. */
START_TEST(allow_makes_the_bounds_anew_and_a_failure_names_it)
{
    write_file("p.mlir", "func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {\n"
                         "  %r = stablehlo.multiply %x, %x : tensor<2xf32>\n"
                         "  return %r : tensor<2xf32>\n}");
    expect("hloref golden p.mlir --input 2xf32=1e-20,3 --allow none --out g && hloref run p.mlir "
           "--input g/arg0.npy --denormals flush --output-dir a",
           0, "", "^$");
    expect("hloref compare g a", 1, "\n  passes with --allow flush\n0 passed, 1 failed\n$", "^$");
    expect("hloref compare g a --no-explain | grep -c allow", 1, "^0\n$", "^$");
    expect("hloref compare g a --allow tf32 --allow flush", 0,
           "^PASS g .error model, allowing flush,tf32.\n", "^$");
    expect("hloref compare g a --allow tf32", 1, "passes with --allow flush", "^$");
    expect("hloref compare g a --allow fp8", 2, "^$", "allow: expected flush");
    expect("hloref compare g a --allow flush --ulp 1", 2, "^$", "only one of the two");
    expect("hloref compare g/expected0.npy a/result0.npy --allow flush", 2, "^$", "needs a case");
}
END_TEST

START_TEST(names_and_messages_stay_text)
{
    write_case(MULTIPLY);
    write_file("a/failure.json",
               "{\"kind\": \"crashed\", \"message\": \"</script><b>\\u001b[2J\\u009b\\u00e9\"}");
    expect_output("mkdir G A && mv g 'G/<i>\"\xFF\n' && mv a 'A/<i>\"\xFF\n'", "");
    expect("hloref compare G A --html p.html", 1,
           "^FAIL <i>\"\\\\xFF\\\\x0A \\(crashed\\)\n  </script><b>\\\\x1B\\[2J\\\\u009B\xC3\xA9\n",
           "^$");
    expect("hloref compare G A --json", 1, "\"name\":\"<i>\\\\\"\\\\\\\\xFF\\\\n\"", "^$");
    expect("grep 'id=\"findings\"' p.html", 0,
           "^<script [^<]*u003Ci>[^<]*u003C/script>[^<]*</script>\n$", "^$");
    expect("grep -E 'innerHTML|src=|href=|url\\(' p.html", 1, "^$", "^$");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_loop_test(tests, a_difference_is_measured_and_named, 0, COUNT(pairs));
    tcase_add_loop_test(tests, the_inputs_shown_are_those_of_the_element, 0, COUNT(alignments));
    tcase_add_test(tests, a_flushed_input_is_told_from_another_error_on_that_input);
    tcase_add_test(tests, a_case_has_its_own_tolerance_and_unspecified_elements);
    tcase_add_loop_test(tests, what_is_amiss_is_named, 0, COUNT(damages));
    tcase_add_test(tests, bad_usage_is_refused);
    tcase_add_test(tests, a_tree_is_graded_case_by_case);
    tcase_add_test(tests, allow_makes_the_bounds_anew_and_a_failure_names_it);
    tcase_add_test(tests, names_and_messages_stay_text);
}
