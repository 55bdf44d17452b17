/* The verdicts on the stages of a compiler's dumps. */
#ifndef HLO_JUDGE_STAGES_STAGE_VERDICTS_H
#define HLO_JUDGE_STAGES_STAGE_VERDICTS_H

#include "base/arena.h"
#include "hloref/passes.h"

typedef struct {
    hloref_stage *stages; /* a part of the whole list */
    int count;
    int compared_count;
    hloref_status obstacle; /* why its first stage that was not run was not */
} hlo_module_verdicts;

struct hloref_passes {
    hlo_arena arena;
    hloref_stage *stages;
    int stage_count;
    hlo_module_verdicts *modules;
    int module_count;
};

#endif
