/* Runs the pure reference beside a run in which a backend's values replace the evaluator's. A
 * value's shadow is what it would be without any replacement. Shadows go by a value's address, so
 * they follow it through calls and loops, and they last only as long as it does. */
#ifndef HLO_JUDGE_DIVERGE_SHADOWS_H
#define HLO_JUDGE_DIVERGE_SHADOWS_H

#include "exec/execute.h"

/* All zeros is empty. */
typedef struct {
    void *tree;
    struct hlo_shadow *list;
    size_t kept, added, added_bytes; /* at the last sweep, and since */
    hlo_value **pending;             /* the running step's results, and then its operands */
    int pending_count;
} hlo_shadows;

/* For the steps that are not in the body of a reduction or the like. */
hloref_error *hlo_shadows_start_step(hlo_shadows *shadows, const hlo_step *step);
hloref_error *hlo_shadows_end_step(hlo_shadows *shadows, const hlo_step *step);
hloref_error *hlo_shadows_replace(hlo_shadows *shadows, hlo_value *old, hlo_value *replacement);
void hlo_shadows_free(hlo_shadows *shadows);

/* The value itself, if it has no other. */
hlo_value *hlo_shadow_of(const hlo_shadows *shadows, const hlo_value *value);
/* The root mean square of a tensor's difference from its shadow, over that of the shadow. It leaves
 * out the elements that are not finite in both. */
double hlo_shadow_distance(const hlo_shadows *shadows, const hlo_value *tensor);

#endif
