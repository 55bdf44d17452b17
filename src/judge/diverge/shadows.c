#include "judge/diverge/shadows.h"

#include <search.h>
#include <stdlib.h>

#include "ir/roles.h"
#include "judge/bounds/real_tiles.h"
#include "judge/diverge/verdict.h"

enum { BYTES_BETWEEN_SWEEPS = 1 << 20 };

typedef struct hlo_shadow {
    hlo_value *value, *pure;
    struct hlo_shadow *next;
} shadow;

static int compare_addresses(const void *a, const void *b)
{
    const uintptr_t one = (uintptr_t)((const shadow *)a)->value;
    const uintptr_t other = (uintptr_t)((const shadow *)b)->value;
    return (one > other) - (one < other);
}

hlo_value *hlo_shadow_of(const hlo_shadows *shadows, const hlo_value *value)
{
    const shadow key = {.value = (hlo_value *)value};
    shadow *const *found = tfind(&key, &shadows->tree, compare_addresses);
    return found ? (*found)->pure : key.value;
}

/* A value is dead once its shadow holds the only reference. */
static void sweep(hlo_shadows *self, bool drops_all)
{
    self->kept = self->added = self->added_bytes = 0;
    for (shadow **link = &self->list, *entry; (entry = *link);) {
        if (!drops_all && entry->value->references > 1) {
            self->kept++;
            link = &entry->next;
            continue;
        }
        *link = entry->next;
        tdelete(entry, &self->tree, compare_addresses);
        hlo_value_release(entry->value);
        hlo_value_release(entry->pure);
        free(entry);
    }
}

static hloref_error *add(hlo_shadows *self, hlo_value *value, hlo_value *pure)
{
    if (value == pure || !value->references || hlo_shadow_of(self, value) != value)
        return NULL;
    if (self->added > self->kept || self->added_bytes > BYTES_BETWEEN_SWEEPS)
        sweep(self, false);
    shadow *entry = malloc(sizeof *entry);
    if (entry)
        *entry = (shadow){value, pure, self->list};
    if (!entry || !tsearch(entry, &self->tree, compare_addresses)) {
        free(entry);
        return hlo_out_of_memory();
    }
    hlo_value_retain(value);
    hlo_value_retain(pure);
    self->list = entry;
    self->added++;
    self->added_bytes += value->kind == HLO_TENSOR_VALUE ? hlo_tensor_bytes(value) : 0;
    return NULL;
}

hloref_error *hlo_shadows_replace(hlo_shadows *shadows, hlo_value *old, hlo_value *replacement)
{
    return add(shadows, replacement, hlo_shadow_of(shadows, old));
}

static void drop_pending(hlo_shadows *self)
{
    hlo_values_release(self->pending, self->pending_count);
    free(self->pending);
    self->pending = NULL;
    self->pending_count = 0;
}

hloref_error *hlo_shadows_start_step(hlo_shadows *shadows, const hlo_step *step)
{
    const hlo_op *op = step->op;
    bool differs = false;
    for (int i = 0; i < op->operands.count && !differs; i++)
        differs = hlo_shadow_of(shadows, step->operands[i]) != step->operands[i];
    if (!differs || !op->results.count || hlo_is_control(op) || !hlo_is_pure(op))
        return NULL;
    const int count = op->results.count + op->operands.count;
    if (!(shadows->pending = calloc((size_t)count, sizeof *shadows->pending)))
        return hlo_out_of_memory();
    shadows->pending_count = count;
    hlo_value **operands = shadows->pending + op->results.count;
    for (int i = 0; i < op->operands.count; i++)
        operands[i] = hlo_value_retain(hlo_shadow_of(shadows, step->operands[i]));
    hlo_run unwatched = *step->run;
    hlo_step again = *step;
    unwatched.observer = NULL;
    again.run = &unwatched;
    hloref_error *error = hlo_evaluate_again(&again, operands, shadows->pending);
    if (error)
        drop_pending(shadows);
    /* The shadows may not fit the shapes that the backend's values have led to. */
    if (hloref_error_status(error) == HLOREF_LIMIT)
        return error;
    hloref_error_free(error);
    return NULL;
}

hloref_error *hlo_shadows_end_step(hlo_shadows *shadows, const hlo_step *step)
{
    for (int i = 0; shadows->pending && i < step->op->results.count; i++)
        HLO_TRY(add(shadows, step->results[i], shadows->pending[i]));
    drop_pending(shadows);
    return NULL;
}

void hlo_shadows_free(hlo_shadows *shadows)
{
    drop_pending(shadows);
    sweep(shadows, true);
}

double hlo_shadow_distance(const hlo_shadows *shadows, const hlo_value *tensor)
{
    const hlo_value *pure = hlo_shadow_of(shadows, tensor);
    if (pure == tensor || !hlo_have_one_shape(tensor, pure))
        return pure == tensor ? 0 : HLOREF_UNBOUNDED;
    hlo_reader given, wanted;
    hlo_reader_of(&given, tensor);
    hlo_reader_of(&wanted, pure);
    long double error = 0, size = 0; /* whose squares of doubles do not overflow */
    for (int64_t first = 0; first < tensor->count; first += HLO_COMPARED_TILE) {
        const int count = hlo_tile_length(first, tensor->count);
        hlo_real_tile a, b;
        hlo_read_reals(&given, tensor->element, first, count, a);
        hlo_read_reals(&wanted, tensor->element, first, count, b);
        for (int i = 0; i < count * hlo_part_count(tensor->element); i++) {
            if (!isfinite(a[i] - b[i]))
                continue;
            error += (long double)(a[i] - b[i]) * (a[i] - b[i]);
            size += (long double)b[i] * b[i];
        }
    }
    return error > 0 ? hlo_smaller(sqrt((double)(error / size)), HLOREF_UNBOUNDED) : 0;
}
