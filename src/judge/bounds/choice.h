/* Makes the choices that the specification leaves open in another way than hloref does. Whatever
 * then changes in a program's results depends on them. So an element that a select or a slice
 * discards marks nothing. */
#ifndef HLO_JUDGE_BOUNDS_CHOICE_H
#define HLO_JUDGE_BOUNDS_CHOICE_H

#include "judge/bounds/liberties.h"
#include "judge/bounds/scatter_targets.h"

/* What an open element becomes. Ties in a sort take another order for each. */
typedef enum {
    HLO_CHOOSE_SAME,
    HLO_CHOOSE_DIFFERENT,
    HLO_CHOOSE_ZERO,
    HLO_CHOOSE_GREATEST,
    HLO_CHOOSE_LEAST,
    HLO_CHOICE_COUNT,
} hlo_choice;

/* What is kept of one op's operands while it runs. All zeros is empty. */
typedef struct {
    hlo_liberties liberties;
    bool is_active;
    hlo_value **operands; /* the inputs of a scatter are NULL, so that it can work in place */
    int operand_count;
    double terms;
    hlo_scatter_targets scatter;
} hlo_chooser;

/* Call the first before the op runs, the second after, and the third in any case. The second sets
 * `*has_found` if there was a choice to make. */
hloref_error *hlo_chooser_start(hlo_chooser *chooser, const hlo_step *step,
                                hlo_liberties liberties);
hloref_error *hlo_choose(const hlo_chooser *chooser, const hlo_step *step, hlo_choice choice,
                         bool *has_found);
void hlo_chooser_free(hlo_chooser *chooser);

/* Puts the choice in element `index` of an unshared tensor. */
void hlo_choose_element(hlo_choice choice, hlo_value *tensor, int64_t index);

#endif
