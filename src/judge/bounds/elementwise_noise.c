/* An exact result gets no noise, so that counters, masks and indices in floats stay as they are.
 * Equal operands get equal noise, as they get equal errors from a backend. */
#include "judge/bounds/elementwise_noise.h"

#include "exec/op_tiles.h"
#include "ir/roles.h"
#include "numeric/split_mix.h"
#include "passes/rewrite/widen.h"
#include "tensor/layout.h"

/* Complex products, quotients and magnitudes, whose formulas round several times. */
static const hlo_function_error complex_arithmetic = {.epsilons = 4};

/* A function errs alike on neighbouring operands, so its errors do not average out in a sum. */
static const double shared_by_functions = 0.5;

typedef struct {
    hlo_kernel kernel;
    const hlo_function_error *function; /* NULL for an op that rounds once */
    bool converts, is_binary;
    hlo_noise_kind kind;
    hlo_element declared;
    hlo_grain stored, grain; /* of the type that holds the result, and of the declared one */

    hlo_reader operands[2]; /* in the result's shape */
    hlo_element operand_element;
    bool is_contracted[2]; /* a product that a backend may add without rounding it */
} rounding;

static bool is_sum(hlo_kernel kernel)
{
    return kernel == HLO_K_ADD || kernel == HLO_K_SUBTRACT;
}

static bool holds_every_value(hlo_element to, hlo_element from)
{
    const hlo_float_format *wide = &hlo_elements[to].format, *narrow = &hlo_elements[from].format;
    if (hlo_element_is(from, HLO_BOOL | HLO_INTEGER))
        return hlo_elements[from].bits <= wide->mantissa_bits + 1;
    return from == to || (wide->specials == HLO_IEEE && narrow->bias <= wide->bias &&
                          narrow->mantissa_bits <= wide->mantissa_bits);
}

static const hlo_function_error *function_error(const hlo_op *op)
{
    const hlo_kernel kernel = op->def->kernel;
    if (op->def->error || !hlo_element_is(hlo_operand_type(op, 0)->element, HLO_COMPLEX))
        return op->def->error;
    const bool rounds =
        op->def->accuracy != HLO_EXACT || kernel == HLO_K_ABS || kernel == HLO_K_SIGN;
    return kernel && rounds && !is_sum(kernel) ? &complex_arithmetic : NULL;
}

bool hlo_rounds_elementwise(const hlo_op *op)
{
    if (!op->def->tile || !hlo_element_is(hlo_result_type(op, 0)->element, HLO_FLOAT | HLO_COMPLEX))
        return false;
    if (hlo_role_of(op) == HLO_CONVERTS)
        return !holds_every_value(hlo_declared_element(op), hlo_operand_type(op, 0)->element);
    return function_error(op) || (op->def->kernel && op->def->accuracy != HLO_EXACT);
}

static bool is_power_of_two(double x)
{
    return fabs(x) == hlo_binade_of(x);
}

/* Whether `result`, which is finite, is the op's value with no rounding. */
static inline bool is_exact(const rounding *self, hlo_kernel kernel, double a, double b,
                            double result)
{
    switch (kernel) {
    case HLO_K_SUBTRACT:
    case HLO_K_ADD:
        b = kernel == HLO_K_ADD ? b : -b;
        return (result - a == b) & (result - b == a);
    case HLO_K_MULTIPLY:
    case HLO_K_SQUARE:
        return self->stored.epsilon > 0x1p-52 ? a * b == result : fma(a, b, -result) == 0;
    case HLO_K_SQRT:
        return fma(result, result, -a) == 0;
    default:
        return a == result &&
               (hlo_element_is(self->operand_element, HLO_FLOAT | HLO_COMPLEX) || fabs(a) < 0x1p53);
    }
}

/* Whether the op would be exact in any type. A widened operand no longer shows that by its bits. */
static inline bool only_scales(const rounding *self, hlo_kernel kernel, double a, double b,
                               double result)
{
    if (is_sum(kernel))
        return (a == 0) | (b == 0);
    const bool scales =
        (kernel == HLO_K_MULTIPLY && is_power_of_two(a)) ||
        ((kernel == HLO_K_MULTIPLY || kernel == HLO_K_DIVIDE) && is_power_of_two(b));
    return scales && fabs(result) >= self->grain.least_normal;
}

static inline __attribute__((always_inline)) double
reach_of_rounding(const rounding *self, hlo_kernel kernel, double a, double b, double result)
{
    if (only_scales(self, kernel, a, b, result))
        return 0;
    /* Whether a sum rounds is as good as random, so this multiplies rather than branches. */
    const int rounds =
        (int)!is_exact(self, kernel, a, b, result) | (int)!hlo_fits_grain(self->grain, result);
    /* The specification names no direction for a conversion, but the others round to nearest. */
    if (self->kind == HLO_WORST_NOISE)
        return rounds && self->converts ? hlo_ulp_at(self->grain, result) : 0;
    double reach = rounds * hlo_rounding_reach(self->grain, result);
    if (is_sum(kernel) && self->is_contracted[0] && !hlo_looks_exact(self->stored, a))
        reach = hlo_larger(reach, 0.5 * hlo_ulp_at(self->grain, a));
    if (is_sum(kernel) && self->is_contracted[1] && !hlo_looks_exact(self->stored, b))
        reach = hlo_larger(reach, 0.5 * hlo_ulp_at(self->grain, b));
    return reach;
}

/* `x` and `result` are moduli. */
static inline double reach_of_function(const rounding *self, double x, double result)
{
    const hlo_function_error *error = self->function;
    const hlo_grain stored = self->stored;
    const bool is_double = stored.epsilon == 0x1p-52;
    double worst = (is_double && error->f64_epsilons ? error->f64_epsilons : error->epsilons) *
                   (result == 0 ? 0 : hlo_larger(result, stored.least_normal)) * stored.epsilon;
    if (error->further && x < INFINITY)
        worst += error->further(x, result) * stored.epsilon;
    const double narrow_ulp = self->grain.epsilon > stored.epsilon && result != 0
                                  ? hlo_ulp_at(self->grain, result) * (1 + error->is_composite)
                                  : 0;
    /* The usual formula's e^-x overflows in f16 while the result is still a subnormal. */
    if (self->kernel == HLO_K_LOGISTIC && self->declared == HLO_F16 && result < 0x1.01p-16)
        return self->kind == HLO_WORST_NOISE ? result + narrow_ulp : 2 * result;
    if (self->kind == HLO_WORST_NOISE)
        return worst + narrow_ulp;
    return hlo_larger(0.45 * (worst + narrow_ulp), hlo_rounding_reach(stored, result));
}

/* A program converts to a type of under 16 bits for the sake of the rounding. */
static void round_for_real(const void *data, hlo_noise_tile *tile)
{
    const hlo_float_format *format = &hlo_elements[((const rounding *)data)->declared].format;
    for (int i = 0; i < tile->count; i++)
        tile->values[i] = hlo_float_decode(format, hlo_float_encode(format, tile->values[i]));
}

/* The parts of a complex sum or conversion round as real numbers do. */
static inline __attribute__((always_inline)) void
reach_by_rounding(const rounding *self, hlo_kernel kernel, const double *a, const double *b,
                  hlo_noise_tile *tile)
{
    for (int i = 0, total = tile->count * tile->parts; i < total; i++)
        tile->reaches[i] = reach_of_rounding(self, kernel, a[i], b[i], tile->values[i]);
}

static void reach_by_function(const rounding *self, const double *a, const double *b,
                              hlo_noise_tile *tile)
{
    const int parts = tile->parts, operand_parts = hlo_part_count(self->operand_element);
    for (int i = 0; i < tile->count; i++) {
        const bool is_exact =
            operand_parts == 1 && only_scales(self, self->kernel, a[i], b[i], tile->values[i]);
        tile->reaches[parts * i] = tile->reaches[parts * i + parts - 1] =
            is_exact ? 0
                     : reach_of_function(self, hlo_modulus_at(a, operand_parts, i),
                                         hlo_modulus_at(tile->values, parts, i));
    }
}

/* Gives the operand of a conversion as many parts as the result has. */
static void match_parts(double *reals, int from_parts, const hlo_noise_tile *tile)
{
    for (int i = 0; from_parts > tile->parts && i < tile->count; i++)
        reals[i] = reals[2 * i];
    for (int i = tile->count - 1; from_parts < tile->parts && i >= 0; i--) {
        reals[2 * i] = reals[i];
        reals[2 * i + 1] = 0;
    }
}

static void find_reaches(const void *data, hlo_noise_tile *tile)
{
    const rounding self = *(const rounding *)data;
    hlo_real_tile a, second;
    const double *b = self.is_binary ? second : a;
    hlo_read_reals(&self.operands[0], self.operand_element, tile->first, tile->count, a);
    if (self.is_binary)
        hlo_read_reals(&self.operands[1], self.operand_element, tile->first, tile->count, second);
    if (self.function)
        reach_by_function(&self, a, b, tile);
    match_parts(a, hlo_part_count(self.operand_element), tile);
    /* The commonest ops get loops of their own. */
    if (self.kernel == HLO_K_ADD)
        reach_by_rounding(&self, HLO_K_ADD, a, b, tile);
    else if (self.kernel == HLO_K_MULTIPLY && !self.function)
        reach_by_rounding(&self, HLO_K_MULTIPLY, a, b, tile);
    else if (!self.function)
        reach_by_rounding(&self, self.kernel, a, b, tile);
    for (int i = 0; self.kind == HLO_TYPICAL_NOISE && i < tile->count * tile->parts; i++) {
        /* A complex function's two parts come from the same operands. */
        const uint64_t first = hlo_bits_of(a[i]) + (uint64_t)(i & (tile->parts - 1));
        tile->keys[i] = (first ^ first >> 32) * UINT64_C(0x9E3779B97F4A7C15) + hlo_bits_of(b[i]);
    }
}

static bool is_product(const hlo_ssa *value)
{
    const hlo_op *op = value->op;
    const hlo_kernel kernel = op && op->def->tile ? op->def->kernel : HLO_K_NONE;
    if (kernel == HLO_K_NEGATE)
        return is_product(op->operands.items[0]);
    return kernel == HLO_K_MULTIPLY || kernel == HLO_K_SQUARE || kernel == HLO_K_DIVIDE;
}

hloref_error *hlo_shake_elementwise(const hlo_step *step, hlo_value *const operands[],
                                    hlo_noise noise)
{
    const hlo_op *op = step->op;
    const hlo_value *result = step->results[0];
    if (!hlo_can_shake(result) || !result->count)
        return NULL;
    rounding self = {.kernel = op->def->kernel,
                     .function = function_error(op),
                     .converts = hlo_role_of(op) == HLO_CONVERTS,
                     .is_binary = op->operands.count > 1,
                     .kind = noise.kind,
                     .declared = hlo_declared_element(op),
                     .stored = hlo_grain_of(result->element),
                     .grain = hlo_grain_of(hlo_declared_element(op)),
                     .operand_element = operands[0]->element};
    const bool is_narrow = hlo_element_is_narrow(self.declared);
    for (int i = 0; i < op->operands.count; i++) {
        int64_t strides[HLO_MAX_RANK];
        hlo_broadcast_strides(operands[i], hlo_operand_mapping(op, i), result->rank, strides);
        hlo_reader_init(&self.operands[i], operands[i]->data,
                        hlo_element_bytes(self.operand_element), result->rank, result->dims,
                        strides);
        /* In a narrow type the product's own noise stands for this, unless another op uses it. */
        self.is_contracted[i] = is_sum(self.kernel) && is_product(op->operands.items[i]) &&
                                !(is_narrow && !op->operands.items[i]->uses->next);
    }
    const bool rounds_for_real =
        self.converts && hlo_elements[self.declared].bits < 16 && noise.kind != HLO_WORST_NOISE;
    if (noise.kind == HLO_NO_NOISE && !rounds_for_real)
        return NULL;
    if (noise.kind == HLO_TYPICAL_NOISE)
        noise.seed = hlo_mix_bits(noise.seed + (uint64_t)self.kernel);
    const bool is_relative = hlo_element_is(result->element, HLO_FLOAT) && !is_sum(self.kernel) &&
                             !(self.function && self.function->has_roots);
    const hlo_shaking shaking = {.noise = noise,
                                 .declared = self.declared,
                                 .shared = self.function && !is_narrow ? shared_by_functions : 0,
                                 .keeps_signs = is_relative,
                                 .reach = rounds_for_real ? round_for_real : find_reaches,
                                 .data = &self};
    return hlo_shake(step->context, &shaking, &step->results[0]);
}
