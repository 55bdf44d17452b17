/* An exact result gets no noise, so that counters, masks and indices in floats stay as they are.
 * Equal operands get equal noise, as they get equal errors from a backend. */
#include "judge/bounds/elementwise_noise.h"

#include "ir/roles.h"
#include "judge/bounds/operand_mapping.h"
#include "numeric/split_mix.h"
#include "passes/rewrite/widen.h"
#include "tensor/layout.h"

/* Complex products, quotients and magnitudes, whose formulas round several times. */
static const hlo_function_error complex_arithmetic = {.epsilons = 4};

/* A function errs alike on neighbouring operands, so its errors do not average out in a sum. */
static const double shared_by_functions = 0.5;

typedef struct {
    hlo_rounding_op op;
    const hlo_function_error *function; /* NULL for an op that rounds once */
    const hlo_noise_kernels *kernels;
    hlo_noise_kind kind;
    hlo_element declared;

    bool is_binary;
    hlo_reader operands[2]; /* in the result's shape */
    hlo_element operand_element;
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

/* `x` and `result` are moduli. */
static inline double reach_of_function(const rounding *self, double x, double result)
{
    const hlo_function_error *error = self->function;
    const hlo_grain stored = self->op.stored;
    const bool is_double = stored.epsilon == 0x1p-52;
    double worst = (is_double && error->f64_epsilons ? error->f64_epsilons : error->epsilons) *
                   (result == 0 ? 0 : hlo_larger(result, stored.least_normal)) * stored.epsilon;
    if (error->further && x < INFINITY)
        worst += error->further(x, result) * stored.epsilon;
    const double narrow_ulp = self->op.grain.epsilon > stored.epsilon && result != 0
                                  ? hlo_ulp_at(self->op.grain, result) * (1 + error->is_composite)
                                  : 0;
    /* The usual formula's e^-x overflows in f16 while the result is still a subnormal. */
    if (self->op.kernel == HLO_K_LOGISTIC && self->declared == HLO_F16 && result < 0x1.01p-16)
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

static void reach_by_function(const rounding *self, const double *a, const double *b,
                              hlo_noise_tile *tile)
{
    const int parts = tile->parts, operand_parts = hlo_part_count(self->operand_element);
    for (int i = 0; i < tile->count; i++) {
        const bool is_exact = self->op.kernel == HLO_K_DIVIDE && operand_parts == 1 &&
                              fabs(b[i]) == hlo_binade_of(b[i]) &&
                              fabs(tile->values[i]) >= self->op.grain.least_normal;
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
    memset(reals + tile->count * tile->parts, 0, HLO_NOISE_LANES * sizeof *reals);
}

static void find_reaches(const void *data, hlo_noise_tile *tile)
{
    const rounding self = *(const rounding *)data;
    hlo_real_tile a, second;
    double *const b = self.is_binary ? second : a;
    hlo_read_reals(&self.operands[0], self.operand_element, tile->first, tile->count, a);
    if (b != a)
        hlo_read_reals(&self.operands[1], self.operand_element, tile->first, tile->count, b);
    if (self.function)
        reach_by_function(&self, a, b, tile);
    match_parts(a, hlo_part_count(self.operand_element), tile);
    /* The parts of a complex sum or conversion round as real numbers do. */
    const int total = tile->count * tile->parts;
    if (!self.function)
        self.kernels->find_reaches(&self.op, a, b, tile->values, tile->reaches, total);
    tile->has_keys = self.kind == HLO_TYPICAL_NOISE;
    if (tile->has_keys)
        self.kernels->find_keys(a, b, tile->parts == 2, tile->keys, total);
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
    const bool converts = hlo_role_of(op) == HLO_CONVERTS, is_worst = noise.kind == HLO_WORST_NOISE;
    /* The specification names no direction for a conversion, but the others round to nearest. */
    if (is_worst && !converts && !function_error(op))
        return NULL;
    rounding self = {.op = {.kernel = op->def->kernel,
                            .stored = hlo_grain_of(result->element),
                            .grain = hlo_grain_of(hlo_declared_element(op)),
                            .largest_exact = hlo_element_is(operands[0]->element, HLO_INTEGER)
                                                 ? 0x1p53 - 1
                                                 : INFINITY,
                            .ulps = is_worst},
                     .function = function_error(op),
                     .kernels = hlo_noise_kernels_for(step->context->isa),
                     .kind = noise.kind,
                     .declared = hlo_declared_element(op),
                     .is_binary = op->operands.count > 1,
                     .operand_element = operands[0]->element};
    const bool is_narrow = hlo_element_is_narrow(self.declared);
    for (int i = 0; i < op->operands.count; i++) {
        int64_t strides[HLO_MAX_RANK];
        hlo_broadcast_strides(operands[i], hlo_mapping_of(op, operands[i], result), result->rank,
                              strides);
        hlo_reader_init(&self.operands[i], operands[i]->data,
                        hlo_element_bytes(self.operand_element), result->rank, result->dims,
                        strides);
        /* In a narrow type the product's own noise stands for this, unless another op uses it. */
        self.op.is_contracted[i] = is_sum(self.op.kernel) && is_product(op->operands.items[i]) &&
                                   !(is_narrow && !op->operands.items[i]->uses->next);
    }
    const bool rounds_for_real = converts && hlo_elements[self.declared].bits < 16 && !is_worst;
    if (noise.kind == HLO_NO_NOISE && !rounds_for_real)
        return NULL;
    if (noise.kind == HLO_TYPICAL_NOISE)
        noise.seed = hlo_mix_bits(noise.seed + (uint64_t)self.op.kernel);
    const bool is_relative = hlo_element_is(result->element, HLO_FLOAT) &&
                             !is_sum(self.op.kernel) &&
                             !(self.function && self.function->has_roots);
    const hlo_shaking shaking = {.noise = noise,
                                 .declared = self.declared,
                                 .shared = self.function && !is_narrow ? shared_by_functions : 0,
                                 .keeps_signs = is_relative,
                                 .reach = rounds_for_real ? round_for_real : find_reaches,
                                 .data = &self};
    return hlo_shake(step->context, &shaking, &step->results[0]);
}
