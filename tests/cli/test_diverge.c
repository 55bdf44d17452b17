/* run --trace, run --stop-at and diverge. The backends are scripts around hloref itself. */
#include <sys/stat.h>

#include "tests/cli/shell.h"

#define INPUT " --input 4xf32=0.5,1,2,3"
#define DIVERGE "mkdir -p tmp && TMPDIR=tmp hloref diverge p.mlir --backend ./backend" INPUT

static void write_program(void)
{
    write_file("p.mlir", "func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {\n"
                         "  %0 = stablehlo.floor %x : tensor<4xf32>\n"
                         "  %1 = func.call @\"../../up\"(%0) : (tensor<4xf32>) -> tensor<4xf32>\n"
                         "  %2 = stablehlo.sine %1 : tensor<4xf32>\n"
                         "  return %2 : tensor<4xf32>\n"
                         "}\n"
                         "func.func private @\"../../up\"(%x: tensor<4xf32>) -> tensor<4xf32> {\n"
                         "  %0 = stablehlo.log %x : tensor<4xf32> loc(#a)\n"
                         "  return %0 : tensor<4xf32>\n"
                         "}\n"
                         "#a = loc(\"../$(touch x)\033\\\"\"(\"/etc/m.py\":7:2))\n");
}

/* `before` runs first, and may edit $1/model.mlir. */
static void write_backend(const char *before)
{
    write_program();
    write_file("backend",
               text("#!/bin/sh\n%s\n"
                    "exec hloref run $1/model.mlir --output-dir $2 --input $1/arg0.npy\n",
                    before));
    ck_assert_int_eq(chmod("backend", 0755), 0);
}

START_TEST(trace_writes_numbered_files_and_an_index)
{
    write_program();
    expect("hloref run p.mlir --trace a/b/t" INPUT, 0, "^dense<", "^$");
    expect_output("find . -type f -name '*.npy' -o -name '*.json' -o -name x | sort",
                  "./a/b/t/000000.npy\n./a/b/t/000001.npy\n./a/b/t/000002.npy\n"
                  "./a/b/t/000003.npy\n./a/b/t/index.json\n");
    expect_output("sed -n 3p a/b/t/index.json",
                  "{\"file\": \"000001.npy\", \"op\": \"stablehlo.log\", \"line\": 8, "
                  "\"result\": 0, \"type\": \"tensor<4xf32>\", "
                  "\"location\": \"../$(touch x)\\\\1B\\\" at /etc/m.py:7:2\", "
                  "\"within\": \"func.call @../../up at line 3\"},\n");
    write_identity("tensor<4xf32>");
    expect_output("hloref run p.mlir --input a/b/t/000000.npy",
                  "dense<[0.0, 1.0, 2.0, 3.0]> : tensor<4xf32>\n");
}
END_TEST

START_TEST(a_stop_names_the_op_and_keeps_the_trace)
{
    write_program();
    expect("hloref run p.mlir --stop-at nonfinite --trace t --output r.npy" INPUT, 1, "^$",
           "^p.mlir:8:3: error: stablehlo.log: result 0 has an infinity at \\[0\\]; in func.call");
    expect_output("ls t && test ! -e r.npy", "000000.npy\n000001.npy\nindex.json\n");
    expect("hloref run p.mlir --stop-at nan" INPUT, 1, "^$", "^p.mlir:4:3: .* a NaN at \\[0\\]");
    expect("hloref run p.mlir --stop-at nan --input 4xf32=1,1,nan,1", 1, "^$",
           "argument 0 has a NaN at \\[2\\]");
    expect("hloref run p.mlir --stop-at inf --trace u" INPUT, 2, "^$", "nan or nonfinite");
    expect("test -e u", 1, "^$", "^$");
}
END_TEST

START_TEST(a_constant_stops_a_run_only_if_it_is_returned)
{
    write_file("p.mlir", "func.func @main(%p: tensor<i1>, %x: tensor<f32>) -> tensor<f32> {\n"
                         "  %nan = stablehlo.constant dense<0x7FC00000> : tensor<f32>\n"
                         "  %same = stablehlo.convert %nan : tensor<f32>\n"
                         "  %r = stablehlo.select %p, %x, %same : tensor<i1>, tensor<f32>\n"
                         "  return %r : tensor<f32>\n"
                         "}\n");
    expect_output("hloref run p.mlir --stop-at nan --input i1=1 --input f32=2",
                  "dense<2.0> : tensor<f32>\n");
    expect("hloref run p.mlir --stop-at nan --input i1=0 --input f32=2", 1, "^$", "^p.mlir:5:");
}
END_TEST

START_TEST(locations_that_refer_to_themselves_end)
{
    write_file("p.mlir", "func.func @main() -> tensor<i1> {\n"
                         "  %0 = stablehlo.constant dense<true> : tensor<i1> loc(#a)\n"
                         "  return %0 : tensor<i1>\n"
                         "}\n"
                         "#a = loc(fused[#a, #a, \"name\"])\n");
    expect("hloref run p.mlir --trace t && cat t/index.json", 0, "\"location\": \"name\"", "^$");
}
END_TEST

START_TEST(a_right_backend_passes_and_leaves_nothing)
{
    write_backend("");
    expect_output(DIVERGE " --out bug && ls tmp && test ! -e bug",
                  "no divergence; 3 ops checked in 2 runs of the backend\n");
}
END_TEST

START_TEST(a_wrong_op_gets_a_reproducer)
{
    write_backend("sed -i s/stablehlo.log/stablehlo.sqrt/ $1/model.mlir");
    expect(DIVERGE " --out bug", 1,
           "^p.mlir:8: stablehlo.log: wrong\n.*4 of 4 elements.*\n  from .* at /etc/m.py:7:2\n"
           "  in func.call @../../up at line 3\n  reproducer: bug\n",
           "^$");
    expect_output("grep -c stablehlo bug/model.mlir && ls tmp && test ! -e x", "1\n");
    expect("hloref check bug", 0, "1 passed", "^$");
    expect("hloref compare bug bug/actual", 1, "", "^$");
}
END_TEST

START_TEST(a_case_gives_the_program_the_inputs_and_the_bounds)
{
    write_backend("sed -i s/stablehlo.sine/stablehlo.tan/ $1/model.mlir");
    expect("hloref golden p.mlir --out case --allow tf32" INPUT, 0, "", "^$");
    expect(
        "hloref diverge case --backend ./backend --out bug --html page.html", 1,
        "^case/model.mlir:4: stablehlo.sine: wrong\n.*; 0 not judged\n  reproducer: bug\n"
        "ops over their bounds.*\n  case/model.mlir:4: stablehlo.sine: .* times its bound, effect",
        "^$");
    expect_output("grep -c tf32 bug/manifest.json; grep -c '\"blamed\":true' page.html", "1\n1\n");
    expect("hloref diverge case --backend ./backend --out case", 2, "", "is an input");
    expect("hloref diverge case --backend ./backend" INPUT, 2, "^$", "has its own");
    expect("hloref diverge case --backend ./backend --atol 100", 0, "^no divergence", "^$");

    expect("hloref golden p.mlir --out loose --atol 100" INPUT, 0, "", "^$");
    expect("hloref diverge loose --backend ./backend", 0,
           "^ops over their bounds.*stablehlo.sine.*\nno divergence", "^$");
}
END_TEST

static const struct {
    const char *action, *option, *report;
} failures[] = {
    {"echo first; echo 'no floor' >&2; exit 3", "", "refused\n  exit code 3: no floor\n"},
    {"kill -KILL $$", "", "crashed\n  signal 9\n"},
    {"exit 139", "", "crashed\n  exit code 139\n"},
    {"exit 0", "", "malformed\n  cannot open result0.npy"},
    {"sleep 600", " --timeout 1", "timeout\n  no answer within 1 s\n"},
};

START_TEST(a_failure_is_named_and_the_search_goes_on)
{
    write_backend(text("if grep -q stablehlo.floor $1/model.mlir; then %s; fi\n"
                       "sed -i s/stablehlo.sine/stablehlo.tan/ $1/model.mlir",
                       failures[_i].action));
    expect(text(DIVERGE "%s", failures[_i].option), 1,
           text("^p.mlir:2: stablehlo.floor: %s.*p.mlir:4: stablehlo.sine: wrong\n",
                failures[_i].report),
           "^$");
    expect_output("ls tmp", "");
}
END_TEST

START_TEST(a_signal_ends_the_backend_too)
{
    write_backend("echo $$ > pid; kill -TERM $PPID; exec sleep 600");
    expect(DIVERGE "; echo $?; ls tmp; kill -0 $(cat pid)", 1, "^143\n$", "No such process");
}
END_TEST

START_TEST(bad_usage_is_refused)
{
    write_backend("");
    expect("hloref diverge p.mlir" INPUT, 2, "^$", "expected --backend");
    expect("hloref diverge p.mlir --backend './backend; touch x'" INPUT, 2, "^$",
           "cannot start the backend ./backend; touch x");
    expect(DIVERGE " --ulp -1", 2, "^$", "ulp: expected");
    expect(DIVERGE " --allow fast", 2, "^$", "allow: expected");
    expect(DIVERGE " --timeout 0", 2, "^$", "--timeout must");
    expect(DIVERGE " --rtol nan", 2, "^$", "rtol: expected");
}
END_TEST

/* The backend looks at its parent, which should have one thread and all of our CPUs. */
START_TEST(a_linked_openblas_starts_no_threads)
{
    write_backend("[ $(ls /proc/$PPID/task | wc -l) = 1 ] && [ $(nproc) = $CPUS ] || exit 1");
    expect(
        "export CPUS=$(nproc) ASAN_OPTIONS=verify_asan_link_order=0; LD_PRELOAD=libopenblas.so.0 "
        "hloref diverge p.mlir --threads 1 --backend ./backend" INPUT,
        0, "^no divergence", "^$");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, trace_writes_numbered_files_and_an_index);
    tcase_add_test(tests, a_stop_names_the_op_and_keeps_the_trace);
    tcase_add_test(tests, a_constant_stops_a_run_only_if_it_is_returned);
    tcase_add_test(tests, locations_that_refer_to_themselves_end);
    tcase_add_test(tests, a_right_backend_passes_and_leaves_nothing);
    tcase_add_test(tests, a_wrong_op_gets_a_reproducer);
    tcase_add_test(tests, a_case_gives_the_program_the_inputs_and_the_bounds);
    tcase_add_loop_test(tests, a_failure_is_named_and_the_search_goes_on, 0, COUNT(failures));
    tcase_add_test(tests, a_signal_ends_the_backend_too);
    tcase_add_test(tests, a_linked_openblas_starts_no_threads);
    tcase_add_test(tests, bad_usage_is_refused);
}
