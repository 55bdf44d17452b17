/* The folds of integers of BITS bits, and the search. Included once per width, so T(add) is add_8
 * to add_64. ADD_FOLDS enters them in a table. */
#define T(name) PASTE(name##_, BITS)
#define VU PASTE(vu, BITS)
#define VS PASTE(vi, BITS)
#define SELECT PASTE(v_select_u, BITS)
#define SELECT_SIGNED PASTE(v_select_i, BITS)
#define ONES PASTE(PASTE(UINT, BITS), _MAX)
#define INTEGER_FOLD(name, identity, expression) \
    FOLD(name, INTEGERS, BITS / 8, VU, PASTE(v_splat_u, BITS)(identity), expression)

INTEGER_FOLD(T(add), 0, x + y)
INTEGER_FOLD(T(multiply), 1, (x * y))
INTEGER_FOLD(T(all), ONES, (x & y))
INTEGER_FOLD(T(any), 0, x | y)
INTEGER_FOLD(T(odd), 0, x ^ y)
INTEGER_FOLD(T(maximum_unsigned), 0, SELECT(x > y, x, y))
INTEGER_FOLD(T(minimum_unsigned), ONES, SELECT(x < y, x, y))
FOLD(T(maximum_signed), INTEGERS, BITS / 8, VS, PASTE(v_splat_u, BITS)(ONES / 2 + 1),
     SELECT_SIGNED(x > y, x, y))
FOLD(T(minimum_signed), INTEGERS, BITS / 8, VS, PASTE(v_splat_u, BITS)(ONES / 2),
     SELECT_SIGNED(x < y, x, y))

#if BITS >= 32
/* Backwards and without a branch, so that each lane ends with its first match. The padding may
 * match too, but only beyond the length. Among floats, any NaN matches. */
V_INLINE void T(search)(const hlo_fold_args *args, bool is_float)
{
    typedef PASTE(PASTE(int, BITS), _t) integer;
    typedef PASTE(vf, BITS) floats;
    enum { LANES = V_LANES(integer), BYTES = sizeof(integer) };
    const int64_t length = (int64_t)args->length, last = (length - 1) / LANES * LANES;
    const VS lasts = (VS){PASTE(V_INDICES_f, BITS)(V_INDEX)} + (integer)last;
    for (size_t g = 0; g < args->groups; g++) {
        const char *row = (const char *)args->operand + g * args->length * BYTES;
        const VS total = (VS){0} + ((const integer *)args->totals)[g];
        VS found = (VS){0} + (integer)length, places = lasts;
        for (int64_t i = last; i >= 0; i -= LANES, places -= LANES) {
            const VS x = PASTE(v_load_i, BITS)(row + i * BYTES);
            const VS matches = is_float
                                   ? ((floats)x == (floats)total) | PASTE(is_nan_f, BITS)((floats)x)
                                   : x == total;
            found = SELECT_SIGNED(matches, places, found);
        }
        const int64_t first = ((VS)merge_lanes((fold_type){.total_bytes = BYTES},
                                               PASTE(T(minimum_signed), _step), (vu8)found))[0];
        args->positions[g] = first < length ? first : length;
    }
}

static void T(search_integers)(const hlo_fold_args *args)
{
    T(search)(args, false);
}

static void T(search_floats)(const hlo_fold_args *args)
{
    T(search)(args, true);
}
#endif

static void ADD_FOLDS(hlo_kernels *kernels, hlo_compute compute, bool is_signed)
{
    kernels->fold[HLO_K_ADD][compute] = T(add);
    kernels->fold[HLO_K_MULTIPLY][compute] = T(multiply);
    kernels->fold[HLO_K_AND][compute] = T(all);
    kernels->fold[HLO_K_OR][compute] = T(any);
    kernels->fold[HLO_K_XOR][compute] = T(odd);
    kernels->fold[HLO_K_MAXIMUM][compute] = is_signed ? T(maximum_signed) : T(maximum_unsigned);
    kernels->fold[HLO_K_MINIMUM][compute] = is_signed ? T(minimum_signed) : T(minimum_unsigned);
#if BITS >= 32
    kernels->fold[HLO_FOLD_SEARCH][compute] = T(search_integers);
    kernels->fold[HLO_FOLD_SEARCH][PASTE(HLO_COMPUTE_F, BITS)] = T(search_floats);
#endif
}

#undef ADD_FOLDS
#undef BITS
