#include "ops/dialects/arith_tiles.h"

#include "ops/elementwise/comparison_ops.h"

/* The element that reads the same stored bits with the given sign. An i1 is read as a byte. */
static hlo_element with_sign(hlo_element element, unsigned sign)
{
    return hlo_integer_element(sign, element == HLO_I1 ? 8 : hlo_elements[element].bits);
}

/* Gives stored elements of with_sign(element, sign). As a signed number, true is -1. */
static int read_with_sign(hlo_tiler *tiler, int stored, hlo_element element, unsigned sign)
{
    return element == HLO_I1 && sign == HLO_SIGNED
               ? hlo_tile_kernel(tiler, HLO_K_NEGATE, HLO_I8, stored, HLO_NO_REGISTER)
               : stored;
}

static int lowest_bit(hlo_tiler *tiler, int bytes)
{
    return hlo_tile_narrow(tiler, bytes, HLO_I1);
}

static int negation(hlo_tiler *tiler, int bools)
{
    return lowest_bit(tiler, hlo_tile_kernel(tiler, HLO_K_NOT, HLO_I1, bools, HLO_NO_REGISTER));
}

/* Moves a truncated quotient by one, if it is inexact and lies on the wrong side. */
static int round_quotient(hlo_tiler *tiler, hlo_element element, const int in[2], int quotient,
                          bool upwards)
{
    const hlo_element wide = hlo_compute_element(hlo_elements[element].compute);
    const int rest = hlo_tile_kernel(tiler, HLO_K_REMAINDER, element, in[0], in[1]);
    const int is_inexact = hlo_tile_kernel(tiler, HLO_K_NONZERO, wide, rest, HLO_NO_REGISTER);
    const int zero = hlo_tile_kernel(tiler, HLO_K_XOR, wide, rest, rest);
    const int signs = hlo_tile_kernel(tiler, HLO_K_XOR, wide, rest, in[1]);
    const int is_off = hlo_tile_compare(tiler, upwards ? HLO_GE : HLO_LT, wide, signs, zero);
    const int moves = hlo_tile_kernel(tiler, HLO_K_AND, HLO_I1, is_inexact, is_off);
    return hlo_tile_kernel(tiler, upwards ? HLO_K_ADD : HLO_K_SUBTRACT, wide, quotient,
                           hlo_tile_convert(tiler, moves, HLO_I1, wide));
}

/* The kernels CEIL and FLOOR stand for the divisions that round so. */
static int tile_integers(hlo_tiler *tiler, const hlo_op *op, const int operands[], unsigned sign)
{
    const hlo_element declared = hlo_operand_type(op, 0)->element;
    const hlo_element element = with_sign(declared, sign);
    int in[2] = {HLO_NO_REGISTER, HLO_NO_REGISTER};
    for (int i = 0; i < op->operands.count; i++)
        in[i] = hlo_tile_widen(tiler, read_with_sign(tiler, operands[i], declared, sign), element);

    const hlo_kernel kernel =
        declared == HLO_I1 && op->def->bool_kernel ? op->def->bool_kernel : op->def->kernel;
    const bool rounds = kernel == HLO_K_CEIL || kernel == HLO_K_FLOOR;
    int result = hlo_tile_kernel(tiler, rounds ? HLO_K_DIVIDE : kernel, element, in[0], in[1]);
    if (rounds)
        result = round_quotient(tiler, element, in, result, kernel == HLO_K_CEIL);
    return hlo_tile_narrow(tiler, result, declared == HLO_I1 ? HLO_I1 : element);
}

int hlo_tile_signed(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    return tile_integers(tiler, op, operands, HLO_SIGNED);
}

int hlo_tile_unsigned(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    return tile_integers(tiler, op, operands, HLO_UNSIGNED);
}

static int tile_cast(hlo_tiler *tiler, const hlo_op *op, int operand, unsigned sign)
{
    hlo_element from = hlo_operand_type(op, 0)->element;
    const hlo_element to = hlo_result_type(op, 0)->element;
    if (!hlo_element_is(from, HLO_FLOAT)) {
        operand = read_with_sign(tiler, operand, from, sign);
        from = with_sign(from, sign);
    }
    const int result = hlo_tile_convert(tiler, operand, from,
                                        hlo_element_is(to, HLO_FLOAT) ? to : with_sign(to, sign));
    return to == HLO_I1 ? lowest_bit(tiler, result) : result;
}

int hlo_tile_signed_cast(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    return tile_cast(tiler, op, operands[0], HLO_SIGNED);
}

int hlo_tile_unsigned_cast(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    return tile_cast(tiler, op, operands[0], HLO_UNSIGNED);
}

hlo_rounding hlo_rounding_mode(const hlo_op *op)
{
    return (hlo_rounding)hlo_get_integer(op->attrs, "roundingmode", HLO_TO_NEAREST_EVEN);
}

/* Rounds to nearest even, then takes the value on the operand's other side where the mode asks for
 * it. The comparisons are in f64, where the two distances of a tie are exact. */
int hlo_tile_truncf(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    const hlo_element from = hlo_operand_type(op, 0)->element, to = hlo_result_type(op, 0)->element;
    const hlo_rounding mode = hlo_rounding_mode(op);
    const int nearest = hlo_tile_convert(tiler, operands[0], from, to);
    if (mode == HLO_TO_NEAREST_EVEN)
        return nearest;

    const int x = hlo_tile_convert(tiler, operands[0], from, HLO_F64);
    const int y = hlo_tile_convert(tiler, nearest, to, HLO_F64);
    const int x_size = hlo_tile_kernel(tiler, HLO_K_ABS, HLO_F64, x, HLO_NO_REGISTER);
    const int y_size = hlo_tile_kernel(tiler, HLO_K_ABS, HLO_F64, y, HLO_NO_REGISTER);
    const int shrank = hlo_tile_compare(tiler, HLO_LT, HLO_F64, y_size, x_size);
    const int grew = hlo_tile_compare(tiler, HLO_GT, HLO_F64, y_size, x_size);
    const hlo_element bits = hlo_element_of_same_size(to);
    int other = hlo_tile_kernel(tiler, HLO_K_ADD, bits, nearest,
                                hlo_tile_convert(tiler, shrank, HLO_I1, bits));
    other = hlo_tile_kernel(tiler, HLO_K_SUBTRACT, bits, other,
                            hlo_tile_convert(tiler, grew, HLO_I1, bits));

    int moves = grew;
    if (mode == HLO_TO_NEAREST_AWAY) {
        const int z = hlo_tile_convert(tiler, other, to, HLO_F64);
        const int is_tie = hlo_tile_compare(tiler, HLO_EQ, HLO_F64,
                                            hlo_tile_kernel(tiler, HLO_K_SUBTRACT, HLO_F64, x, y),
                                            hlo_tile_kernel(tiler, HLO_K_SUBTRACT, HLO_F64, z, x));
        moves = hlo_tile_kernel(tiler, HLO_K_AND, HLO_I1, shrank, is_tie);
    } else if (mode != HLO_TOWARD_ZERO) {
        moves = hlo_tile_compare(tiler, mode == HLO_UPWARD ? HLO_LT : HLO_GT, HLO_F64, y, x);
    }
    return hlo_tile_select(tiler, op, (int[]){moves, other, nearest});
}

int hlo_tile_cmpi(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    enum { FIRST_UNSIGNED = 6 };
    static const hlo_direction directions[] = {HLO_EQ, HLO_NE, HLO_LT, HLO_LE, HLO_GT,
                                               HLO_GE, HLO_LT, HLO_LE, HLO_GT, HLO_GE};
    const int64_t predicate = hlo_get_integer(op->attrs, "predicate", 0);
    const unsigned sign = predicate < FIRST_UNSIGNED ? HLO_SIGNED : HLO_UNSIGNED;
    const hlo_element element = hlo_operand_type(op, 0)->element;
    const int lhs = read_with_sign(tiler, operands[0], element, sign);
    const int rhs = read_with_sign(tiler, operands[1], element, sign);
    return hlo_tile_compare(tiler, directions[predicate], with_sign(element, sign), lhs, rhs);
}

/* The first half of cmpf's predicates, which are false of a NaN. */
enum { NEVER, EQUAL, GREATER, NOT_LESS, LESS, NOT_GREATER, UNEQUAL, ORDERED, ORDERED_COUNT };

static int compare_ordered(hlo_tiler *tiler, int64_t predicate, hlo_element element, int a, int b)
{
    static const hlo_direction directions[] = {
        [EQUAL] = HLO_EQ, [GREATER] = HLO_GT,     [NOT_LESS] = HLO_GE,
        [LESS] = HLO_LT,  [NOT_GREATER] = HLO_LE,
    };
    if (predicate == NEVER)
        return hlo_tile_compare(tiler, HLO_LT, element, a, a);
    if (predicate < UNEQUAL)
        return hlo_tile_compare(tiler, directions[predicate], element, a, b);
    const int is_less = hlo_tile_compare(tiler, HLO_LT, element, a, b);
    const int is_more =
        hlo_tile_compare(tiler, predicate == ORDERED ? HLO_GE : HLO_GT, element, a, b);
    return hlo_tile_kernel(tiler, HLO_K_OR, HLO_I1, is_less, is_more);
}

int hlo_tile_cmpf(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    /* Each of the second half is the negation of one of these. */
    static const int opposites[] = {UNEQUAL, NOT_GREATER, LESS,    NOT_LESS,
                                    GREATER, EQUAL,       ORDERED, NEVER};
    const int64_t predicate = hlo_get_integer(op->attrs, "predicate", 0);
    const bool is_ordered = predicate < ORDERED_COUNT;
    const int ordered =
        compare_ordered(tiler, is_ordered ? predicate : opposites[predicate - ORDERED_COUNT],
                        hlo_operand_type(op, 0)->element, operands[0], operands[1]);
    return is_ordered ? ordered : negation(tiler, ordered);
}

int hlo_tile_is_nan(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    return hlo_tile_compare(tiler, HLO_NE, hlo_operand_type(op, 0)->element, operands[0],
                            operands[0]);
}

int hlo_tile_number_extreme(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    /* Each NaN gives way to the other operand first. */
    int numbers[2];
    for (int i = 0; i < 2; i++)
        numbers[i] = hlo_tile_select(
            tiler, op,
            (int[]){hlo_tile_is_nan(tiler, op, &operands[i]), operands[1 - i], operands[i]});
    return hlo_tile_by_row(tiler, op, numbers);
}

int hlo_tile_same_bits(hlo_tiler *tiler, const hlo_op *op, const int operands[])
{
    (void)tiler;
    (void)op;
    return operands[0];
}
