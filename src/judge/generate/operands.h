/* Finds operands for a new op among a sketch's values, or makes them. */
#ifndef HLO_JUDGE_GENERATE_OPERANDS_H
#define HLO_JUDGE_GENERATE_OPERANDS_H

#include "judge/generate/made_data.h"

/* One of the theme's if it can be. `classes` of 0 means any. */
hlo_element hlo_some_element(hlo_sketch *sketch, unsigned classes);
/* One that the settings allow, whatever the theme is. HLO_NO_ELEMENT if there is none. */
hlo_element hlo_any_element(hlo_sketch *sketch, unsigned classes);
hlo_element hlo_index_element(hlo_sketch *sketch);
int64_t hlo_some_size(hlo_sketch *sketch);
hlo_list hlo_some_dims(hlo_sketch *sketch, int rank);
const hlo_type *hlo_scalar_of(hlo_sketch *sketch, hlo_element element);
const hlo_type *hlo_retyped(hlo_sketch *sketch, const hlo_type *type, hlo_element element);

/* The value that a new op works on: mostly the newest one, so that ops form chains. */
hlo_ssa *hlo_subject(hlo_sketch *sketch, unsigned classes, int least_rank, int most_rank);
static inline hlo_ssa *hlo_any_subject(hlo_sketch *sketch, int least_rank)
{
    return hlo_subject(sketch, 0, least_rank, HLO_SKETCH_MOST_RANK);
}

/* A further operand: an earlier value, a constant, an input, or a view of one of those. */
hlo_ssa *hlo_operand(hlo_sketch *sketch, const hlo_type *type);
/* An operand of the op that made `value`, with that rank, or NULL. Optimisers look for an op that
 * undoes another or shares its operands, as in (a + b) - b. */
hlo_ssa *hlo_some_source(hlo_sketch *sketch, const hlo_ssa *value);
/* A constant or an input, which later ops do not take up. */
hlo_ssa *hlo_operand_with(hlo_sketch *sketch, hlo_value *data);
hlo_ssa *hlo_scalar_constant(hlo_sketch *sketch, hlo_element element, double number);
/* A start index for a window that fits from 0 to `last`. Some lie outside, and a few far outside.
 */
double hlo_some_index(hlo_sketch *sketch, int64_t last);

/* The newest value that the next op may take, or NULL. */
hlo_ssa *hlo_newest_value(const hlo_sketch *sketch);
/* Brings a value to a type, and keeps what it can of its elements. */
hlo_ssa *hlo_fit(hlo_sketch *sketch, hlo_ssa *value, const hlo_type *type);

/* Single ops that several makers need. */
hlo_ssa *hlo_add_convert(hlo_sketch *sketch, hlo_ssa *value, hlo_element element);
hlo_ssa *hlo_add_iota(hlo_sketch *sketch, const hlo_type *type, int64_t dimension);
hlo_ssa *hlo_add_compare(hlo_sketch *sketch, const char *direction, hlo_ssa *lhs, hlo_ssa *rhs);

#endif
