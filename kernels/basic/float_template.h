/* The kernels for floats of BITS bits, which C calls SCALAR, and for their complex type C. Included
 * once per width, so T(add) is add_f32 or add_f64. ADD_KERNELS enters them in a table. */
#define F PASTE(f, BITS)
#define T(name) PASTE(name##_, F)
#define VF VECTOR(F)
#define VC VECTOR(C)
#define VU PASTE(vu, BITS)
#define MASK PASTE(vi, BITS)
#define UNSIGNED PASTE(PASTE(uint, BITS), _t)
#define INF ((SCALAR)INFINITY)

V_INLINE VF T(nan_where)(MASK chosen, VF x)
{
    return T(v_select)(chosen, T(v_splat)(NAN), x);
}

/* Equal operands differ at most in the sign of a zero, which AND or OR settles. */
V_INLINE VF T(larger)(VF x, VF y)
{
    const VU both = (VU)T(v_select)(x > y, x, y) & (VU)T(v_select)(y > x, y, x);
    return T(nan_where)(T(is_nan)(x) | T(is_nan)(y), (VF)both);
}

V_INLINE VF T(smaller)(VF x, VF y)
{
    const VU either = (VU)T(v_select)(x < y, x, y) | (VU)T(v_select)(y < x, y, x);
    return T(nan_where)(T(is_nan)(x) | T(is_nan)(y), (VF)either);
}

V_INLINE VF T(one_where)(MASK chosen)
{
    return (VF)(chosen & (MASK)T(v_splat)(1));
}

V_INLINE VF T(round_down)(VF x)
{
    const VF nearest = T(v_rint)(x);
    return nearest - T(one_where)(nearest > x);
}

V_INLINE VF T(round_half_away)(VF x)
{
    const VF whole = T(round_down)(T(v_abs)(x));
    return T(v_copysign)(whole + T(one_where)(T(v_abs)(x) - whole >= (SCALAR)0.5), x);
}

V_INLINE VF T(zero_below)(VF x, SCALAR least)
{
    return T(v_select)(T(v_abs)(x) < least, T(v_copysign)((VF){0}, x), x);
}

UNARY(T(flush), F, T(zero_below)(x, LEAST_NORMAL))
BINARY(T(add), F, T(canonical)(x + y))
BINARY(T(subtract), F, T(canonical)(x - y))
BINARY(T(multiply), F, T(canonical)((x * y)))
BINARY(T(divide), F, T(canonical)(x / y))
BINARY(T(maximum), F, T(larger)(x, y))
BINARY(T(minimum), F, T(smaller)(x, y))
UNARY(T(negate), F, -x)
UNARY(T(abs), F, T(v_abs)(x))
UNARY(T(sign), F, T(nan_where)(T(is_nan)(x), T(v_copysign)(T(one_where)(x != 0), x)))
UNARY(T(square), F, T(canonical)((x * x)))
UNARY(T(sqrt), F, T(canonical)(T(v_sqrt)(x)))
UNARY(T(floor), F, T(canonical)(T(round_down)(x)))
UNARY(T(ceil), F, T(canonical)(-T(round_down)(-x)))
UNARY(T(round_nearest_afz), F, T(canonical)(T(round_half_away)(x)))
UNARY(T(round_nearest_even), F, T(canonical)(T(v_rint)(x)))

TEST(T(nonzero), F, x != 0)
COMPARE(T(equal), F, x == y)
COMPARE(T(not_equal), F, x != y)
COMPARE(T(less), F, x < y)
COMPARE(T(less_equal), F, x <= y)
TEST(T(is_finite), F, T(v_abs)(x) < INF)
TEST(T(is_inf), F, T(v_abs)(x) == INF)
TEST(T(is_pos_inf), F, x == INF)
TEST(T(is_neg_inf), F, x == -INF)

/* For a large quotient, and for operands that are special. y has no sign. */
static __attribute__((noinline)) VF T(hard_remainder)(VF x, VF y)
{
    const VF size = T(v_abs)(x);
    const VF result = T(v_select)(size < y, size, T(far_remainder)(size, y));
    return T(nan_where)(~((size < INF) & (y > 0)), T(v_copysign)(result, x));
}

/* While the quotient is small, its rounded value is the true whole quotient or one more, and the
 * fused residue is exact. */
KERNEL(T(remainder))
{
    for (size_t i = 0; i < count; i += LANES(F)) {
        const VF x = LOAD(F, in[0], i), y = T(v_abs)(LOAD(F, in[1], i));
        const VF quotient = T(round_down)(T(v_abs)(x) / y);
        const VF residue = T(v_fma)(-quotient, y, T(v_abs)(x));
        VF result = T(v_copysign)(T(v_select)(residue < 0, residue + y, residue), x);
        const MASK hard = ~((quotient < 1 / EPSILON) & (y < INF));
        if (__builtin_expect(v_any((vi64)hard), 0))
            result = T(v_select)(hard, T(hard_remainder)(x, y), result);
        STORE(F, out, i, T(canonical)(result));
    }
}

V_INLINE VF T(step_toward)(const numbering *values, VF x, VF y)
{
    const VF side = T(v_select)(x == 0, y, x);
    const MASK outward = (x < y) ^ (side < 0);
    const VU number = T(number)(values, T(v_abs)(x)) - ((VU)outward | 1);
    const VF next = T(v_copysign)(T(numbered)(values, number), side);
    return T(nan_where)(T(is_nan)(x) | T(is_nan)(y), T(v_select)(x == y, y, next));
}

KERNEL(T(next_after))
{
    const numbering values = numbering_of(args->element);
    for (size_t i = 0; i < count; i += LANES(F))
        STORE(F, out, i, T(step_toward)(&values, LOAD(F, in[0], i), LOAD(F, in[1], i)));
}

/* Rounds the stored mantissa, then checks the exponent's range: the specification's two steps. */
KERNEL(T(reduce_precision))
{
    const numbering values = numbering_of(args->element);
    const hlo_float_format *format = &hlo_elements[args->element].format;
    const int dropped = format->mantissa_bits - args->mantissa_bits;
    const bool limits_range = args->exponent_bits < format->exponent_bits;
    const int bias = limits_range ? (1 << (args->exponent_bits - 1)) - 1 : 0;
    const SCALAR least = limits_range ? (SCALAR)ldexp(2, -bias) : 0;
    const SCALAR too_large = limits_range ? (SCALAR)ldexp(2, bias) : INF;
    /* Without a mantissa there is no NaN. */
    const VF for_nan = T(v_splat)(args->mantissa_bits > 0 ? (SCALAR)NAN : INF);

    for (size_t i = 0; i < count; i += LANES(F)) {
        const VF x = LOAD(F, in[0], i);
        VF magnitude = T(v_abs)(x);
        if (dropped > 0) {
            VU number = T(number)(&values, magnitude);
            number += (((UNSIGNED)1 << (dropped - 1)) - 1) + (number >> dropped & 1);
            magnitude = T(numbered)(&values, number >> dropped << dropped);
        }
        magnitude = T(v_select)(magnitude >= too_large, T(v_splat)(INF), magnitude);
        const VF reduced = T(v_copysign)(T(zero_below)(magnitude, least), x);
        STORE(F, out, i, T(v_select)(T(is_nan)(x), for_nan, reduced));
    }
}

static const kernel_row T(real_rows)[] = {
    {HLO_K_FLUSH, T(flush)},
    {HLO_K_NONZERO, T(nonzero)},
    {HLO_K_ADD, T(add)},
    {HLO_K_SUBTRACT, T(subtract)},
    {HLO_K_MULTIPLY, T(multiply)},
    {HLO_K_DIVIDE, T(divide)},
    {HLO_K_REMAINDER, T(remainder)},
    {HLO_K_MAXIMUM, T(maximum)},
    {HLO_K_MINIMUM, T(minimum)},
    {HLO_K_NEGATE, T(negate)},
    {HLO_K_ABS, T(abs)},
    {HLO_K_SIGN, T(sign)},
    {HLO_K_SQUARE, T(square)},
    {HLO_K_SQRT, T(sqrt)},
    {HLO_K_FLOOR, T(floor)},
    {HLO_K_CEIL, T(ceil)},
    {HLO_K_ROUND_NEAREST_AFZ, T(round_nearest_afz)},
    {HLO_K_ROUND_NEAREST_EVEN, T(round_nearest_even)},
    {HLO_K_NEXT_AFTER, T(next_after)},
    {HLO_K_REDUCE_PRECISION, T(reduce_precision)},
    {HLO_K_EQUAL, T(equal)},
    {HLO_K_NOT_EQUAL, T(not_equal)},
    {HLO_K_LESS, T(less)},
    {HLO_K_LESS_EQUAL, T(less_equal)},
    {HLO_K_IS_FINITE, T(is_finite)},
    {HLO_K_IS_INF, T(is_inf)},
    {HLO_K_IS_POS_INF, T(is_pos_inf)},
    {HLO_K_IS_NEG_INF, T(is_neg_inf)},
    {HLO_K_NONE, NULL},
};

CALL(T(complex_flush), T(flush)(out, in, 2 * count, args))
CALL(T(complex_add), T(add)(out, in, 2 * count, args))
CALL(T(complex_subtract), T(subtract)(out, in, 2 * count, args))
CALL(T(complex_negate), T(negate)(out, in, 2 * count, args))

V_INLINE MASK T(precedes)(VC x, VC y)
{
    return (x.re < y.re) | ((x.re == y.re) & (x.im < y.im));
}

/* Takes `tie` unless one operand wins. A NaN in any part gives NaN in both. */
V_INLINE VC T(choose)(MASK x_wins, VC x, MASK y_wins, VC y, VC tie)
{
    const MASK nan = T(is_nan)(tie.re) | T(is_nan)(tie.im);
    return (VC){T(nan_where)(nan, T(v_select)(x_wins, x.re, T(v_select)(y_wins, y.re, tie.re))),
                T(nan_where)(nan, T(v_select)(x_wins, x.im, T(v_select)(y_wins, y.im, tie.im)))};
}

BINARY(T(complex_maximum), C,
       T(choose)(T(precedes)(y, x), x, T(precedes)(x, y), y,
                 (VC){T(larger)(x.re, y.re), T(larger)(x.im, y.im)}))
BINARY(T(complex_minimum), C,
       T(choose)(T(precedes)(x, y), x, T(precedes)(y, x), y,
                 (VC){T(smaller)(x.re, y.re), T(smaller)(x.im, y.im)}))
TEST(T(complex_nonzero), C, x.re != 0)
COMPARE(T(complex_equal), C, (x.re == y.re) & (x.im == y.im))
COMPARE(T(complex_not_equal), C, (x.re != y.re) | (x.im != y.im))
COMPARE(T(complex_less), C, T(precedes)(x, y))
COMPARE(T(complex_less_equal), C, (x.re < y.re) | ((x.re == y.re) & (x.im <= y.im)))
MAP_2(T(complex), F, C, ((VC){x, y}))
MAP_1(T(real), C, F, x.re)
MAP_1(T(imag), C, F, x.im)
UNARY(T(conj), C, ((VC){x.re, -x.im}))

static const kernel_row T(complex_rows)[] = {
    {HLO_K_FLUSH, T(complex_flush)},
    {HLO_K_NONZERO, T(complex_nonzero)},
    {HLO_K_ADD, T(complex_add)},
    {HLO_K_SUBTRACT, T(complex_subtract)},
    {HLO_K_MAXIMUM, T(complex_maximum)},
    {HLO_K_MINIMUM, T(complex_minimum)},
    {HLO_K_NEGATE, T(complex_negate)},
    {HLO_K_EQUAL, T(complex_equal)},
    {HLO_K_NOT_EQUAL, T(complex_not_equal)},
    {HLO_K_LESS, T(complex_less)},
    {HLO_K_LESS_EQUAL, T(complex_less_equal)},
    {HLO_K_COMPLEX, T(complex)},
    {HLO_K_REAL, T(real)},
    {HLO_K_IMAG, T(imag)},
    {HLO_K_CONJ, T(conj)},
    {HLO_K_NONE, NULL},
};

static void ADD_KERNELS(hlo_kernels *kernels, hlo_compute real, hlo_compute complex)
{
    add_rows(kernels, real, T(real_rows));
    add_rows(kernels, complex, T(complex_rows));
}

#undef ADD_KERNELS
#undef BITS
#undef C
#undef SCALAR
#undef LEAST_NORMAL
#undef EPSILON
