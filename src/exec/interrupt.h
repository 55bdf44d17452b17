/* Lets the tasks of one long op give up when the caller wants the run to end. */
#ifndef HLO_EXEC_INTERRUPT_H
#define HLO_EXEC_INTERRUPT_H

#include <stdatomic.h>

#include "exec/context.h"

/* Set `context`, and zero the rest. */
typedef struct {
    const hloref_context *context;
    atomic_bool is_interrupted;
} hlo_watch;

/* Once it is true for one thread, it is true for all. */
static inline bool hlo_watch_says_stop(hlo_watch *watch)
{
    if (!watch->is_interrupted && hlo_ask_interrupter(watch->context))
        watch->is_interrupted = true;
    return watch->is_interrupted;
}

/* Fails if any task gave up, and so left its part of the result unwritten. */
static inline hloref_error *hlo_watch_end(const hlo_watch *watch)
{
    return watch->is_interrupted ? hlo_limit("the run was interrupted") : NULL;
}

#endif
