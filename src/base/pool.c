#include "base/pool.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/signals.h"

/* About 100 microseconds: waking a sleeper costs as much, and ops tend to follow one another. */
enum { POLLS_BEFORE_SLEEP = 400 };
/* Kernels keep their tiles on the stack, so the host's default may be too small. */
enum { WORKER_STACK_BYTES = 4 << 20 };

typedef struct hlo_crew hlo_crew;

/* Worker 0 is the caller. Each starts on its own share of a job's tasks, so that from one op to the
 * next a part of a tensor stays in one core's cache. */
typedef struct {
    _Atomic int64_t next;
    int64_t end;
    hlo_crew *crew;
    pthread_t thread;
    char to_another_cache_line[96];
} worker;

struct hlo_crew {
    int thread_count, started_count;
    void (*on_worker_exit)(void);
    pid_t owner; /* the process that the started threads live in */
    atomic_bool busy;

    pthread_mutex_t mutex;
    pthread_cond_t wake;
    atomic_uint generation;
    atomic_int sleepers;
    atomic_bool stopping;

    /* A worker reads the job only while it is a visitor and has seen the job open. */
    atomic_bool open;
    atomic_int visitors;
    hlo_pool *pool;
    hlo_task_fn *task;
    void *data;

    worker workers[];
};

static void take_tasks(hlo_crew *crew, int worker_index)
{
    for (int i = 0; i < crew->thread_count; i++) {
        worker *owner = &crew->workers[(worker_index + i) % crew->thread_count];
        for (int64_t index; owner->next < owner->end && (index = owner->next++) < owner->end;) {
            if (hlo_should_stop(crew->pool, 0))
                return;
            crew->task(crew->data, index, worker_index);
        }
    }
}

static unsigned await_news(hlo_crew *crew, unsigned seen)
{
    for (int poll = 0; poll < POLLS_BEFORE_SLEEP && crew->generation == seen; poll++)
        sched_yield();
    if (crew->generation == seen) {
        pthread_mutex_lock(&crew->mutex);
        crew->sleepers++;
        while (crew->generation == seen)
            pthread_cond_wait(&crew->wake, &crew->mutex);
        crew->sleepers--;
        pthread_mutex_unlock(&crew->mutex);
    }
    return crew->generation;
}

static void announce(hlo_crew *crew)
{
    crew->generation++;
    if (crew->sleepers) {
        pthread_mutex_lock(&crew->mutex);
        pthread_cond_broadcast(&crew->wake);
        pthread_mutex_unlock(&crew->mutex);
    }
}

static void *serve(void *argument)
{
    const worker *self = argument;
    hlo_crew *crew = self->crew;
    for (unsigned seen = crew->generation; !crew->stopping; seen = await_news(crew, seen)) {
        crew->visitors++;
        if (crew->open)
            take_tasks(crew, (int)(self - crew->workers));
        crew->visitors--;
    }
    crew->on_worker_exit();
    return NULL;
}

/* Also starts afresh in a forked child, which has none of its parent's threads. Threads that
 * cannot be had only cost speed. */
static void start_workers(hlo_crew *crew)
{
    crew->owner = getpid();
    crew->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    crew->wake = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    crew->sleepers = 0;
    crew->visitors = 0;

    const sigset_t signals = hlo_hold_signals(); /* the host's signals are for the host's threads */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    for (crew->started_count = 0; crew->started_count < crew->thread_count - 1;) {
        worker *next = &crew->workers[crew->started_count + 1];
        next->crew = crew;
        if (pthread_create(&next->thread, &attributes, serve, next) != 0)
            break;
        crew->started_count++;
    }
    pthread_attr_destroy(&attributes);
    hlo_release_signals(&signals);
}

hloref_error *hlo_pool_create(int thread_count, void (*on_worker_exit)(void), hlo_pool **out_pool)
{
    hlo_pool *pool =
        calloc(1, sizeof *pool + sizeof(hlo_crew) + (size_t)thread_count * sizeof(worker));
    if (!pool)
        return hlo_out_of_memory();
    pool->crew = (hlo_crew *)(pool + 1);
    pool->crew->thread_count = thread_count;
    pool->crew->on_worker_exit = on_worker_exit;
    *out_pool = pool;
    return NULL;
}

void hlo_pool_free(hlo_pool *pool)
{
    if (pool && pool->crew->owner == getpid()) {
        hlo_crew *crew = pool->crew;
        crew->stopping = true;
        announce(crew);
        for (int i = 1; i <= crew->started_count; i++)
            pthread_join(crew->workers[i].thread, NULL);
    }
    free(pool);
}

int hlo_pool_thread_count(const hlo_pool *pool)
{
    return pool->crew->thread_count;
}

void hlo_pool_run(hlo_pool *pool, int64_t count, hlo_task_fn *task, void *data)
{
    hlo_crew *crew = pool->crew;
    if (count < 2 || crew->thread_count < 2 || atomic_exchange(&crew->busy, true)) {
        for (int64_t index = 0; index < count && !hlo_should_stop(pool, 0); index++)
            task(data, index, 0);
        return;
    }
    if (crew->owner != getpid())
        start_workers(crew);
    crew->pool = pool;
    crew->task = task;
    crew->data = data;
    for (int64_t i = 0, first = 0; i < crew->thread_count; first = crew->workers[i++].end) {
        crew->workers[i].next = first;
        crew->workers[i].end = first + (count + crew->thread_count - 1 - i) / crew->thread_count;
    }
    crew->open = true;
    announce(crew);

    take_tasks(crew, 0);
    crew->open = false;
    while (crew->visitors) {
        hlo_pool_ask(pool); /* for a worker that is in a long task */
        sched_yield();
    }
    crew->busy = false;
}

hlo_pool hlo_pool_interruptible(const hlo_pool *pool, hloref_interrupter *interrupter, void *data)
{
    return (hlo_pool){pool->crew, interrupter, data, pthread_self(), .asked_ns = -1};
}

bool hlo_pool_ask(hlo_pool *pool)
{
    if (!pool->interrupter || pool->is_interrupted || !pthread_equal(pool->asker, pthread_self()))
        return pool->is_interrupted;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    if (now.tv_nsec == pool->asked_ns)
        return false;
    pool->asked_ns = now.tv_nsec;
    hlo_environment *suspended = hlo_callback_begin();
    pool->is_interrupted = pool->interrupter(pool->interrupter_data);
    hlo_callback_end(suspended);
    return pool->is_interrupted;
}
