/* Chooses what a program keeps to. */
#ifndef HLO_JUDGE_GENERATE_THEMES_H
#define HLO_JUDGE_GENERATE_THEMES_H

#include "judge/generate/sketch.h"

/* By weight, among all the kinds or those that the settings want. */
const hlo_op_kind *hlo_some_kind(hlo_sketch *sketch, bool is_wanted);

void hlo_choose_theme(hlo_sketch *sketch);

#endif
