/* The rules of gather, scatter and their kin. */
#ifndef HLO_INFER_MOVEMENT_INDEXING_RULES_H
#define HLO_INFER_MOVEMENT_INDEXING_RULES_H

#include "infer/movement/indexing.h"

hloref_error *hlo_infer_gather(hlo_inference *in);
hloref_error *hlo_infer_dynamic_gather(hlo_inference *in);
hloref_error *hlo_infer_torch_index_select(hlo_inference *in);
hloref_error *hlo_infer_scatter(hlo_inference *in);

/* The gather that a torch_index_select is. The lists of `indexing` point into the struct. */
typedef struct {
    hlo_indexing indexing;
    int64_t dim, window_dims[HLO_MAX_RANK], batching_dims[HLO_MAX_RANK];
} hlo_index_selection;

hloref_error *hlo_read_index_selection(const hlo_op *op, int operand_rank, int index_rank,
                                       hlo_index_selection *out_selection);

hlo_size *hlo_dynamic_gather_size(const hlo_sizing *in, int d);

#endif
