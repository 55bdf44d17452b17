#include "judge/bounds/choice.h"

#include <stdlib.h>
#include <string.h>

#include "ir/roles.h"
#include "judge/bounds/algorithm_noise.h"
#include "judge/bounds/open_orders.h"
#include "judge/bounds/unspecified.h"
#include "tensor/layout.h"

void hlo_choose_element(hlo_choice choice, hlo_value *tensor, int64_t index)
{
    const hlo_element part = hlo_element_part(tensor->element);
    const uint64_t sign = (uint64_t)hlo_element_is(part, HLO_SIGNED)
                          << (hlo_elements[part].bits - 1);
    char *at = tensor->data + (size_t)index * hlo_element_bytes(tensor->element);
    for (char *end = at + hlo_element_bytes(tensor->element); choice != HLO_CHOOSE_SAME && at < end;
         at += hlo_element_bytes(part)) {
        if (hlo_element_is(part, HLO_FLOAT)) {
            const double largest = hlo_largest_float(part);
            const double values[] = {0, hlo_load_float(part, at) == 1 ? 2 : 1, 0, largest,
                                     -largest};
            hlo_store_float(part, at, values[choice]);
        } else {
            const uint64_t values[] = {0, ~hlo_load_bits(part, at), 0, sign - 1, sign};
            hlo_store_bits(part, at, values[choice]);
        }
    }
}

static bool has_open_order(const hlo_op *op)
{
    const hlo_role role = hlo_role_of(op);
    return role == HLO_SORTS || role == HLO_SCATTERS || role == HLO_REDUCES ||
           role == HLO_REDUCES_WINDOWS || role == HLO_SELECTS_AND_SCATTERS ||
           (role == HLO_SUMS_PRODUCTS && hlo_rounds_many_times(op));
}

/* What a complex product makes of an infinity or a NaN is open, also as a step of a larger op. In a
 * transform or a solve, it depends on the algorithm. */
static bool has_open_exceptions(const hlo_op *op)
{
    const hlo_role role = hlo_role_of(op);
    if (role == HLO_TRANSFORMS || role == HLO_SOLVES)
        return true;
    const hlo_region *body = hlo_combiner(op);
    const bool multiplies =
        body ? hlo_region_kernel(body) == HLO_K_MULTIPLY : role == HLO_SUMS_PRODUCTS;
    return multiplies && hlo_element_is(hlo_result_type(op, 0)->element, HLO_COMPLEX);
}

hloref_error *hlo_chooser_start(hlo_chooser *chooser, const hlo_step *step, hlo_liberties liberties)
{
    const hlo_op *op = step->op;
    if (liberties.marking == HLO_MARK_NONE ||
        !(has_open_order(op) || hlo_op_has(op, HLO_HAS_VARIANTS) || has_open_exceptions(op) ||
          hlo_may_be_unspecified(op, liberties.marking)))
        return NULL;
    *chooser =
        (hlo_chooser){.liberties = liberties,
                      .operands = calloc((size_t)op->operands.count + 1, sizeof(hlo_value *))};
    if (!chooser->operands)
        return hlo_out_of_memory();
    chooser->is_active = true;
    chooser->operand_count = op->operands.count;
    chooser->terms = hlo_count_terms(step);
    const bool scatters = hlo_role_of(op) == HLO_SCATTERS;
    for (int i = scatters ? op->results.count : 0; i < op->operands.count; i++)
        chooser->operands[i] = hlo_value_retain(step->operands[i]);
    return scatters ? hlo_find_scatter_targets(step, &chooser->scatter) : NULL;
}

static hloref_error *replace_marked(const hlo_step *step, int index, const char *marks,
                                    hlo_choice choice)
{
    hlo_value *copy;
    HLO_TRY(hlo_tensor_copy(step->context->heap, step->results[index], &copy));
    for (int64_t i = 0; i < copy->count; i++)
        if (marks[i])
            hlo_choose_element(choice, copy, i);
    hlo_value_release(step->results[index]);
    step->results[index] = copy;
    return NULL;
}

static void mark_not_finite(const hlo_value *result, char *marks)
{
    hlo_reader reader;
    hlo_reader_of(&reader, result);
    const int parts = hlo_part_count(result->element);
    for (int64_t first = 0; first < result->count; first += HLO_COMPARED_TILE) {
        hlo_real_tile values;
        const int count = hlo_tile_length(first, result->count);
        hlo_read_reals(&reader, result->element, first, count, values);
        for (int i = 0; i < count * parts; i++)
            if (!isfinite(values[i]))
                marks[first + i / parts] = true;
    }
}

static hloref_error *find_marks(const hlo_chooser *chooser, const hlo_step *step, int index,
                                char *marks)
{
    const hlo_op *op = step->op;
    if (has_open_exceptions(op))
        mark_not_finite(step->results[index], marks);
    if (hlo_may_be_unspecified(op, chooser->liberties.marking))
        return hlo_find_unspecified(step->context, op, chooser->liberties.marking,
                                    chooser->operands, step->results[index], marks);
    return has_open_order(op) && hlo_role_of(op) != HLO_SCATTERS
               ? hlo_mark_open_order(chooser, step, index, marks)
               : NULL;
}

static hloref_error *choose_marked(const hlo_chooser *chooser, const hlo_step *step, int index,
                                   hlo_choice choice, bool *has_found)
{
    const hlo_value *result = step->results[index];
    char *marks;
    HLO_TRY(hlo_heap_alloc(step->context->heap, (size_t)result->count + 1, 1, (void **)&marks));
    memset(marks, false, (size_t)result->count);
    hloref_error *error = find_marks(chooser, step, index, marks);
    if (!error && memchr(marks, true, (size_t)result->count)) {
        *has_found = true;
        error = choice == HLO_CHOOSE_SAME ? NULL : replace_marked(step, index, marks, choice);
    }
    hlo_heap_free(marks);
    return error;
}

static hloref_error *choose_variant(const hlo_chooser *chooser, const hlo_step *step,
                                    hlo_choice choice)
{
    hlo_step other = *step;
    other.variant = (int)choice;
    hlo_values_release(step->results, step->op->results.count);
    return hlo_evaluate_again(&other, chooser->operands, step->results);
}

hloref_error *hlo_choose(const hlo_chooser *chooser, const hlo_step *step, hlo_choice choice,
                         bool *has_found)
{
    const hlo_op *op = step->op;
    if (!chooser->is_active)
        return NULL;
    if (hlo_op_has(op, HLO_HAS_VARIANTS)) {
        *has_found = true;
        return choice == HLO_CHOOSE_SAME ? NULL : choose_variant(chooser, step, choice);
    }
    if (hlo_role_of(op) == HLO_SCATTERS)
        HLO_TRY(hlo_reorder_updates(chooser, step, choice, has_found));
    if (hlo_role_of(op) == HLO_SCATTERS && !has_open_exceptions(op))
        return NULL;
    if (hlo_role_of(op) == HLO_SORTS && op->region_count)
        return hlo_reorder_ties(step, choice, has_found);
    if (hlo_role_of(op) == HLO_REDUCES)
        HLO_TRY(hlo_reorder_fold(chooser, step, choice, has_found));
    for (int i = 0; i < op->results.count; i++)
        HLO_TRY(choose_marked(chooser, step, i, choice, has_found));
    return NULL;
}

void hlo_chooser_free(hlo_chooser *chooser)
{
    hlo_values_release(chooser->operands, chooser->operand_count);
    free(chooser->operands);
    hlo_scatter_targets_free(&chooser->scatter);
    *chooser = (hlo_chooser){0};
}
