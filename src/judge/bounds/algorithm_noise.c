/* A sum of K terms t, taken in any usual order, is off from its value r by at most about
 * 0.15 eps sqrt(K (sum of t^2 + r^2)) in the root mean square. Moving each term, and then the
 * result, by 0.15 eps sqrt(K) of itself gives just that, without a second product to find the sum
 * of t^2. The other algorithms are backward stable, so they too get noise on both sides. */
#include "judge/bounds/algorithm_noise.h"

#include <limits.h>

#include "base/integers.h"
#include "exec/region_program.h"
#include "infer/reduce/window_rules.h"
#include "ir/roles.h"
#include "judge/bounds/elementwise_noise.h"
#include "judge/bounds/liberties.h"
#include "numeric/split_mix.h"
#include "ops/reduce/arrange.h"
#include "passes/rewrite/widen.h"

/* The reach, in epsilons, of noise with the above deviation for one term. */
static const double reach_per_term = 0.15 * 1.732;
/* The same for rounding or truncating both operands of a product to a coarser type. */
static const double reach_of_coarse_operands = 0.9;

/* For an op that rounds a few times, such as a map or a batch norm's inference. */
enum { USUAL_TERMS = 64 };
/* A backend that folds in a narrow type does so in a tree with runs of this length. */
enum { NARROW_RUN = 64 };

typedef struct {
    hlo_grain stored, grain;
    double relative;
    double absolute;  /* for each value that is not zero */
    bool moves_zeros; /* by `absolute` too */
    bool is_exact;    /* only the declared type's rounding is left */

    /* Each element of a transform also errs by a share of the root mean square of its row. After
     * rotations the whole matrix is one such row. */
    const double *row_sizes;
    int64_t row_length;
} reach_rule;

static hloref_error *note_rounding(hlo_op *op, void *data)
{
    const hlo_role role = hlo_role_of(op);
    *(bool *)data |= op->def && (hlo_rounds_elementwise(op) || hlo_rounds_many_times(op));
    if (role == HLO_CALLS)
        *(bool *)data = true;
    return NULL;
}

static bool gives_floats(const hlo_op *op)
{
    for (int i = 0; i < op->results.count; i++)
        if (hlo_element_is(hlo_result_type(op, i)->element, HLO_FLOAT | HLO_COMPLEX))
            return true;
    return false;
}

static const hlo_region *body_of(const hlo_op *op)
{
    const hlo_role role = hlo_role_of(op);
    return role == HLO_REDUCES_WINDOWS ? hlo_applied_region(op)
           : role == HLO_MAPS          ? op->regions[0]
                                       : hlo_combiner(op);
}

bool hlo_rounds_many_times(const hlo_op *op)
{
    const hlo_role role = hlo_role_of(op);
    if (!op->def || op->def->tile || (role != HLO_QUANTIZES && !gives_floats(op)))
        return false;
    if (hlo_op_has(op, HLO_CALLS_HOST)) /* a backend has its own kernel for it */
        return true;
    if (!body_of(op))
        return hlo_row_of(op)->accuracy != HLO_EXACT && role != HLO_DRAWS_NUMBERS;
    bool rounds = false;
    hlo_walk(body_of(op), note_rounding, &rounds);
    return rounds;
}

static double product_of_sizes(const hlo_value *tensor, hlo_integers dimensions)
{
    double product = 1;
    for (int i = 0; i < dimensions.count; i++)
        if (dimensions.items[i] < tensor->rank)
            product *= (double)tensor->dims[dimensions.items[i]];
    return product;
}

static double count_window_terms(const hlo_step *step)
{
    hlo_window windows[HLO_MAX_RANK];
    hlo_read_windows(step->op, step->operands, step->operands[0]->rank, windows);
    double terms = 1;
    for (int d = 0; d < step->operands[0]->rank; d++)
        terms *= (double)hlo_lesser(windows[d].size, step->operands[0]->dims[d]);
    return terms;
}

/* For an algorithm that is no plain sum, the count is that of a sum which errs as much. */
static double count_terms(const hlo_step *step)
{
    const hlo_op *op = step->op;
    const hlo_value *first = step->operands[0];
    double longest = 0;
    if (hlo_row_of(op)->count_terms)
        return hlo_row_of(op)->count_terms(step);
    switch (hlo_role_of(op)) {
    case HLO_REDUCES:
        return product_of_sizes(first, hlo_get_integers(op->attrs, "dimensions"));
    case HLO_REDUCES_WINDOWS:
    case HLO_SELECTS_AND_SCATTERS:
        return count_window_terms(step);
    case HLO_NORMALIZES:
        return op->results.count == 1
                   ? USUAL_TERMS
                   : USUAL_TERMS +
                         (double)first->count / hlo_larger(1, (double)step->operands[1]->count);
    case HLO_TRANSFORMS:
        return 8 * (1 + ilogb((double)first->count + 1));
    case HLO_FACTORIZES:
    case HLO_SOLVES:
        for (int i = 0; i < op->operands.count && !longest; i++)
            if (step->operands[i]->rank >= 2)
                longest = (double)step->operands[i]->dims[step->operands[i]->rank - 1];
        return 4 + longest / 2;
    case HLO_ROTATES:
        return 48 +
               8 * (double)hlo_greater(first->dims[first->rank - 1], first->dims[first->rank - 2]);
    case HLO_QUANTIZES:
        return 2;
    default:
        return USUAL_TERMS;
    }
}

double hlo_count_terms(const hlo_step *step)
{
    return step->op->operands.count ? hlo_larger(count_terms(step), 1) : 1;
}

/* The bits that a tensor's values take up, from the greatest's first to the last that any has set;
 * or more than `most`, as soon as that is seen. */
static int significant_bits(const hlo_value *tensor, int most)
{
    hlo_reader reader;
    hlo_reader_of(&reader, tensor);
    const int64_t total = hlo_reader_is_splat(&reader) ? tensor->count != 0 : tensor->count;
    int highest = INT_MIN / 2, lowest = INT_MAX / 2;
    for (int64_t first = 0; first < total && highest - lowest < most; first += HLO_COMPARED_TILE) {
        hlo_real_tile values;
        const int count = hlo_tile_length(first, total);
        hlo_read_reals(&reader, tensor->element, first, count, values);
        for (int i = 0; i < count * hlo_part_count(tensor->element); i++) {
            if (values[i] == 0 || !isfinite(values[i]))
                continue;
            const uint64_t bits = hlo_bits_of(values[i]);
            const int top = (int)(bits >> 52 & 0x7FF);
            const int bottom = top - 52 + __builtin_ctzll(bits | UINT64_C(1) << 52);
            highest = top > highest ? top : highest;
            lowest = bottom < lowest ? bottom : lowest;
        }
    }
    return highest < lowest ? 0 : highest - lowest + 1;
}

static bool has_liberal_precision(const hlo_op *op)
{
    const hlo_fields precisions = hlo_get_fields(op->attrs, "precision_config");
    for (int i = 0; i < precisions.count; i++)
        if (hlo_span_is(precisions.items[i].value->text, "HIGHEST"))
            return false;
    return !hlo_get(op->attrs, "algorithm");
}

static hlo_element declared_factor(const hlo_op *op)
{
    const hlo_ssa *factor = op->operands.items[0];
    const bool is_sole = factor->op && factor->op->results.count == 1;
    return is_sole ? hlo_declared_element(factor->op) : factor->type->element;
}

/* The type that a backend may round a product's operands to, or none. */
static hlo_element coarse_element(const hlo_op *op, unsigned allowed)
{
    if (hlo_role_of(op) != HLO_SUMS_PRODUCTS || !has_liberal_precision(op) ||
        hlo_element_part(declared_factor(op)) != HLO_F32)
        return HLO_NO_ELEMENT;
    return allowed & HLO_ALLOW_BF16_DOTS ? HLO_BF16
           : allowed & HLO_ALLOW_TF32    ? HLO_TF32
                                         : HLO_NO_ELEMENT;
}

/* The type that the partial results are rounded to. A fold's body names it. */
static hlo_element partial_element(const hlo_op *op, unsigned allowed)
{
    const hlo_attr *named = hlo_get(hlo_get_fields(op->attrs, "algorithm"), "accumulation_type");
    if (named)
        return named->type->element;
    const hlo_element declared = hlo_declared_element(op);
    if (!hlo_element_is(declared, HLO_FLOAT | HLO_COMPLEX))
        return HLO_F32; /* it quantises */
    const bool stays_narrow = allowed & HLO_ALLOW_NARROW_SUMS || body_of(op);
    return hlo_element_is_narrow(declared) && !stays_narrow ? HLO_F32 : declared;
}

/* The type of the components of a product that splits its operands, or none. */
static hlo_element component_element(const hlo_op *op)
{
    const hlo_fields algorithm = hlo_get_fields(op->attrs, "algorithm");
    return hlo_get_integer(algorithm, "num_primitive_operations", 1) > 1
               ? hlo_get(algorithm, "lhs_precision_type")->type->element
               : HLO_NO_ELEMENT;
}

/* Three products keep two components of each operand, and six keep three. What they drop may have
 * one sign throughout, so it does not shrink in a long sum. */
static double reach_of_splitting(const hlo_op *op)
{
    if (!component_element(op))
        return 0;
    const double epsilon = hlo_grain_of(component_element(op)).epsilon;
    const int64_t products =
        hlo_get_integer(hlo_get_fields(op->attrs, "algorithm"), "num_primitive_operations", 1);
    return epsilon * epsilon * (products == 3 ? 1 : products == 6 ? epsilon : 0);
}

static double relative_reach(const hlo_op *op, const hlo_algorithm_noise *state)
{
    const hlo_element partial = partial_element(op, state->allowed);
    const bool is_tree =
        hlo_element_is_narrow(partial) && body_of(op) && !(state->allowed & HLO_ALLOW_NARROW_SUMS);
    const double terms = is_tree ? hlo_smaller(state->terms, NARROW_RUN) : state->terms;
    return reach_per_term * sqrt(terms) * hlo_grain_of(partial).epsilon + reach_of_splitting(op);
}

/* Counts, masks and one-hot vectors sum exactly, and often go on to be compared or to index. */
static bool sums_exactly(const hlo_step *step, const hlo_algorithm_noise *state, int first, int end)
{
    const hlo_op *op = step->op;
    const hlo_region *body = body_of(op);
    if (body ? hlo_region_kernel(body) != HLO_K_ADD : hlo_role_of(op) != HLO_SUMS_PRODUCTS)
        return false;
    int room = hlo_elements[partial_element(op, state->allowed)].format.mantissa_bits + 1;
    room -= state->terms > 1 ? ilogb(state->terms - 0.5) + 1 : 0;
    const hlo_element coarse =
        component_element(op) ? component_element(op) : coarse_element(op, state->allowed);
    const int most = coarse ? hlo_elements[coarse].format.mantissa_bits + 1 : room;
    for (int i = first; i < end && room >= 0; i++) {
        const int bits = significant_bits(step->operands[i], room);
        room = bits > most ? -1 : room - (bits == 1 ? 0 : bits);
    }
    return room >= 0;
}

static inline double reach_of_sum(const reach_rule *rule, double size, double around)
{
    return hlo_larger(rule->relative * (size + around), hlo_rounding_reach(rule->stored, size)) +
           rule->absolute;
}

static void find_reaches(const void *data, hlo_noise_tile *tile)
{
    const reach_rule rule = *(const reach_rule *)data;
    const bool is_narrow = rule.grain.epsilon > rule.stored.epsilon;
    for (int at = 0; at < tile->count * tile->parts; at++) {
        const int i = tile->parts == 1 ? at : at / 2;
        const double size = hlo_modulus_at(tile->values, tile->parts, i);
        /* Zeros stay, but those in a spectrum come of cancelling. */
        if (!(size < INFINITY) || (size == 0 && !rule.row_sizes && !rule.moves_zeros))
            continue;
        double reach =
            rule.is_exact
                ? 0
                : reach_of_sum(&rule, size,
                               rule.row_sizes ? rule.row_sizes[(tile->first + i) / rule.row_length]
                                              : 0);
        if (is_narrow && !(rule.is_exact && hlo_fits_grain(rule.grain, size)))
            reach = hlo_larger(reach, hlo_rounding_reach(rule.grain, size));
        tile->reaches[at] = reach;
    }
}

static hloref_error *measure_rows(const hlo_step *step, const hlo_algorithm_noise *state,
                                  const hlo_value *tensor, reach_rule *rule, double **out_sizes)
{
    rule->row_length =
        state->matrix_count ? hlo_greater(tensor->count / state->matrix_count, 1) : 1;
    for (int d = hlo_get_integers(step->op->attrs, "fft_length").count; d > 0; d--)
        rule->row_length *= tensor->dims[tensor->rank - d];
    const size_t rows = (size_t)hlo_divide_up(tensor->count, rule->row_length);
    HLO_TRY(hlo_heap_alloc(step->context->heap, rows, sizeof **out_sizes, (void **)out_sizes));
    double *sizes = memset(*out_sizes, 0, rows * sizeof *sizes);
    const double share = 1 / sqrt((double)rule->row_length);
    hlo_reader reader;
    hlo_reader_of(&reader, tensor);
    for (int64_t first = 0; first < tensor->count; first += HLO_COMPARED_TILE) {
        hlo_real_tile values;
        const int length = hlo_tile_length(first, tensor->count);
        hlo_read_reals(&reader, tensor->element, first, length, values);
        for (int i = 0; i < length; i++) {
            const double size = hlo_modulus_at(values, hlo_part_count(tensor->element), i);
            double *row = &sizes[(first + i) / rule->row_length];
            *row = size < INFINITY ? hlo_hypot(*row, share * size) : *row;
        }
    }
    rule->row_sizes = sizes;
    return NULL;
}

static hlo_shaking shaking_by(const hlo_algorithm_noise *state, const reach_rule *rule,
                              hlo_element declared, int place)
{
    hlo_shaking shaking = {
        .noise = state->noise, .declared = declared, .reach = find_reaches, .data = rule};
    shaking.noise.seed = hlo_mix_bits(shaking.noise.seed + (uint64_t)place);
    return shaking;
}

/* `place` counts the operands, and then the results. */
static hloref_error *shake(const hlo_step *step, const hlo_algorithm_noise *state, reach_rule rule,
                           int place)
{
    const int operand_count = step->op->operands.count;
    const bool is_result = place >= operand_count;
    hlo_value **tensor = is_result ? &step->results[place - operand_count] : &step->operands[place];
    if (!hlo_can_shake(*tensor) || !(*tensor)->count)
        return NULL;
    const hlo_element declared = is_result && hlo_element_is_narrow(hlo_declared_element(step->op))
                                     ? hlo_declared_element(step->op)
                                     : (*tensor)->element;
    rule.stored = hlo_grain_of((*tensor)->element);
    rule.grain = hlo_grain_of(declared);
    double *sizes = NULL;
    hloref_error *error = hlo_role_of(step->op) == HLO_TRANSFORMS || state->matrix_count
                              ? measure_rows(step, state, *tensor, &rule, &sizes)
                              : NULL;
    const hlo_shaking shaking = shaking_by(state, &rule, declared, place);
    if (!error)
        error = hlo_shake(step->context, &shaking, tensor);
    hlo_heap_free(sizes);
    return error;
}

/* Noise on either factor is noise on the terms, so the weights can stay as they are. */
static hloref_error *shake_factor(const hlo_step *step, const hlo_algorithm_noise *state)
{
    const int last = step->op->operands.count > 1;
    int place = step->operands[last]->count < step->operands[0]->count;
    if (!hlo_element_is(step->operands[place]->element, HLO_FLOAT | HLO_COMPLEX))
        place = last - place;
    if (hlo_element_is(step->operands[place]->element, HLO_FLOAT) &&
        !hlo_can_shake(step->operands[place]))
        HLO_TRY(hlo_promote(step->context, &step->operands[place], HLO_F32));
    reach_rule rule = {.relative = relative_reach(step->op, state)};
    const hlo_element coarse = coarse_element(step->op, state->allowed);
    if (coarse)
        rule.relative =
            hlo_hypot(rule.relative, reach_of_coarse_operands * hlo_grain_of(coarse).epsilon);
    return shake(step, state, rule, place);
}

hloref_error *hlo_shake_operands(const hlo_step *step, hlo_algorithm_noise *state)
{
    const hlo_op *op = step->op;
    const hlo_role role = hlo_role_of(op);
    int first = 0, end = op->operands.count;
    state->terms = hlo_count_terms(step);
    if (role == HLO_SCATTERS) {
        HLO_TRY(hlo_find_scatter_targets(step, &state->scatter));
        state->terms = (double)state->scatter.most_on_one_target + 1;
        first = op->results.count + 1;
    } else if (role == HLO_SELECTS_AND_SCATTERS) {
        first = 1;
        end = 2;
    } else if (role == HLO_REDUCES || role == HLO_REDUCES_WINDOWS) {
        end = op->results.count;
    } else if (role == HLO_SUMS_PRODUCTS) {
        end = 1 + (end > 1);
    } else if (role == HLO_ROTATES) {
        state->matrix_count = 1;
        for (int d = 0; d < step->operands[0]->rank - 2; d++)
            state->matrix_count *= step->operands[0]->dims[d];
    }
    state->is_exact = sums_exactly(step, state, first, end);
    if (state->is_exact || role == HLO_TRANSFORMS)
        return NULL;
    if (role == HLO_SUMS_PRODUCTS)
        return shake_factor(step, state);
    for (int i = first; i < end; i++)
        HLO_TRY(shake(step, state, (reach_rule){.relative = relative_reach(op, state)}, i));
    return NULL;
}

/* Each update rounds its target once, and the other elements stay as they are. */
static void shake_targets(const hlo_step *step, const hlo_algorithm_noise *state, int index)
{
    hlo_value *result = step->results[index];
    const hlo_element declared = hlo_declared_element(step->op);
    reach_rule rule = {.stored = hlo_grain_of(result->element), .grain = hlo_grain_of(declared)};
    const hlo_shaking shaking = shaking_by(state, &rule, declared, -1 - index);
    for (int64_t update = 0; update < state->scatter.count; update++) {
        const int64_t target = state->scatter.targets[update];
        if (target < 0)
            continue;
        const double value =
            hlo_load_float(hlo_element_part(result->element),
                           result->data + target * hlo_elements[result->element].bytes);
        rule.is_exact = state->is_exact && isfinite(value) && hlo_looks_exact(rule.stored, value);
        hlo_shake_element(step->context, &shaking, result, target, (uint64_t)update);
    }
}

static bool has_a_zero(const hlo_value *tensor)
{
    hlo_reader reader;
    hlo_reader_of(&reader, tensor);
    for (int64_t first = 0; first < tensor->count; first += HLO_COMPARED_TILE) {
        hlo_real_tile values;
        const int count = hlo_tile_length(first, tensor->count);
        hlo_read_reals(&reader, tensor->element, first, count, values);
        for (int i = 0; i < count; i++)
            if (hlo_modulus_at(values, hlo_part_count(tensor->element), i) == 0)
                return true;
    }
    return false;
}

/* Subnormal products each round by as much as the least number, so a sum that is zero here need not
 * be so in a backend. The weights are read only if there is such a zero. */
static bool may_hide_subnormals(const hlo_step *step, hlo_grain grain)
{
    if (hlo_role_of(step->op) != HLO_SUMS_PRODUCTS || step->op->operands.count < 2 ||
        !hlo_can_shake(step->results[0]) || !has_a_zero(step->results[0]))
        return false;
    double least = 1;
    for (int i = 0; i < 2; i++) {
        const hlo_value *factor = step->operands[i];
        if (factor && hlo_element_is(factor->element, HLO_FLOAT | HLO_COMPLEX) &&
            hlo_element_bytes(factor->element) > 1)
            least *= hlo_magnitudes_of(factor).least;
    }
    return least < grain.least_normal;
}

hloref_error *hlo_shake_results(const hlo_step *step, const hlo_algorithm_noise *state)
{
    const hlo_op *op = step->op;
    reach_rule rule = {.relative = relative_reach(op, state), .is_exact = state->is_exact};
    const hlo_grain grain =
        hlo_grain_of(hlo_element_part(hlo_declared_element(op)) == HLO_F64 ? HLO_F64 : HLO_F32);
    rule.moves_zeros = may_hide_subnormals(step, grain);
    if (state->allowed & HLO_ALLOW_FLUSH)
        rule.absolute = sqrt(state->terms) * grain.least_normal;
    else if (rule.moves_zeros)
        rule.absolute = sqrt(state->terms) * grain.least_normal * grain.epsilon;
    rule.is_exact &= !rule.moves_zeros;
    for (int i = 0; i < op->results.count; i++) {
        if (hlo_role_of(op) != HLO_SCATTERS)
            HLO_TRY(shake(step, state, rule, op->operands.count + i));
        else if (hlo_can_shake(step->results[i]))
            shake_targets(step, state, i);
    }
    return NULL;
}
