/* A quick measure of an op's own error, for every op of a run. It is no verdict. */
#ifndef HLO_JUDGE_DIVERGE_SCREENING_H
#define HLO_JUDGE_DIVERGE_SCREENING_H

#include "judge/diverge/trial.h"

/* Estimates the excess of a trial of one op, whose actual results were computed amid other ops. So
 * it lets pass what the backend gains by using the operands before they were rounded. */
hloref_error *hlo_screen_op(const hlo_trial *trial, double *out_excess);

#endif
