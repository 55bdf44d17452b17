/* The columns of weights that stay, packed once for all later products. */
#ifndef HLO_OPS_LINEAR_PACKED_COLUMNS_H
#define HLO_OPS_LINEAR_PACKED_COLUMNS_H

#include "ops/linear/contraction.h"

/* Each part of the depth has the strips of all the columns, in order. So the layout does not depend
 * on how a product is cut into blocks. */
typedef struct {
    const hlo_matmul_routines *routines; /* that packed them; NULL if there are none */
    int64_t count;                       /* in whole strips */
    int element_bytes;
    const double *squares;
    const char *panels;
} hlo_packed_columns;

/* Of the columns from `first` on, in the part of the depth that starts at `k` and has `depth`. */
static inline const char *hlo_packed_panel(const hlo_packed_columns *columns, int64_t first,
                                           int64_t k, int depth)
{
    return columns->panels + (k * columns->count + first * depth) * columns->element_bytes;
}

/* The lines of `party`, if its data stays and the context's budget has room. */
hlo_packed_columns hlo_find_packed_columns(const hloref_context *context,
                                           const hlo_contraction *contraction, hlo_party party,
                                           const hlo_matmul_routines *routines);

#endif
