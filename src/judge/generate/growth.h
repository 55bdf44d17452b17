/* Chooses a sketch's ops. */
#ifndef HLO_JUDGE_GENERATE_GROWTH_H
#define HLO_JUDGE_GENERATE_GROWTH_H

#include "judge/generate/sketch.h"

/* Fills in the generator's kinds from the op table. Runs under its arena. */
void hlo_list_op_kinds(struct hloref_generator *generator, hlo_op_table table);

/* Tries to add so many ops, each with what it needs. */
void hlo_grow(hlo_sketch *sketch, int steps);

#endif
