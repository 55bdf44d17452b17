#include "judge/bounds/open_orders.h"

#include <stdlib.h>
#include <string.h>

#include "exec/region_tiles.h"
#include "infer/movement/indexing.h"
#include "infer/reduce/window_rules.h"
#include "ir/roles.h"
#include "judge/bounds/algorithm_noise.h"
#include "ops/reduce/arrange.h"
#include "ops/reduce/patterns.h"
#include "ops/reduce/reducer.h"
#include "tensor/layout.h"

static bool are_equal(const hlo_value *tensor, int64_t a, int64_t b)
{
    return memcmp(hlo_tensor_element(tensor, a), hlo_tensor_element(tensor, b),
                  hlo_element_bytes(tensor->element)) == 0;
}

static bool is_nan_at(const hlo_value *tensor, int64_t index)
{
    return hlo_element_is(tensor->element, HLO_FLOAT) &&
           isnan(hlo_load_float(tensor->element, hlo_tensor_element(tensor, index)));
}

static hloref_error *make_unshared(hlo_heap *heap, hlo_value **tensor)
{
    hlo_value *own;
    HLO_TRY(hlo_tensor_unshared(heap, *tensor, &own));
    hlo_value_release(*tensor);
    *tensor = own;
    return NULL;
}

/* Ties */

/* Sets ascends[i] if element i of the sorted results comes strictly before the next. */
static hloref_error *compare_neighbours(const hlo_step *step, char *ascends)
{
    const int count = step->op->results.count;
    hlo_body *body;
    HLO_TRY(hlo_body_open(step, 0, &body));
    const void **arguments = calloc(2 * (size_t)count, sizeof *arguments);
    if (!arguments)
        return hlo_body_finish(body, hlo_out_of_memory());
    for (int i = 0; i < 2 * count; i++) {
        const hlo_value *result = step->results[i / 2];
        arguments[i] = result->data + (size_t)(i % 2) * hlo_element_bytes(result->element);
    }
    hlo_body_apply_all(body, arguments, (void *[]){ascends}, step->results[0]->count - 1);
    free(arguments);
    return hlo_body_close(body);
}

/* Rotates a run of ties. A place whose value that leaves as it was takes another, if there is one:
 * the result is then no permutation, but each element is one that some order puts there. */
static bool rotate_run(const hlo_value *sorted, hlo_value *result, int64_t first, int64_t length,
                       hlo_choice choice)
{
    int64_t other = first + 1;
    while (other < first + length && are_equal(sorted, first, other))
        other++;
    if (other == first + length)
        return false;
    const int64_t shifts[] = {0, 1, length - 1, length / 2, (length + 2) / 3};
    const size_t bytes = hlo_element_bytes(sorted->element);
    for (int64_t at = first; choice != HLO_CHOOSE_SAME && at < first + length; at++) {
        int64_t from = first + (at - first + shifts[choice]) % length;
        if (are_equal(sorted, at, from))
            from = are_equal(sorted, at, first) ? other : first;
        memcpy(result->data + (size_t)at * bytes, sorted->data + (size_t)from * bytes, bytes);
    }
    return true;
}

/* A NaN that ties with a number ties with all of them, so the comparator gives no order at all. */
static void join_unordered_rows(const hlo_value *keys, int64_t length, bool is_stable,
                                char *ascends)
{
    for (int64_t row = 0; row < keys->count; row += length) {
        bool is_unordered = false;
        for (int64_t i = row; i + 1 < row + length; i++)
            is_unordered |= !ascends[i] && is_nan_at(keys, i) != is_nan_at(keys, i + 1);
        if (is_unordered || is_stable)
            memset(ascends + row, !is_unordered, (size_t)length);
        ascends[row + length - 1] = true;
    }
}

static hloref_error *rotate_runs(const hlo_step *step, const char *ascends, int index,
                                 hlo_choice choice, bool *has_found)
{
    hlo_value *sorted = step->results[index], *result;
    HLO_TRY(hlo_tensor_copy(step->context->heap, sorted, &result));
    for (int64_t first = 0, last = 0; last < sorted->count; last++) {
        if (!ascends[last])
            continue;
        *has_found |= rotate_run(sorted, result, first, last + 1 - first, choice);
        first = last + 1;
    }
    hlo_value_release(sorted);
    step->results[index] = result;
    return NULL;
}

hloref_error *hlo_reorder_ties(const hlo_step *step, hlo_choice choice, bool *has_found)
{
    const hlo_op *op = step->op;
    const int last = step->results[0]->rank - 1;
    const int written = (int)hlo_get_integer(op->attrs, "dimension", -1);
    const int dimension = written < 0 ? written + last + 1 : written;
    const int64_t count = step->results[0]->count, length = step->results[0]->dims[dimension];
    if (!count || length < 2)
        return NULL;
    for (int i = 0; i < op->results.count; i++) {
        HLO_TRY(hlo_move_dimension(&step->results[i], dimension, last));
        HLO_TRY(hlo_make_row_major(step->context->heap, &step->results[i]));
    }
    char *ascends;
    HLO_TRY(hlo_heap_alloc(step->context->heap, (size_t)count, 1, (void **)&ascends));
    hloref_error *error = compare_neighbours(step, ascends);
    if (!error)
        join_unordered_rows(step->results[0], length,
                            hlo_get_integer(op->attrs, "is_stable", false), ascends);
    for (int i = 0; i < op->results.count && !error; i++)
        error = rotate_runs(step, ascends, i, choice, has_found);
    hlo_heap_free(ascends);
    for (int i = 0; i < op->results.count && !error; i++)
        error = hlo_move_dimension(&step->results[i], last, dimension);
    return error;
}

static void mark_top_ties(const hlo_value *operand, const hlo_value *values, char *marks)
{
    const int64_t length = operand->dims[operand->rank - 1], k = values->dims[values->rank - 1];
    const size_t bytes = hlo_element_bytes(values->element);
    for (int64_t i = 0; i < values->count; i++) {
        if ((i + 1) % k && are_equal(values, i, i + 1))
            marks[i] = marks[i + 1] = true;
        /* The last may also tie with an element that was left out. */
        for (int64_t at = 0, copies = 0; (i + 1) % k == 0 && at < length && !marks[i]; at++) {
            copies += memcmp(hlo_tensor_element(operand, i / k * length + at),
                             hlo_tensor_element(values, i), bytes) == 0;
            marks[i] = (char)(copies > 1);
        }
    }
}

/* Scatters */

/* The first update of the window that holds `update`. */
static int64_t window_start(const hlo_value *updates, hlo_integers window_dims, int64_t update)
{
    int64_t start = 0, stride = 1;
    for (int d = updates->rank - 1; d >= 0; stride *= updates->dims[d--])
        if (hlo_find_dimension(window_dims, d) < 0)
            start += update / stride % updates->dims[d] * stride;
    return start;
}

/* Sets is_open[u] for each update whose target is open. */
static void find_open_updates(const hlo_chooser *chooser, const hlo_op *op, char *is_open)
{
    const hlo_scatter_targets *scatter = &chooser->scatter;
    hlo_value *const *updates = chooser->operands + op->results.count + 1;
    const hlo_integers window_dims = hlo_scatter_indexing(op).window_dims;
    for (int64_t u = 0; scatter->clips && u < scatter->count; u++)
        if (scatter->targets[u] < 0)
            is_open[window_start(updates[0], window_dims, u)] = true;
    for (int64_t u = 0; scatter->clips && u < scatter->count; u++)
        is_open[u] = is_open[window_start(updates[0], window_dims, u)];
    if (hlo_region_kernel(op->regions[0]) != HLO_K_NONE)
        return;
    for (int64_t u = 0; u < scatter->count; u++)
        for (int i = 0; scatter->earliest[u] != u && i < op->results.count; i++)
            is_open[u] = (char)(is_open[u] || !are_equal(updates[i], u, scatter->earliest[u]));
}

hloref_error *hlo_reorder_updates(const hlo_chooser *chooser, const hlo_step *step,
                                  hlo_choice choice, bool *has_found)
{
    const hlo_scatter_targets *scatter = &chooser->scatter;
    if (!scatter->clips && scatter->most_on_one_target < 2)
        return NULL;
    for (int i = 0; i < step->op->results.count; i++)
        HLO_TRY(make_unshared(step->context->heap, &step->results[i]));
    char *is_open;
    HLO_TRY(hlo_heap_alloc(step->context->heap, (size_t)scatter->count, 1, (void **)&is_open));
    memset(is_open, false, (size_t)scatter->count);
    find_open_updates(chooser, step->op, is_open);
    /* Backwards, so that the earliest update of a target changes it, and only once. */
    for (int64_t u = scatter->count - 1; u >= 0; u--) {
        if (!is_open[u] || scatter->targets[u] < 0)
            continue;
        *has_found = true;
        is_open[scatter->earliest[u]] = true;
        for (int i = 0; scatter->earliest[u] == u && i < step->op->results.count; i++)
            hlo_choose_element(choice, step->results[i], scatter->targets[u]);
    }
    hlo_heap_free(is_open);
    return NULL;
}

/* Folds and sums */

typedef hloref_error *operand_change(const hlo_step *step, int index, hlo_value **operand);

/* Evaluates the op again on changed operands. Gives an array whose start holds the results. */
static hloref_error *evaluate_changed(const hlo_chooser *chooser, const hlo_step *step,
                                      operand_change *change, hlo_value ***out_values)
{
    const int count = step->op->results.count;
    hlo_value **results = calloc((size_t)count + (size_t)chooser->operand_count, sizeof *results);
    if (!results)
        return hlo_out_of_memory();
    hlo_value **operands = results + count;
    hloref_error *error = NULL;
    for (int i = 0; i < chooser->operand_count && !error; i++) {
        operands[i] = hlo_value_retain(chooser->operands[i]);
        error = change(step, i, &operands[i]);
    }
    if (!error)
        error = hlo_evaluate_again(step, operands, results);
    hlo_values_release(operands, chooser->operand_count);
    if (error) {
        hlo_values_release(results, count);
        free(results);
        return error;
    }
    *out_values = results;
    return NULL;
}

static hloref_error *reverse_input(const hlo_step *step, int index, hlo_value **operand)
{
    const hlo_integers dimensions = hlo_get_integers(step->op->attrs, "dimensions");
    for (int i = 0; index < step->op->results.count && i < dimensions.count; i++)
        HLO_TRY(hlo_flip(operand, (int)dimensions.items[i]));
    return NULL;
}

hloref_error *hlo_reorder_fold(const hlo_chooser *chooser, const hlo_step *step, hlo_choice choice,
                               bool *has_found)
{
    const hlo_op *op = step->op;
    const hlo_kernel kernel = hlo_region_kernel(op->regions[0]);
    /* A product of floats may overflow or underflow in one order and not in another. */
    const bool minds_order = kernel ? kernel == HLO_K_MULTIPLY && hlo_rounds_many_times(op)
                                    : !hlo_region_extreme(op->regions[0]);
    if (!minds_order || chooser->terms < 2 || !chooser->operands[0]->count)
        return NULL;
    *has_found = true;
    if (choice != HLO_CHOOSE_DIFFERENT)
        return NULL;
    hlo_value **results;
    HLO_TRY(evaluate_changed(chooser, step, reverse_input, &results));
    hlo_values_release(step->results, op->results.count);
    memcpy(step->results, results, (size_t)op->results.count * sizeof *results);
    free(results);
    return NULL;
}

/* Brings each part's magnitude into a range. An infinity or a NaN decides a fold in every order, so
 * it counts as the identity, and so does a zero. */
static hloref_error *clamp_magnitudes(const hlo_step *step, hlo_value **operand, double identity,
                                      double least, double most)
{
    const hlo_element part = hlo_element_part((*operand)->element);
    if (!hlo_element_is(part, HLO_FLOAT))
        return NULL;
    HLO_TRY(make_unshared(step->context->heap, operand));
    char *at = (*operand)->data;
    for (const char *end = at + hlo_tensor_bytes(*operand); at < end;
         at += hlo_element_bytes(part)) {
        const double size = fabs(hlo_load_float(part, at));
        hlo_store_float(part, at,
                        isfinite(size) && size != 0 ? fmin(fmax(size, least), most) : identity);
    }
    return NULL;
}

static hloref_error *take_magnitudes(const hlo_step *step, int index, hlo_value **operand)
{
    (void)index;
    return clamp_magnitudes(step, operand, 0, 0, INFINITY);
}

static hloref_error *take_large_factors(const hlo_step *step, int index, hlo_value **operand)
{
    (void)index;
    return clamp_magnitudes(step, operand, 1, 1, INFINITY);
}

static hloref_error *take_small_factors(const hlo_step *step, int index, hlo_value **operand)
{
    (void)index;
    return clamp_magnitudes(step, operand, 1, 0, 1);
}

static bool may_overflow(const hlo_chooser *chooser, const hlo_op *op, hlo_element part)
{
    const bool is_product = hlo_role_of(op) == HLO_SUMS_PRODUCTS;
    const bool sums_in_f32 = is_product && hlo_element_is_narrow(part) &&
                             !(chooser->liberties.allowed & HLO_ALLOW_NARROW_SUMS);
    double by_types = 2 * chooser->terms, by_values = by_types;
    const double largest = hlo_largest_float(sums_in_f32 ? HLO_F32 : part);
    const int factors = is_product && chooser->operand_count > 1 ? 2 : 1;
    for (int i = 0; i < factors; i++) {
        const hlo_element factor = hlo_element_part(chooser->operands[i]->element);
        by_types *= hlo_element_is(factor, HLO_FLOAT) ? hlo_largest_float(factor) : 0x1p64;
    }
    for (int i = 0; by_types > largest && i < factors; i++)
        by_values *= hlo_element_is(chooser->operands[i]->element, HLO_FLOAT | HLO_COMPLEX)
                         ? hlo_magnitudes_of(chooser->operands[i]).greatest
                         : 0x1p64;
    return by_values > largest && chooser->terms > 1;
}

/* A type that has neither infinities nor NaNs stops at its largest number. */
static void mark_out_of_range(const hlo_value *sums, char *marks)
{
    const hlo_element part = hlo_element_part(sums->element);
    const size_t last = hlo_element_bytes(sums->element) - hlo_element_bytes(part);
    const double limit =
        hlo_elements[part].format.specials == HLO_ONLY_FINITE ? hlo_largest_float(part) : INFINITY;
    for (int64_t i = 0; i < sums->count; i++) {
        const char *at = hlo_tensor_element(sums, i);
        if (!(fabs(hlo_load_float(part, at)) < limit &&
              fabs(hlo_load_float(part, at + last)) < limit))
            marks[i] = true;
    }
}

static hloref_error *mark_overflows(const hlo_chooser *chooser, const hlo_step *step, char *marks)
{
    const hlo_element part = hlo_element_part(step->results[0]->element);
    if (!hlo_element_is(part, HLO_FLOAT))
        return NULL;
    if (hlo_elements[part].format.specials != HLO_IEEE)
        mark_out_of_range(step->results[0], marks);
    if (!may_overflow(chooser, step->op, part))
        return NULL;
    hlo_value **sums;
    HLO_TRY(evaluate_changed(chooser, step, take_magnitudes, &sums));
    mark_out_of_range(sums[0], marks);
    hlo_values_release(sums, 1);
    free(sums);
    return NULL;
}

/* The large factors may come first and overflow. The small ones may underflow, which matters if the
 * large ones would have brought the product back. */
static hloref_error *mark_lost_products(const hlo_chooser *chooser, const hlo_step *step,
                                        char *marks)
{
    const hlo_element element = step->results[0]->element;
    if (!hlo_element_is(element, HLO_FLOAT) || chooser->terms < 3)
        return NULL;
    hlo_value **large, **small;
    HLO_TRY(evaluate_changed(chooser, step, take_large_factors, &large));
    mark_out_of_range(large[0], marks);
    hloref_error *error = evaluate_changed(chooser, step, take_small_factors, &small);
    if (!error) {
        const double least = hlo_grain_of(element).least_normal;
        for (int64_t i = 0; i < large[0]->count; i++)
            if (hlo_load_float(element, hlo_tensor_element(small[0], i)) < least &&
                hlo_load_float(element, hlo_tensor_element(large[0], i)) > 2)
                marks[i] = true;
        hlo_values_release(small, 1);
        free(small);
    }
    hlo_values_release(large, 1);
    free(large);
    return error;
}

/* A backend may fold the initial values in any number of times. */
static hloref_error *counts_initial_values(const hlo_chooser *chooser, const hlo_step *step,
                                           const hlo_region *body, bool *out_counts)
{
    const int count = step->op->results.count;
    hlo_value **inits =
        chooser->operands + (hlo_role_of(step->op) == HLO_SELECTS_AND_SCATTERS ? 2 : count);
    bool keeps = !hlo_region_is_elementwise(body);
    for (int i = 0; i < count && !keeps; i++)
        HLO_TRY(hlo_promote(step->context, &inits[i], step->results[i]->element));
    if (!keeps)
        HLO_TRY(
            hlo_reducer_keeps_inits(&(hlo_reducer){step, body, count, inits, inits, NULL}, &keeps));
    *out_counts = !keeps;
    return NULL;
}

/* Such a body gives whichever value comes first or last, and that may be the initial one. */
static bool ignores_one_side(const hlo_region *body, int index)
{
    const hlo_ssas arguments = hlo_region_arguments(body);
    return !arguments.items[index]->uses != !arguments.items[arguments.count / 2 + index]->uses;
}

hloref_error *hlo_mark_open_order(const hlo_chooser *chooser, const hlo_step *step, int index,
                                  char *marks)
{
    const hlo_op *op = step->op;
    const hlo_role role = hlo_role_of(op);
    if (role == HLO_SORTS) {
        if (index == 1 && !hlo_get_integer(op->attrs, "is_stable", true))
            mark_top_ties(chooser->operands[0], step->results[0], marks);
        return NULL;
    }
    if (role == HLO_SUMS_PRODUCTS)
        return mark_overflows(chooser, step, marks);
    const hlo_region *body =
        role == HLO_REDUCES_WINDOWS ? hlo_applied_region(op) : hlo_combiner(op);
    bool counts_inits;
    HLO_TRY(counts_initial_values(chooser, step, body, &counts_inits));
    if ((counts_inits || ignores_one_side(body, index)) && chooser->operands[0]->count)
        memset(marks, true, (size_t)step->results[index]->count);
    else if (role == HLO_SELECTS_AND_SCATTERS) /* other magnitudes would change what it selects */
        return NULL;
    else if (hlo_region_kernel(body) == HLO_K_ADD)
        return mark_overflows(chooser, step, marks);
    else if (hlo_region_kernel(body) == HLO_K_MULTIPLY)
        return mark_lost_products(chooser, step, marks);
    return NULL;
}
