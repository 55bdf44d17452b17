#include "ops/sort/sort_keys.h"

#include <stdlib.h>

#include "exec/map.h"
#include "exec/region_tiles.h"
#include "ops/elementwise/comparison_ops.h"

#define SIGN_BIT (UINT64_C(1) << 63)

/* Under the partial order, a float is first made an operand, as a comparison makes it one. */
static hloref_error *compute_key(const hloref_context *context, const hlo_value *tensor,
                                 bool is_total_order, hlo_sort_key *out_key)
{
    HLO_TRY(hlo_heap_alloc(context->heap, (size_t)tensor->count, sizeof *out_key->bits,
                           (void **)&out_key->bits));
    hlo_tiler tiler;
    hlo_tiler_start(&tiler, context->flushes_denormals);
    hlo_element element = tensor->element;
    int key = hlo_tiler_add_input(&tiler, element);
    if (hlo_element_is(element, HLO_FLOAT)) {
        if (!is_total_order) {
            key = hlo_tile_operand(&tiler, key, element);
            element = hlo_compute_element(hlo_elements[element].compute);
        }
        key = hlo_tile_total_order_key(&tiler, key, element);
        element = hlo_total_order_element(element);
    }
    const hlo_element wide = element == HLO_U64 ? HLO_U64 : HLO_I64;
    out_key->flip = wide == HLO_U64 ? 0 : SIGN_BIT;
    hlo_tiler_add_output(&tiler, hlo_tile_convert(&tiler, key, element, wide), wide);
    hlo_reader reader;
    hlo_reader_of(&reader, tensor);
    hlo_map(context, hlo_tiler_finish(&tiler), &reader, (void *[]){out_key->bits}, tensor->count);
    return NULL;
}

hloref_error *hlo_total_order_key(const hloref_context *context, const hlo_value *tensor,
                                  hlo_sort_key *out_key)
{
    return compute_key(context, tensor, true, out_key);
}

/* Makes the two zeros equal. Returns false at a NaN, which the partial order has no place for. */
static bool fit_partial_order(const hlo_value *floats, uint64_t *bits)
{
    const int64_t infinity = floats->element == HLO_F64 ? INT64_C(0x7FF) << 52 : 0xFF << 23;
    for (int64_t i = 0; i < floats->count; i++) {
        const int64_t key = (int64_t)bits[i] + ((int64_t)bits[i] < 0);
        if (key > infinity || key < -infinity)
            return false;
        bits[i] = (uint64_t)key;
    }
    return true;
}

static hloref_error *key_of_part(const hlo_step *step, hlo_body *part,
                                 hlo_key_comparison comparison, hlo_sort_key *out_key,
                                 bool *out_is_sound)
{
    const hlo_value *first = step->operands[0];
    const int count = 2 * step->op->operands.count;
    const void **arguments = calloc((size_t)count, sizeof *arguments);
    if (!arguments)
        return hlo_out_of_memory();
    for (int i = 0; i < count; i++)
        arguments[i] = step->operands[i / 2]->data;
    hlo_value *values = NULL;
    hloref_error *error = hlo_tensor_create(step->context->heap, comparison.lesser->type->element,
                                            1, &first->count, &values);
    if (!error) {
        hlo_body_apply_all(part, arguments, (void *[]){values->data}, values->count);
        error = compute_key(step->context, values, comparison.is_total_order, out_key);
    }
    *out_is_sound =
        !error && (comparison.is_total_order || !hlo_element_is(values->element, HLO_FLOAT) ||
                   fit_partial_order(values, out_key->bits));
    hlo_value_release(values);
    free(arguments);
    return error;
}

static hloref_error *key_of_comparison(const hlo_step *step, hlo_key_comparison comparison,
                                       hlo_sort_key *out_key, bool *out_is_sound)
{
    hlo_body *lesser = NULL, *greater = NULL;
    hloref_error *error = hlo_body_open_part(step, comparison.lesser, &lesser);
    if (!error)
        error = hlo_body_open_part(step, comparison.greater, &greater);
    const int side =
        lesser && greater ? hlo_mirrored_side(hlo_body_tiler(lesser), hlo_body_tiler(greater)) : -1;
    *out_is_sound = false;
    if (side >= 0)
        error = key_of_part(step, lesser, comparison, out_key, out_is_sound);
    if (side == 1)
        out_key->flip = ~out_key->flip;
    return hlo_body_finish(lesser, hlo_body_finish(greater, error));
}

hloref_error *hlo_comparator_keys(const hlo_step *step, hlo_sort_keys *out_keys)
{
    hlo_key_comparison comparisons[HLO_MOST_SORT_KEYS];
    *out_keys =
        (hlo_sort_keys){.count = hlo_find_key_comparisons(step->op->regions[0], comparisons)};
    for (int i = 0; i < out_keys->count; i++) {
        bool is_sound;
        HLO_TRY(key_of_comparison(step, comparisons[i], &out_keys->items[i], &is_sound));
        if (!is_sound)
            hlo_sort_keys_free(out_keys);
    }
    return NULL;
}

void hlo_sort_keys_free(hlo_sort_keys *keys)
{
    for (int i = 0; i < keys->count; i++)
        hlo_heap_free(keys->items[i].bits);
    keys->count = 0;
}
