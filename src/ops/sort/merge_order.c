/* A bottom-up merge sort. The merges of one level are independent, so each takes a lane. */
#include "ops/sort/merge_order.h"

#include <stdalign.h>
#include <string.h>

#include "exec/region_tiles.h"
#include "ir/custom_call.h"
#include "ops/reduce/arrange.h"

enum { LANES = 128, LANE_BYTES = LANES * 16 };

typedef struct {
    int64_t left, middle, right, end;
} merge;

typedef struct {
    const hlo_step *step;
    hlo_body *body;
    int64_t length, run, row_merges, merges;
    int64_t *from, *to;
    char *scratch; /* for each worker: a buffer for each argument, then pointers to them */
    size_t worker_bytes;
} merge_job;

static int64_t next_output(const merge *lane)
{
    return lane->left + lane->right - lane->middle;
}

/* Copies what is left of each merge that has used up a side, and returns how many go on. */
static int64_t retire(const merge_job *job, merge lanes[], int64_t count)
{
    int64_t active = 0;
    for (int64_t i = 0; i < count; i++) {
        const merge lane = lanes[i];
        const int64_t rest = lane.left < lane.middle ? lane.left : lane.right;
        if (lane.left < lane.middle && lane.right < lane.end)
            lanes[active++] = lane;
        else
            memcpy(job->to + next_output(&lane), job->from + rest,
                   (size_t)(lane.end - next_output(&lane)) * sizeof *job->to);
    }
    return active;
}

/* The right element goes first only if it is less, which keeps equal ones in order. */
static void take_one_each(const merge_job *job, merge lanes[], int64_t count, void *arguments[],
                          int worker)
{
    int64_t heads[2][LANES];
    for (int64_t i = 0; i < count; i++) {
        heads[0][i] = job->from[lanes[i].right];
        heads[1][i] = job->from[lanes[i].left];
    }
    for (int i = 0; i < 2 * job->step->op->results.count; i++) {
        const hlo_value *operand = job->step->operands[i / 2];
        hlo_pick(arguments[i], operand->data, heads[i % 2], count,
                 hlo_element_bytes(operand->element));
    }
    alignas(64) uint8_t takes_right[LANES];
    hlo_body_apply_padded(job->body, worker, (const void *const *)arguments,
                          (void *[]){takes_right}, count);
    for (int64_t i = 0; i < count; i++) {
        const bool takes_left = !takes_right[i];
        job->to[next_output(&lanes[i])] = heads[takes_left][i];
        lanes[i].left += takes_left;
        lanes[i].right += !takes_left;
    }
}

static void merge_task(void *data, int64_t index, int worker)
{
    const merge_job *job = data;
    const int argument_count = 2 * job->step->op->results.count;
    char *buffers = job->scratch + (size_t)worker * job->worker_bytes;
    void **arguments = (void **)(buffers + (size_t)argument_count * LANE_BYTES);
    for (int i = 0; i < argument_count; i++)
        arguments[i] = buffers + (size_t)i * LANE_BYTES;

    merge lanes[LANES];
    int64_t count = hlo_lesser(LANES, job->merges - index * LANES);
    for (int64_t i = 0; i < count; i++) {
        const int64_t number = index * LANES + i, row = number / job->row_merges * job->length;
        const int64_t left = row + number % job->row_merges * 2 * job->run;
        const int64_t middle = hlo_lesser(left + job->run, row + job->length);
        lanes[i] = (merge){left, middle, middle, hlo_lesser(middle + job->run, row + job->length)};
    }
    for (int64_t turn = 1;
         (count = retire(job, lanes, count)) && !hlo_body_should_stop(job->body, turn); turn++)
        take_one_each(job, lanes, count, arguments, worker);
}

static hloref_error *merge_levels(merge_job *job, int64_t *out_places)
{
    const int64_t count = job->step->operands[0]->count;
    const size_t argument_count = 2 * (size_t)job->step->op->results.count;
    hlo_heap *heap = job->step->context->heap;
    job->worker_bytes = (argument_count * (LANE_BYTES + sizeof(void *)) + 63) / 64 * 64;
    const size_t scratch_bytes =
        (size_t)hlo_body_workers(job->body, hlo_divide_up(count, LANES)) * job->worker_bytes;
    HLO_TRY(hlo_heap_alloc(heap, scratch_bytes + (size_t)count * sizeof *job->to, 1,
                           (void **)&job->scratch));
    job->from = out_places;
    job->to = (int64_t *)(job->scratch + scratch_bytes);
    for (int64_t i = 0; i < count; i++)
        job->from[i] = i;
    for (job->run = 1; job->run < job->length && !hlo_body_should_stop(job->body, 0);
         job->run *= 2) {
        job->row_merges = hlo_divide_up(job->length, 2 * job->run);
        job->merges = count / job->length * job->row_merges;
        hlo_body_run_tasks(job->body, hlo_divide_up(job->merges, LANES), merge_task, job);
        int64_t *merged = job->to;
        job->to = job->from;
        job->from = merged;
    }
    memmove(out_places, job->from, (size_t)count * sizeof *out_places);
    hlo_heap_free(job->scratch);
    return NULL;
}

hloref_error *hlo_order_by_comparator(const hlo_step *step, int64_t length, int64_t *out_places)
{
    merge_job job = {.step = step, .length = length};
    HLO_TRY(hlo_body_open_region(step, hlo_applied_region(step->op), &job.body));
    return hlo_body_finish(job.body, merge_levels(&job, out_places));
}
