#include "ops/reduce/body_fold.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "ops/reduce/arrange.h"
#include "tensor/reader.h"

enum { LANES = 256, LEAST_SHARED_ELEMENTS = 1 << 14 };
enum { FEW_STATES = 32, LEAST_SPLIT_STEPS = 32, STRETCH = 15 };

typedef struct {
    hlo_body *body;
    hlo_fold_tensors tensors;
    int64_t width, steps, task_width;
    size_t buffer_bytes, worker_bytes;
    hlo_reader *readers;
    char *scratch; /* for each worker: three buffers for each input, then as many pointers */
} body_job;

static char *element_at(const hlo_value *row_major, int64_t index)
{
    return row_major->data + index * hlo_elements[row_major->element].bytes;
}

static size_t run_bytes(const hlo_value *tensor, int64_t count)
{
    return (size_t)count * hlo_element_bytes(tensor->element);
}

static void fold_lanes(const body_job *job, int64_t first, int64_t lanes, int worker)
{
    const int count = job->tensors.count;
    hlo_value *const *states = job->tensors.states, *const *trails = job->tensors.trails;
    char *buffers = job->scratch + (size_t)worker * job->worker_bytes;
    void **current = (void **)(buffers + 3 * (size_t)count * job->buffer_bytes);
    void **operands = current + count, **next = operands + count;
    for (int i = 0; i < 3 * count; i++)
        current[i] = buffers + (size_t)i * job->buffer_bytes;
    for (int i = 0; i < count; i++)
        memcpy(current[i], element_at(states[i], first), run_bytes(states[i], lanes));

    /* When the lanes are all the states, one read serves several steps. */
    const int64_t batch = lanes == job->width ? LANES / lanes : 1;
    for (int64_t step = 0, unread = 0; step < job->steps; step++, unread--) {
        const int64_t index = step * job->width + first;
        for (int i = 0; unread && i < count; i++)
            operands[i] = (char *)operands[i] + run_bytes(states[i], lanes);
        if (!unread) {
            if (hlo_body_should_stop(job->body, batch > 1 ? 0 : step))
                return;
            unread = hlo_lesser(batch, job->steps - step);
            for (int i = 0; i < count; i++) {
                operands[i] = buffers + (size_t)(count + i) * job->buffer_bytes;
                hlo_reader_copy(&job->readers[i], index, unread * lanes, operands[i]);
            }
        }
        hlo_body_apply_padded(job->body, worker, (const void *const *)current, next, lanes);
        for (int i = 0; i < count; i++) {
            void *spare = current[i];
            current[i] = next[i];
            next[i] = spare;
            if (trails)
                memcpy(element_at(trails[i], index), current[i], run_bytes(states[i], lanes));
        }
    }
    for (int i = 0; i < count; i++)
        memcpy(element_at(states[i], first), current[i], run_bytes(states[i], lanes));
}

static void fold_task(void *data, int64_t index, int worker)
{
    const body_job *job = data;
    const int64_t end = hlo_lesser((index + 1) * job->task_width, job->width);
    for (int64_t first = index * job->task_width; first < end; first += LANES)
        fold_lanes(job, first, hlo_lesser(LANES, end - first), worker);
}

hloref_error *hlo_fold_body(hlo_heap *heap, hlo_body *body, hlo_fold_tensors tensors)
{
    if (tensors.inputs[0]->count == 0)
        return NULL;
    body_job job = {.body = body, .tensors = tensors, .width = tensors.states[0]->count};
    job.steps = tensors.inputs[0]->count / job.width;
    job.task_width = LANES * hlo_divide_up(LEAST_SHARED_ELEMENTS / LANES, job.steps);
    const int64_t tasks = hlo_divide_up(job.width, job.task_width);

    const size_t count = (size_t)tensors.count;
    for (size_t i = 0; i < count; i++)
        if (run_bytes(tensors.states[i], LANES + HLO_KERNEL_PADDING) > job.buffer_bytes)
            job.buffer_bytes = run_bytes(tensors.states[i], LANES + HLO_KERNEL_PADDING);
    job.worker_bytes = (3 * count * (job.buffer_bytes + sizeof(void *)) + 63) / 64 * 64;
    const size_t scratch_bytes = (size_t)hlo_body_workers(body, tasks) * job.worker_bytes;
    HLO_TRY(
        hlo_heap_alloc(heap, scratch_bytes + count * sizeof(hlo_reader), 1, (void **)&job.scratch));
    job.readers = (hlo_reader *)(job.scratch + scratch_bytes);
    for (size_t i = 0; i < count; i++)
        hlo_reader_of(&job.readers[i], tensors.inputs[i]);
    hlo_body_run_tasks(body, tasks, fold_task, &job);
    hlo_heap_free(job.scratch);
    return NULL;
}

/* A view of the input as [length][states...][stretches]. */
static hloref_error *view_stretches(hlo_value *input, int64_t length, hlo_value **out_view)
{
    int64_t dims[HLO_MAX_RANK], strides[HLO_MAX_RANK];
    for (int d = 0; d <= input->rank; d++) {
        dims[d] = d == 0 ? length : d < input->rank ? input->dims[d] : input->dims[0] / length;
        strides[d] = d < input->rank ? input->strides[d] : input->strides[0] * length;
    }
    return hlo_tensor_view(input, 0, input->rank + 1, dims, strides, out_view);
}

static hloref_error *fold_stretches(hlo_heap *heap, hlo_body *body, hlo_fold_tensors tensors,
                                    int64_t length, hlo_value *held[])
{
    const int count = tensors.count, rank = tensors.inputs[0]->rank;
    assert(count > 0);
    const int64_t steps = tensors.inputs[0]->dims[0], rest = steps % length;
    hlo_value **stretches = held, **partials = stretches + count, **rests = partials + count;
    for (int i = 0; i < count; i++) {
        HLO_TRY(view_stretches(tensors.inputs[i], length, &stretches[i]));
        HLO_TRY(hlo_tensor_create(heap, stretches[i]->element, rank, stretches[i]->dims + 1,
                                  &partials[i]));
        hlo_reader reader;
        hlo_reader_of(&reader, stretches[i]);
        hlo_reader_copy(&reader, 0, partials[i]->count, partials[i]->data);
        HLO_TRY(hlo_take_steps(&stretches[i], 1, length - 1));
        rests[i] = hlo_value_retain(tensors.inputs[i]);
        HLO_TRY(hlo_take_steps(&rests[i], steps - rest, rest));
    }
    HLO_TRY(hlo_fold_body(heap, body, (hlo_fold_tensors){count, stretches, partials, NULL}));
    for (int i = 0; i < count; i++)
        HLO_TRY(hlo_move_dimension(&partials[i], rank - 1, 0));
    HLO_TRY(hlo_fold_associative(heap, body,
                                 (hlo_fold_tensors){count, partials, tensors.states, NULL}));
    return hlo_fold_associative(heap, body, (hlo_fold_tensors){count, rests, tensors.states, NULL});
}

hloref_error *hlo_fold_associative(hlo_heap *heap, hlo_body *body, hlo_fold_tensors tensors)
{
    const hlo_value *input = tensors.inputs[0];
    const int64_t width = tensors.states[0]->count, steps = input->dims[0];
    if (width > FEW_STATES || steps < LEAST_SPLIT_STEPS || input->rank == HLO_MAX_RANK)
        return hlo_fold_body(heap, body, tensors);
    /* An odd length keeps the lanes out of each other's cache sets. */
    const int64_t length = hlo_lesser(steps / 8, STRETCH) | 1;
    hlo_value **held = calloc(3 * (size_t)tensors.count, sizeof *held);
    if (!held)
        return hlo_out_of_memory();
    hloref_error *error = fold_stretches(heap, body, tensors, length, held);
    hlo_values_release(held, 3 * tensors.count);
    free(held);
    return error;
}
