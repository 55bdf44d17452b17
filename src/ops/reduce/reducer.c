#include "ops/reduce/reducer.h"

#include <stdlib.h>
#include <string.h>

#include "infer/reduce/reducer_rule.h"
#include "ops/reduce/arrange.h"
#include "ops/reduce/body_fold.h"
#include "ops/reduce/extreme_search.h"
#include "ops/reduce/kernel_fold.h"
#include "ops/reduce/patterns.h"

hloref_error *hlo_check_reducer_support(const hlo_region *region)
{
    for (int i = 0; i < hlo_region_arguments(region).count; i++)
        if (hlo_reducer_type(region, i)->rank != 0)
            return hlo_unsupported("a body that works on %s is not supported; it must take scalars",
                                   HLO_TYPE_TEXT(hlo_reducer_type(region, i)));
    return NULL;
}

hloref_error *hlo_reducer_of(hlo_step *step, const hlo_region *region, hlo_reducer *out_reducer)
{
    const int count = step->op->results.count;
    *out_reducer =
        (hlo_reducer){step, region, count, step->operands, step->operands + count, step->results};
    for (int i = 0; i < 2 * count; i++)
        HLO_TRY(
            hlo_promote(step->context, &step->operands[i], hlo_reducer_type(region, i)->element));
    return NULL;
}

static hlo_kernel kernel_of(const hlo_reducer *reducer)
{
    return reducer->region ? hlo_region_kernel(reducer->region) : HLO_K_ADD;
}

static bool has_fold_kernel(const hlo_reducer *reducer)
{
    return hlo_can_fold(reducer->step->context, kernel_of(reducer), reducer->inits[0]->element);
}

bool hlo_reducer_may_run_backwards(const hlo_reducer *reducer)
{
    const hlo_kernel kernel = kernel_of(reducer);
    if (reducer->step->context->accumulate != HLO_ACCUMULATE_ORDERED)
        return kernel || hlo_region_is_log_add_exp(reducer->region);
    /* Then only where the order changes no bit. */
    const bool selects = kernel == HLO_K_MAXIMUM || kernel == HLO_K_MINIMUM;
    return kernel && hlo_element_is(reducer->inits[0]->element,
                                    HLO_BOOL | HLO_INTEGER | (selects ? HLO_FLOAT : 0));
}

static hloref_error *fold_by_body(const hlo_reducer *reducer, hlo_fold_tensors tensors,
                                  bool is_associative)
{
    const hlo_step *step = reducer->step;
    for (int i = 0; i < reducer->count; i++)
        hlo_fill(tensors.states[i], reducer->inits[i]);
    if (tensors.inputs[0]->count == 0)
        return NULL;
    hlo_body *body;
    HLO_TRY(reducer->region
                ? hlo_body_open_region(step, reducer->region, &body)
                : hlo_body_open_kernel(step, HLO_K_ADD, reducer->inits[0]->element, &body));
    return hlo_body_finish(body, (is_associative ? hlo_fold_associative : hlo_fold_body)(
                                     step->context->heap, body, tensors));
}

hloref_error *hlo_reduce(const hlo_reducer *reducer, uint32_t reduced)
{
    const hloref_context *context = reducer->step->context;
    HLO_TRY(hlo_check_work(context, (double)reducer->inputs[0]->count, 0));
    if (reducer->inputs[0]->count && has_fold_kernel(reducer)) {
        hlo_fold_input input;
        hlo_fold_input_init(&input, context, reducer->inputs[0]);
        return hlo_fold(&input, kernel_of(reducer), reducer->inits[0], reduced,
                        reducer->results[0]);
    }
    const hlo_kernel extreme = context->accumulate != HLO_ACCUMULATE_ORDERED &&
                                       __builtin_popcount(reduced) == 1 && reducer->region
                                   ? hlo_region_extreme(reducer->region)
                                   : HLO_K_NONE;
    if (extreme && hlo_can_search(reducer, __builtin_ctz(reduced)))
        return hlo_search_extremes(reducer, extreme, __builtin_ctz(reduced));
    for (int i = 0; i < reducer->count; i++)
        HLO_TRY(hlo_lead_with(&reducer->inputs[i], reduced));
    return fold_by_body(reducer,
                        (hlo_fold_tensors){reducer->count, reducer->inputs, reducer->results, NULL},
                        extreme != HLO_K_NONE);
}

/* Folds into states of the given shape. Gives whether they end as the initial values. */
static hloref_error *fold_aside(const hlo_reducer *reducer, hlo_fold_tensors tensors, int rank,
                                const int64_t *dims, bool *out_is_unchanged)
{
    hlo_value **states = calloc((size_t)reducer->count, sizeof *states);
    if (!states)
        return hlo_out_of_memory();
    tensors.states = states;
    hloref_error *error = NULL;
    for (int i = 0; i < reducer->count && !error; i++)
        error = hlo_tensor_create(reducer->step->context->heap, reducer->inits[i]->element, rank,
                                  dims, &states[i]);
    if (!error)
        error = fold_by_body(reducer, tensors, false);
    for (int i = 0; i < reducer->count && !error && out_is_unchanged; i++)
        *out_is_unchanged &=
            memcmp(states[i]->data, reducer->inits[i]->data, hlo_tensor_bytes(states[i])) == 0;
    hlo_values_release(states, reducer->count);
    free(states);
    return error;
}

hloref_error *hlo_reducer_keeps_inits(const hlo_reducer *reducer, bool *out_keeps)
{
    *out_keeps = hlo_region_is_elementwise(reducer->region);
    if (!*out_keeps)
        return NULL;
    return fold_aside(reducer, (hlo_fold_tensors){reducer->count, reducer->inits, NULL, NULL}, 0,
                      NULL, out_keeps);
}

static hloref_error *create_like_inputs(const hlo_reducer *reducer)
{
    for (int i = 0; i < reducer->count; i++) {
        const hlo_value *input = reducer->inputs[i];
        HLO_TRY(hlo_tensor_create(reducer->step->context->heap, input->element, input->rank,
                                  input->dims, &reducer->results[i]));
    }
    return NULL;
}

hloref_error *hlo_reduce_running(const hlo_reducer *reducer, int dimension)
{
    if (has_fold_kernel(reducer)) {
        HLO_TRY(create_like_inputs(reducer));
        hlo_fold_input input;
        hlo_fold_input_init(&input, reducer->step->context, reducer->inputs[0]);
        return hlo_fold_running(&input, kernel_of(reducer), reducer->inits[0], dimension,
                                reducer->results[0]);
    }
    for (int i = 0; i < reducer->count; i++)
        HLO_TRY(hlo_move_dimension(&reducer->inputs[i], dimension, 0));
    HLO_TRY(create_like_inputs(reducer));
    const hlo_value *first = reducer->inputs[0];
    HLO_TRY(fold_aside(reducer,
                       (hlo_fold_tensors){reducer->count, reducer->inputs, NULL, reducer->results},
                       first->rank - 1, first->dims + 1, NULL));
    for (int i = 0; i < reducer->count; i++)
        HLO_TRY(hlo_move_dimension(&reducer->results[i], 0, dimension));
    return NULL;
}
