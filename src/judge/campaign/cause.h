/* What a reduced failure says about its cause. */
#ifndef HLO_JUDGE_CAMPAIGN_CAUSE_H
#define HLO_JUDGE_CAMPAIGN_CAUSE_H

#include "judge/shrink/reducer.h"

/* Failures with equal labels are one finding. An example is "wrong: convert, pad (float, signed)".
 */
void hlo_label_cause(hlo_label *label, const hlo_reducer *reducer);

#endif
