/* Constants as balls.
 * Written by tools/ball_tables.py; do not edit. */
#ifndef HLO_KERNELS_MATH_BALL_TABLES_H
#define HLO_KERNELS_MATH_BALL_TABLES_H

#include "kernels/math/ball.h"

/* pi. */
extern const hlo_ball hlo_ball_pi;

/* log 2: 64 bits, and the rest. */
extern const hlo_ball hlo_ball_ln2[2];

/* 1 / n!. */
extern const hlo_ball hlo_inverse_factorials[34];

/* 1 / (2n + 1). */
extern const hlo_ball hlo_inverse_odds[25];

/* 2 / pi in base 2^64, from the zero before the point. */
extern const uint64_t hlo_two_over_pi[21];

#endif
