/* The choices of order that sorts, scatters, folds and sums leave to a backend. Each function is
 * for a step that has run, and works as hlo_choose does. */
#ifndef HLO_JUDGE_BOUNDS_OPEN_ORDERS_H
#define HLO_JUDGE_BOUNDS_OPEN_ORDERS_H

#include "judge/bounds/choice.h"

/* The elements that an unstable sort's comparator cannot tell apart. */
hloref_error *hlo_reorder_ties(const hlo_step *step, hlo_choice choice, bool *has_found);

/* Updates that collide under a body that minds their order, and windows that are partly out of
 * bounds, which XLA drops whole. */
hloref_error *hlo_reorder_updates(const hlo_chooser *chooser, const hlo_step *step,
                                  hlo_choice choice, bool *has_found);

/* A reduce whose body minds the order of its elements. */
hloref_error *hlo_reorder_fold(const hlo_chooser *chooser, const hlo_step *step, hlo_choice choice,
                               bool *has_found);

/* Marks the elements of one result that no other order can stand in for: a fold whose initial value
 * counts each time that it is used, a sum that overflows in some order, ties in an unstable top_k.
 */
hloref_error *hlo_mark_open_order(const hlo_chooser *chooser, const hlo_step *step, int index,
                                  char *marks);

#endif
