/* A program gives one result however it was saved, and what is no program says what it is. */
#include "tests/cli/shell.h"

static const char program[] = "// A comment.\n"
                              "func.func @main() -> tensor<2xi32> {\n"
                              "  %x = stablehlo.constant dense<[1, 2]> : tensor<2xi32> // here\n"
                              "  %y = stablehlo.add %x, %x : tensor<2xi32> loc(\"f.py\":1:2)\n"
                              "  return %y : tensor<2xi32>\n"
                              "}\n";

/* Each writes p.mlir again. */
static const char *const savers[] = {
    "sed 's/$/\\r/' p.mlir",
    "tr '\\n' '\\r' <p.mlir",
    "printf '\\357\\273\\277'; cat p.mlir",
    "printf '\\357\\273\\277'; sed 's/$/\\r/' p.mlir",
    "head -c -1 p.mlir",
    "sed 's/  /\\t/; s/$/ \\n/' p.mlir",
    "sed 's/comment/\xE6\xB3\xA8\xE9\x87\x88/; s/f.py/mod\xC3\xA8le.py/' p.mlir",
    "LC_ALL=C sed 's/comment/Latin-1: \xE9/; s/f.py/mod\xE8le.py/' p.mlir",
    "echo '// -----// IR Dump After Canonicalizer (canonicalize) //----- //'; cat p.mlir",
};

START_TEST(the_result_is_the_same)
{
    write_file("p.mlir", program);
    expect_output(text("(%s) >q.mlir && ! cmp -s p.mlir q.mlir && hloref verify q.mlir && "
                       "hloref run q.mlir && hloref run - <q.mlir && hloref check q.mlir | tail -1",
                       savers[_i]),
                  "dense<[2, 4]> : tensor<2xi32>\ndense<[2, 4]> : tensor<2xi32>\n"
                  "1 passed, 0 failed\n");
}
END_TEST

static const struct {
    const char *writer, *message;
} others[] = {
    {"printf '\\377\\376'; iconv -f UTF-8 -t UTF-16LE p.mlir", "UTF-16.*save it as UTF-8"},
    {"printf '\\376\\377'; iconv -f UTF-8 -t UTF-16BE p.mlir", "UTF-16.*save it as UTF-8"},
    {"iconv -f UTF-8 -t UTF-16LE p.mlir", "NUL bytes"},
    {"printf 'ML\\357R\\015StableHLO_v1\\0'", "bytecode is cut off"},
    {"printf '\\223NUMPY\\1\\0'", "NumPy array.*--input"},
    {"sed 's/dense<.1, 2.>/dense_resource<__elided__>/' p.mlir", ":3:.*elided"},
    {"sed 's/dense<.1, 2.>/opaque<\"elided_large_const\", \"0xDEADBEEF\">/' p.mlir", ":3:.*elided"},
    {"sed 's/%y =/%y\xC2\xA0=/' p.mlir", ":4:5: .*not ASCII"},
    {"sed 's/$/\\r/; s/return %y/return %z/' p.mlir", ":5:10: .*%z"},
};

START_TEST(the_message_names_the_cause)
{
    write_file("p.mlir", program);
    expect(text("(%s) >q.mlir && hloref run q.mlir", others[_i].writer), 2, "^$",
           others[_i].message);
    expect("hloref run - <q.mlir", 2, "^$", others[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_loop_test(tests, the_result_is_the_same, 0, COUNT(savers));
    tcase_add_loop_test(tests, the_message_names_the_cause, 0, COUNT(others));
}
