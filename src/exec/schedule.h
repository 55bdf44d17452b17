/* The order in which a block's ops run. It is the written one, except that ops which read a tensor
 * go before an update of it where they can. The update then has the tensor to itself, and does not
 * copy it. */
#ifndef HLO_EXEC_SCHEDULE_H
#define HLO_EXEC_SCHEDULE_H

#include "ir/module.h"

typedef struct {
    hlo_arena *arena;
    struct hlo_value_notes *notes; /* by slot */
    int stamp;                     /* of the update in hand */
    bool has_moved;                /* any op, so far */
} hlo_scheduler;

/* Both must run under hlo_arena_run. */
void hlo_scheduler_init(hlo_scheduler *out_scheduler, hlo_arena *arena,
                        const hlo_function *function);
/* Gives the block's `count` ops in order. */
const hlo_op **hlo_schedule(hlo_scheduler *self, const hlo_block *block, int count);

#endif
