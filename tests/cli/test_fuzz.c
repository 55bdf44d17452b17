/* fuzz and reduce. The backends are scripts around hloref itself. */
#include <sys/stat.h>

#include "tests/cli/shell.h"

#define FUZZ "hloref fuzz --backend ./backend --out found --op floor --type f32"

/* `before` runs first, and may edit $1/model.mlir. */
static void write_backend(const char *before)
{
    write_file("backend", text("#!/bin/sh\n%s\nn=0 inputs=\n"
                               "while [ -e $1/arg$n.npy ]; do\n"
                               "  inputs=\"$inputs --input $1/arg$n.npy\" n=$((n + 1))\n"
                               "done\n"
                               "exec hloref run $1/model.mlir --output-dir $2 $inputs\n",
                               before));
    ck_assert_int_eq(chmod("backend", 0755), 0);
}

static void write_case(void)
{
    write_file("p.mlir", "func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {\n"
                         "  %0 = stablehlo.add %x, %x : tensor<3xf32>\n"
                         "  %1 = stablehlo.floor %0 : tensor<3xf32>\n"
                         "  %2 = stablehlo.negate %1 : tensor<3xf32>\n"
                         "  return %2 : tensor<3xf32>\n"
                         "}\n");
    expect("hloref golden p.mlir --input 3xf32=1,0.25,2 --out case", 0, "", "^$");
}

START_TEST(reduce_writes_the_least_case_and_a_report)
{
    write_case();
    write_backend("sed -i s/floor/ceil/ $1/model.mlir");
    /* The second run replaces what the first wrote. */
    for (int run = 0; run < 2; run++)
        expect("hloref reduce case --backend ./backend --out least", 0,
               "^hloref found a wrong value.*reduced in [0-9]+ runs", "^$");
    expect_output("grep -o 'stablehlo.*' least/model.mlir && grep dense least/report.txt",
                  "stablehlo.floor %arg0 : tensor<1xf32>\n"
                  "  dense<[0.5]> : tensor<1xf32>\n"
                  "  dense<[0.0]> : tensor<1xf32>\n"
                  "  dense<[1.0]> : tensor<1xf32>\n");
    expect("hloref compare least least/actual", 1, "", "^$");
}
END_TEST

START_TEST(reduce_refuses_a_case_that_passes_and_keeps_the_users_files)
{
    write_case();
    write_backend("");
    expect("hloref reduce case --backend ./backend --out least", 2, "^$", "nothing to reduce");
    write_backend("exit 1");
    expect("hloref reduce case --backend ./backend --out case", 2, "^$", "which is an input");
    expect("mkdir mine && echo notes >mine/report.txt && "
           "hloref reduce case --backend ./backend --out mine",
           2, "^$", "report.txt is in the way");
    expect_output("cat mine/*", "notes\n");
}
END_TEST

START_TEST(reduce_narrows_a_hang_down)
{
    write_case();
    write_backend("grep -q negate $1/model.mlir && sleep 60\nexit 0");
    expect("hloref reduce case --backend ./backend --out least --timeout 0.2", 0,
           "backend hangs.*\\{\n +%0 = stablehlo.negate [^\n]*\n +func.return", "^$");
}
END_TEST

START_TEST(fuzz_saves_a_finding_and_resumes)
{
    write_backend("sed -i s/floor/ceil/ $1/model.mlir");
    expect(FUZZ " --count 20 --stop-after 1", 1,
           "^found/wrong/001-floor: wrong: floor \\(float\\)\n.*1 finding in", "^$");
    expect("hloref check found", 0, "1 passed", "^$");
    expect(FUZZ " --count 20", 1, "^resuming after .*001-floor.*1 finding in 20 programs", "^$");
    expect(FUZZ " --seed 1", 2, "^$", "another seed");
}
END_TEST

START_TEST(fuzz_outlives_a_crash)
{
    write_backend("printf 'Check failed\\n*** Check failure stack trace: ***\\n    @ 0x1 f\\n'\n"
                  "grep -q floor $1/model.mlir && kill -KILL $$");
    expect(FUZZ " --count 3", 1,
           "^found/crashed/001-floor: .*signal 9: Check failed\n.*in 3 programs", "^$");
}
END_TEST

START_TEST(fuzz_passes_a_right_backend)
{
    write_backend("");
    expect(FUZZ " --count 3", 0, "^0 findings in 3 programs", "^$");
    expect("hloref fuzz --backend ./absent --out other", 2, "^$", "cannot start the backend");
    expect("hloref fuzz --backend ./backend", 2, "^$", "expected --out");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, reduce_writes_the_least_case_and_a_report);
    tcase_add_test(tests, reduce_refuses_a_case_that_passes_and_keeps_the_users_files);
    tcase_add_test(tests, reduce_narrows_a_hang_down);
    tcase_add_test(tests, fuzz_saves_a_finding_and_resumes);
    tcase_add_test(tests, fuzz_outlives_a_crash);
    tcase_add_test(tests, fuzz_passes_a_right_backend);
}
