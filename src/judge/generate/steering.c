#include "judge/generate/steering.h"

#include <math.h>
#include <string.h>

#include "ir/roles.h"
#include "judge/bounds/unspecified.h"
#include "judge/generate/made_data.h"

/* Of a tensor in row-major order. A complex element counts as two. */
static int64_t count_parts(const hlo_value *value)
{
    return value->count * (hlo_element_is(value->element, HLO_COMPLEX) ? 2 : 1);
}

static char *part_at(const hlo_value *value, int64_t index)
{
    return value->data + (size_t)index * hlo_element_bytes(hlo_element_part(value->element));
}

static double load_part(const hlo_value *value, int64_t index)
{
    return hlo_load_float(hlo_element_part(value->element), part_at(value, index));
}

typedef enum { KEEPS_BITS, IS_EXACT, ROUNDS, APPROXIMATES } liberty;

static liberty liberty_of(const hlo_op *op)
{
    const hlo_role role = hlo_role_of(op);
    if (role == HLO_SORTS)
        return KEEPS_BITS;
    liberty most = KEEPS_BITS;
    for (int r = 0; r < op->region_count; r++)
        for (const hlo_op *inner = op->regions[r]->blocks[0]->first; inner; inner = inner->next) {
            const liberty own = liberty_of(inner);
            most = own > most ? own : most;
        }
    if (op->region_count || !op->results.count ||
        !hlo_element_is(hlo_result_type(op, 0)->element, HLO_FLOAT | HLO_COMPLEX))
        return most;
    if (op->def->accuracy == HLO_EXACT)
        return op->def->tile && role != HLO_SELECTS ? IS_EXACT : KEEPS_BITS;
    return op->def->accuracy == HLO_CORRECTLY_ROUNDED && !op->def->error ? ROUNDS : APPROXIMATES;
}

/* A number that uses only half of its bits has probably not been rounded. */
static bool is_short(double number, int mantissa_bits)
{
    const double scaled = ldexp(frexp(number, &(int){0}), mantissa_bits / 2 + 1);
    return scaled == floor(scaled);
}

hlo_value *hlo_cast_shadow(hlo_sketch *sketch, const hlo_op *op, hlo_value *result)
{
    const hlo_element part = hlo_element_part(result->element);
    const liberty freedom = hlo_element_is(part, HLO_FLOAT) ? liberty_of(op) : KEEPS_BITS;
    const int mantissa_bits = hlo_elements[part].format.mantissa_bits;
    const double step = ldexp(hlo_element_is_narrow(part) ? 1 : 16, -mantissa_bits);
    hlo_value *shadow = result;
    for (int64_t i = 0; freedom != KEEPS_BITS && i < count_parts(result); i++) {
        const double number = load_part(result, i);
        const bool flips = isnan(number) || (number == 0 && freedom >= ROUNDS);
        const bool moves = isfinite(number) && freedom >= ROUNDS &&
                           (freedom == APPROXIMATES || !is_short(number, mantissa_bits));
        if (!flips && !moves)
            continue;
        if (shadow == result)
            shadow = hlo_copy_data(sketch, result);
        const double factor = hlo_chance(&sketch->dice, 50) ? 1 + step : 1 - step;
        hlo_store_float(part, part_at(shadow, i), flips ? -number : number * factor);
    }
    return shadow;
}

/* Whether the op runs on other values than the ones that are known. */
static bool is_repeated(const hlo_op *op)
{
    const hlo_op *outer = op->block->region->op;
    return outer && (!hlo_runs_one_region_once(outer) || is_repeated(outer));
}

bool hlo_is_finite(const hlo_value *value)
{
    for (int64_t i = 0;
         hlo_element_is(value->element, HLO_FLOAT | HLO_COMPLEX) && i < count_parts(value); i++)
        if (!isfinite(load_part(value, i)))
            return false;
    return true;
}

/* What an infinity or a NaN reaches in these ops depends on the algorithm. */
static bool needs_finite_operands(const hlo_op *op)
{
    const hlo_role role = hlo_role_of(op);
    if (role >= HLO_NORMALIZES && role <= HLO_SOLVES)
        return true;
    return (role == HLO_SUMS_PRODUCTS || hlo_role_folds(role)) &&
           hlo_element_is(hlo_result_type(op, 0)->element, HLO_COMPLEX);
}

void hlo_require_specified(hlo_sketch *sketch, const hlo_op *op, hlo_value *const operands[],
                           const hlo_value *result)
{
    for (int i = 0; needs_finite_operands(op) && i < op->operands.count; i++)
        if (!hlo_is_finite(operands[i]))
            hlo_give_up(sketch, "an operand is not finite");
    if (!op->def->tile || !hlo_may_be_unspecified(op, HLO_MARK_DISPUTED))
        return;
    /* A divisor, a shift count or an exponent decides by itself, and a float seldom overflows. */
    const hlo_op *outer = op->block->region->op;
    const bool is_settled = op->operands.count == 2 && hlo_ssa_constant(op->operands.items[1]);
    if (is_repeated(op) && hlo_role_of(outer) == HLO_MAPS)
        hlo_give_up(sketch, "the op may be unspecified for another element");
    if (is_repeated(op) && hlo_element_is(result->element, HLO_INTEGER) && !is_settled)
        hlo_give_up(sketch, "the op may be unspecified in another turn");

    char *marks = HLO_NEW(hlo_sketch_arena(sketch), char, result->count + 1);
    hloref_error *error = hlo_find_unspecified(&sketch->evaluator.context, op, HLO_MARK_DISPUTED,
                                               operands, result, marks);
    if (error)
        hlo_arena_abandon(hlo_sketch_arena(sketch), error);
    if (memchr(marks, true, (size_t)result->count))
        hlo_give_up(sketch, "the result is unspecified");
}

static double largest_part(const hlo_value *value)
{
    double largest = 0;
    for (int64_t i = 0; i < count_parts(value); i++)
        if (isfinite(load_part(value, i)))
            largest = fmax(largest, fabs(load_part(value, i)));
    return largest;
}

/* A few small elements may stray, as they do wherever terms cancel. */
static bool floats_are_determined(const hlo_theme *theme, const hlo_value *value,
                                  const hlo_value *shadow)
{
    const hlo_element part = hlo_element_part(value->element);
    const double tolerance = ldexp(2, -hlo_elements[part].format.mantissa_bits / 2);
    const bool is_real = part == value->element;
    const double farthest = shadow == value ? 0 : tolerance * largest_part(value);
    int64_t not_finite = 0, strays = 0;
    for (int64_t i = 0; i < count_parts(value); i++) {
        const double number = load_part(value, i), other = load_part(shadow, i);
        if (fabs(number - other) <= farthest) {
            const double size = fabs(number) + (is_real ? 0 : fabs(load_part(value, i ^ 1)));
            strays += fabs(number - other) > tolerance * size;
        } else if (number == other || (isnan(number) && isnan(other))) {
            not_finite++;
        } else {
            return false;
        }
    }
    const int64_t count = count_parts(value);
    return 8 * strays <= count && not_finite <= (theme->has_extremes ? (count + 1) / 2 : 0);
}

void hlo_require_determined(hlo_sketch *sketch, const hlo_op *op, const hlo_value *value,
                            const hlo_value *shadow)
{
    if (hlo_role_of(op) == HLO_REINTERPRETS &&
        memcmp(value->data, shadow->data, hlo_tensor_bytes(value)) != 0)
        hlo_give_up(sketch, "the bits are not determined");
    if (hlo_element_is(value->element, HLO_FLOAT | HLO_COMPLEX)
            ? !floats_are_determined(&sketch->theme, value, shadow)
            : memcmp(value->data, shadow->data, hlo_tensor_bytes(value)) != 0)
        hlo_give_up(sketch, "the result is badly determined");
}

bool hlo_is_varied(const hlo_value *value)
{
    const size_t bytes = hlo_element_bytes(value->element);
    return value->count < 2 ||
           memcmp(value->data, value->data + bytes, hlo_tensor_bytes(value) - bytes) != 0;
}
