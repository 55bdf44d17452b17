/* A pool of worker threads, and the way to interrupt the work of an op.
 *
 * It is our own because libgomp and pthreadpool hang after fork. */
#ifndef HLO_BASE_POOL_H
#define HLO_BASE_POOL_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/error.h"

/* A handle on the threads. Each run that can be interrupted has one of its own. */
typedef struct {
    struct hlo_crew *crew;
    hloref_interrupter *interrupter; /* NULL if nothing can interrupt the work */
    void *interrupter_data;
    pthread_t asker;
    long asked_ns; /* within its second, by a clock that ticks every few milliseconds */
    atomic_bool is_interrupted;
} hlo_pool;

/* Within one job, no two tasks run at once with the same `worker`, which is below the pool's
 * thread count. */
typedef void hlo_task_fn(void *data, int64_t index, int worker);

/* The caller counts as one of the threads. The others start with the first job that needs them,
 * inherit its floating-point environment, and call `on_worker_exit` when they end. */
hloref_error *hlo_pool_create(int thread_count, void (*on_worker_exit)(void), hlo_pool **out_pool);
void hlo_pool_free(hlo_pool *pool);

int hlo_pool_thread_count(const hlo_pool *pool);

/* Runs tasks 0 to count - 1, in any order, and returns when all are done. Any thread may call it,
 * a task too: whoever finds the pool busy does the work alone. */
void hlo_pool_run(hlo_pool *pool, int64_t count, hlo_task_fn *task, void *data);

/* Interrupts. Once there has been one, hlo_pool_run starts no more tasks, and long loops give up.
 * That leaves arbitrary bits in their results, which the evaluator throws away. Code that would
 * use such results as addresses, or keep them, must call hlo_check_interrupt first. */

/* Another handle on the same threads, which only the calling thread asks the interrupter for. */
hlo_pool hlo_pool_interruptible(const hlo_pool *pool, hloref_interrupter *interrupter, void *data);
/* Asks the interrupter, if this is the thread for it and the clock has ticked since the last time.
 */
bool hlo_pool_ask(hlo_pool *pool);

enum { HLO_SHORT_TURNS = 16 }; /* between two questions to the interrupter */

/* For a loop to call at each turn, on any thread. If its turns are short, it passes their number,
 * and most calls then cost one load. Otherwise it passes 0. */
static inline bool hlo_should_stop(hlo_pool *pool, int64_t turn)
{
    return atomic_load_explicit(&pool->is_interrupted, memory_order_relaxed) ||
           (turn % HLO_SHORT_TURNS == 0 && pool->interrupter && hlo_pool_ask(pool));
}

static inline hloref_error *hlo_check_interrupt(const hlo_pool *pool)
{
    return pool->is_interrupted ? hlo_limit("the run was interrupted") : NULL;
}

#endif
