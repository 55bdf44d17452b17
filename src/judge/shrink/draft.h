/* A draft: a copy of a failing program and its inputs, for one edit to make smaller. An edit need
 * not keep the program valid, since a draft that does not verify is dropped.
 *
 * All but hlo_draft_trial runs under the draft's arena. */
#ifndef HLO_JUDGE_SHRINK_DRAFT_H
#define HLO_JUDGE_SHRINK_DRAFT_H

#include "judge/shrink/symptom.h"

typedef struct {
    hlo_op **items;
    int count;
} hlo_op_list;

typedef struct {
    const hlo_trial *from;
    const hlo_symptom *symptom;
    const hloref_context *context;

    hlo_arena *arena;
    hlo_function *function; /* of one block */
    hlo_block *block;
    hlo_op *exit;
    hlo_op_list ops; /* as they were before the edit, at any depth, without the terminators */
    hlo_value **values;
    int value_count;
} hlo_draft;

/* An edit that passes leaves the draft as it is. */
typedef enum { HLO_EDIT_MADE, HLO_EDIT_PASSED, HLO_EDIT_ENDED } hlo_edit_outcome;

/* Makes the change numbered `step`, from 0. */
typedef hlo_edit_outcome hlo_edit(hlo_draft *draft, int step);

/* Opens a trial of the first change that `edit` makes from `*step` on, and leaves `*step` there; at
 * -1 if there is none. `values` are those of the failing function, by slot. An error means that the
 * change has given no valid program. */
hloref_error *hlo_draft_trial(const hlo_trial *from, const hlo_symptom *symptom,
                              hlo_value *const values[], hlo_edit *edit, int *step,
                              hlo_trial *trial);

/* The reference's value of an argument, a constant or a result of a top-level op, or NULL. */
hlo_value *hlo_draft_value(const hlo_draft *draft, const hlo_ssa *value);
/* Takes over a tensor that `error` is the outcome of making. It lasts as long as the draft. */
hlo_value *hlo_draft_hold(hlo_draft *draft, hloref_error *error, hlo_value *const *tensor);

/* Each of these gives the users of `value` another one. */
void hlo_draft_make_argument(hlo_draft *draft, hlo_ssa *value);
void hlo_draft_make_constant(hlo_draft *draft, hlo_ssa *value, const hlo_value *data);

/* The arguments and the constants that are tensors, which hold all the program's data. */
hlo_ssas hlo_draft_sources(hlo_draft *draft);
/* The source must have the data's type already. */
void hlo_draft_set_data(hlo_draft *draft, hlo_ssa *source, hlo_value *data);

#endif
