/* Elementary and special functions. Each is evaluated directly, never by decomposition. */
#include <math.h>

#include "ops/elementwise/elementwise_rows.h"
#include "ops/elementwise/function_errors.h"

enum { REAL_OR_COMPLEX = HLO_FLOAT | HLO_COMPLEX };

/* A correctly rounded result is the best there is, so a real function meets any request. */
static hloref_error *check_result_accuracy(const hlo_op *op)
{
    enum { COMPLEX_ULPS = 2 };
    const hlo_fields wanted = hlo_get_fields(op->attrs, "result_accuracy");
    const hlo_element element = hlo_result_type(op, 0)->element;
    const double relative = ldexp(COMPLEX_ULPS, -hlo_elements[element].format.mantissa_bits);
    if (!hlo_element_is(element, HLO_COMPLEX) ||
        hlo_get_integer(wanted, "mode", HLO_MODE_DEFAULT) != HLO_MODE_TOLERANCE ||
        hlo_get_integer(wanted, "ulps", 0) >= COMPLEX_ULPS ||
        hlo_get_float(wanted, "rtol", 0) >= relative)
        return NULL;
    return hlo_unsupported(
        "result_accuracy asks for more than the %d ULP that hloref promises on %s", COMPLEX_ULPS,
        hlo_elements[element].name);
}

static const hlo_attr_schema accuracy_attrs[] = {
    {.name = "result_accuracy",
     .kind = HLO_ATTR_DICT,
     .mnemonic = "result_accuracy",
     .fields = HLO_SCHEMA({.name = "atol", .kind = HLO_ATTR_FLOAT},
                          {.name = "rtol", .kind = HLO_ATTR_FLOAT},
                          {.name = "ulps", .kind = HLO_ATTR_INTEGER},
                          {.name = "mode",
                           .kind = HLO_ATTR_ENUM,
                           .mnemonic = "result_accuracy_mode",
                           .choices = HLO_CHOICES("DEFAULT", "HIGHEST", "TOLERANCE")})},
    {0},
};

#define MATHS(name, dialects, classes, id)                                                         \
    HLO_ELEMENTWISE(name, dialects, 1, classes),                                                   \
        .attrs = accuracy_attrs, .infer = hlo_infer_maths, .check_support = check_result_accuracy, \
        .tile = hlo_tile_by_row, .kernel = (id)
#define FUNCTION(name, dialects, classes, id) \
    MATHS(name, dialects, classes, id), .accuracy = HLO_ROUNDED_FUNCTION

const hlo_op_def hlo_maths_ops[] = {
    {FUNCTION("exponential", HLO_CORE, REAL_OR_COMPLEX, HLO_K_EXP), .error = &hlo_exp_error,
     .summary = "e^x"},
    {FUNCTION("exponential_minus_one", HLO_CORE, REAL_OR_COMPLEX, HLO_K_EXPM1),
     .error = &hlo_composite_error, .summary = "e^x - 1"},
    {FUNCTION("log", HLO_CORE, REAL_OR_COMPLEX, HLO_K_LOG), .error = &hlo_elementary_error,
     .summary = "Natural logarithm"},
    {FUNCTION("log_plus_one", HLO_CORE, REAL_OR_COMPLEX, HLO_K_LOG1P), .error = &hlo_log1p_error,
     .summary = "log(1 + x)"},
    {FUNCTION("logistic", HLO_CORE, REAL_OR_COMPLEX, HLO_K_LOGISTIC), .error = &hlo_composite_error,
     .summary = "1 / (1 + e^-x)"},
    {FUNCTION("rsqrt", HLO_CORE, REAL_OR_COMPLEX, HLO_K_RSQRT), .error = &hlo_elementary_error,
     .summary = "1 / sqrt(x)"},
    {FUNCTION("cbrt", HLO_CORE, REAL_OR_COMPLEX, HLO_K_CBRT), .error = &hlo_cbrt_error,
     .summary = "Cube root"},
    {FUNCTION("sine", HLO_CORE, REAL_OR_COMPLEX, HLO_K_SIN), .error = &hlo_sine_error,
     .summary = "Sine"},
    {FUNCTION("cosine", HLO_CORE, REAL_OR_COMPLEX, HLO_K_COS), .error = &hlo_sine_error,
     .summary = "Cosine"},
    {FUNCTION("tan", HLO_ANY_HLO, REAL_OR_COMPLEX, HLO_K_TAN), .error = &hlo_tangent_error,
     .summary = "Tangent"},
    {FUNCTION("asin", HLO_CHLO | HLO_MHLO, REAL_OR_COMPLEX, HLO_K_ASIN), .error = &hlo_angle_error,
     .summary = "Inverse sine"},
    {FUNCTION("acos", HLO_CHLO | HLO_MHLO, REAL_OR_COMPLEX, HLO_K_ACOS), .error = &hlo_angle_error,
     .summary = "Inverse cosine"},
    {FUNCTION("atan", HLO_CHLO, REAL_OR_COMPLEX, HLO_K_ATAN), .error = &hlo_angle_error,
     .summary = "Inverse tangent"},
    {FUNCTION("sinh", HLO_CHLO | HLO_MHLO, REAL_OR_COMPLEX, HLO_K_SINH), .error = &hlo_power_error,
     .summary = "Hyperbolic sine"},
    {FUNCTION("cosh", HLO_CHLO | HLO_MHLO, REAL_OR_COMPLEX, HLO_K_COSH), .error = &hlo_power_error,
     .summary = "Hyperbolic cosine"},
    {FUNCTION("tanh", HLO_CORE, REAL_OR_COMPLEX, HLO_K_TANH), .error = &hlo_elementary_error,
     .summary = "Hyperbolic tangent"},
    {FUNCTION("asinh", HLO_CHLO | HLO_MHLO, REAL_OR_COMPLEX, HLO_K_ASINH),
     .error = &hlo_composite_error, .summary = "Inverse hyperbolic sine"},
    {FUNCTION("acosh", HLO_CHLO | HLO_MHLO, REAL_OR_COMPLEX, HLO_K_ACOSH),
     .error = &hlo_composite_error, .summary = "Inverse hyperbolic cosine"},
    {FUNCTION("atanh", HLO_CHLO | HLO_MHLO, REAL_OR_COMPLEX, HLO_K_ATANH),
     .error = &hlo_log1p_error, .summary = "Inverse hyperbolic tangent"},
    {FUNCTION("_asin_acos_kernel", HLO_CHLO, HLO_COMPLEX, HLO_K_ASIN_ACOS_KERNEL),
     .error = &hlo_elementary_error, .summary = "What complex asin and acos share"},
    {FUNCTION("erf", HLO_CHLO | HLO_MHLO, HLO_FLOAT, HLO_K_ERF), .error = &hlo_elementary_error,
     .summary = "Error function"},
    {FUNCTION("erfc", HLO_CHLO, HLO_FLOAT, HLO_K_ERFC), .error = &hlo_power_error,
     .summary = "1 - erf(x)"},
    {FUNCTION("erf_inv", HLO_CHLO, HLO_FLOAT, HLO_K_ERF_INV), .error = &hlo_erf_inv_error,
     .summary = "Inverse error function"},
    {FUNCTION("lgamma", HLO_CHLO, HLO_FLOAT, HLO_K_LGAMMA), .error = &hlo_lgamma_error,
     .summary = "Logarithm of the gamma function's magnitude"},
    {FUNCTION("digamma", HLO_CHLO, HLO_FLOAT, HLO_K_DIGAMMA), .error = &hlo_digamma_error,
     .summary = "Derivative of lgamma"},
    {FUNCTION("bessel_i1e", HLO_CHLO, HLO_FLOAT, HLO_K_BESSEL_I1E), .error = &hlo_series_error,
     .summary = "Scaled modified Bessel function of order 1"},
    {MATHS("sqrt", HLO_CORE, REAL_OR_COMPLEX, HLO_K_SQRT), .accuracy = HLO_CORRECTLY_ROUNDED,
     .summary = "Square root"},
    {HLO_ELEMENTWISE("power", HLO_CORE, 2, HLO_NUMBER), HLO_BROADCASTS("power"),
     HLO_BY_KERNEL(HLO_K_POW), .accuracy = HLO_ROUNDED_FUNCTION, .error = &hlo_power_error,
     .summary = "Power"},
    {HLO_ELEMENTWISE("atan2", HLO_CORE, 2, REAL_OR_COMPLEX), HLO_BROADCASTS("atan2"),
     HLO_BY_KERNEL(HLO_K_ATAN2), .accuracy = HLO_ROUNDED_FUNCTION, .error = &hlo_angle_error,
     .summary = "Angle of the point (second, first)"},
    {HLO_ELEMENTWISE("zeta", HLO_CHLO, 2, HLO_FLOAT), HLO_BROADCASTS("zeta"),
     HLO_BY_KERNEL(HLO_K_ZETA), .accuracy = HLO_ROUNDED_FUNCTION, .error = &hlo_series_error,
     .summary = "Hurwitz zeta function"},
    {HLO_ELEMENTWISE("polygamma", HLO_CHLO, 2, HLO_FLOAT), HLO_BROADCASTS("polygamma"),
     HLO_BY_KERNEL(HLO_K_POLYGAMMA), .accuracy = HLO_ROUNDED_FUNCTION, .error = &hlo_series_error,
     .summary = "n-th derivative of digamma"},
    {0},
};
