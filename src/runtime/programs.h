/* Picks the program that a run's options and shapes call for, and keeps it with the module.
 * Threads may race to make one; the loser frees its own. */
#ifndef HLO_RUNTIME_PROGRAMS_H
#define HLO_RUNTIME_PROGRAMS_H

#include "exec/context.h"
#include "runtime/handles.h"

typedef struct {
    const hlo_program *program;
    const hlo_function *function;
} hlo_entry_point;

/* The function op by op, as it is written. This is where anything unsupported is refused. */
hloref_error *hlo_literal_entry(const hloref_function *function, const hloref_context *context,
                                hlo_entry_point *out_entry);
/* Replaces a literal entry with its optimised twin for these arguments, if there is one. */
hloref_error *hlo_optimize_entry(const hloref_function *function, const hloref_context *context,
                                 hlo_value *const arguments[], hlo_entry_point *entry);

void hlo_free_programs(hloref_module *module);

#endif
