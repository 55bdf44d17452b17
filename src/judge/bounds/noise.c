#include "judge/bounds/noise.h"

#include <float.h>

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
    double scale, common;
    double largest; /* beyond which strong noise overflows, as the declared type does */
} shaker;

bool hlo_can_shake(const hlo_value *value)
{
    if (!value || value->kind != HLO_TENSOR_VALUE)
        return false;
    const hlo_element part = hlo_element_part(value->element);
    return part == HLO_F32 || part == HLO_F64;
}

/* Between -1 and 1. */
static inline double draw(hlo_noise noise, uint64_t key)
{
    if (noise.kind == HLO_WORST_NOISE)
        return 1;
    const double even = 0x1p-63 * (double)(int64_t)hlo_mix_bits(noise.seed + key);
    return noise.kind == HLO_TYPICAL_NOISE ? even : copysign(1, even);
}

static shaker shaker_of(const hlo_shaking *shaking, hlo_value *tensor)
{
    const hlo_noise noise = shaking->noise;
    const bool is_narrow = hlo_element_is_narrow(shaking->declared);
    const bool is_strong = noise.kind == HLO_STRONG_NOISE;
    const double scale = !is_strong ? 1 : is_narrow ? narrow_strength : strength;
    return (shaker){
        .shaking = shaking,
        .tensor = tensor,
        .scale = noise.is_mirrored ? -scale : scale,
        .common = noise.kind == HLO_WORST_NOISE ? 0 : shaking->shared * draw(noise, UINT64_MAX),
        .largest = is_strong && is_narrow ? hlo_largest_float(shaking->declared) : DBL_MAX};
}

static double overflow(const shaker *self, double value)
{
    const hlo_float_format *format = &hlo_elements[self->shaking->declared].format;
    return fabs(value) > self->largest ? hlo_float_decode(format, hlo_float_encode(format, value))
                                       : value;
}

static void move_values(const shaker *self, hlo_noise_tile *tile)
{
    const hlo_noise noise = self->shaking->noise;
    const bool keeps_signs = self->shaking->keeps_signs;
    const double scale = self->scale, common = self->common;
    for (int i = 0, total = tile->count * tile->parts; i < total; i++) {
        const double old = tile->values[i], reach = tile->reaches[i];
        const double moved = old + scale * (draw(noise, tile->keys[i]) + common) * reach;
        const uint64_t changes = hlo_bits_of(moved) ^ hlo_bits_of(old);
        /* Adding no noise to a zero must not change its sign either. */
        if (__builtin_expect(!(changes >> 63) && fabs(moved) <= self->largest, true))
            tile->values[i] = moved;
        else if (reach > 0 && isfinite(old))
            tile->values[i] =
                keeps_signs && changes >> 63 ? copysign(0, old) : overflow(self, moved);
    }
}

static void shake_tile(const shaker *self, int64_t first, int count, uint64_t key)
{
    const hlo_value *tensor = self->tensor;
    hlo_noise_tile tile;
    tile.first = first;
    tile.count = count;
    tile.parts = hlo_part_count(tensor->element);
    const int total = count * tile.parts;
    const bool is_single = hlo_element_part(tensor->element) == HLO_F32;
    float *singles = (float *)tensor->data + first * tile.parts;
    double *doubles = is_single ? NULL : (double *)tensor->data + first * tile.parts;
    hlo_load_reals(hlo_element_part(tensor->element), is_single ? (char *)singles : (char *)doubles,
                   (size_t)total, tile.values);
    memset(tile.reaches, 0, (size_t)total * sizeof *tile.reaches);
    for (int i = 0; i < total; i++)
        tile.keys[i] = 2 * key + (uint64_t)i;
    self->shaking->reach(self->shaking->data, &tile);
    move_values(self, &tile);
    for (int i = 0; is_single && i < total; i++)
        singles[i] = (float)tile.values[i];
    if (!is_single)
        memcpy(doubles, tile.values, (size_t)total * sizeof *doubles);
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
    shaker self = shaker_of(shaking, own);
    hlo_pool_run(context->pool,
                 hlo_divide_up(own->count, (int64_t)TILES_PER_TASK * HLO_COMPARED_TILE),
                 shake_tiles, &self);
    return NULL;
}

void hlo_shake_element(const hlo_shaking *shaking, hlo_value *tensor, int64_t index, uint64_t key)
{
    const shaker self = shaker_of(shaking, tensor);
    shake_tile(&self, index, 1, key);
}
