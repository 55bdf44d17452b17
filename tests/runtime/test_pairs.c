/* Two additions or multiplications that share a pass give what C gives for them one by one. */
#include <math.h>
#include <stdio.h>

#include "exec/context.h"
#include "numeric/element.h"
#include "tests/runtime/running.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

/* Several tiles and a ragged end. */
enum { COUNT = 2200, OP_COUNT = 3 };

static const char *const names[OP_COUNT] = {"add", "subtract", "multiply"};

typedef struct {
    hlo_element element;
    int first, second;
    bool is_swapped;
    bool rereads; /* the first op's result, which must then be stored */
    int splats;   /* a bit for each operand */
} chain;

/* f64 has over twice the digits of f32, so rounding twice is harmless. */
static double apply(const chain *c, int op, double x, double y)
{
    const double result = op == 0 ? x + y : op == 1 ? x - y : x * y;
    return isnan(result) ? NAN : c->element == HLO_F32 ? (float)result : result;
}

static double expected_of(const chain *c, const double in[3])
{
    const double p = apply(c, c->first, in[0], in[1]);
    const double q = c->is_swapped ? apply(c, c->second, in[2], p) : apply(c, c->second, p, in[2]);
    return c->rereads ? apply(c, 1, q, p) : q;
}

static hlo_value *random_input(hloref_context *context, hlo_element element, bool is_splat,
                               uint64_t *seed)
{
    static const double edges[] = {0.0, -0.0, INFINITY, -INFINITY, -NAN, 0x1p-140, 0x1p127};
    hlo_value *tensor;
    must(hlo_tensor_create(context->heap, element, 1, &(int64_t){COUNT}, &tensor));
    for (size_t at = 0; at < hlo_tensor_bytes(tensor); at += hlo_element_bytes(element))
        hlo_store_float(element, tensor->data + at,
                        random_below(seed, 8) ? random_between(seed, -2, 4)
                                              : edges[random_below(seed, 7)]);
    tensor->strides[0] = !is_splat;
    return tensor;
}

static hlo_kernel_fn *pair_kernels[HLO_COMPUTE_COUNT];
static atomic_int pair_calls;

static void count_pair(void *out, const void *const in[], size_t count, const hlo_kernel_args *args)
{
    pair_calls++;
    pair_kernels[hlo_elements[args->element].compute](out, in, count, args);
}

static void check_chain(hloref_context *context, const chain *c, uint64_t *seed)
{
    char text[512];
    snprintf(text, sizeof text,
             "!t = tensor<%dx%s>\nfunc.func @main(%%x: !t, %%y: !t, %%z: !t) -> !t {\n"
             "%%p = stablehlo.%s %%x, %%y : !t\n%%q = stablehlo.%s %s : !t\n%s : !t\n}",
             COUNT, hlo_elements[c->element].name, names[c->first], names[c->second],
             c->is_swapped ? "%z, %p" : "%p, %z",
             c->rereads ? "%r = stablehlo.subtract %q, %p : !t\nreturn %r" : "return %q");
    hlo_value *values[5];
    for (int i = 0; i < 3; i++)
        values[i] = random_input(context, c->element, c->splats >> i & 1, seed);
    values[3] = random_input(context, c->element, false, seed);
    for (int64_t at = 0; at < COUNT; at++) {
        double in[3];
        for (int i = 0; i < 3; i++)
            in[i] = hlo_load_float(c->element, hlo_tensor_element(values[i], at));
        hlo_store_float(c->element, hlo_tensor_element(values[3], at), expected_of(c, in));
    }
    pair_calls = 0;
    run_text(text, context, values, 3, &values[4]);
    ck_assert(pair_calls || c->rereads);
    must_be_identical(values[4], values[3], text);
    hlo_values_release(values, 5);
}

START_TEST(each_op_of_a_pair_rounds)
{
    hloref_context *context = context_with("isa", hlo_isa_name(_i), NULL);
    for (hlo_compute compute = HLO_COMPUTE_F32; compute <= HLO_COMPUTE_F64; compute++) {
        pair_kernels[compute] = context->kernels.pair[compute];
        context->kernels.pair[compute] = count_pair;
    }
    uint64_t seed = 1;
    for (int ops = 0; ops < OP_COUNT * OP_COUNT; ops++)
        for (int form = 0; form < 8; form++)
            for (int splats = 0; splats < 7; splats++)
                check_chain(context,
                            &(chain){form & 1 ? HLO_F64 : HLO_F32, ops / OP_COUNT, ops % OP_COUNT,
                                     form & 2, form & 4, splats},
                            &seed);
    hloref_context_free(context);
}
END_TEST

void add_tests(TCase *tests)
{
    for (int isa = 0; isa < HLO_ISA_COUNT; isa++)
        if (hlo_isa_is_available(isa))
            tcase_add_loop_test(tests, each_op_of_a_pair_rounds, isa, isa + 1);
}
