/* Shows every intermediate tensor to the caller, and stops at the first NaN or infinity. */
#include <stdlib.h>
#include <string.h>

#include "ir/roles.h"
#include "numeric/ulp.h"
#include "runtime/handles.h"
#include "runtime/position.h"
#include "tensor/reader.h"

enum { NOT_A_NUMBER = 1 << 0, INFINITE = 1 << 1, TILE_BYTES = 4096 };

typedef struct {
    hlo_position position;
    hloref_tracer *tracer;
    void *data;
    unsigned stops;     /* bits: the kinds of value that end the run */
    unsigned inherited; /* those that the running op only passes on */
} tracing;

/* Gives the first element of one of the kinds and its kind, or else 0. */
static unsigned find_special(const hlo_value *tensor, unsigned kinds, int64_t *out_index)
{
    if (!kinds || tensor->kind != HLO_TENSOR_VALUE ||
        !hlo_element_is(tensor->element, HLO_FLOAT | HLO_COMPLEX))
        return 0;
    const hlo_element part = hlo_element_part(tensor->element);
    const size_t width = hlo_element_bytes(tensor->element), part_width = hlo_element_bytes(part);
    const int64_t step = (int64_t)(TILE_BYTES / width);
    hlo_reader reader;
    hlo_reader_of(&reader, tensor);
    _Alignas(16) char tile[TILE_BYTES];
    for (int64_t first = 0; first < tensor->count; first += step) {
        const int64_t count = tensor->count - first < step ? tensor->count - first : step;
        hlo_reader_copy(&reader, first, count, tile);
        for (size_t at = 0; at < (size_t)count * width; at += part_width) {
            const double value = hlo_decode_float(part, tile + at).value;
            const unsigned kind = isnan(value) ? NOT_A_NUMBER : isinf(value) ? INFINITE : 0;
            if (kind & kinds) {
                *out_index = first + (int64_t)(at / width);
                return kind;
            }
        }
    }
    return 0;
}

/* `op` is NULL for an argument. */
static hloref_error *refuse_specials(const tracing *self, const hlo_op *op, const char *what,
                                     hlo_value *const values[], int count, unsigned kinds)
{
    for (int i = 0; i < count; i++) {
        int64_t index;
        const unsigned kind = values[i] ? find_special(values[i], kinds, &index) : 0;
        if (!kind)
            continue;
        hlo_label message = {0};
        hlo_label_add(&message, "%s %d has %s at ", what, i,
                      kind == INFINITE ? "an infinity" : "a NaN");
        hlo_label_index(&message, values[i], index);
        hlo_site_text text = {0};
        if (op)
            hlo_describe_site(&self->position, op, &text);
        return hlo_error(HLOREF_CHECK_FAILED, "%s%s%s%s%s", message.text,
                         text.within.length ? "; in " : "", text.within.text,
                         text.location.length ? "; from " : "", text.location.text);
    }
    return NULL;
}

static bool only_passes_values_on(const hlo_op *op)
{
    return hlo_is_control(op) || !op->operands.count || hlo_role_of(op) == HLO_FILLS_LIKE;
}

static hloref_error *before_op(void *data, const hlo_step *step)
{
    tracing *self = data;
    const hlo_op *op = step->op;
    HLO_TRY(hlo_position_enter(&self->position, op));
    if (self->position.hidden_depth)
        return NULL;
    self->inherited = 0;
    const bool computes = op->def->accuracy != HLO_EXACT && op->def->role != HLO_CONVERTS;
    if (!op->results.count || computes || only_passes_values_on(op))
        return NULL;
    int64_t index;
    for (int i = 0; i < op->operands.count; i++)
        for (unsigned kind = NOT_A_NUMBER; kind <= INFINITE; kind <<= 1)
            self->inherited |= find_special(step->operands[i], self->stops & kind, &index);
    return NULL;
}

static hloref_error *watch_results(const tracing *self, const hlo_step *step)
{
    const hlo_op *op = step->op;
    if (self->tracer && op->results.count) {
        hlo_site_text text;
        hlo_describe_site(&self->position, op, &text);
        hlo_environment *suspended = hlo_callback_begin();
        bool goes_on = true;
        for (int i = 0; i < op->results.count && goes_on; i++)
            if (step->results[i]->kind == HLO_TENSOR_VALUE)
                goes_on = self->tracer(self->data, &text.site, i, step->results[i]);
        hlo_callback_end(suspended);
        if (!goes_on)
            return hlo_invalid("the trace was given up");
    }
    if (self->position.depth == 1 && !op->next && !op->successor_count)
        return refuse_specials(self, op, "result", step->operands, op->operands.count, self->stops);
    return only_passes_values_on(op)
               ? NULL
               : refuse_specials(self, op, "result", step->results, op->results.count,
                                 self->stops & ~self->inherited);
}

static hloref_error *after_op(void *data, const hlo_step *step)
{
    tracing *self = data;
    if (!self->position.hidden_depth)
        HLO_TRY(watch_results(self, step));
    hlo_position_leave(&self->position);
    return NULL;
}

hloref_error *hloref_function_trace(const hloref_function *function, hloref_context *context,
                                    hloref_tensor *const inputs[], size_t input_count,
                                    const char *stop_at, hloref_tracer *tracer, void *data,
                                    hloref_tensor *out_results[])
{
    tracing self = {.tracer = tracer, .data = data};
    if (stop_at && strcmp(stop_at, "nan") == 0)
        self.stops = NOT_A_NUMBER;
    else if (stop_at && strcmp(stop_at, "nonfinite") == 0)
        self.stops = NOT_A_NUMBER | INFINITE;
    else if (stop_at)
        return hlo_invalid("stop-at must be nan or nonfinite, not '%.200s'", stop_at);
    HLO_TRY(refuse_specials(&self, NULL, "argument", inputs, (int)input_count, self.stops));
    hloref_error *error = hlo_run_watched(function, context, HLO_RUN_IN_WRITTEN_ORDER,
                                          &(hlo_observer){before_op, after_op, .data = &self},
                                          inputs, input_count, out_results);
    free(self.position.levels);
    return error;
}
