/* hloref check on self-checking programs. */
#include "tests/cli/shell.h"

/* Each is five lines long. */
#define EXPECTS(name, value)                                         \
    "func.func " name " {\n"                                         \
    "  %one = stablehlo.constant dense<1> : tensor<i32>\n"           \
    "  check.expect_eq_const %one, dense<" value "> : tensor<i32>\n" \
    "  return\n}\n"
#define PASSES(name) EXPECTS(name, "1")
#define FAILS(name) EXPECTS(name, "2")
#define UNSUPPORTED "func.func @main() {\n  \"vendor.op\"() : () -> ()\n  return\n}\n"
#define DIVIDER "// -----\n"

static const struct {
    const char *program;
    int status;
    const char *out, *err;
} files[] = {
    {PASSES("@a()") PASSES("@b()"), 0, "^2 passed, 0 failed\n$", "^$"},
    {PASSES("@a()") FAILS("@b()"), 1, "^FAIL p.mlir \\(b\\)\n1 passed, 1 failed\n$",
     "^p.mlir:8:3: error: "},
    {FAILS("@a()") PASSES("@main()"), 0, "^1 passed", "^$"},
    {PASSES("@a()") FAILS("private @b()") FAILS("@c(%x: tensor<i32>)"), 0, "^1 passed", "^$"},
    {"// title\n" DIVIDER PASSES("@main()") "  // -----\r\n" FAILS("@main()") DIVIDER, 1,
     "main, in the part at line 8.*1 passed, 1 failed", "^p.mlir:11:3: error: "},
    {"\xEF\xBB\xBF// -----// IR Dump After A //----- //\n" PASSES(
         "@main()") "// -----// IR Dump After B //----- //\n" PASSES("@main()"),
     0, "^2 passed", "^$"},
    {"module {\n// ----------\n" PASSES("@main()") "}", 0, "^1 passed", "^$"},
    {"module {" PASSES("@main()")
         FAILS("@a()") "} module {" FAILS("@main()") "} module {" FAILS("@b()") "}",
     1, "^FAIL p.mlir .module2::main.\nFAIL p.mlir .b.\n1 passed, 2 failed\n$", "error: "},
    {"nonsense\n" DIVIDER PASSES("@main()"), 2, "1 passed, 1 failed", "^p.mlir:1:[0-9]+: error: "},
    {UNSUPPORTED DIVIDER UNSUPPORTED, 3, "0 passed, 2 failed", "vendor.op"},
    {UNSUPPORTED DIVIDER "nonsense\n" DIVIDER UNSUPPORTED, 1, "0 passed, 3 failed", "vendor.op"},
    {PASSES("private @a()"), 2, "^0 passed, 0 failed\n$", "nothing to run"},
    {"", 2, "0 passed", "error: "},
};

START_TEST(files_are_split_and_counted)
{
    write_file("p.mlir", files[_i].program);
    expect("hloref check p.mlir", files[_i].status, files[_i].out, files[_i].err);
}
END_TEST

START_TEST(a_name_that_modules_share_is_not_guessed)
{
    write_file("p.mlir", "module @a {" PASSES("@main()") "} module @b {" FAILS("@main()") "}");
    expect("hloref run p.mlir", 2, "^$", "@a::main and @b::main");
    expect("hloref run p.mlir --function main", 2, "^$", "several modules.*'a::main'");
    expect("hloref run p.mlir --function a::main", 0, "^$", "^$");
    expect("hloref run p.mlir --function b::main", 1, "^$", "differ");
}
END_TEST

static void write_tree(void)
{
    write_file("p", FAILS("@main()"));
    expect_output(
        "mkdir -p t/b/deep t/empty t/.git && ln -s .. t/b/loop &&"
        "for f in c.mlir b/model.mlir b/deep/z.mlir a.mlir notes.txt .git/x.mlir ._a.mlir;"
        "do cp p t/$f; done",
        "");
}

START_TEST(folders_are_searched_in_order)
{
    write_tree();
    expect("hloref check t", 1,
           "^FAIL t/a.mlir .main.\nFAIL t/b/deep/z.mlir .main.\nFAIL t/b/model.mlir .main.\n"
           "FAIL t/c.mlir .main.\n0 passed, 4 failed\n$",
           "");
    expect("hloref check t/notes.txt - <p", 1, "notes.txt.*<stdin>.*0 passed, 2 failed",
           "<stdin>:3:3");
    expect("hloref check t/empty", 2, "^0 passed, 0 failed\n$", "nothing to run");
    expect("hloref check absent", 2, "0 passed, 1 failed", "absent: error: cannot read: No such");
    expect("hloref check ''", 2, "0 passed, 1 failed", "cannot read");
}
END_TEST

START_TEST(shards_share_out_the_files)
{
    write_tree();
    expect("hloref check t --shard 1/3", 1, "^FAIL t/a.mlir .main.\nFAIL t/c.mlir .main.\n0 passed",
           "");
    expect("hloref check t --shard 2/3", 1, "^FAIL t/b/deep/z.mlir .main.\n0 passed", "");
    expect("hloref check t --shard 3/3", 1, "^FAIL t/b/model.mlir .main.\n0 passed", "");
    expect("hloref check t --shard 0/3", 1, "^FAIL t/b/model.mlir .main.\n0 passed", "");
    const char *const bad[] = {
        "4/3", "0/0", "1", "1/", "/2", "-1/2", "1/-2", "1/2x", "1/99999999999999999999"};
    for (int i = 0; i < COUNT(bad); i++)
        expect(text("hloref check t --shard=%s", bad[i]), 2, "^$", "--shard takes I/N");
}
END_TEST

START_TEST(the_report_keeps_names_as_text)
{
    write_file("a.mlir", PASSES("@\"x<y\"()") FAILS("@b()"));
    write_file("b<&\"\n\x01\xFF\xC3\xA9\xED\xA0\x80\xEF\xBF\xBF\xC0\x80.mlir", UNSUPPORTED);
    expect("hloref check . --junit r.xml", 1, "1 passed, 2 failed\n$", "");
    expect("cat r.xml", 0,
           "^<.xml version=\"1.0\" encoding=\"UTF-8\".>\n"
           "<testsuite name=\"hloref\" tests=\"3\" failures=\"2\" errors=\"0\" time=\"[0-9.]+\">\n"
           "  <testcase classname=\"./a.mlir\" name=\"x&#60;y\" time=\"[0-9.]+\"/>\n"
           "  <testcase classname=\"./a.mlir\" name=\"b\" time=\"[0-9.]+\">\n"
           "    <failure type=\"check\" message=\"[^<\"]+\">./a.mlir:8:3: error: [^<]+</failure>\n"
           "  </testcase>\n"
           "  <testcase "
           "classname=\"./b&#60;&#38;&#34;&#10;(&#xFFFD;){2}\xC3\xA9(&#xFFFD;){8}.mlir\"[^<]+"
           "<failure type=\"unsupported\"[^<]+</failure>\n  </testcase>\n</testsuite>\n$",
           "");
    expect("hloref check b* --junit s.xml || test $? = 3 && cat s.xml", 0, "failures=\"1\"", "");
    expect("hloref check a.mlir --junit absent/r.xml", 2, "", "cannot write absent/r.xml");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_loop_test(tests, files_are_split_and_counted, 0, COUNT(files));
    tcase_add_test(tests, a_name_that_modules_share_is_not_guessed);
    tcase_add_test(tests, folders_are_searched_in_order);
    tcase_add_test(tests, shards_share_out_the_files);
    tcase_add_test(tests, the_report_keeps_names_as_text);
}
