#include "judge/diverge/allowance.h"

#include <stdlib.h>
#include <string.h>

#include "exec/map.h"
#include "judge/bounds/unspecified.h"
#include "judge/diverge/piece.h"
#include "numeric/ulp.h"
#include "tensor/layout.h"

static const char *const products[] = {"convolution", "dot",        "dot_general",  "dynamic_conv",
                                       "einsum",      "ragged_dot", "unary_einsum", NULL};
static const char *const folds[] = {
    "reduce", "reduce_window", "scatter", "select_and_scatter", "stablehlo.dynamic_reduce_window",
    NULL};
static const char *const accurate_in_norm[] = {"batch_norm_grad",
                                               "batch_norm_inference",
                                               "batch_norm_training",
                                               "cholesky",
                                               "fft",
                                               "triangular_solve",
                                               NULL};

static bool is_among(const hlo_op *op, const char *const names[])
{
    while (*names && strcmp((op->target ? op->target : op->def)->name, *names) != 0)
        names++;
    return *names && op->dialect & HLO_ANY_HLO;
}

hlo_value *hlo_known_value(hlo_known_values known, const hlo_ssa *value)
{
    for (int i = 0; known.step && i < known.step->op->operands.count; i++)
        if (known.step->op->operands.items[i] == value)
            return known.step->operands[i];
    return known.slots[value->slot];
}

double hlo_epsilon(hlo_element element)
{
    return ldexp(1, -hlo_elements[element].format.mantissa_bits);
}

static double part_of(hlo_element element, const char *value, int index)
{
    const hlo_element part = hlo_element_part(element);
    return index && part == element
               ? 0
               : hlo_decode_float(part, value + (size_t)index * hlo_element_bytes(part)).value;
}

double hlo_modulus(hlo_element element, const char *value)
{
    const double real = part_of(element, value, 0);
    return hlo_element_is(element, HLO_FLOAT) ? fabs(real)
                                              : hypot(real, part_of(element, value, 1));
}

double hlo_distance(hlo_element element, const char *a, const char *b)
{
    if (!hlo_element_is(element, HLO_FLOAT | HLO_COMPLEX))
        return memcmp(a, b, hlo_element_bytes(element)) == 0 ? 0 : INFINITY;
    double distance = 0;
    for (int i = 0; i < 2; i++) {
        const double x = part_of(element, a, i), y = part_of(element, b, i);
        if (x != y && !(isnan(x) && isnan(y)))
            distance = isnan(x - y) ? INFINITY : hypot(distance, x - y);
    }
    return distance;
}

hloref_error *hlo_allowance_create(hlo_heap *heap, const hlo_value *like, hlo_value **out_zeros)
{
    HLO_TRY(hlo_tensor_create(heap, HLO_F64, like->rank, like->dims, out_zeros));
    memset((*out_zeros)->data, 0, hlo_tensor_bytes(*out_zeros));
    return NULL;
}

static bool is_inexact(hlo_element element)
{
    return hlo_element_is(element, HLO_FLOAT | HLO_COMPLEX);
}

typedef struct {
    int adds, others; /* of the ops that round */
} rounding_ops;

static hloref_error *count_rounding(hlo_op *op, void *data)
{
    rounding_ops *counts = data;
    if (!op->results.count || !is_inexact(hlo_result_type(op, 0)->element))
        return NULL;
    if (strcmp(op->def->name, "add") == 0)
        counts->adds++;
    else if (op->def->accuracy != HLO_EXACT || hlo_op_has(op, HLO_SIDE_EFFECT))
        counts->others++;
    return NULL;
}

/* The op in f64 on the moduli of its operands gives the sum of the moduli of its terms, and on
 * ones the number of terms. */
typedef struct {
    hloref_context context;
    const hlo_op *op;
    hlo_known_values known;
    hlo_piece piece;
    hlo_value **inputs, **sums, **counts;
} term_sums;

static hloref_error *make_input(term_sums *self, const hlo_ssa *argument, bool is_ones,
                                hlo_value **out_input)
{
    hlo_value *value = hlo_known_value(self->known, argument), *wide;
    if (!is_inexact(value->element)) {
        *out_input = hlo_value_retain(value);
        return NULL;
    }
    const hlo_element element = hlo_element_is(value->element, HLO_FLOAT) ? HLO_F64 : HLO_C128;
    HLO_TRY(hlo_tensor_convert(&self->context, value, element, &wide));
    hloref_error *error = hlo_tensor_unshared(self->context.heap, wide, out_input);
    hlo_value_release(wide);
    const bool only_selects = strcmp(self->op->def->name, "select_and_scatter") == 0 &&
                              argument == self->op->operands.items[0];
    for (int64_t i = 0; !error && !only_selects && i < value->count; i++) {
        char *at = (*out_input)->data + (size_t)i * hlo_element_bytes(element);
        const double parts[2] = {is_ones ? 1 : hlo_modulus(element, at), 0};
        memcpy(at, parts, hlo_element_bytes(element));
    }
    return error;
}

static hloref_error *run_on_moduli(term_sums *self, bool is_ones, hlo_value *out_results[])
{
    const hlo_ssas arguments = self->piece.arguments;
    hloref_error *error = NULL;
    for (int i = 0; i < arguments.count && !error; i++)
        error = make_input(self, arguments.items[i], is_ones, &self->inputs[i]);
    if (!error)
        error = hloref_function_run(self->piece.function, &self->context, self->inputs,
                                    (size_t)arguments.count, out_results);
    hlo_values_release(self->inputs, arguments.count);
    return error;
}

/* The most elements that go into one result, for a body that ones cannot count. */
static double longest_fold(const term_sums *self)
{
    const hlo_integers window = hlo_get_integers(self->op->attrs, "window_dimensions");
    double length = 1;
    for (int d = 0; d < window.count; d++)
        length *= (double)window.items[d];
    for (int i = 0; !window.count && i < self->op->operands.count; i++)
        length =
            fmax(length, (double)hlo_known_value(self->known, self->op->operands.items[i])->count);
    const bool is_reduce = strcmp(self->op->def->name, "reduce") == 0;
    return is_reduce ? length / fmax(1, (double)self->sums[0]->count) : length;
}

/* In any order, n terms that are rounded with unit roundoff u are within n u sum|term| of their
 * sum, plus what underflows. Two more cover converting the operands, and the reference's own
 * rounding; in f64 the reference errs as a backend may. */
static hloref_error *bound_error(const term_sums *self, int index, double least_count,
                                 hlo_value **out_allowance)
{
    const hlo_element element = hlo_result_type(self->op, index)->element;
    const hlo_float_format *format = &hlo_elements[element].format;
    const hlo_value *sums = self->sums[index], *counts = self->counts[index];
    const double scale = (hlo_element_part(element) == HLO_F64 ? 2 : 1) *
                         (hlo_element_is(element, HLO_COMPLEX) ? 3 : 1);
    const double unit = hlo_epsilon(element) / 2;
    const double smallest = ldexp(1, 1 - format->bias - format->mantissa_bits);
    HLO_TRY(hlo_allowance_create(self->context.heap, sums, out_allowance));
    double *allowed = (double *)(*out_allowance)->data;
    for (int64_t i = 0; i < sums->count; i++) {
        const size_t at = (size_t)i * hlo_element_bytes(sums->element);
        const double sum = hlo_modulus(sums->element, sums->data + at);
        const double count = fmax(hlo_modulus(sums->element, counts->data + at), least_count);
        if (!isfinite(sum) || sum == 0)
            continue;
        allowed[i] = scale * ((count + 2) * unit * sum + count * smallest);
        /* Some order may overflow on the way. */
        if (!isfinite(hlo_float_decode(format, hlo_float_encode(format, sum + allowed[i]))))
            allowed[i] = INFINITY;
    }
    return NULL;
}

static hloref_error *sum_terms(term_sums *self, rounding_ops body, hlo_value *out_allowances[])
{
    HLO_TRY(run_on_moduli(self, false, self->sums));
    HLO_TRY(run_on_moduli(self, true, self->counts));
    const bool is_sum = !body.others && body.adds <= self->op->results.count;
    const double least_count = is_sum ? 0 : longest_fold(self) * (body.adds + body.others);
    for (int i = 0; i < self->op->results.count; i++)
        if (is_inexact(hlo_result_type(self->op, i)->element))
            HLO_TRY(bound_error(self, i, least_count, &out_allowances[i]));
    return NULL;
}

static hloref_error *cut_and_sum_terms(term_sums *self, rounding_ops body,
                                       hlo_value *out_allowances[])
{
    HLO_TRY(
        hlo_piece_cut(&(hlo_cut){.last = self->op, .takes_constants = true}, NULL, &self->piece));
    HLO_TRY(hlo_piece_widen(&self->piece));
    const int results = self->op->results.count;
    if (self->piece.results.count != results)
        return NULL;
    self->sums = calloc((size_t)self->piece.arguments.count + 2 * (size_t)results, sizeof(void *));
    if (!self->sums)
        return hlo_out_of_memory();
    self->counts = self->sums + results;
    self->inputs = self->counts + results;
    hloref_error *error = sum_terms(self, body, out_allowances);
    hlo_values_release(self->sums, 2 * results);
    free(self->sums);
    return error;
}

hloref_error *hlo_allow_any_order(const hloref_context *context, const hlo_op *op,
                                  hlo_known_values known, hlo_value *out_allowances[])
{
    rounding_ops body = {0};
    if (is_among(op, products))
        body.adds = is_inexact(hlo_result_type(op, 0)->element);
    else if (is_among(op, folds))
        body.others = !op->region_count;
    if (is_among(op, folds) && op->region_count)
        HLO_TRY(hlo_walk(op->regions[op->region_count - 1], count_rounding, &body));
    if (!body.adds && !body.others)
        return NULL;
    term_sums self = {.context = *context, .op = op, .known = known};
    self.context.accumulate = HLO_ACCUMULATE_EXACT;
    hloref_error *error = cut_and_sum_terms(&self, body, out_allowances);
    hlo_piece_free(&self.piece);
    return error;
}

hloref_error *hlo_allow_unspecified(const hloref_context *context, const hlo_op *op,
                                    hlo_known_values known, const hlo_value *result,
                                    hlo_value **allowance)
{
    if (!*allowance)
        HLO_TRY(hlo_allowance_create(context->heap, result, allowance));
    const size_t count = (size_t)op->operands.count;
    hlo_value **operands = calloc(1, count * sizeof *operands + (size_t)result->count + 1);
    if (!operands)
        return hlo_out_of_memory();
    char *marks = (char *)(operands + count);
    for (size_t i = 0; i < count; i++)
        operands[i] = hlo_known_value(known, op->operands.items[i]);
    hloref_error *error =
        hlo_find_unspecified(context, op, HLO_MARK_DISPUTED, operands, result, marks);
    for (int64_t i = 0; !error && i < result->count; i++)
        if (marks[i])
            ((double *)(*allowance)->data)[i] = INFINITY;
    free(operands);
    return error;
}

bool hlo_is_accurate_in_norm(const hlo_op *op)
{
    return is_among(op, accurate_in_norm) ||
           (op->target && strncmp(op->target->name, "lapack_", strlen("lapack_")) == 0);
}

hloref_error *hlo_allow_in_norm(hlo_heap *heap, const hlo_op *op, const hlo_value *first_operand,
                                const hlo_value *result, hlo_value **out_allowance)
{
    if (!is_inexact(result->element))
        return NULL;
    /* An FFT rounds in log n stages; the others sum along dimensions. */
    double roundings = log2((double)first_operand->count + 1);
    for (int d = 0; strcmp(op->def->name, "fft") != 0 && d < first_operand->rank; d++)
        roundings = fmax(roundings, (double)first_operand->dims[d]);
    double largest = 0;
    for (int64_t i = 0; i < result->count; i++) {
        const double modulus = hlo_modulus(result->element, hlo_tensor_element(result, i));
        largest = isfinite(modulus) ? fmax(largest, modulus) : largest;
    }
    HLO_TRY(hlo_allowance_create(heap, result, out_allowance));
    for (int64_t i = 0; i < result->count; i++)
        ((double *)(*out_allowance)->data)[i] =
            4 * roundings * hlo_epsilon(result->element) * largest;
    return NULL;
}
