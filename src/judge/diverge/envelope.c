#include "judge/diverge/envelope.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "judge/diverge/allowance.h"
#include "numeric/split_mix.h"
#include "runtime/handles.h"
#include "runtime/position.h"
#include "tensor/layout.h"

typedef struct {
    hlo_envelope *envelope;
    uint64_t state;
    double sign; /* 0 in the undisturbed run */
    uint64_t steps;
    bool is_runaway;
    hlo_position position;
    hlo_value **allowances; /* of the running op's results */
    int allowance_count;
} disturbance;

/* The size is over a half, so that a move by one ULP is not rounded away. */
static double next_move(disturbance *self)
{
    const uint64_t bits = hlo_split_mix(&self->state);
    const double size = 0.6 + 0.4 * 0x1p-24 * (double)(bits >> 39 & 0xFFFFFF);
    return self->sign * (bits >> 63 ? -size : size);
}

/* Replaces `*value` with a copy whose finite elements have moved. */
static hloref_error *disturb(disturbance *self, hlo_tolerance by, const hlo_value *allowance,
                             hlo_value **value)
{
    const hlo_element element = (*value)->element, part = hlo_element_part(element);
    if ((*value)->kind != HLO_TENSOR_VALUE || !hlo_element_is(part, HLO_FLOAT))
        return NULL;
    hlo_value *copy;
    HLO_TRY(hlo_tensor_copy(self->envelope->context->heap, *value, &copy));
    hlo_value_release(*value);
    *value = copy;
    const double relative = fmax((double)by.ulp, 1) * hlo_epsilon(element) + by.rtol;
    char *at = copy->data;
    for (int64_t i = 0; i < copy->count; i++) {
        const double radius = relative * hlo_modulus(element, at) + by.atol +
                              (allowance ? ((const double *)allowance->data)[i] : 0);
        for (char *end = at + hlo_element_bytes(element); at < end; at += hlo_element_bytes(part)) {
            const double old = hlo_load_float(part, at), move = next_move(self) * radius;
            if (isfinite(old) && !isnan(move))
                hlo_store_float(part, at, old + move);
        }
    }
    return NULL;
}

static bool rounds(const hlo_op *op)
{
    if (hlo_is_control(op) || !op->results.count)
        return false;
    if (strcmp(op->def->name, "convert") != 0)
        return (op->target ? op->target : op->def)->accuracy != HLO_EXACT || op->region_count;
    const hlo_element from = hlo_operand_type(op, 0)->element;
    return hlo_element_is(from, HLO_FLOAT | HLO_COMPLEX) &&
           hlo_epsilon(hlo_result_type(op, 0)->element) > hlo_epsilon(from);
}

static void drop_allowances(disturbance *self)
{
    hlo_values_release(self->allowances, self->allowance_count);
    free(self->allowances);
    self->allowances = NULL;
    self->allowance_count = 0;
}

static hloref_error *before_op(void *data, const hlo_step *step)
{
    disturbance *self = data;
    HLO_TRY(hlo_position_enter(&self->position, step->op));
    /* A loop that counts in floats may now miss its end. */
    self->is_runaway = ++self->steps > 4 * self->envelope->steps + 1000 && self->sign != 0;
    if (self->is_runaway)
        return hlo_limit("the disturbed run does not end");
    if (self->position.hidden_depth || self->sign == 0 || !rounds(step->op))
        return NULL;
    self->allowances = calloc((size_t)step->op->results.count, sizeof *self->allowances);
    if (!self->allowances)
        return hlo_out_of_memory();
    self->allowance_count = step->op->results.count;
    if (hlo_is_accurate_in_norm(step->op))
        self->allowances[0] = hlo_value_retain(step->operands[0]);
    return hlo_allow_any_order(step->context, step->op, (hlo_known_values){step->slots, step},
                               self->allowances);
}

static hloref_error *disturb_results(disturbance *self, const hlo_step *step)
{
    const hlo_op *op = step->op;
    hloref_error *error = NULL;
    for (int i = 0; i < self->allowance_count && !error; i++) {
        /* Such an op's first place has kept its operand, which it may have taken over. */
        const bool is_in_norm = hlo_is_accurate_in_norm(op);
        hlo_value *in_norm = NULL;
        if (is_in_norm)
            error = hlo_allow_in_norm(step->context->heap, op, self->allowances[0],
                                      step->results[i], &in_norm);
        const hlo_value *allowance = is_in_norm ? in_norm : self->allowances[i];
        /* A sort or a maximum has a body, but rounds nothing. */
        if (!error && (allowance || !op->region_count || strcmp(op->def->name, "map") == 0))
            error = disturb(self, self->envelope->tolerance, allowance, &step->results[i]);
        hlo_value_release(in_norm);
    }
    drop_allowances(self);
    return error;
}

static hloref_error *after_op(void *data, const hlo_step *step)
{
    disturbance *self = data;
    if (!self->position.hidden_depth)
        HLO_TRY(disturb_results(self, step));
    hlo_position_leave(&self->position);
    return NULL;
}

static hloref_error *widen_to(hlo_heap *heap, const hlo_value *sample, const hlo_value *golden,
                              hlo_value **allowance)
{
    if (!*allowance)
        HLO_TRY(hlo_allowance_create(heap, golden, allowance));
    if (sample->count != golden->count)
        return NULL;
    double *allowed = (double *)(*allowance)->data;
    for (int64_t i = 0; i < golden->count; i++) {
        const size_t at = (size_t)i * hlo_element_bytes(golden->element);
        allowed[i] = fmax(allowed[i],
                          2 * hlo_distance(golden->element, sample->data + at, golden->data + at));
    }
    return NULL;
}

static hloref_error *run_disturbed(disturbance *self, hlo_value *inputs[], hlo_value *results[],
                                   hlo_value *allowances[])
{
    const hlo_envelope *envelope = self->envelope;
    const size_t input_count = hloref_function_argument_count(envelope->function);
    for (size_t i = 0; i < input_count; i++) {
        inputs[i] = hlo_value_retain(envelope->inputs[i]);
        if (envelope->moves_inputs && self->sign != 0)
            HLO_TRY(disturb(self, (hlo_tolerance){.ulp = 1}, NULL, &inputs[i]));
    }
    hloref_error *error =
        hlo_run_watched(envelope->function, envelope->context, HLO_RUN_LITERAL,
                        &(hlo_observer){before_op, after_op, self}, inputs, input_count, results);
    /* A run that the moves have broken, as by failing a check op, is no sample. */
    if (error && (self->is_runaway || error->status == HLOREF_CHECK_FAILED)) {
        hloref_error_free(error);
        return NULL;
    }
    for (size_t i = 0; !error && i < hloref_function_result_count(envelope->function); i++)
        error = widen_to(envelope->context->heap, results[i], envelope->golden[i], &allowances[i]);
    return error;
}

static hloref_error *take_sample(hlo_envelope *envelope, uint64_t seed, double sign,
                                 hlo_value *allowances[])
{
    const int input_count = envelope->function->arguments.types.count;
    const int count = input_count + envelope->function->results.types.count;
    hlo_value **values = calloc((size_t)count + 1, sizeof *values);
    if (!values)
        return hlo_out_of_memory();
    disturbance self = {.envelope = envelope, .state = seed << 40, .sign = sign};
    hloref_error *error = run_disturbed(&self, values, values + input_count, allowances);
    if (sign == 0)
        envelope->steps = self.steps;
    drop_allowances(&self);
    free(self.position.levels);
    hlo_values_release(values, count);
    free(values);
    return error;
}

hloref_error *hlo_envelope_sample(hlo_envelope *envelope, uint64_t seed, hlo_value *allowances[])
{
    if (!envelope->steps)
        HLO_TRY(take_sample(envelope, seed, 0, allowances));
    HLO_TRY(take_sample(envelope, seed, 1, allowances));
    return take_sample(envelope, seed, -1, allowances);
}
