/* The user's handlers of custom calls, by target. Threads may share and change a table. */
#ifndef HLO_EXEC_HANDLERS_H
#define HLO_EXEC_HANDLERS_H

#include "exec/context.h"
#include "ir/module.h"

typedef struct {
    hloref_call_handler *function; /* NULL if there is none */
    void *data;
} hlo_handler;

hloref_error *hlo_handlers_create(hlo_handlers **out_table);
void hlo_handlers_free(hlo_handlers *table);
hloref_error *hlo_handlers_set(hlo_handlers *table, const char *target, hlo_handler handler);

const char *hlo_call_target(const hlo_op *op);
hlo_handler hlo_find_handler(const hloref_context *context, const hlo_op *op);

/* Whether the op is a custom call to a target that has no row. */
bool hlo_needs_handler(const hlo_op *op);
/* Refuses such an op if it has no handler. The error has no place yet. */
hloref_error *hlo_require_handler(const hloref_context *context, const hlo_op *op);

#endif
