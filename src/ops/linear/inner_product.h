/* One result of a contraction by itself, from its two lines. For HLO_MATMUL_WIDE. */
#ifndef HLO_OPS_LINEAR_INNER_PRODUCT_H
#define HLO_OPS_LINEAR_INNER_PRODUCT_H

#include <stdalign.h>

#include "ops/linear/contraction.h"

enum { HLO_LINE_CHUNK = 1024 };

/* Bounds the error of a sum in which no term meets more additions than these, relative to the sum
 * of the terms' magnitudes. It allows for the rounding of the norms and of the test itself. */
static inline double hlo_error_ratio(int64_t additions)
{
    return ((double)additions + 2) * 0x1.01p-53;
}

static inline bool hlo_lines_are_contiguous(const hlo_contraction *contraction, hlo_party party)
{
    const hlo_axes *depth = &contraction->depth;
    return depth->rank == 0 || (depth->rank == 1 && depth->items[0].strides[party] == 1);
}

/* Writes `count` elements of a line as f64, from `first` on, as the kernel `widen` does. */
void hlo_widen_line(const hlo_contraction *contraction, hlo_party party, const char *line,
                    int64_t first, int count, double *to, double *squares);

/* `lines` has the address of each party's first element. */
double hlo_inner_magnitude(const hlo_contraction *contraction, const char *const lines[2]);
/* Correctly rounded, to nearest or to odd. */
float hlo_inner_product(const hlo_contraction *contraction, const char *const lines[2],
                        bool to_odd);

#endif
