/* Whether a tensor matches its golden values, in linear time and without allocating. For the full
 * account of how it differs, see differences.h. */
#ifndef HLO_JUDGE_COMPARE_COMPARE_H
#define HLO_JUDGE_COMPARE_COMPARE_H

#include "judge/compare/element_error.h"

/* All zeros means no difference. Indices count in row-major order. */
typedef struct {
    int64_t failures, first_failure;
    uint64_t max_ulp; /* UINT64_MAX if an infinity or a NaN is unmatched; 0 for integers */
    int64_t worst;    /* the first element that is max_ulp away */
} hlo_comparison;

/* The two must have one element type and shape; their layouts may differ. */
hlo_comparison hlo_compare(const hlo_value *actual, const hlo_value *golden,
                           const hlo_tolerance *tolerance);

/* Fails with HLOREF_CHECK_FAILED if the types differ or an element does not pass. */
hloref_error *hlo_expect_within(const hlo_value *actual, const hlo_value *golden,
                                const hlo_tolerance *tolerance);

#endif
