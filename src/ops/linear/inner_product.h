/* One result of a contraction by itself, from its two lines. For HLO_MATMUL_WIDE and
 * HLO_MATMUL_SPLIT. */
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

bool hlo_lines_are_contiguous(const hlo_contraction *contraction, hlo_party party);

/* Gives `count` elements of a line from `first` on, contiguous and as they are stored. It copies
 * them to the buffer if it must. */
const void *hlo_gather_line(const hlo_contraction *contraction, hlo_party party, const char *line,
                            int64_t first, int count, void *buffer);
/* Writes `count` elements of a line as f64, from `first` on, as the kernel `widen` does. */
void hlo_widen_line(const hlo_contraction *contraction, hlo_party party, const char *line,
                    int64_t first, int count, double *to, double *squares);

/* The two lines of one result. */
typedef struct {
    const char *starts[2]; /* by party */
    /* The rest may be 0. The caller may have all of the first party's line from hlo_widen_line, and
     * all of the other's from hlo_gather_line. */
    hlo_party first_party;
    const double *widened;
    const void *gathered;
    double norms; /* with those two, a bound on the magnitude that is worth a try */
} hlo_line_pair;

/* The sum of the terms' magnitudes. */
double hlo_inner_magnitude(const hlo_contraction *contraction, const hlo_line_pair *pair);
/* Correctly rounded, in the result's type. `to_odd` is as in hlo_rounding. */
void hlo_store_inner_product(const hlo_contraction *contraction, const hlo_line_pair *pair,
                             bool to_odd, void *to);
/* What that does for lines of f64. */
double hlo_inner_product_f64(const hlo_contraction *contraction, const hlo_line_pair *pair,
                             bool to_odd);

#endif
