/* The integer kernels for lanes of BITS bits; included once per width, so T(add) is add_8 to
 * add_64. Whatever can overflow is computed on unsigned lanes, and serves both signs. */
#define T(name) PASTE(name##_, BITS)
#define U PASTE(u, BITS)
#define S PASTE(i, BITS)
#define VU VECTOR(U)
#define VS VECTOR(S)
#define UNSIGNED PASTE(PASTE(uint, BITS), _t)
#define SIGNED PASTE(PASTE(int, BITS), _t)
#define SELECT PASTE(v_select_, U)
#define ONES ((UNSIGNED)-1)

/* Only 8-bit lanes hold narrower elements; for the others this is a constant. */
V_INLINE int T(width)(const hlo_kernel_args *args)
{
    return BITS == 8 ? element_bits(args) : BITS;
}

V_INLINE VU T(own_bits)(VU x, int width)
{
    return x & (UNSIGNED)(ONES >> (BITS - width));
}

/* Gives 0 from `width` up. x86 has no shift by a vector of small lanes, so those go bit by bit. */
V_INLINE VU T(shift)(VU x, VU amount, int width, bool left)
{
    if (BITS >= 32) {
        x = left ? x << (amount & (BITS - 1)) : x >> (amount & (BITS - 1));
    } else {
#pragma GCC unroll 4
        for (int step = 1; step < BITS; step *= 2)
            x = SELECT((amount & (UNSIGNED)step) == 0, x, left ? x << step : x >> step);
    }
    return x & (VU)(amount < (UNSIGNED)width);
}

V_INLINE VU T(shift_in_sign)(VU x, VU amount, int width)
{
    const VU sign = (VU)((x & (UNSIGNED)((UNSIGNED)1 << (width - 1))) != 0);
    return T(shift)(T(own_bits)(x ^ sign, width), amount, width, false) ^ sign;
}

V_INLINE VU T(count_ones)(VU x)
{
    x -= x >> 1 & (UNSIGNED)(ONES / 3);
    x = (x & (UNSIGNED)(ONES / 5)) + (x >> 2 & (UNSIGNED)(ONES / 5));
    x = (x + (x >> 4)) & (UNSIGNED)(ONES / 17);
#pragma GCC unroll 3
    for (int step = 8; step < BITS; step *= 2)
        x += x >> step;
    return x & 0x7F;
}

V_INLINE VU T(count_zeros_above)(VU x, int width)
{
#pragma GCC unroll 6
    for (int step = 1; step < BITS; step *= 2)
        x |= x >> step;
    return T(count_ones)(T(own_bits)(~x, width));
}

V_INLINE VU T(raise)(VU base, VU exponent)
{
    VU power = PASTE(v_splat_, U)(1);
    for (; v_any((vi64)(exponent != 0)); exponent >>= 1) {
        power = SELECT((exponent & 1) == 0, power, power * base);
        base *= base;
    }
    return power;
}

/* A negative power truncates to 0, unless the base is 1 or -1 and so only parity matters. */
V_INLINE VU T(raise_signed)(VU base, VU exponent)
{
    const VS negative = (VS)exponent < 0;
    const VS vanishes = negative & (base != 1) & (base != ONES);
    return T(raise)(base, SELECT(negative, exponent & 1, exponent)) & (VU)~vanishes;
}

BINARY(T(add), U, x + y)
BINARY(T(subtract), U, x - y)
BINARY(T(multiply), U, (x * y))
UNARY(T(negate), U, -x)
UNARY(T(square), U, (x * x))
BINARY(T(bit_and), U, (x & y))
BINARY(T(bit_or), U, x | y)
BINARY(T(bit_xor), U, x ^ y)
UNARY(T(bit_not), U, ~x)
BINARY(T(shift_left), U, T(shift)(x, y, T(width)(args), true))
BINARY(T(shift_right_logical), U,
       T(shift)(T(own_bits)(x, T(width)(args)), y, T(width)(args), false))
BINARY(T(shift_right_arithmetic), U, T(shift_in_sign)(x, y, T(width)(args)))
UNARY(T(popcnt), U, T(count_ones)(T(own_bits)(x, T(width)(args))))
UNARY(T(count_leading_zeros), U, T(count_zeros_above)(x, T(width)(args)))
TEST(T(nonzero), U, x != 0)
COMPARE(T(equal), U, x == y)
COMPARE(T(not_equal), U, x != y)

SCALAR_BINARY(T(divide_unsigned), UNSIGNED, y == 0 ? ONES : x / y)
SCALAR_BINARY(T(remainder_unsigned), UNSIGNED, y == 0 ? x : x % y)
SCALAR_BINARY(T(mulhi_unsigned), UNSIGNED, high_product_unsigned(x, y, T(width)(args)))
BINARY(T(maximum_unsigned), U, SELECT(x > y, x, y))
BINARY(T(minimum_unsigned), U, SELECT(x < y, x, y))
UNARY(T(abs_unsigned), U, x)
UNARY(T(sign_unsigned), U, (VU)(x != 0) & 1)
BINARY(T(power_unsigned), U, T(raise)(x, y))
COMPARE(T(less_unsigned), U, x < y)
COMPARE(T(less_equal_unsigned), U, x <= y)

SCALAR_BINARY(T(divide_signed), SIGNED, y == 0 ? -1 : y == -1 ? (SIGNED)(0 - (UNSIGNED)x) : x / y)
SCALAR_BINARY(T(remainder_signed), SIGNED, y == 0 ? x : y == -1 ? 0 : x % y)
SCALAR_BINARY(T(mulhi_signed), SIGNED, high_product_signed(x, y, T(width)(args)))
BINARY(T(maximum_signed), U, SELECT((VS)x > (VS)y, x, y))
BINARY(T(minimum_signed), U, SELECT((VS)x < (VS)y, x, y))
UNARY(T(abs_signed), U, SELECT((VS)x < 0, -x, x))
UNARY(T(sign_signed), S, (x < 0) - (x > 0))
BINARY(T(power_signed), U, T(raise_signed)(x, y))
COMPARE(T(less_signed), S, x < y)
COMPARE(T(less_equal_signed), S, x <= y)

static const kernel_row T(rows_of_either_sign)[] = {
    {HLO_K_ADD, T(add)},
    {HLO_K_SUBTRACT, T(subtract)},
    {HLO_K_MULTIPLY, T(multiply)},
    {HLO_K_NEGATE, T(negate)},
    {HLO_K_SQUARE, T(square)},
    {HLO_K_AND, T(bit_and)},
    {HLO_K_OR, T(bit_or)},
    {HLO_K_XOR, T(bit_xor)},
    {HLO_K_NOT, T(bit_not)},
    {HLO_K_SHIFT_LEFT, T(shift_left)},
    {HLO_K_SHIFT_RIGHT_LOGICAL, T(shift_right_logical)},
    {HLO_K_SHIFT_RIGHT_ARITHMETIC, T(shift_right_arithmetic)},
    {HLO_K_POPCNT, T(popcnt)},
    {HLO_K_COUNT_LEADING_ZEROS, T(count_leading_zeros)},
    {HLO_K_NONZERO, T(nonzero)},
    {HLO_K_EQUAL, T(equal)},
    {HLO_K_NOT_EQUAL, T(not_equal)},
    {HLO_K_NONE, NULL},
};

static const kernel_row T(rows_signed)[] = {
    {HLO_K_DIVIDE, T(divide_signed)},
    {HLO_K_REMAINDER, T(remainder_signed)},
    {HLO_K_MULHI, T(mulhi_signed)},
    {HLO_K_MAXIMUM, T(maximum_signed)},
    {HLO_K_MINIMUM, T(minimum_signed)},
    {HLO_K_ABS, T(abs_signed)},
    {HLO_K_SIGN, T(sign_signed)},
    {HLO_K_POW, T(power_signed)},
    {HLO_K_LESS, T(less_signed)},
    {HLO_K_LESS_EQUAL, T(less_equal_signed)},
    {HLO_K_NONE, NULL},
};

static const kernel_row T(rows_unsigned)[] = {
    {HLO_K_DIVIDE, T(divide_unsigned)},
    {HLO_K_REMAINDER, T(remainder_unsigned)},
    {HLO_K_MULHI, T(mulhi_unsigned)},
    {HLO_K_MAXIMUM, T(maximum_unsigned)},
    {HLO_K_MINIMUM, T(minimum_unsigned)},
    {HLO_K_ABS, T(abs_unsigned)},
    {HLO_K_SIGN, T(sign_unsigned)},
    {HLO_K_POW, T(power_unsigned)},
    {HLO_K_LESS, T(less_unsigned)},
    {HLO_K_LESS_EQUAL, T(less_equal_unsigned)},
    {HLO_K_NONE, NULL},
};

static void ADD_KERNELS(hlo_kernels *kernels)
{
    add_rows(kernels, PASTE(HLO_COMPUTE_I, BITS), T(rows_of_either_sign));
    add_rows(kernels, PASTE(HLO_COMPUTE_I, BITS), T(rows_signed));
    add_rows(kernels, PASTE(HLO_COMPUTE_U, BITS), T(rows_of_either_sign));
    add_rows(kernels, PASTE(HLO_COMPUTE_U, BITS), T(rows_unsigned));
}

#undef ADD_KERNELS
#undef BITS
