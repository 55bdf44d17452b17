#include "judge/bounds/noise.h"

#include "base/integers.h"
#include "numeric/split_mix.h"
#include "tensor/layout.h"

/* Strong noise, in reaches. A reach is 1.7 standard deviations. A narrow type gets less, so that a
 * deep model still answers it in proportion. */
static const double strength = 4.6, narrow_strength = 2.3;

enum { TILES_PER_TASK = 32 };

typedef struct {
    const hlo_shaking *shaking;
    hlo_value *tensor;
    const hlo_noise_kernels *kernels;
    hlo_moves moves;
    double largest; /* beyond which strong noise overflows, as the declared type does */
} shaker;

bool hlo_can_shake(const hlo_value *value)
{
    if (!value || value->kind != HLO_TENSOR_VALUE)
        return false;
    const hlo_element part = hlo_element_part(value->element);
    return part == HLO_F32 || part == HLO_F64;
}

static shaker shaker_of(const hloref_context *context, const hlo_shaking *shaking,
                        hlo_value *tensor)
{
    const hlo_noise noise = shaking->noise;
    const bool is_narrow = hlo_element_is_narrow(shaking->declared);
    const bool is_strong = noise.kind == HLO_STRONG_NOISE, is_worst = noise.kind == HLO_WORST_NOISE;
    const double scale = !is_strong ? 1 : is_narrow ? narrow_strength : strength;
    const double common = 0x1p-63 * (double)(int64_t)hlo_mix_bits(noise.seed);
    const hlo_moves moves = {
        .draw = is_worst    ? HLO_DRAW_ONE
                : is_strong ? HLO_DRAW_SIGN
                            : HLO_DRAW_EVENLY,
        .seed = noise.seed,
        .scale = noise.is_mirrored ? -scale : scale,
        .common = is_worst ? 0 : shaking->shared * (is_strong ? copysign(1, common) : common),
        .keeps_signs = shaking->keeps_signs};
    return (shaker){shaking, tensor, hlo_noise_kernels_for(context->isa), moves,
                    is_strong && is_narrow ? hlo_largest_float(shaking->declared) : INFINITY};
}

static void overflow(const shaker *self, double *values, int count)
{
    const hlo_float_format *format = &hlo_elements[self->shaking->declared].format;
    for (int i = 0; i < count; i++)
        if (fabs(values[i]) > self->largest)
            values[i] = hlo_float_decode(format, hlo_float_encode(format, values[i]));
}

static void shake_tile(const shaker *self, int64_t first, int count, uint64_t key)
{
    const hlo_value *tensor = self->tensor;
    hlo_noise_tile tile;
    tile.first = first;
    tile.count = count;
    tile.parts = hlo_part_count(tensor->element);
    tile.has_keys = false;
    const int total = count * tile.parts;
    const hlo_element part = hlo_element_part(tensor->element);
    char *stored = tensor->data + (size_t)first * hlo_element_bytes(tensor->element);
    hlo_load_reals(part, stored, (size_t)total, tile.values);
    memset(tile.reaches, 0, (size_t)(total + HLO_NOISE_LANES) * sizeof *tile.reaches);
    self->shaking->reach(self->shaking->data, &tile);
    self->kernels->move(&self->moves, tile.has_keys ? tile.keys : NULL, 2 * key, tile.reaches,
                        tile.values, total);
    if (self->largest < INFINITY)
        overflow(self, tile.values, total);
    if (part == HLO_F64) {
        memcpy(stored, tile.values, (size_t)total * sizeof(double));
        return;
    }
#pragma GCC unroll 4
    for (int i = 0; i < total; i++)
        ((float *)stored)[i] = (float)tile.values[i];
}

static void shake_tiles(void *data, int64_t task, int worker)
{
    (void)worker;
    const shaker *self = data;
    const int64_t start = task * TILES_PER_TASK * HLO_COMPARED_TILE;
    const int64_t end =
        hlo_lesser(start + (int64_t)TILES_PER_TASK * HLO_COMPARED_TILE, self->tensor->count);
    for (int64_t first = start; first < end; first += HLO_COMPARED_TILE)
        shake_tile(self, first, hlo_tile_length(first, end), (uint64_t)first);
}

hloref_error *hlo_shake(const hloref_context *context, const hlo_shaking *shaking,
                        hlo_value **tensor)
{
    hlo_value *own;
    HLO_TRY(hlo_tensor_unshared(context->heap, *tensor, &own));
    hlo_value_release(*tensor);
    *tensor = own;
    shaker self = shaker_of(context, shaking, own);
    hlo_pool_run(context->pool,
                 hlo_divide_up(own->count, (int64_t)TILES_PER_TASK * HLO_COMPARED_TILE),
                 shake_tiles, &self);
    return NULL;
}

void hlo_shake_element(const hloref_context *context, const hlo_shaking *shaking, hlo_value *tensor,
                       int64_t index, uint64_t key)
{
    const shaker self = shaker_of(context, shaking, tensor);
    shake_tile(&self, index, 1, key);
}
