/* A maker adds one op with its operands and attributes. It proposes, and the op's rule decides.
 *
 * A row finds its maker by its role and its schema. An element-wise op needs none of its own, and
 * neither does one whose operands are alike and whose attributes can be guessed from their kinds.
 */
#ifndef HLO_JUDGE_GENERATE_MAKERS_H
#define HLO_JUDGE_GENERATE_MAKERS_H

#include "ir/roles.h"
#include "ir/schema.h"
#include "judge/generate/combiners.h"
#include "judge/generate/operands.h"

typedef struct {
    hlo_role role;
    const char *attribute; /* that the op must require; may be NULL */
    hlo_op_maker *make;
    int weight; /* how often each of its ops is chosen; 0 for only if it is asked for */
} hlo_maker_row;

/* Each ends with a row of zeros. The first row that fits is taken. */
extern const hlo_maker_row hlo_movement_makers[], hlo_indexing_makers[], hlo_linear_makers[],
    hlo_fold_makers[], hlo_control_makers[], hlo_system_makers[];

hlo_op_maker hlo_make_elementwise, hlo_make_by_schema;

/* Chooses what the op's schema requires and it still lacks, and some optional enums and flags. */
void hlo_guess_attributes(hlo_sketch *sketch, hlo_op *op);

static inline bool hlo_kind_has(const hlo_op_kind *kind, const char *attribute)
{
    return hlo_schema_entry(kind->def->attrs, hlo_span_of(attribute)) != NULL;
}

static inline hlo_ssa *hlo_subject_for(hlo_sketch *sketch, const hlo_op_kind *kind, int least_rank)
{
    return hlo_subject(sketch, kind->def->types, least_rank, HLO_SKETCH_MOST_RANK);
}

/* Puts the strides, dilations and padding of windows over `sizes`, under these names. Those that
 * are NULL are left out. Gives the sizes of a window. */
typedef struct {
    const char *strides, *base_dilations, *window_dilations;
} hlo_window_names;
hlo_list hlo_put_windows(hlo_sketch *sketch, hlo_op *op, hlo_list sizes, hlo_window_names names);

#endif
