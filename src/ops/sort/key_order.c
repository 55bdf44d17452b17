#include "ops/sort/key_order.h"

#include "ops/reduce/arrange.h"
#include "ops/sort/radix_sort.h"

enum {
    LEAST_HEAP_RATIO = 16, /* of a row's length to the number kept */
    TASK_ELEMENTS = 1 << 12,
};

typedef struct {
    uint64_t key;
    int64_t place;
} item;

typedef struct {
    hlo_pool *pool;
    const hlo_sort_keys *keys;
    int64_t rows, length, kept, task_rows;
    bool uses_heap, has_scratch_by_task;
    int64_t worker_items;
    item *scratch;
    int64_t *places;
} order_job;

static bool comes_later(item a, item b)
{
    return (a.key > b.key) | ((a.key == b.key) & (a.place > b.place));
}

/* Puts `moved` at or below `hole`, in a heap whose root comes last. */
static void sift_down(item *heap, int64_t count, int64_t hole, item moved)
{
    for (int64_t child; (child = 2 * hole + 1) < count; hole = child) {
        if (child + 1 < count)
            child += comes_later(heap[child + 1], heap[child]);
        if (!comes_later(heap[child], moved))
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = moved;
}

static bool should_stop_at(const order_job *job, int64_t i)
{
    return hlo_should_stop(job->pool, i + 1);
}

static void select_from_row(const order_job *job, int64_t first, item *heap, int64_t *out_places)
{
    const hlo_sort_key key = job->keys->items[0];
    const int64_t kept = job->kept, end = first + job->length;
    for (int64_t i = kept - 1; i >= 0 && !should_stop_at(job, i); i--)
        sift_down(heap, kept, i, (item){key.bits[first + i] ^ key.flip, first + i});
    for (int64_t place = first + kept; place < end && !hlo_should_stop(job->pool, 0);)
        for (const int64_t stop = hlo_lesser(place + TASK_ELEMENTS, end); place < stop; place++)
            if ((key.bits[place] ^ key.flip) < heap[0].key)
                sift_down(heap, kept, 0, (item){key.bits[place] ^ key.flip, place});
    for (int64_t i = kept - 1; i >= 0 && !should_stop_at(job, i); i--) {
        out_places[i] = heap[0].place;
        sift_down(heap, i, 0, heap[i]);
    }
}

static void order_task(void *data, int64_t index, int worker)
{
    const order_job *job = data;
    item *scratch = job->scratch + (job->has_scratch_by_task ? index : worker) * job->worker_items;
    const int64_t end = hlo_lesser((index + 1) * job->task_rows, job->rows);
    for (int64_t row = index * job->task_rows; row < end; row++) {
        int64_t *places = job->places + row * job->kept;
        if (job->uses_heap)
            select_from_row(job, row * job->length, scratch, places);
        else
            hlo_radix_sort(job->pool, job->keys, row * job->length, job->length, job->kept,
                           (uint64_t *)scratch, places);
    }
}

hloref_error *hlo_order_by_keys(const hloref_context *context, const hlo_sort_keys *keys,
                                int64_t rows, int64_t length, int64_t kept, int64_t *out_places)
{
    order_job job = {
        .pool = context->pool, .keys = keys, .rows = rows, .length = length, .kept = kept};
    job.places = out_places;
    job.task_rows = hlo_divide_up(TASK_ELEMENTS, length);
    job.uses_heap = kept <= length / LEAST_HEAP_RATIO;
    job.worker_items = job.uses_heap ? kept : length; /* an item holds two words */
    /* Few long rows take scratch by task, and many short ones by worker. */
    const int64_t tasks = hlo_divide_up(rows, job.task_rows);
    const int threads = hlo_pool_thread_count(context->pool);
    job.has_scratch_by_task = tasks <= threads;
    HLO_TRY(hlo_heap_alloc(context->heap, (size_t)job.worker_items,
                           (size_t)hlo_lesser(tasks, threads) * sizeof(item),
                           (void **)&job.scratch));
    hlo_pool_run(context->pool, tasks, order_task, &job);
    hlo_heap_free(job.scratch);
    return hlo_check_interrupt(context->pool);
}
