/* The tensors that a turn of a loop of small ops makes do not grow with the number of its ops. */
#include <stdio.h>

#include "tests/runtime/running.h"
#include "tests/support/suite.h"
#include "tests/support/wrap.h"

static int made;

WRAP(hloref_error *, hlo_tensor_create, hlo_heap *heap, hlo_element element, int rank,
     const int64_t *dims, hlo_value **out_tensor)
{
    made++;
    return __real_hlo_tensor_create(heap, element, rank, dims, out_tensor);
}

/* Each turn rolls the state by one place and adds 1, `rolls` times over. */
static int tensors_made(int turns, int rolls)
{
    char text[8192];
    FILE *stream = fmemopen(text, sizeof text, "w");
    fprintf(stream,
            "!t = tensor<4xi32>\n!s = tensor<i32>\nfunc.func @main() -> !t {\n"
            "%%zero = stablehlo.constant dense<0> : !s\n%%one = stablehlo.constant dense<1> : !s\n"
            "%%end = stablehlo.constant dense<%d> : !s\n%%ones = stablehlo.constant dense<1> : !t\n"
            "%%start = stablehlo.constant dense<[0, 10, 20, 30]> : !t\n"
            "%%r:2 = stablehlo.while(%%i = %%zero, %%x0 = %%start) : !s, !t cond {\n"
            "%%c = stablehlo.compare LT, %%i, %%end : (!s, !s) -> tensor<i1>\n"
            "stablehlo.return %%c : tensor<i1>\n} do {\n",
            turns);
    for (int i = 0; i < rolls; i++)
        fprintf(stream,
                "%%a%d = stablehlo.slice %%x%d [3:4] : (!t) -> tensor<1xi32>\n"
                "%%b%d = stablehlo.slice %%x%d [0:3] : (!t) -> tensor<3xi32>\n"
                "%%c%d = stablehlo.concatenate %%a%d, %%b%d, dim = 0\n"
                "  : (tensor<1xi32>, tensor<3xi32>) -> !t\n"
                "%%x%d = stablehlo.add %%c%d, %%ones : !t\n",
                i, i, i, i, i, i, i, i + 1, i);
    fprintf(stream,
            "%%j = stablehlo.add %%i, %%one : !s\nstablehlo.return %%j, %%x%d : !s, !t\n}\n"
            "return %%r#1 : !t\n}",
            rolls);
    fclose(stream);

    hloref_context *context = context_with("threads", "1", NULL);
    hlo_value *result;
    made = 0;
    run_text(text, context, NULL, 0, &result);
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(((int32_t *)result->data)[(i + turns * rolls) % 4],
                         10 * i + turns * rolls);
    hlo_value_release(result);
    hloref_context_free(context);
    return made;
}

START_TEST(a_turn_makes_only_its_condition)
{
    ck_assert_int_eq(tensors_made(150, _i) - tensors_made(50, _i), 100);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_turn_makes_only_its_condition, 1, 12);
}
