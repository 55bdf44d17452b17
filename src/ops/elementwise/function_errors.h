/* The error that a right backend may have in each kind of function, for the rows to name.
 * tests/verdicts/function_errors.py holds XLA and IREE to these. */
#ifndef HLO_OPS_ELEMENTWISE_FUNCTION_ERRORS_H
#define HLO_OPS_ELEMENTWISE_FUNCTION_ERRORS_H

#include "ir/op_def.h"

extern const hlo_function_error hlo_quotient_error, hlo_elementary_error, hlo_composite_error,
    hlo_log1p_error, hlo_cbrt_error, hlo_exp_error, hlo_power_error, hlo_sine_error,
    hlo_tangent_error, hlo_angle_error, hlo_erf_inv_error, hlo_lgamma_error, hlo_digamma_error,
    hlo_series_error;

#endif
