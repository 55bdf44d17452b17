#include "judge/inputs/fill.h"

#include <math.h>

#include "numeric/split_mix.h"

enum { ORDINARY_INTEGER = 100, ORDINARY_EXPONENT = 4 };

__extension__ typedef __int128 wide_integer;

typedef struct {
    wide_integer low, high;
} integer_range;

typedef struct {
    const hlo_fill *fill;
    hlo_value *tensor;
    hlo_element part;
    const hlo_float_format *format; /* NULL for integers */
    hlo_arena arena;
    uint64_t state;

    /* What every value must be within, and what an ordinary one is. */
    hlo_interval allowed_floats, ordinary_floats;
    integer_range allowed, ordinary;
    bool is_whole;
} filler;

/* Leaves `range` alone if the two do not meet. */
static void narrow(integer_range *range, wide_integer low, wide_integer high)
{
    if (low <= range->high && high >= range->low)
        *range = (integer_range){low > range->low ? low : range->low,
                                 high < range->high ? high : range->high};
}

static bool choose_integers(filler *self)
{
    const hlo_fill *fill = self->fill;
    const int bits = hlo_elements[self->part].bits;
    const wide_integer count = (wide_integer)1 << bits;
    const wide_integer least = hlo_element_is(self->part, HLO_SIGNED) ? -count / 2 : 0;
    self->allowed = (integer_range){least, least + count - 1};
    if (fill->range) {
        const long double low = fmaxl(ceill(fill->range->low), (long double)self->allowed.low);
        const long double high = fminl(floorl(fill->range->high), (long double)self->allowed.high);
        if (low > high)
            return false;
        self->allowed = (integer_range){(wide_integer)low, (wide_integer)high};
    }
    if (fill->use.index_count)
        narrow(&self->allowed, 0, fill->use.index_count - 1);
    self->ordinary = self->allowed;
    if (fill->range || fill->use.index_count)
        return true;

    const bool *second = fill->use.kernels[1].has;
    narrow(&self->ordinary, -ORDINARY_INTEGER, ORDINARY_INTEGER);
    if (second[HLO_K_SHIFT_LEFT] || second[HLO_K_SHIFT_RIGHT_ARITHMETIC] ||
        second[HLO_K_SHIFT_RIGHT_LOGICAL])
        narrow(&self->ordinary, 0, bits - 1);
    if (second[HLO_K_POW])
        narrow(&self->ordinary, 0, ORDINARY_EXPONENT);
    if (fill->kind == HLO_FILL_RANDOM && (second[HLO_K_DIVIDE] || second[HLO_K_REMAINDER]))
        narrow(&self->ordinary, 1, ORDINARY_INTEGER);
    return true;
}

/* fmin and fmax may give either of two zeros. */
static double clamp(double value, hlo_interval range)
{
    return value < range.low ? range.low : value > range.high ? range.high : value;
}

/* The first value of the type from `end` on, in the direction of `inwards`, or NaN. */
static double round_inwards(const filler *self, double end, int inwards)
{
    const double largest = hlo_largest_float(self->part);
    const double least =
        self->format->specials == HLO_ONLY_EXPONENT ? hlo_float_decode(self->format, 0) : -largest;
    const uint64_t bits =
        hlo_float_encode(self->format, clamp(end, (hlo_interval){least, largest}));
    const double nearest = hlo_float_decode(self->format, bits);
    if ((nearest - end) * inwards >= 0)
        return nearest;
    if (nearest == 0)
        return inwards * hlo_float_decode(self->format, 1);
    if (nearest == (inwards > 0 ? largest : least))
        return NAN;
    return hlo_float_decode(self->format, bits + (uint64_t)(nearest > 0 ? inwards : -inwards));
}

/* Where all the functions that the input reaches are usually evaluated. */
static hlo_interval common_domain(filler *self)
{
    hlo_interval common = {-INFINITY, INFINITY};
    for (int operand = 0; operand < 2; operand++) {
        for (int kernel = 0; kernel < HLO_KERNEL_COUNT; kernel++) {
            const hlo_landmarks *landmarks = &hlo_kernel_landmarks[kernel];
            const hlo_interval met = {fmax(common.low, landmarks->domains[operand].low),
                                      fmin(common.high, landmarks->domains[operand].high)};
            if (!self->fill->use.kernels[operand].has[kernel] || met.low >= met.high)
                continue;
            common = met;
            self->is_whole |= landmarks->has_order && operand == 0;
        }
    }
    return isinf(common.low) ? (hlo_interval){-1, 1} : common;
}

static bool choose_floats(filler *self)
{
    const hlo_value_range *range = self->fill->range;
    const hlo_interval wanted = range ? range->real : common_domain(self);
    self->ordinary_floats =
        (hlo_interval){round_inwards(self, wanted.low, 1), round_inwards(self, wanted.high, -1)};
    self->allowed_floats = wanted;
    return self->ordinary_floats.low <= self->ordinary_floats.high;
}

static uint64_t ordinary_value(filler *self)
{
    const uint64_t random = hlo_split_mix(&self->state);
    if (!self->format)
        return (uint64_t)(self->ordinary.low +
                          random % (self->ordinary.high - self->ordinary.low + 1));
    const hlo_interval range = self->ordinary_floats;
    const double share = (double)(random >> 11) * 0x1p-53;
    const double value = range.low * (1 - share) + range.high * share;
    return hlo_float_encode(self->format, clamp(self->is_whole ? floor(value) : value, range));
}

/* Each magnitude is as likely as any other. */
static uint64_t wild_value(filler *self)
{
    const int bits = hlo_elements[self->part].bits;
    const uint64_t random = hlo_split_mix(&self->state) >> (64 - bits);
    if (self->format)
        return isfinite(hlo_float_decode(self->format, random)) ? random : ordinary_value(self);
    const uint64_t choice = hlo_split_mix(&self->state);
    const uint64_t magnitude = random >> choice % (uint64_t)bits;
    return choice >> 63 && hlo_element_is(self->part, HLO_SIGNED) ? -magnitude : magnitude;
}

/* An extreme outside the range becomes the range's end, and any other value an ordinary one. */
static uint64_t confine(filler *self, uint64_t bits)
{
    if (self->format) {
        const double value = hlo_float_decode(self->format, bits);
        const hlo_interval range = self->allowed_floats, ends = self->ordinary_floats;
        if (!self->fill->range || (value >= range.low && value <= range.high))
            return bits;
        return fabs(value) >= hlo_largest_float(self->part)
                   ? hlo_float_encode(self->format, value < 0 ? ends.low : ends.high)
                   : ordinary_value(self);
    }
    uint64_t stored = 0;
    hlo_store_bits(self->part, &stored, bits);
    const wide_integer value = hlo_element_is(self->part, HLO_SIGNED)
                                   ? (wide_integer)hlo_load_integer(self->part, &stored)
                                   : (wide_integer)stored;
    if (value >= self->allowed.low && value <= self->allowed.high)
        return bits;
    const uint64_t top = UINT64_C(1) << (hlo_elements[self->part].bits - 1);
    if (stored != top && stored != top - 1)
        return ordinary_value(self);
    return (uint64_t)(stored == top ? self->allowed.low : self->allowed.high);
}

static hlo_edge_table edges_for(filler *self)
{
    const hlo_argument_use *use = &self->fill->use;
    hlo_kernel_set kernels;
    for (int kernel = 0; kernel < HLO_KERNEL_COUNT; kernel++)
        kernels.has[kernel] = use->kernels[0].has[kernel] || use->kernels[1].has[kernel];
    return hlo_edges(&self->arena, self->tensor->element, &kernels,
                     use->columns ? use->columns : 1);
}

static void fill_elements(void *data)
{
    filler *self = data;
    const hlo_fill *fill = self->fill;
    const int64_t count = self->tensor->count;
    const int parts = self->part == self->tensor->element ? 1 : 2;
    const hlo_edge_table edges =
        fill->kind == HLO_FILL_EDGE ? edges_for(self) : (hlo_edge_table){0};
    const int64_t first_row = fill->walks_edges && edges.rows && count < edges.rows
                                  ? (int64_t)(fill->seed % (uint64_t)edges.rows) * count
                                  : 0;
    char *to = self->tensor->data;
    for (int64_t i = 0; i < count; i++) {
        for (int k = 0; k < parts; k++, to += hlo_element_bytes(self->part)) {
            uint64_t bits;
            if (fill->kind == HLO_FILL_EXHAUSTIVE)
                bits = (uint64_t)i >> fill->use.column * hlo_elements[self->part].bits;
            else if (fill->use.is_ascending && !self->format)
                bits = (uint64_t)(self->allowed.low +
                                  (self->allowed.high - self->allowed.low + 1) * i / count);
            else if (i < edges.rows)
                bits = confine(
                    self,
                    edges.items[(first_row + i) % edges.rows * edges.columns + fill->use.column]
                        .parts[k]);
            else if (fill->kind == HLO_FILL_EDGE && i % 2)
                bits = confine(self, wild_value(self));
            else
                bits = ordinary_value(self);
            hlo_store_bits(self->part, to, bits);
        }
    }
}

hloref_error *hlo_fill_tensor(const hlo_fill *fill, hlo_value *tensor)
{
    filler self = {.fill = fill, .tensor = tensor, .part = hlo_element_part(tensor->element)};
    uint64_t seed = fill->seed;
    self.state = hlo_split_mix(&seed) + (uint64_t)fill->argument;
    self.state = hlo_split_mix(&self.state);
    if (hlo_element_is(self.part, HLO_FLOAT))
        self.format = &hlo_elements[self.part].format;
    if (!(self.format ? choose_floats(&self) : choose_integers(&self)))
        return hlo_invalid("argument %d: the range holds no value of %s", fill->argument,
                           hlo_elements[self.part].name);
    hloref_error *error = hlo_arena_run(&self.arena, fill_elements, &self);
    hlo_arena_free(&self.arena);
    return error;
}
