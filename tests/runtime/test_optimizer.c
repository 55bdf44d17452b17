/* Random programs give the same bits optimised as they do op by op. */
#include <stdlib.h>
#include <string.h>

#include "ir/type_text.h"
#include "ops/reduce/fused_reduce.h"
#include "passes/optimize/optimize.h"
#include "runtime/handles.h"
#include "tests/runtime/running.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"
#include "tests/support/wrap.h"

enum { PROGRAMS = 400, MOST_VALUES = 400, ARGUMENTS = 4, RESULTS = 4, MOST_DEPTH = 2 };

typedef struct {
    int id;
    hlo_element element;
    int rank;
    int64_t dims[2];
} value;

typedef struct {
    uint64_t *seed;
    FILE *body, *helpers;
    int *next_id;
    int64_t sizes[2];
    value values[MOST_VALUES];
    int count, depth;
} generator;

static const hlo_element elements[] = {HLO_F32, HLO_F32, HLO_F32, HLO_BF16, HLO_F16,      HLO_F64,
                                       HLO_I32, HLO_U8,  HLO_I4,  HLO_C64,  HLO_F8E4M3FN, HLO_I1};

#define PICK(g, items) (items)[random_below((g)->seed, sizeof(items) / sizeof *(items))]
#define TYPE(v) (type_of(v).text)

static hlo_short_text type_of(value v)
{
    const hlo_type type = hlo_tensor_type(v.element, v.rank, v.dims);
    return hlo_type_text(&type);
}

static value any_type(generator *g)
{
    const int turn = random_below(g->seed, 2);
    return (value){.element = PICK(g, elements),
                   .rank = random_below(g->seed, 2) ? 2 : random_below(g->seed, 2),
                   .dims = {g->sizes[turn], g->sizes[!turn]}};
}

/* Recent values are likelier, which makes chains. */
static value any_value(generator *g)
{
    const int reach = random_below(g->seed, 3) && g->count > 2 ? 2 : g->count;
    return g->values[g->count - 1 - random_below(g->seed, reach)];
}

static HLO_PRINTF(3, 4) value emit(generator *g, value type, const char *format, ...)
{
    type.id = (*g->next_id)++;
    fprintf(g->body, "%%%d = ", type.id);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(g->body, format, arguments);
    va_end(arguments);
    fputc('\n', g->body);
    if (g->count < MOST_VALUES)
        g->values[g->count++] = type;
    return type;
}

static value apply(generator *g, const char *op, const char *attrs, value operand, value result)
{
    return emit(g, result, "\"%s\"(%%%d) {%s} : (%s) -> %s", op, operand.id, attrs, TYPE(operand),
                TYPE(result));
}

static value apply_to_two(generator *g, const char *op, const char *attrs, value a, value b,
                          value result)
{
    return emit(g, result, "\"%s\"(%%%d, %%%d) {%s} : (%s, %s) -> %s", op, a.id, b.id, attrs,
                TYPE(a), TYPE(b), TYPE(result));
}

static value with_element(value type, hlo_element element)
{
    type.element = element;
    return type;
}

static value convert(generator *g, value v, hlo_element element)
{
    return v.element == element ? v
                                : apply(g, "stablehlo.convert", "", v, with_element(v, element));
}

static value constant(generator *g, value type)
{
    const value integers = with_element(type, HLO_I32);
    return convert(g,
                   type.rank && random_below(g->seed, 2)
                       ? emit(g, integers, "stablehlo.iota dim = %d : %s",
                              random_below(g->seed, type.rank), TYPE(integers))
                       : emit(g, integers, "stablehlo.constant dense<%d> : %s",
                              random_below(g->seed, 7) - 3, TYPE(integers)),
                   type.element);
}

static value transpose(generator *g, value v)
{
    return apply(g, "stablehlo.transpose", "permutation = array<i64: 1, 0>", v,
                 (value){0, v.element, 2, {v.dims[1], v.dims[0]}});
}

/* Some value, brought to this type by converts and views. */
static value value_of_type(generator *g, value type)
{
    value v = any_value(g);
    if (v.rank > type.rank || (type.rank == 1 && v.rank == 1 && v.dims[0] != type.dims[0]))
        return constant(g, type);
    v = convert(g, v, type.element);
    if (v.rank == 2 &&
        (v.dims[0] != type.dims[0] || (v.dims[0] == v.dims[1] && random_below(g->seed, 2))))
        return transpose(g, v);
    if (v.rank == type.rank)
        return v;
    return apply(g, "stablehlo.broadcast_in_dim",
                 v.rank == 0                 ? "broadcast_dimensions = array<i64>"
                 : v.dims[0] == type.dims[0] ? "broadcast_dimensions = array<i64: 0>"
                                             : "broadcast_dimensions = array<i64: 1>",
                 v, type);
}

static void emit_unary(generator *g, value v)
{
    static const char *const maths[] = {"stablehlo.tanh", "stablehlo.sine", "stablehlo.sqrt",
                                        "stablehlo.negate", "stablehlo.exponential"};
    apply(g, hlo_element_is(v.element, HLO_FLOAT | HLO_COMPLEX) ? PICK(g, maths) : "stablehlo.not",
          "", v, v);
}

static void emit_binary(generator *g, value v)
{
    static const char *const ops[] = {"chlo.broadcast_add", "chlo.broadcast_multiply",
                                      "chlo.broadcast_maximum", "chlo.broadcast_subtract",
                                      "chlo.broadcast_divide"};
    const char *op = v.element == HLO_I1 ? ops[random_below(g->seed, 3)] : PICK(g, ops);
    value other = v;
    other.rank = random_below(g->seed, 3) ? v.rank : random_below(g->seed, v.rank + 1);
    apply_to_two(g, op,
                 other.rank == 1 && v.rank == 2 ? "broadcast_dimensions = array<i64: 0>" : "", v,
                 value_of_type(g, other), v);
}

static void emit_select(generator *g, value v)
{
    const value other = value_of_type(g, v);
    const value test = apply_to_two(g, "stablehlo.compare",
                                    "comparison_direction = #stablehlo<comparison_direction LT>", v,
                                    other, with_element(v, HLO_I1));
    const value third = value_of_type(g, v);
    emit(g, v, "stablehlo.select %%%d, %%%d, %%%d : %s, %s", test.id, other.id, third.id,
         TYPE(test), TYPE(v));
}

static void emit_reduce(generator *g, value v)
{
    static const char *const ops[] = {"add", "add", "maximum", "minimum", "multiply"};
    const int along = random_below(g->seed, v.rank);
    const bool is_whole = v.rank == 2 && !random_below(g->seed, 4);
    const value result = {0, v.element, is_whole ? 0 : v.rank - 1, {v.dims[!along]}};
    /* A producer that no other op can pick may be fused into the reduce. */
    if (random_below(g->seed, 2) && g->count < MOST_VALUES - 8) {
        emit_binary(g, v);
        v = g->values[--g->count];
    }
    const value start = constant(g, (value){.element = v.element});
    emit(g, result,
         "stablehlo.reduce(%%%d init: %%%d) applies stablehlo.%s across dimensions = [%s] : "
         "(%s, %s) -> %s",
         v.id, start.id, PICK(g, ops),
         is_whole ? "0, 1"
         : along  ? "1"
                  : "0",
         TYPE(v), TYPE(start), TYPE(result));
}

static void emit_ops(generator *g, int count);

/* A region that takes `v`'s type as an argument and may capture, or a function that may not. */
static char *write_inner_body(generator *g, value argument, bool captures, value *out_result)
{
    generator inner = *g;
    char *text;
    size_t size;
    inner.body = open_memstream(&text, &size);
    inner.depth++;
    inner.count = captures && g->count < MOST_VALUES ? g->count : 0;
    inner.values[inner.count++] = argument;
    emit_ops(&inner, 4);
    *out_result = value_of_type(&inner, argument);
    fclose(inner.body);
    return text;
}

static void emit_call(generator *g, value v)
{
    value argument = v, result;
    argument.id = (*g->next_id)++;
    char *body = write_inner_body(g, argument, false, &result);
    fprintf(g->helpers, "func.func private @f%d(%%%d: %s) -> %s {\n%sreturn %%%d : %s\n}\n",
            argument.id, argument.id, TYPE(v), TYPE(v), body, result.id, TYPE(v));
    free(body);
    emit(g, v, "call @f%d(%%%d) : (%s) -> %s", argument.id, v.id, TYPE(v), TYPE(v));
}

/* A loop on a scalar is long enough to leave the evaluator. */
static void emit_loop(generator *g, value v)
{
    value carried = v, result;
    const int n = carried.id = (*g->next_id)++;
    char *body = write_inner_body(g, carried, v.rank, &result);
    fprintf(
        g->body,
        "%%one%d = stablehlo.constant dense<1> : tensor<i8>\n"
        "%%end%d = stablehlo.constant dense<%d> : tensor<i8>\n"
        "%%w%d:2 = stablehlo.while(%%i%d = %%one%d, %%%d = %%%d) : tensor<i8>, %s cond {\n"
        "%%c%d = stablehlo.compare LT, %%i%d, %%end%d : (tensor<i8>, tensor<i8>) -> tensor<i1>\n"
        "stablehlo.return %%c%d : tensor<i1>\n} do {\n%s"
        "%%j%d = stablehlo.add %%i%d, %%one%d : tensor<i8>\n"
        "stablehlo.return %%j%d, %%%d : tensor<i8>, %s\n}\n",
        n, n, v.rank ? 4 : 22, n, n, n, n, v.id, TYPE(v), n, n, n, n, body, n, n, n, n, result.id,
        TYPE(v));
    free(body);
    emit(g, v, "stablehlo.optimization_barrier %%w%d#1 : %s", n, TYPE(v));
}

/* Its branches capture, and any of them may be taken. */
static void emit_case(generator *g, value v)
{
    const value index = value_of_type(g, (value){.element = HLO_I32});
    char *bodies[2];
    value results[2];
    for (int i = 0; i < 2; i++)
        bodies[i] = write_inner_body(g, v, true, &results[i]);
    emit(g, v,
         "\"stablehlo.case\"(%%%d) ({\n%sstablehlo.return %%%d : %s}, {\n"
         "%sstablehlo.return %%%d : %s}) : (tensor<i32>) -> %s",
         index.id, bodies[0], results[0].id, TYPE(v), bodies[1], results[1].id, TYPE(v), TYPE(v));
    free(bodies[0]);
    free(bodies[1]);
}

/* Of a matrix, which later ops may still read. */
static void emit_update(generator *g, value v)
{
    const value start = constant(g, (value){.element = HLO_I32});
    const int count = g->count;
    const value part = constant(g, (value){0, v.element, 2, {v.dims[0] / 2, v.dims[1] / 2}});
    g->count = count; /* no other op may pick that shape */
    emit(g, v,
         "stablehlo.dynamic_update_slice %%%d, %%%d, %%%d, %%%d : "
         "(%s, %s, tensor<i32>, tensor<i32>) -> %s",
         v.id, part.id, start.id, start.id, TYPE(v), TYPE(part), TYPE(v));
}

static void emit_ops(generator *g, int count)
{
    for (int i = 0; i < count; i++) {
        const value v = any_value(g);
        const int kind = random_below(g->seed, 24);
        if (kind < 4)
            emit_unary(g, v);
        else if (kind < 6)
            convert(g, v, PICK(g, elements));
        else if (kind < 8)
            emit_select(g, v);
        else if (kind == 8)
            value_of_type(g, any_type(g));
        else if (kind < 11 && v.rank)
            emit_reduce(g, v);
        else if (kind == 11 && g->depth < MOST_DEPTH)
            emit_call(g, v);
        else if (kind == 12 && g->depth < MOST_DEPTH)
            emit_loop(g, v);
        else if (kind == 13 && g->depth < MOST_DEPTH)
            emit_case(g, v);
        else if (kind > 20 && v.rank == 2 && g->count < MOST_VALUES - 8)
            emit_update(g, v);
        else
            emit_binary(g, v);
    }
}

static hlo_value *random_input(generator *g, hloref_context *context, value type)
{
    hlo_value *tensor;
    must(hlo_tensor_create(context->heap, type.element, type.rank, type.dims, &tensor));
    const hlo_element part = hlo_element_part(type.element);
    for (size_t at = 0; at < hlo_tensor_bytes(tensor); at += hlo_element_bytes(part)) {
        if (hlo_element_is(part, HLO_FLOAT) && random_below(g->seed, 50))
            hlo_store_float(part, tensor->data + at, random_between(g->seed, -2, 4));
        else
            hlo_store_bits(part, tensor->data + at, random_bits(g->seed));
    }
    return tensor;
}

/* The arguments are unranked, so that the optimiser must find their shapes. */
static char *write_program(uint64_t *seed, hloref_context *context, hlo_value *out_inputs[])
{
    static const int64_t sizes[] = {0, 1, 2, 3, 3, 5, 5, 8, 33, 33, 70};
    char *body, *text;
    size_t body_size, text_size;
    generator g = {seed, open_memstream(&body, &body_size), open_memstream(&text, &text_size),
                   &(int){0}, .count = 0};
    g.sizes[0] = random_below(seed, 40) ? PICK(&g, sizes) : 2100;
    g.sizes[1] = PICK(&g, sizes);
    value arguments[ARGUMENTS], results[RESULTS];
    for (int i = 0; i < ARGUMENTS; i++) {
        const value type = any_type(&g);
        out_inputs[i] = random_input(&g, context, type);
        arguments[i] = emit(&g, type, "tensor.cast %%a%d : tensor<*x%s> to %s", i,
                            hlo_elements[type.element].name, TYPE(type));
    }
    emit_ops(&g, 5 + random_below(seed, 40));
    for (int i = 0; i < RESULTS; i++)
        results[i] = i ? g.values[random_below(seed, g.count)] : g.values[g.count - 1];
    fclose(g.body);

    fputs("func.func @main(", g.helpers);
    for (int i = 0; i < ARGUMENTS; i++)
        fprintf(g.helpers, "%s%%a%d: tensor<*x%s>", i ? ", " : "", i,
                hlo_elements[arguments[i].element].name);
    char types[RESULTS * sizeof(hlo_short_text)];
    snprintf(types, sizeof types, "%.99s, %.99s, %.99s, %.99s", TYPE(results[0]), TYPE(results[1]),
             TYPE(results[2]), TYPE(results[3]));
    fprintf(g.helpers, ") -> (%s) {\n%sreturn %%%d, %%%d, %%%d, %%%d : %s\n}\n", types, body,
            results[0].id, results[1].id, results[2].id, results[3].id, types);
    fclose(g.helpers);
    free(body);
    return text;
}

typedef struct {
    long steps, fused_reduces, tables;
} tally;

static hloref_error *count_step(void *data, const hlo_step *step)
{
    tally *seen = data;
    seen->steps++;
    seen->tables += hlo_get(step->op->attrs, "table") != NULL;
    seen->fused_reduces += step->op->def == &hlo_fused_reduce_op;
    return NULL;
}

static uint64_t scalar_loop_steps;

WRAP(hloref_error *, hlo_advance_scalar_loop, hlo_step *step)
{
    const uint64_t before = step->run->steps;
    hloref_error *error = __real_hlo_advance_scalar_loop(step);
    scalar_loop_steps += step->run->steps - before;
    return error;
}

/* Holds on to every result, so that no op can work in place. */
typedef struct {
    hlo_value **values;
    int count;
} hoard;

static hloref_error *keep_results(void *data, const hlo_step *step)
{
    hoard *self = data;
    for (int i = 0; i < step->op->results.count && step->results[i]; i++) {
        if ((self->count & (self->count + 1)) == 0)
            self->values =
                reallocarray(self->values, 2 * (size_t)self->count + 1, sizeof *self->values);
        self->values[self->count++] = hlo_value_retain(step->results[i]);
    }
    return NULL;
}

static void must_give(const hloref_function *function, hloref_context *context, hlo_run_mode mode,
                      const hlo_observer *observer, hlo_value *const inputs[],
                      hlo_value *const expected[], const char *text)
{
    hlo_value *results[RESULTS];
    must(hlo_run_watched(function, context, mode, observer, inputs, ARGUMENTS, results));
    for (int i = 0; i < RESULTS; i++)
        must_be_identical(results[i], expected[i], text);
    hlo_values_release(results, RESULTS);
}

START_TEST(no_optimisation_changes_a_bit)
{
    hloref_context *contexts[] = {
        context_with("threads", "3", NULL), context_with("denormals", "flush", NULL),
        context_with("precision", "f64", NULL), context_with("accumulate", "ordered", NULL)};
    uint64_t seed = 7;
    tally seen[2] = {0};
    for (int round = 0; round < PROGRAMS; round++) {
        hloref_context *context = contexts[round % 4];
        hlo_value *inputs[ARGUMENTS], *expected[RESULTS];
        char *text = write_program(&seed, context, inputs);
        hloref_module *module;
        const hloref_function *function;
        must(hloref_module_parse(text, strlen(text), "random", 1, &module));
        must(hloref_module_find_function(module, NULL, &function));
        hoard kept = {0};
        must(hlo_run_watched(function, context, HLO_RUN_IN_WRITTEN_ORDER,
                             &(hlo_observer){keep_results, keep_results, .data = &kept}, inputs,
                             ARGUMENTS, expected));
        for (hlo_run_mode mode = HLO_RUN_OPTIMIZED; mode <= HLO_RUN_LITERAL; mode++)
            must_give(function, context, mode,
                      &(hlo_observer){count_step, count_step, .data = &seen[mode]}, inputs,
                      expected, text);
        /* An observer keeps a loop on scalars in the evaluator. */
        must_give(function, context, HLO_RUN_OPTIMIZED, NULL, inputs, expected, text);
        hlo_values_release(kept.values, kept.count);
        free(kept.values);
        hlo_values_release(expected, RESULTS);
        hlo_values_release(inputs, ARGUMENTS);
        hloref_module_free(module);
        free(text);
    }
    ck_assert_int_lt(2 * seen[HLO_RUN_OPTIMIZED].steps, seen[HLO_RUN_LITERAL].steps);
    ck_assert_uint_gt(scalar_loop_steps, 1000);
    ck_assert_int_gt(seen[HLO_RUN_OPTIMIZED].fused_reduces, 40);
    for (int i = 0; i < 4; i++)
        hloref_context_free(contexts[i]);
}
END_TEST

/* More shapes than the module keeps twins for, with a clash among them. */
START_TEST(one_module_runs_on_many_shapes)
{
    static const char text[] =
        "func.func @main(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {\n"
        "  %n = stablehlo.negate %a : tensor<?xi32>\n"
        "  %r = stablehlo.multiply %n, %b : tensor<?xi32>\n"
        "  return %r : tensor<?xi32>\n}";
    int32_t data[100];
    for (int i = 0; i < 100; i++)
        data[i] = i;
    hloref_context *context = context_with(NULL, NULL);
    hloref_module *module;
    must(hloref_module_parse(text, strlen(text), "many", 1, &module));
    for (int round = 0; round < 200; round++) {
        const int64_t size = round % 99, other_size = size + (round % 7 == 3);
        hlo_value *values[3] = {0};
        must(hloref_tensor_wrap("i32", 1, &size, NULL, data, &values[0]));
        must(hloref_tensor_wrap("i32", 1, &other_size, NULL, data, &values[1]));
        hloref_error *error =
            hloref_function_run(hloref_module_function(module, 0), context, values, 2, &values[2]);
        ck_assert_int_eq(error ? error->line : 0, size == other_size ? 0 : 3);
        ck_assert(error || values[2]->count == size);
        for (int i = 0; !error && i < size; i++)
            ck_assert_int_eq(((const int32_t *)values[2]->data)[i], -i * i);
        hloref_error_free(error);
        hlo_values_release(values, 3);
    }
    hloref_module_free(module);
    hloref_context_free(context);
}
END_TEST

/* Or else the twins of a module's functions take memory for every pair of them. */
START_TEST(a_twin_holds_only_what_it_calls)
{
    static const char text[] = "func.func @main() { call @again() : () -> ()\n return }\n"
                               "func.func @unrelated() { return }\n"
                               "func.func @again() { call @again() : () -> ()\n return }";
    hloref_context *context = context_with(NULL, NULL);
    hloref_module *module;
    must(hloref_module_parse(text, strlen(text), "three", 1, &module));
    for (int i = 0; i < 2; i++) {
        hlo_module *twins;
        must(hlo_optimize(module->ir->functions[i], NULL, context, &twins));
        ck_assert_int_eq(twins->function_count, 2 - i);
        hlo_module_free(twins);
    }
    hloref_module_free(module);
    hloref_context_free(context);
}
END_TEST

/* The limit leaves no room for an intermediate tensor. */
START_TEST(a_fused_chain_needs_only_its_results)
{
    static const char text[] = "!t = tensor<1024x1024xf32>\n"
                               "func.func @main(%a: !t) -> tensor<1024x1024xi8> {\n"
                               "  %b = stablehlo.add %a, %a : !t\n"
                               "  %c = stablehlo.multiply %b, %b : !t\n"
                               "  %d = stablehlo.subtract %c, %b : !t\n"
                               "  %r = stablehlo.convert %d : (!t) -> tensor<1024x1024xi8>\n"
                               "  return %r : tensor<1024x1024xi8>\n}";
    hloref_context *context = context_with("max-memory", "1M", NULL);
    float *data = calloc(1 << 20, sizeof *data);
    data[(1 << 20) - 1] = 3;
    hlo_value *values[2];
    must(hloref_tensor_wrap("f32", 2, (int64_t[]){1024, 1024}, NULL, data, &values[0]));
    run_text(text, context, values, 1, &values[1]);
    ck_assert_int_eq(values[1]->data[(1 << 20) - 1], 30);
    hlo_values_release(values, 2);
    free(data);
    hloref_context_free(context);
}
END_TEST

START_TEST(a_reduce_does_not_store_its_producer)
{
    static const char text[] =
        "!t = tensor<1024x1024xf32>\n!s = tensor<f32>\n!r = tensor<1024xf32>\n"
        "func.func @main(%a: !t) -> !r {\n"
        "  %zero = stablehlo.constant dense<0.0> : !s\n"
        "  %b = stablehlo.add %a, %a : !t\n"
        "  %c = stablehlo.multiply %b, %a : !t\n"
        "  %r = stablehlo.reduce(%c init: %zero) applies stablehlo.add across dimensions = [1]"
        " : (!t, !s) -> !r\n"
        "  return %r : !r\n}";
    hloref_context *context = context_with("max-memory", "1M", "threads", "3", NULL);
    float *data = malloc(sizeof *data << 20);
    for (int i = 0; i < 1 << 20; i++)
        data[i] = (float)(i % 1024 < i / 1024 ? 3 : 0);
    hlo_value *values[2];
    must(hloref_tensor_wrap("f32", 2, (int64_t[]){1024, 1024}, NULL, data, &values[0]));
    run_text(text, context, values, 1, &values[1]);
    for (int row = 0; row < 1024; row++)
        ck_assert_float_eq(((const float *)values[1]->data)[row], (float)(18 * row));
    hlo_values_release(values, 2);
    free(data);
    hloref_context_free(context);
}
END_TEST

/* Large enough for the chain to become a table, and with every bit pattern. */
START_TEST(a_table_changes_no_bit)
{
    static const char *const names[] = {"bf16", "f16", "f8E5M2", "f8E4M3FN"};
    const char *element = names[_i / 2], *denormals = _i % 2 ? "flush" : "keep";
    char text[512];
    snprintf(text, sizeof text,
             "!t = tensor<512x512x%s>\n"
             "func.func @main(%%a: !t) -> !t {\n"
             "  %%half = stablehlo.constant dense<0.5> : !t\n"
             "  %%t = stablehlo.transpose %%a, dims = [1, 0] : (!t) -> !t\n"
             "  %%b = stablehlo.multiply %%half, %%t : !t\n"
             "  %%c = stablehlo.tanh %%b : !t\n"
             "  %%r = stablehlo.add %%c, %%t : !t\n"
             "  return %%r : !t\n}",
             element);
    uint16_t *data = malloc(sizeof *data << 18);
    for (int i = 0; i < 1 << 18; i++)
        data[i] = (uint16_t)(i * 40503U);
    hlo_value *values[3];
    must(hloref_tensor_wrap(element, 2, (int64_t[]){512, 512}, NULL, data, &values[0]));
    hloref_context *context = context_with("denormals", denormals, NULL);
    hloref_module *module;
    must(hloref_module_parse(text, strlen(text), "table", 1, &module));
    for (hlo_run_mode mode = HLO_RUN_OPTIMIZED; mode <= HLO_RUN_LITERAL; mode++) {
        tally seen = {0};
        must(hlo_run_watched(hloref_module_function(module, 0), context, mode,
                             &(hlo_observer){count_step, count_step, .data = &seen}, values, 1,
                             &values[1 + mode]));
        ck_assert_int_eq(seen.tables > 0, mode == HLO_RUN_OPTIMIZED);
    }
    hloref_module_free(module);
    hloref_context_free(context);
    must_be_identical(values[1], values[2], text);
    hlo_values_release(values, 3);
    free(data);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, no_optimisation_changes_a_bit);
    tcase_add_loop_test(tests, a_table_changes_no_bit, 0, 8);
    tcase_add_test(tests, a_twin_holds_only_what_it_calls);
    tcase_add_test(tests, one_module_runs_on_many_shapes);
    tcase_add_test(tests, a_fused_chain_needs_only_its_results);
    tcase_add_test(tests, a_reduce_does_not_store_its_producer);
}
