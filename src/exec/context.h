/* A context: the options of a run, and the kernels, threads and memory that it runs on. */
#ifndef HLO_EXEC_CONTEXT_H
#define HLO_EXEC_CONTEXT_H

#include "base/environment.h"
#include "base/heap.h"
#include "base/pool.h"
#include "hloref/calls.h"
#include "kernels/kernels.h"

typedef struct hlo_handlers hlo_handlers; /* exec/handlers.h */

typedef enum { HLO_ACCUMULATE_EXACT, HLO_ACCUMULATE_ORDERED, HLO_ACCUMULATE_BLAS } hlo_accumulate;

/* The names of the options that change values. */
enum { HLO_VALUE_OPTION_COUNT = 3 };
static const char *const hlo_value_options[] = {"accumulate", "denormals", "precision"};

struct hloref_context {
    hlo_isa isa;
    hlo_accumulate accumulate;
    bool flushes_denormals;
    bool computes_in_f64;
    unsigned given_value_options; /* a bit for each that has been set, to its default too */
    uint64_t max_steps;
    double max_work;         /* of one op, by --max-steps; 0 if that is not given */
    size_t max_packed_bytes; /* for tensor/forms.h */
    bool states_max_packed;
    hloref_listener *listener;
    void *listener_data;
    hloref_note_taker *note_taker;
    void *note_taker_data;
    hlo_handlers *handlers;
    hloref_interrupter *interrupter;
    void *interrupter_data;

    hlo_pool *pool;
    hlo_heap *heap;
    hlo_kernels kernels;
};

/* For a copy whose runs the user has not asked for. */
static inline void hlo_context_silence(hloref_context *context)
{
    context->listener = NULL;
    context->note_taker = NULL;
}

/* Refuses an op that would do more than HLO_MAX_WORK, or than --max-steps allows. Any op must ask
 * whose work is not bounded by the memory that it takes. */
hloref_error *hlo_check_work(const hloref_context *context, double reads, double multiplications);

#endif
