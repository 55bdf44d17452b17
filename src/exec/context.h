/* A context: the options of a run, and the kernels, threads and memory that it runs on. */
#ifndef HLO_EXEC_CONTEXT_H
#define HLO_EXEC_CONTEXT_H

#include "base/environment.h"
#include "base/heap.h"
#include "base/pool.h"
#include "kernels/kernels.h"

typedef enum { HLO_ACCUMULATE_EXACT, HLO_ACCUMULATE_ORDERED, HLO_ACCUMULATE_BLAS } hlo_accumulate;

struct hloref_context {
    hlo_isa isa;
    hlo_accumulate accumulate;
    bool flushes_denormals;
    bool computes_in_f64;
    uint64_t max_steps;
    hloref_listener *listener;
    void *listener_data;
    hloref_interrupter *interrupter;
    void *interrupter_data;

    hlo_pool *pool;
    hlo_heap *heap;
    hlo_kernels kernels;
};

static inline bool hlo_ask_interrupter(const hloref_context *context)
{
    if (!context->interrupter)
        return false;
    hlo_environment *suspended = hlo_callback_begin();
    const bool must_stop = context->interrupter(context->interrupter_data);
    hlo_callback_end(suspended);
    return must_stop;
}

/* Fails if the caller wants the run to end. */
static inline hloref_error *hlo_check_interrupt(const hloref_context *context)
{
    return hlo_ask_interrupter(context) ? hlo_limit("the run was interrupted") : NULL;
}

#endif
