/* Sequences: consecutive small ops in a loop, planned as one list of kernel calls and copies on
 * fixed addresses. No tensor exists for a value that lives only within a sequence, and an op that
 * only moves elements becomes the addresses at which later ops read them.
 *
 * The ops keep their own plans, which a run that is observed still follows. */
#ifndef HLO_EXEC_SEQUENCE_H
#define HLO_EXEC_SEQUENCE_H

#include "exec/execute.h"

enum { HLO_SEQUENCE_BYTES = 48 << 10 }; /* of the scratch, and at most of the constants */

/* Twice an offset in bytes: into the scratch, or with 1 added, into the constants. */
typedef int32_t hlo_scratch_address;

typedef struct {
    enum { HLO_LOAD, HLO_CALL, HLO_COPY, HLO_FILL, HLO_GATHER } kind;
    int count, element_bytes;
    hlo_scratch_address to, from[3];
    union {
        int slot;                           /* to load */
        const hlo_scratch_address *sources; /* to gather, one for each element */
        hlo_tile_step call;
    };
} hlo_instruction;

typedef struct {
    int slot;
    int heir_of; /* the slot of a dying input of the same type, or -1 */
    hlo_scratch_address from;
    const hlo_type *type;
} hlo_sequence_result;

struct hlo_sequence {
    int op_count, instruction_count, result_count, dead_slot_count;
    hlo_instruction *instructions;
    hlo_sequence_result *results;
    int *dead_slots;
    const char *constants;
};

/* Gives each op that starts a sequence its own. The plan must be that of an optimised function, and
 * complete but for this. */
hloref_error *hlo_plan_sequences(hlo_plan *plan);

hloref_error *hlo_run_sequence(const hlo_sequence *sequence, const hloref_context *context,
                               hlo_value **slots);

#endif
