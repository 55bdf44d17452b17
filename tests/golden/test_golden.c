/* hloref golden and hloref suite, as commands. tests/python/test_golden.py judges their values. */
#include <glob.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/cli/shell.h"

#define SAMPLE "\"$HLOREF_SOURCE_DIR/tests/golden/version1\""
#define COPY_SAMPLE "cp -R " SAMPLE " c && chmod -R u+w c && "
#define BOTH_PASS "2 passed, 0 failed\n"

static const char divide[] =
    "func.func @main(%a: tensor<?x99xi8>, %b: tensor<?x99xi8>) -> tensor<?x99xi8> {\n"
    "  %0 = stablehlo.divide %a, %b : tensor<?x99xi8>\n"
    "  return %0 : tensor<?x99xi8>\n"
    "}\n";

START_TEST(check_runs_a_case_with_the_options_that_made_it)
{
    expect_output("echo 'func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = stablehlo.multiply "
                  "%x, %x : tensor<f32> return %y : tensor<f32> }' >p.mlir && "
                  "hloref golden p.mlir --input f32=1e-20 --denormals flush --ulp 0 --out c "
                  ">/dev/null && hloref check c",
                  "1 passed, 0 failed\n");
    expect_output("hloref check c --denormals keep 2>/dev/null | tail -n 1",
                  "0 passed, 1 failed\n");
}
END_TEST

START_TEST(the_stored_sample_of_each_version_passes)
{
    expect_output("hloref check " SAMPLE " " SAMPLE "/check.mlir",
                  "2 of 4 elements not judged\n" BOTH_PASS);
    expect_output("cp -R \"$HLOREF_SOURCE_DIR/tests/golden/version2\" c && chmod -R u+w c && "
                  "hloref check c c/check.mlir",
                  "1 of 10 elements not judged\n" BOTH_PASS);
}
END_TEST

/* The sample divides [7, -7, 1, -128] by [2, 2, 0, -1], and marks the last two. */
static const struct {
    const char *expected;
    int status;
} quotients[] = {{"03 fd 55 55", 0}, {"03 fc ff 80", 1}};

START_TEST(only_marked_elements_may_differ)
{
    expect_output(COPY_SAMPLE "true", "");
    write_npy("c/expected0.npy", "|i1", "(4,)", quotients[_i].expected);
    expect("hloref check c", quotients[_i].status, "passed", "");
    expect("rm c/unspecified0.npy && hloref check c", 1, "0 passed", "elements differ");
}
END_TEST

static const struct {
    const char *damage, *message;
    int status;
} damages[] = {
    {"echo '{\"format_version\": 3}' >c/manifest.json", "format version 3, but .* version 2", 3},
    {"echo '{\"format_version\": \"1\"}' >c/manifest.json", "manifest.json: .*format_version", 2},
    {"echo '[1' >c/manifest.json", "manifest.json:[0-9]+: expected JSON", 2},
    {"cp c/arg0.npy c/unspecified0.npy", "unspecified0.npy", 2},
};

START_TEST(a_damaged_or_newer_case_is_refused)
{
    expect(text(COPY_SAMPLE "%s && hloref check c", damages[_i].damage), damages[_i].status,
           "0 passed", damages[_i].message);
}
END_TEST

static const char *const signatures[] = {
    "tensor<100xi1>",
    "tensor<100xi4>",
    "tensor<100xf4E2M1FN>",
    "tensor<100xf8E8M0FNU>",
    "tensor<100xtf32>",
    "tensor<10x10xbf16>",
    "tensor<100xui64>",
    "tensor<100xindex>",
    "tensor<100xcomplex<f64>>",
    "tensor<f32>",
    "tensor<0x3xf32>",
    "tensor<*xf16>",
    "tensor<?x?xf32, #stablehlo.bounds<2, ?>>",
    "tensor<9x!quant.uniform<i8<-7:7>:f32, 0.5:1>>",
    "tuple<tensor<2xf32>, tuple<!stablehlo.token, tensor<?xi8>>>",
    "f32",
    "index",
    "memref<?x2xf32>",
    "!shape.shape",
    "!shape.size",
};

START_TEST(both_forms_of_a_case_pass_for_any_signature)
{
    write_identity(signatures[_i]);
    expect("hloref golden p.mlir --fill edge --out a && hloref golden p.mlir --rtol 0.1 --out b", 0,
           "elements", "^$");
    expect_output("hloref check a a/check.mlir b b/check.mlir", "4 passed, 0 failed\n");
}
END_TEST

START_TEST(any_function_becomes_main_and_no_name_reaches_a_path)
{
    write_file("p.mlir", "func.func private @model(%x: tensor<i8>) -> tensor<i8> {\n"
                         "  %0 = stablehlo.not %x : tensor<i8>\n"
                         "  return %0 : tensor<i8>\n}\n"
                         "func.func @main(%x: tensor<i8>) -> tensor<i8> {\n"
                         "  %0 = call @model(%x) : (tensor<i8>) -> tensor<i8>\n"
                         "  return %0 : tensor<i8>\n}\n"
                         "func.func private @\"../up\"(%x: tensor<i8>) -> tensor<i8> {\n"
                         "  %0 = call @main(%x) : (tensor<i8>) -> tensor<i8>\n"
                         "  %1 = stablehlo.negate %0 : tensor<i8>\n"
                         "  return %1 : tensor<i8>\n}\n");
    expect("hloref golden p.mlir --function ../up --input i8=5 --out a && "
           "hloref golden p.mlir --out b",
           0, "", "^$");
    expect_output("hloref check a a/check.mlir b b/check.mlir", "4 passed, 0 failed\n");
    expect_output("hloref run a/model.mlir --input a/arg0.npy", "dense<6> : tensor<i8>\n");
    expect_output("cmp p.mlir b/model.mlir && echo * a/*",
                  "a b p.mlir a/arg0.npy a/check.mlir a/expected0.npy a/manifest.json "
                  "a/model.mlir\n");
}
END_TEST

START_TEST(a_new_case_replaces_all_of_an_old_one)
{
    write_file("divide.mlir", divide);
    write_identity("tensor<2xf32>");
    expect("hloref golden divide.mlir --fill edge --out c && touch c/notes c/arg01.npy && ls c", 0,
           "unspecified0.npy", "^$");
    expect("hloref golden p.mlir --out c && echo c/*", 0,
           "\nc/arg0.npy c/arg01.npy c/check.mlir c/expected0.npy c/manifest.json c/model.mlir "
           "c/notes\n",
           "^$");
}
END_TEST

#define GOLDEN "hloref golden p.mlir --out a/b "
#define SUITE "hloref suite --out a/b "

static const struct {
    const char *command, *message;
    int status;
} refusals[] = {
    {"hloref golden p.mlir", "expected --out", 2},
    {"hloref suite --out=", "expected --out", 2},
    {GOLDEN "--fill exhaustive", "fill: expected edge or random", 2},
    {GOLDEN "--seed -1", "seed: expected a whole number", 2},
    {GOLDEN "--seed 9223372036854775808", "seed: expected a whole number", 2},
    {GOLDEN "--rtol nan", "rtol: expected a number", 2},
    {GOLDEN "--mark all", "mark: expected spec, disputed or none", 2},
    {GOLDEN "--range 2:1", "range: expected LOW:HIGH", 2},
    {GOLDEN "--range 1", "range: expected LOW:HIGH", 2},
    {GOLDEN "--range 2=0:1", "names no argument", 2},
    {GOLDEN "--range 1=200:300", "argument 1: the range holds no value of i8", 2},
    {GOLDEN "--shape 0=2x", "shape: expected", 2},
    {GOLDEN "--shape 0=2x3", "argument 0 is tensor<\\?x99xi8>, so it cannot be tensor<2x3xi8>", 2},
    {GOLDEN "--shape 0=2x99 --shape 1=3x99", "p.mlir:2:.*one shape", 2},
    {GOLDEN "--input 1x99xi8=1 --range 0=0:1", "argument 0 has an input", 2},
    {GOLDEN "--dynamic-size 1000000 --max-memory 1M", "memory", 4},
    {SUITE "--op dot_general", "op: expected an element-wise op", 2},
    {SUITE "--op ../add", "op: expected an element-wise op", 2},
    {SUITE "--type float", "type: expected an element type", 2},
    {SUITE "--op tanh --type i8", "none of those ops takes any of those types", 2},
    {"ulimit -f 100 && " SUITE "--op negate", "File too large", 2},
};

START_TEST(a_failure_leaves_nothing)
{
    write_file("p.mlir", divide);
    expect(refusals[_i].command, refusals[_i].status, "^$", refusals[_i].message);
    expect_output("ls -A", "p.mlir\n");
}
END_TEST

START_TEST(an_interrupted_suite_leaves_nothing)
{
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        execlp("hloref", "hloref", "suite", "--out", "s", NULL);
        _exit(127);
    }
    int status;
    glob_t found;
    while (glob("s/*/f32", 0, NULL, &found) != 0) {
        ck_assert_int_eq(waitpid(child, &status, WNOHANG), 0);
        usleep(1000);
    }
    globfree(&found);
    ck_assert(kill(child, SIGINT) == 0 && waitpid(child, &status, 0) == child);
    ck_assert(WIFSIGNALED(status));
    expect_output("ls -A", "");
}
END_TEST

START_TEST(both_forms_of_suite_cases_pass)
{
    expect("hloref suite --out s --type i4 --type f8E4M3FN --type 'complex<f32>' && "
           "hloref suite --out s --op erf --type bf16",
           0, "cases", "^$");
    expect("hloref check s s/*/*/check.mlir", 0,
           "^[0-9]+ of [0-9]+ elements not judged\n[0-9]{3,} passed, 0 failed\n$", "^$");
}
END_TEST

START_TEST(a_name_selects_an_op_and_its_broadcasts)
{
    expect("hloref suite --out s --op add --op chlo.erf --type f32 && cd s && echo */*", 0,
           "\nchlo.broadcast_add/f32-mapped chlo.broadcast_add/f32-outer "
           "chlo.broadcast_add/f32-scalar chlo.erf/f32 stablehlo.add/f32\n",
           "^$");
}
END_TEST

START_TEST(only_the_seed_changes_the_bytes)
{
    expect("hloref suite --out a --op power --op sine --type f64 --type f32 && "
           "hloref suite --out b --op power --op sine --type f64 --type f32 --isa generic "
           "--threads 1 && hloref suite --out c --op sine --type f64 && diff -r a b && "
           "diff -r a/stablehlo.sine/f64 c/stablehlo.sine/f64",
           0, "", "^$");
    expect("hloref suite --out c --op sine --type f64 --seed 1 && "
           "cmp a/stablehlo.sine/f64/arg0.npy c/stablehlo.sine/f64/arg0.npy",
           1, "differ", "^$");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, the_stored_sample_of_each_version_passes);
    tcase_add_test(tests, check_runs_a_case_with_the_options_that_made_it);
    tcase_add_loop_test(tests, only_marked_elements_may_differ, 0, COUNT(quotients));
    tcase_add_loop_test(tests, a_damaged_or_newer_case_is_refused, 0, COUNT(damages));
    tcase_add_loop_test(tests, both_forms_of_a_case_pass_for_any_signature, 0, COUNT(signatures));
    tcase_add_test(tests, any_function_becomes_main_and_no_name_reaches_a_path);
    tcase_add_test(tests, a_new_case_replaces_all_of_an_old_one);
    tcase_add_loop_test(tests, a_failure_leaves_nothing, 0, COUNT(refusals));
    tcase_add_test(tests, an_interrupted_suite_leaves_nothing);
    tcase_add_test(tests, both_forms_of_suite_cases_pass);
    tcase_add_test(tests, a_name_selects_an_op_and_its_broadcasts);
    tcase_add_test(tests, only_the_seed_changes_the_bytes);
}
