/* Walks back from the result, and works out for each value which of the result's dimensions its own
 * correspond to. Dimensions count from the last, so NumPy's broadcasting changes nothing. */
#include "judge/compare/input_alignment.h"

#include <stdlib.h>
#include <string.h>

#include "infer/control/call_rules.h"
#include "infer/elementwise/broadcast_rule.h"
#include "ir/roles.h"
#include "ir/type_text.h"
#include "tensor/layout.h"

/* Past these the result counts as not element-wise. */
enum { MOST_VISITS = 100000, MOST_CALL_DEPTH = 32 };

typedef struct {
    bool is_used;
    int8_t axes[HLO_MAX_RANK];
} placement;

typedef struct {
    int visits_left, depth;
    bool is_out_of_memory;
} walk;

/* Fails if the value is already used in another orientation. */
static bool place(placement places[], const hlo_ssa *value, const placement *wanted)
{
    placement *own = &places[value->slot];
    if (!wanted->is_used)
        return true;
    if (!own->is_used)
        *own = *wanted;
    const int rank = value->type->rank == HLO_UNRANKED ? HLO_MAX_RANK : value->type->rank;
    return hlo_type_is_shaped(value->type) && memcmp(own->axes, wanted->axes, (size_t)rank) == 0;
}

/* Dimension d of the operand is dimension mapping[d] of the op's result. */
static bool place_mapped(placement places[], const hlo_op *op, int operand, const int64_t *mapping)
{
    const placement *result = &places[op->results.items[0]->slot];
    const int rank = hlo_operand_type(op, operand)->rank, full_rank = hlo_result_type(op, 0)->rank;
    placement wanted = *result;
    if (mapping && (rank == HLO_UNRANKED || full_rank == HLO_UNRANKED))
        return false;
    for (int d = 0; mapping && d < rank; d++)
        wanted.axes[rank - 1 - d] = result->axes[full_rank - 1 - mapping[d]];
    return place(places, op->operands.items[operand], &wanted);
}

static placement *place_function(walk *state, const hlo_function *function,
                                 const placement results[]);

static bool place_call(walk *state, placement places[], const hlo_op *op)
{
    placement *results = calloc((size_t)op->results.count, sizeof *results);
    state->is_out_of_memory |= !results;
    for (int i = 0; results && i < op->results.count; i++)
        results[i] = places[op->results.items[i]->slot];
    const hlo_function *callee = hlo_callee(op);
    placement *inner = results ? place_function(state, callee, results) : NULL;
    bool fits = inner != NULL;
    for (int i = 0; fits && i < op->operands.count; i++)
        fits = place(places, op->operands.items[i],
                     &inner[hlo_region_arguments(&callee->body).items[i]->slot]);
    free(inner);
    free(results);
    return fits;
}

static bool place_operands(walk *state, placement places[], const hlo_op *op)
{
    if (!op->def)
        return false;
    const hlo_role role = hlo_role_of(op);
    if (op->operands.count == 0 || role == HLO_FILLS_LIKE)
        return true;
    if (role == HLO_CALLS)
        return place_call(state, places, op);
    if (role == HLO_STRETCHES)
        return place_mapped(places, op, 0,
                            hlo_get_integers(op->attrs, "broadcast_dimensions").items);
    const bool keeps_shape =
        role == HLO_REINTERPRETS && hlo_elements[hlo_operand_type(op, 0)->element].bits ==
                                        hlo_elements[hlo_result_type(op, 0)->element].bits;
    if (!op->def->tile && !keeps_shape && role != HLO_REPEATS)
        return false;
    for (int i = 0; i < op->operands.count; i++) {
        const bool has_full_rank = hlo_operand_type(op, i)->rank == hlo_result_type(op, 0)->rank &&
                                   hlo_result_type(op, 0)->rank != HLO_UNRANKED;
        if (!place_mapped(places, op, i, has_full_rank ? NULL : hlo_broadcast_mapping(op)))
            return false;
    }
    return true;
}

static bool is_needed(const placement places[], const hlo_op *op)
{
    for (int i = 0; i < op->results.count; i++)
        if (places[op->results.items[i]->slot].is_used)
            return true;
    return false;
}

/* Returns a placement for each slot, which the caller frees, or NULL. */
static placement *place_function(walk *state, const hlo_function *function,
                                 const placement results[])
{
    state->visits_left -= function->slot_count;
    if (function->body.block_count != 1 || state->visits_left < 0 ||
        state->depth == MOST_CALL_DEPTH)
        return NULL;
    placement *places = calloc((size_t)function->slot_count + 1, sizeof *places);
    state->is_out_of_memory |= !places;
    const hlo_op *exit = function->body.blocks[0]->last;
    bool fits = places && !exit->successor_count && exit->operands.count == function->results.count;
    for (int i = 0; fits && i < exit->operands.count; i++)
        fits = place(places, exit->operands.items[i], &results[i]);
    state->depth++;
    for (const hlo_op *op = exit->previous; fits && op; op = op->previous)
        fits = !is_needed(places, op) || place_operands(state, places, op);
    state->depth--;
    if (fits)
        return places;
    free(places);
    return NULL;
}

static placement aligned_at_the_end(void)
{
    placement same = {.is_used = true};
    for (int k = 0; k < HLO_MAX_RANK; k++)
        same.axes[k] = (int8_t)k;
    return same;
}

static hloref_error *add_input(hlo_value *input, int argument, const placement *at,
                               hlo_compared *job)
{
    const hlo_value *golden = job->golden;
    int64_t mapping[HLO_MAX_RANK];
    for (int d = 0; d < input->rank; d++) {
        mapping[d] = golden->rank - 1 - at->axes[input->rank - 1 - d];
        if (mapping[d] < 0 || (input->dims[d] != 1 && input->dims[d] != golden->dims[mapping[d]]))
            return hlo_invalid("input %d, a %s, does not broadcast to the golden %s", argument,
                               HLO_VALUE_TYPE_TEXT(input), HLO_VALUE_TYPE_TEXT(golden));
    }
    if (job->input_count == HLO_MOST_SHOWN_INPUTS)
        return NULL;
    hlo_value *view;
    HLO_TRY(hlo_tensor_broadcast(input, mapping, golden->rank, golden->dims, &view));
    job->inputs[job->input_count++] = (hlo_aligned_input){view, argument};
    return NULL;
}

hloref_error *hlo_align_inputs(const hlo_function *function, int result,
                               hlo_value *const arguments[], hlo_compared *job)
{
    placement *results = calloc((size_t)function->results.count, sizeof *results);
    if (!results)
        return hlo_out_of_memory();
    results[result] = aligned_at_the_end();
    walk state = {.visits_left = MOST_VISITS};
    placement *places = place_function(&state, function, results);
    hloref_error *error = state.is_out_of_memory ? hlo_out_of_memory() : NULL;
    for (int i = 0; places && !error && i < function->arguments.count; i++) {
        const placement *at = &places[hlo_region_arguments(&function->body).items[i]->slot];
        if (at->is_used)
            error = add_input(arguments[i], i, at, job);
    }
    free(places);
    free(results);
    return error;
}

hloref_error *hlo_add_broadcast_input(hlo_value *input, int argument, hlo_compared *job)
{
    const placement at = aligned_at_the_end();
    return add_input(input, argument, &at, job);
}

void hlo_release_inputs(hlo_compared *job)
{
    while (job->input_count)
        hlo_value_release((hlo_value *)job->inputs[--job->input_count].tensor);
}
