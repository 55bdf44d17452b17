/* Runs a program literally on the generic kernels. Optimised on the best kernels, and after
 * rewrites, it must then give the same bits. */
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/targets.h"
#include "tests/support/random.h"

/* A step may take any time on a huge broadcast, which costs no memory. */
enum { MOST_ELEMENTS = 1 << 14, MOST_TOTAL_ELEMENTS = 1 << 18, MOST_VALUES = 16 };

typedef struct {
    const hloref_function *function;
    hlo_value *inputs[MOST_VALUES], *results[MOST_VALUES];
    int input_count, result_count;
    uint64_t random;
} trial;

static void set_option(hloref_context *context, const char *option, const char *value)
{
    is_within_limits(hloref_context_set(context, option, value), "the option exists");
}

/* Each choice is made from `bits`. */
static hloref_context *make_context(uint64_t bits, bool is_literal)
{
    hloref_context *context;
    if (!succeeds(hloref_context_create(&context)))
        broken("a context can be made", NULL);
    set_option(context, "max-memory", is_literal ? "4M" : "16M");
    set_option(context, "max-steps", is_literal ? "2000" : "20000");
    set_option(context, "threads", is_literal ? "1" : "2");
    if (is_literal)
        set_option(context, "isa", "generic");
    if (bits % 8 == 0)
        set_option(context, "denormals", "flush");
    if (bits / 8 % 8 == 0)
        set_option(context, "precision", "f64");
    if (bits / 64 % 8 == 0)
        set_option(context, "accumulate", "ordered");
    return context;
}

/* Mostly small numbers, which can serve as indices and sizes. */
static void fill(hlo_value *tensor, uint64_t *random)
{
    const hlo_element part = hlo_element_part(tensor->element);
    const bool is_wild = random_below(random, 4) == 0;
    const char *const end = tensor->data + hlo_tensor_bytes(tensor);
    for (char *to = tensor->data; to < end; to += hlo_element_bytes(part)) {
        const uint64_t small = (uint64_t)random_below(random, 6) - 1;
        if (is_wild || !hlo_element_is(part, HLO_FLOAT))
            hlo_store_bits(part, to, is_wild ? random_bits(random) : small);
        else
            hlo_store_float(part, to, random_between(random, -4, 4));
    }
}

/* Some of its dimensions run backwards, or are broadcast. */
static hloref_error *make_input(const hlo_type *type, hlo_heap *heap, uint64_t *random,
                                hlo_value **out_input)
{
    if (!hlo_type_is_shaped(type) || !type->element)
        return hlo_unsupported("no tensor has this type");
    const int rank = type->rank == HLO_UNRANKED ? random_below(random, 3) : type->rank;
    const int64_t usual_size = random_below(random, 5);
    int64_t dims[HLO_MAX_RANK], strides[HLO_MAX_RANK], count, offset = 0;
    for (int d = 0; d < rank; d++)
        dims[d] = type->rank == rank && type->dims[d] != HLO_DYNAMIC ? type->dims[d] : usual_size;
    HLO_TRY(hlo_count_elements(rank, dims, &count));
    if (count > MOST_ELEMENTS)
        return hlo_limit("too large to fuzz");
    hlo_value *whole;
    HLO_TRY(hlo_tensor_create(heap, type->element, rank, dims, &whole));
    fill(whole, random);
    for (int d = 0; d < rank; d++) {
        const int layout = count ? random_below(random, 8) : 2;
        strides[d] = whole->strides[d] * (layout == 0 ? -1 : layout != 1);
        offset += layout == 0 ? whole->strides[d] * (dims[d] - 1) : 0;
    }
    hloref_error *error = hlo_tensor_view(whole, offset, rank, dims, strides, out_input);
    hlo_value_release(whole);
    return error;
}

static hloref_error *count_elements(int64_t *total, int64_t count)
{
    if (count > MOST_ELEMENTS || (*total += count) > MOST_TOTAL_ELEMENTS)
        return hlo_limit("too large to fuzz");
    return NULL;
}

/* Windows that are mostly padding ask for billions of steps of a body on a small tensor. */
static bool has_vast_windows(const hlo_step *step)
{
    if (!strstr(step->op->name, "reduce_window"))
        return false;
    const hlo_integers dims = hlo_get_integers(step->op->attrs, "window_dimensions");
    double size = 1;
    for (int d = 0; d < dims.count; d++)
        size *= (double)dims.items[d];
    return size > 256 + (double)step->operands[0]->count;
}

static hloref_error *before_op(void *total, const hlo_step *step)
{
    if (has_vast_windows(step))
        return hlo_limit("too large to fuzz");
    /* On arbitrary operands these often need MPFR, and a millisecond for an element. */
    const bool is_slow =
        strstr(step->op->name, "zeta") || strstr(step->op->name, "polygamma") ||
        (strstr(step->op->name, "power") && step->operands[0]->element == HLO_C128);
    for (int i = 0; i < step->op->operands.count; i++) {
        HLO_TRY(count_elements(total, step->operands[i]->count));
        if (is_slow)
            HLO_TRY(count_elements(total, 1024 * step->operands[i]->count));
    }
    return NULL;
}

static hloref_error *after_op(void *total, const hlo_step *step)
{
    for (int i = 0; i < step->op->results.count; i++)
        HLO_TRY(count_elements(total, step->results[i]->count));
    return NULL;
}

static void expect_same_results(const trial *self, const hloref_function *function,
                                const hloref_context *context, hlo_run_mode mode,
                                const char *promise)
{
    hlo_value *results[MOST_VALUES];
    if (!is_within_limits(hlo_run_watched(function, context, mode, NULL, self->inputs,
                                          (size_t)self->input_count, results),
                          promise))
        return;
    for (int i = 0; i < self->result_count; i++) {
        if (are_identical(results[i], self->results[i]))
            continue;
        hloref_tensor_print(self->results[i], stderr);
        fputs("\nbecame\n", stderr);
        hloref_tensor_print(results[i], stderr);
        fputs("\n", stderr);
        broken(promise, NULL);
    }
    hlo_values_release(results, self->result_count);
}

/* Without `context`, the rewritten program only has to verify. */
static void rewrite(const trial *self, const hloref_context *context, unsigned rewrites)
{
    const hloref_entry entry = {.function = hloref_function_name(self->function)};
    hloref_module *module;
    hloref_error *error = hloref_module_rewrite(self->function->module, &entry, rewrites, &module);
    if (error && error->diagnostic &&
        strstr(error->diagnostic, "<rewritten>") == error->diagnostic && context)
        broken("a program that runs still verifies once rewritten", error);
    if (!succeeds(error))
        return;
    const hloref_function *function;
    if (context && succeeds(hloref_module_find_function(module, entry.function, &function)))
        expect_same_results(self, function, context, HLO_RUN_LITERAL, "rewrites keep the results");
    hloref_module_free(module);
}

static bool run_literally(trial *self, const hloref_context *context)
{
    for (int i = 0; i < self->input_count; i++)
        if (!succeeds(make_input(self->function->arguments.types.items[i], context->heap,
                                 &self->random, &self->inputs[i])))
            return false;
    const hlo_observer observer = {before_op, after_op, .data = &(int64_t){0}};
    return succeeds(hlo_run_watched(self->function, context, HLO_RUN_LITERAL, &observer,
                                    self->inputs, (size_t)self->input_count, self->results));
}

static void try_function(const hloref_function *function, uint64_t seed)
{
    trial self = {.function = function,
                  .input_count = function->arguments.types.count,
                  .result_count = function->results.types.count,
                  .random = seed};
    if (self.input_count > MOST_VALUES || self.result_count > MOST_VALUES)
        return;
    const uint64_t options = random_bits(&self.random);
    hloref_context *literal = make_context(options, true), *fast = make_context(options, false);
    const bool has_run = run_literally(&self, literal);
    if (has_run)
        expect_same_results(&self, function, fast, hlo_default_run_mode(fast),
                            "optimisation keeps the results");
    rewrite(&self, has_run ? fast : NULL,
            (unsigned)random_below(&self.random, 2 * HLOREF_LOWER_SHAPES));
    hlo_values_release(self.inputs, self.input_count);
    hlo_values_release(self.results, self.result_count);
    hloref_context_free(literal);
    hloref_context_free(fast);
}

void fuzz_program(const char *data, size_t size)
{
    hloref_module *module;
    if (!succeeds(hloref_module_parse(data, size, "input", 1, &module)))
        return;
    uint64_t seed = 0;
    for (size_t i = 0; i < size; i++)
        seed = 31 * seed + (unsigned char)data[i];
    const hloref_function *function;
    if (succeeds(hloref_module_find_function(module, NULL, &function)))
        try_function(function, seed);
    hloref_module_free(module);
}
