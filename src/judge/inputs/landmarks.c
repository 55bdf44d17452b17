#include "judge/inputs/landmarks.h"

#include <math.h>
#include <string.h>

#define POINTS(...) .points = ((const double[]){__VA_ARGS__, 0})
#define WITHIN(low, high) .domains = {{low, high}}
#define BINARY(...) .is_binary = true, .domains = {__VA_ARGS__}

/* The last two are the f32 and the f64 that lie nearest to a multiple of pi / 2. */
static const double angles[] = {M_PI_4, M_PI_2,      M_PI, 3 * M_PI_2,     2 * M_PI,
                                355,    1024 * M_PI, 1e22, 0x1.f37c8ap+95, 0x1.6ac5b262ca1ffp+849,
                                0};
static const double halves[] = {1.5, 2.5, 3.5, 0};

const hlo_landmarks hlo_kernel_landmarks[HLO_KERNEL_COUNT] = {
    [HLO_K_NARROW] = {WITHIN(-100, 100), .points = halves, .is_rounding = true},
    [HLO_K_FLOOR] = {WITHIN(-8, 8), .points = halves},
    [HLO_K_CEIL] = {WITHIN(-8, 8), .points = halves},
    [HLO_K_ROUND_NEAREST_AFZ] = {WITHIN(-8, 8), .points = halves},
    [HLO_K_ROUND_NEAREST_EVEN] = {WITHIN(-8, 8), .points = halves},
    [HLO_K_REMAINDER] = {BINARY({-100, 100}, {-8, 8})},

    [HLO_K_SQRT] = {WITHIN(0x1p-4, 4), POINTS(4, 9), .hard = "sqrt"},
    [HLO_K_RSQRT] = {WITHIN(0x1p-4, 4), POINTS(4, 0.25), .hard = "rsqrt"},
    [HLO_K_CBRT] = {WITHIN(-8, 8), POINTS(8, 27, 0.125), .hard = "cbrt"},
    [HLO_K_POW] = {BINARY({0x1p-4, 4}, {-4, 4}), POINTS(10, 1.5), .hard = "pow"},

    [HLO_K_EXP] = {WITHIN(-4, 4), POINTS(M_LN2, M_LN2 / 2), .hard = "exp", .is_exponential = true},
    [HLO_K_EXPM1] = {WITHIN(-4, 4), POINTS(M_LN2, M_LN2 / 2), .hard = "expm1",
                     .is_exponential = true},
    [HLO_K_LOGISTIC] = {WITHIN(-8, 8), .hard = "logistic", .is_exponential = true},
    [HLO_K_SINH] = {WITHIN(-4, 4), .hard = "sinh", .is_exponential = true},
    [HLO_K_COSH] = {WITHIN(-4, 4), .hard = "cosh", .is_exponential = true},
    [HLO_K_TANH] = {WITHIN(-4, 4), .hard = "tanh", .is_exponential = true},
    [HLO_K_LOG] = {WITHIN(0x1p-4, 4), POINTS(M_E, M_SQRT2, M_SQRT1_2), .hard = "log"},
    [HLO_K_LOG1P] = {WITHIN(-0.9375, 4), POINTS(M_E - 1, M_SQRT2 - 1), .hard = "log1p"},
    [HLO_K_ASINH] = {WITHIN(-8, 8), .hard = "asinh"},
    [HLO_K_ACOSH] = {WITHIN(1, 8), .hard = "acosh"},
    [HLO_K_ATANH] = {WITHIN(-0.9375, 0.9375), .hard = "atanh"},

    [HLO_K_SIN] = {WITHIN(-8, 8), .points = angles, .hard = "sin"},
    [HLO_K_COS] = {WITHIN(-8, 8), .points = angles, .hard = "cos"},
    [HLO_K_TAN] = {WITHIN(-8, 8), .points = angles, .hard = "tan"},
    [HLO_K_ASIN] = {WITHIN(-1, 1), POINTS(M_SQRT1_2), .hard = "asin"},
    [HLO_K_ACOS] = {WITHIN(-1, 1), POINTS(M_SQRT1_2), .hard = "acos"},
    [HLO_K_ATAN] = {WITHIN(-8, 8), POINTS(M_SQRT2 - 1, M_SQRT2 + 1), .hard = "atan"},
    [HLO_K_ATAN2] = {BINARY({-4, 4}, {-4, 4}), .hard = "atan2"},

    /* The points are where erf reaches 1, and erfc leaves the normal and the subnormal numbers, in
     * f32 and in f64. */
    [HLO_K_ERF] = {WITHIN(-4, 4), POINTS(3.9192059, 5.9215872), .hard = "erf"},
    [HLO_K_ERFC] = {WITHIN(-4, 8), POINTS(9.194549, 10.054195, 26.543258, 27.226017),
                    .hard = "erfc"},
    [HLO_K_ERF_INV] = {WITHIN(-0.9375, 0.9375), POINTS(0.99, 0.999999), .hard = "erf_inv"},
    /* Roots and poles. */
    [HLO_K_LGAMMA] = {WITHIN(0x1p-4, 8),
                      POINTS(2.4570247382208006, 2.7476826467274127, 3.14358088834998,
                             3.955294284858598, 1.4616321449683622, 4, 100),
                      .hard = "lgamma"},
    [HLO_K_DIGAMMA] = {WITHIN(0x1p-4, 8),
                       POINTS(1.4616321449683622, 0.5040830082644554, 1.5734984731623904,
                              2.6107208684441447, 4, 100),
                       .hard = "digamma"},
    [HLO_K_POLYGAMMA] = {BINARY({0, 6}, {0x1p-4, 8}), POINTS(4, 2.5), .hard = "polygamma",
                         .has_order = true},
    [HLO_K_ZETA] = {BINARY({1.0625, 8}, {0x1p-4, 8}), POINTS(4, 2.5), .hard = "zeta"},
    /* Its maximum, and where the usual approximations meet. */
    [HLO_K_BESSEL_I1E] = {WITHIN(-16, 16), POINTS(1.5451272, 8), .hard = "bessel_i1e"},
};

hlo_kernel hlo_landmark_kernel(const hlo_op_def *def)
{
    const bool rounds = !def->kernel && def->accuracy == HLO_CORRECTLY_ROUNDED;
    return def->tile && rounds ? HLO_K_NARROW : (hlo_kernel)def->kernel;
}

hlo_hard_inputs hlo_hard_inputs_named(const char *name)
{
    const hlo_hard_inputs *file = hlo_hard_input_files;
    while (file->name && (!name || strcmp(file->name, name) != 0))
        file++;
    return *file;
}
