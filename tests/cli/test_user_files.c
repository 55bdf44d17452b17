/* No command changes a file that it reads, one of another kind, or one that is not its own. */
#include "tests/cli/shell.h"

#define SNAPSHOT "find . -type f -exec cksum {} + | sort; find . | sort"
#define GOLDEN "hloref golden p.mlir "
#define RUN "hloref run p.mlir --input x.npy "
/* The backend gives 9 for everything. */
#define DIVERGE "hloref diverge p.mlir --input x.npy --backend ./wrong "

static void write_files(void)
{
    write_file("p.mlir", "func.func @main(%x: tensor<i8>) -> tensor<i8> {\n"
                         "  %r = stablehlo.negate %x : tensor<i8>\n  return %r : tensor<i8>\n}\n");
    write_file("two.mlir", "func.func @main(%x: tensor<i8>, %y: tensor<i8>) -> (tensor<i8>, "
                           "tensor<i8>) {\n  %r = stablehlo.add %x, %y : tensor<i8>\n"
                           "  %s = stablehlo.add %r, %y : tensor<i8>\n"
                           "  return %r, %s : tensor<i8>, tensor<i8>\n}\n");
    write_file("wrong", "#!/bin/sh\ncp nine.npy \"$2/result0.npy\"\n");
    write_npy("x.npy", "|i1", "()", "07");
    write_npy("nine.npy", "|i1", "()", "09");
    expect_output("chmod +x wrong && mkdir d && " GOLDEN "--out case >/dev/null", "");
}

#define INPUT "which is an input"
#define IN_THE_WAY " is in the way"

static const struct {
    const char *setup, *command, *message;
} refusals[] = {
    {":", RUN "--output p.mlir", "p.mlir, " INPUT},
    {":", RUN "--output ./x.npy", "x.npy, " INPUT},
    {"ln x.npy hard", RUN "--output hard", INPUT},
    {"ln -s x.npy soft", RUN "--output soft", INPUT},
    {":", "hloref run p.mlir --input @x.npy --output x.npy", INPUT},
    {":", "hloref run - --input x.npy --output p.mlir <p.mlir", INPUT},
    {":", RUN "--output two.mlir", "two.mlir, which is not a .npy file"},
    {"ln -s two.mlir soft.npy", RUN "--output soft.npy", "not a .npy file"},
    {":", "hloref check --junit two.mlir case", "two.mlir, which is not a JUnit report"},
    {"echo '<project/>' >pom.xml", "hloref check --junit pom.xml case", "not a JUnit report"},
    {":", "hloref compare x.npy nine.npy --html nine.npy", INPUT},
    {":", "hloref compare case d --html case/model.mlir", "not an HTML page"},
    {":", "hloref run two.mlir --input x.npy --input x.npy --output r --output d/../r",
     "two outputs would be written to r"},
    {":", RUN "--output d/result0.npy --output-dir d", "two outputs"},

    {"cp x.npy d/result0.npy", "hloref run p.mlir --input d/result0.npy --output-dir d", INPUT},
    {"cp x.npy d/result0.npy; cp x.npy d/result1.npy",
     "hloref run p.mlir --input d/result1.npy --output-dir d", "result1.npy, " INPUT},
    {"echo mine >d/result0.npy", RUN "--output-dir d", "result0.npy" IN_THE_WAY},
    {"mkdir d/result0.npy", RUN "--output-dir d", "result0.npy" IN_THE_WAY},
    {"echo '[1]' >d/index.json", RUN "--trace d", "index.json" IN_THE_WAY},
    {"cp x.npy d/000000.npy", RUN "--trace d", "000000.npy" IN_THE_WAY},
    {RUN "--trace d >/dev/null", "hloref run p.mlir --input d/000000.npy --trace d", INPUT},

    {"cp x.npy d/arg0.npy", GOLDEN "--out d", "d/arg0.npy" IN_THE_WAY},
    {"cp x.npy d/arg1.npy", GOLDEN "--out d", "d/arg1.npy" IN_THE_WAY},
    {"cp x.npy d/unspecified0.npy", GOLDEN "--out d", "unspecified0.npy" IN_THE_WAY},
    {"echo '{\"format_version\": 1}' >d/manifest.json", GOLDEN "--out d", IN_THE_WAY},
    {"ln -s absent d/model.mlir", GOLDEN "--out d", "model.mlir" IN_THE_WAY},
    {"cp p.mlir model.mlir", "hloref golden model.mlir --out .", "model.mlir" IN_THE_WAY},
    {"cp x.npy case/arg1.npy", "hloref golden two.mlir --out case", "arg1.npy" IN_THE_WAY},
    {"sed -i 's/version\": 1/version\": 99/; s/version\": 2/version\": 99/' case/manifest.json",
     GOLDEN "--out case", IN_THE_WAY},
    {":", GOLDEN "--input case/expected0.npy --out case", "expected0.npy, " INPUT},
    {":", "hloref golden case/check.mlir --out case", "check.mlir, " INPUT},
    {"mkdir -p d/stablehlo.not/i8; cp p.mlir d/stablehlo.not/i8/model.mlir",
     "hloref suite --op abs --op not --type i8 --out d", "i8/model.mlir" IN_THE_WAY},
    {"cp p.mlir d/model.mlir", DIVERGE "--out d", "model.mlir" IN_THE_WAY},
    {"mkdir d/actual; cp x.npy d/actual/result0.npy", DIVERGE "--out d", "result0.npy" IN_THE_WAY},
    {":", "hloref diverge case/model.mlir --input x.npy --backend ./wrong --out case", INPUT},
};

START_TEST(a_refusal_changes_nothing)
{
    write_files();
    expect_output(text("%s; (%s) >../before", refusals[_i].setup, SNAPSHOT), "");
    expect(refusals[_i].command, 2, "", refusals[_i].message);
    expect_output("(" SNAPSHOT ") | diff ../before -", "");
}
END_TEST

#define RUN_TWO "hloref run two.mlir --input x.npy --input x.npy "
#define CASE_FILES "check.mlir expected0.npy manifest.json model.mlir"
#define QUIETLY(commands) "{ " commands "; } >/dev/null && "

static const struct {
    const char *command, *output;
} successes[] = {
    {RUN_TWO "--output-dir d && cp x.npy d/result7.npy && " RUN "--output-dir d && echo d/*",
     "d/result0.npy d/result7.npy\n"},
    {"echo '{\"kind\": \"crashed\"}' >d/failure.json && " RUN "--output-dir d && echo d/*",
     "d/result0.npy\n"},
    {"echo '{}' >d/failure.json && " RUN "--output-dir d && echo d/*",
     "d/failure.json d/result0.npy\n"},
    {QUIETLY(RUN_TWO "--trace d --output-dir d; " RUN "--trace d --output-dir d") "echo d/*",
     "d/000000.npy d/index.json d/result0.npy\n"},
    {RUN "--output-dir new --output new/r --trace new && echo new/*",
     "new/000000.npy new/index.json new/r new/result0.npy\n"},
    {": >empty && " RUN "--output empty && " RUN "--output nine.npy && cmp empty nine.npy", ""},
    {"echo damaged >r.npy && " RUN "--output r.npy && " RUN "--output r && cmp r r.npy", ""},
    {QUIETLY(
         "hloref check case --junit r; hloref check case case --junit r") "grep -c '<testcase' r",
     "2\n"},
    {QUIETLY("hloref compare x.npy x.npy --html r && hloref compare x.npy x.npy --html r") "echo r",
     "r\n"},

    /* The shell stays in the folder, and sees the new case. */
    {"cd d && mkdir own && : >own/notes && cp ../x.npy arg9.npy && " QUIETLY(
         "hloref golden ../two.mlir --out . && hloref golden ../p.mlir --out .") "echo * own/*",
     "arg0.npy arg9.npy " CASE_FILES " own own/notes\n"},
    {"ln -s case soft && " QUIETLY(
         "hloref golden two.mlir --out soft") "test -L soft && echo case/a*",
     "case/arg0.npy case/arg1.npy\n"},
    {"cp x.npy kept && ln -sf ../x.npy case/arg0.npy && ln -f x.npy case/expected0.npy && " QUIETLY(
         GOLDEN "--input nine.npy --out case") "cmp x.npy kept && cmp nine.npy case/arg0.npy",
     ""},
    {"chmod 600 case/arg0.npy && " QUIETLY(GOLDEN "--out case") "stat -c %a case/arg0.npy",
     "600\n"},
    {QUIETLY("hloref golden case/model.mlir --input case/arg0.npy --ulp 77 --out case") //
     "grep -c 77 case/tolerance.json && hloref check case",
     "1\n1 passed, 0 failed\n"},
    {QUIETLY(DIVERGE "--out d; " DIVERGE "--out d; true") "cmp nine.npy d/actual/result0.npy", ""},
    {QUIETLY(DIVERGE "--out d; echo 'exit 1' >>wrong; " DIVERGE "--out d; true") "ls d/actual", ""},
};

START_TEST(an_earlier_output_is_replaced_whole)
{
    write_files();
    expect_output(successes[_i].command, successes[_i].output);
    expect_output("find . -name '.?*'", "");
}
END_TEST

START_TEST(commands_may_share_a_folder)
{
    write_files();
    expect_output("for i in $(seq 24); do " RUN "--output d/$i.npy & done; wait; ls -A d | wc -l",
                  "24\n");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_loop_test(tests, a_refusal_changes_nothing, 0, COUNT(refusals));
    tcase_add_loop_test(tests, an_earlier_output_is_replaced_whole, 0, COUNT(successes));
    tcase_add_test(tests, commands_may_share_a_folder);
}
