/* The comparison behind the check ops, for other families to reuse. */
#ifndef HLO_OPS_SYSTEM_CHECK_OPS_H
#define HLO_OPS_SYSTEM_CHECK_OPS_H

#include "tensor/value.h"

/* Fails with HLOREF_CHECK_FAILED unless all elements are equal by IEEE 754's ==. The two must
 * have one type. */
hloref_error *hlo_expect_equal(const hloref_context *context, const hlo_value *actual,
                               const hlo_value *expected);

/* Says that `failures` elements differ, and shows the one at the row-major index `first`. */
HLO_MAKES_ERROR hloref_error *hlo_report_differences(const hlo_value *actual,
                                                     const hlo_value *expected, int64_t first,
                                                     int64_t failures);

#endif
