/* The elementary functions in ball arithmetic, to about 2^-120. */
#ifndef HLO_KERNELS_ELEMENTARY_ELEMENTARY_BALLS_H
#define HLO_KERNELS_ELEMENTARY_ELEMENTARY_BALLS_H

#include "kernels/math/ball.h"

/* These suit hlo_enclosure_fn. */
hlo_ball hlo_enclose_exp(double x);
hlo_ball hlo_enclose_expm1(double x);
hlo_ball hlo_enclose_logistic(double x);
hlo_ball hlo_enclose_sinh(double x);
hlo_ball hlo_enclose_cosh(double x);
hlo_ball hlo_enclose_tanh(double x);
hlo_ball hlo_enclose_log(double x);
hlo_ball hlo_enclose_log1p(double x);
hlo_ball hlo_enclose_asinh(double x);
hlo_ball hlo_enclose_acosh(double x);
hlo_ball hlo_enclose_atanh(double x);
hlo_ball hlo_enclose_pow(double x, double y);
hlo_ball hlo_enclose_rsqrt(double x);
hlo_ball hlo_enclose_cbrt(double x);
hlo_ball hlo_enclose_sin(double x);
hlo_ball hlo_enclose_cos(double x);
hlo_ball hlo_enclose_tan(double x);
hlo_ball hlo_enclose_asin(double x);
hlo_ball hlo_enclose_acos(double x);
hlo_ball hlo_enclose_atan(double x);
hlo_ball hlo_enclose_atan2(double y, double x);

#endif
