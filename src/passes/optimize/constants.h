/* Evaluates ops on constants while a function is being optimised. */
#ifndef HLO_PASSES_OPTIMIZE_CONSTANTS_H
#define HLO_PASSES_OPTIMIZE_CONSTANTS_H

#include "exec/context.h"
#include "ir/module.h"

typedef struct {
    hloref_context context; /* with a heap of its own, which bounds the work */
    size_t bytes_left;
    const hlo_op_def *constant_def;
} hlo_folder;

hloref_error *hlo_folder_open(hlo_folder *out_folder, const hloref_context *context,
                              const hlo_module *module);
void hlo_folder_close(hlo_folder *folder);

/* Turns the results of an op, whose types are inferred, into constants of its function, and
 * removes it. Leaves an op that cannot be evaluated now, that fails, or whose results are large. */
void hlo_fold_to_constants(hlo_folder *folder, hlo_op *op);

#endif
