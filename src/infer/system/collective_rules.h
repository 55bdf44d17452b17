/* The rules of collectives. A size that depends on the grid is dynamic here. */
#ifndef HLO_INFER_SYSTEM_COLLECTIVE_RULES_H
#define HLO_INFER_SYSTEM_COLLECTIVE_RULES_H

#include "infer/infer.h"

/* An attribute's rows of ids. In replica_groups, -1 pads a short row. */
typedef struct {
    const hlo_value *ids; /* NULL if the groups are given as axes of a mesh */
    int64_t rows, columns;
} hlo_id_table;

/* Of an op that has passed. An absent attribute has no rows. */
hlo_id_table hlo_get_id_table(const hlo_op *op, const char *name);
int64_t hlo_id_at(hlo_id_table table, int64_t row, int64_t column);

/* A field of the channel handle, or 0. */
int64_t hlo_channel_field(const hlo_op *op, const char *name);
/* Whether a unit or bool attribute is set. */
bool hlo_has_flag(const hlo_op *op, const char *name);

/* Passes if source_target_pairs is absent. */
hloref_error *hlo_require_pairs(const hlo_op *op);

hloref_error *hlo_infer_process_id(hlo_inference *in);
hloref_error *hlo_infer_all_gather(hlo_inference *in);
hloref_error *hlo_infer_all_reduce(hlo_inference *in);
hloref_error *hlo_infer_cross_replica_sum(hlo_inference *in);
hloref_error *hlo_infer_reduce_scatter(hlo_inference *in);
hloref_error *hlo_infer_all_to_all(hlo_inference *in);
hloref_error *hlo_infer_collective_permute(hlo_inference *in);
hloref_error *hlo_infer_collective_broadcast(hlo_inference *in);

hlo_size *hlo_all_to_all_size(const hlo_sizing *in, int d);

#endif
