/* The elements of a sketch's inputs and constants. They live in its arena, in row-major order. */
#ifndef HLO_JUDGE_GENERATE_MADE_DATA_H
#define HLO_JUDGE_GENERATE_MADE_DATA_H

#include "judge/generate/sketch.h"

hlo_value *hlo_zero_data(hlo_sketch *sketch, const hlo_type *type);
hlo_value *hlo_copy_data(hlo_sketch *sketch, const hlo_value *value);
hlo_value *hlo_list_data(hlo_sketch *sketch, hlo_element element, const int64_t *items, int count);

/* Stores the nearest number that the element type has. */
void hlo_store_number(hlo_value *tensor, int64_t index, double number);
hlo_value *hlo_splat_data(hlo_sketch *sketch, const hlo_type *type, double number);

/* By the sketch's theme. */
hlo_value *hlo_random_data(hlo_sketch *sketch, const hlo_type *type);
/* Without extremes. The imaginary parts lie in the range too. */
hlo_value *hlo_data_between(hlo_sketch *sketch, const hlo_type *type, double low, double high);
/* One number throughout, of those that optimisers have rules for. */
hlo_value *hlo_notable_data(hlo_sketch *sketch, const hlo_type *type);

#endif
