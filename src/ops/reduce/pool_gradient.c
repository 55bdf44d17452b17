#include "ops/reduce/pool_gradient.h"

#include <math.h>

#include "exec/region_program.h"
#include "ops/reduce/arrange.h"
#include "ops/reduce/patterns.h"

enum { MOST_WINDOW = 256, CHANNEL_BLOCK = 4, TASK_ELEMENTS = 1 << 15, WINDOWS_BETWEEN_ASKS = 256 };

/* The dimensions that the windows leave alone are batches before `first`, and channels from `end`.
 */
typedef struct {
    const hlo_value *operand, *source, *result;
    const hlo_window *windows;
    hlo_pool *pool;
    int first, end;
    int64_t batches, channels, task_batches;
    float sign; /* -1 turns the least into the greatest */
    bool is_strict;
} gradient_job;

/* The part of a window that lies in the operand. */
typedef struct {
    int64_t sizes[HLO_MAX_RANK];
    int count;
    int32_t offsets[MOST_WINDOW];
} window_shape;

static void list_offsets(const gradient_job *job, window_shape *shape)
{
    shape->count = 1;
    shape->offsets[0] = 0;
    for (int d = job->end - 1; d >= job->first; d--) {
        const int inner = shape->count;
        shape->count *= (int)shape->sizes[d];
        for (int i = inner; i < shape->count; i++)
            shape->offsets[i] = shape->offsets[i - inner] + (int32_t)job->operand->strides[d];
    }
}

/* Returns the offset of the window's corner. Most windows have the shape of the one before. */
static int64_t clip_window(const gradient_job *job, const int64_t *place, window_shape *shape)
{
    int64_t corner = 0;
    bool is_new = false;
    for (int d = job->first; d < job->end; d++) {
        const hlo_window *window = &job->windows[d];
        const int64_t from = place[d] * window->stride - window->low, start = hlo_greater(from, 0);
        const int64_t size =
            hlo_greater(hlo_lesser(from + window->size, job->operand->dims[d]) - start, 0);
        is_new |= size != shape->sizes[d];
        shape->sizes[d] = size;
        corner += size ? start * job->operand->strides[d] : 0;
    }
    if (is_new)
        list_offsets(job, shape);
    return corner;
}

/* Always inlined with constant `width` and `is_strict`, so that the compiler uses vectors. */
static inline __attribute__((always_inline)) void send_block(const float *operand,
                                                             const float *source, float *result,
                                                             const window_shape *shape, float sign,
                                                             int width, bool is_strict)
{
    float kept[CHANNEL_BLOCK];
    int32_t chosen[CHANNEL_BLOCK] = {0};
    for (int c = 0; c < width; c++)
        kept[c] = sign * operand[c];
    for (int i = 1; i < shape->count; i++) {
        const int32_t offset = shape->offsets[i];
        const float *offers = operand + offset;
        for (int c = 0; c < width; c++) {
            const float offered = sign * offers[c];
            const int32_t keeps = -(is_strict ? kept[c] > offered : kept[c] >= offered);
            chosen[c] = (chosen[c] & keeps) | (offset & ~keeps);
            kept[c] = width == 1 ? sign * operand[chosen[c]] : keeps ? kept[c] : offered;
        }
    }
#pragma GCC unroll 4
    for (int c = 0; c < width; c++) {
        const float sum = result[chosen[c] + c] + source[c];
        result[chosen[c] + c] = __builtin_expect_with_probability(isnan(sum), 0, 1.0) ? NAN : sum;
    }
}

static inline __attribute__((always_inline)) void send_window(const gradient_job *job,
                                                              int64_t corner, const float *source,
                                                              const window_shape *shape,
                                                              bool is_strict)
{
    const float *operand = (const float *)job->operand->data + corner, sign = job->sign;
    float *result = (float *)job->result->data + corner;
    int64_t c = 0;
    for (; c + CHANNEL_BLOCK <= job->channels; c += CHANNEL_BLOCK)
        send_block(operand + c, source + c, result + c, shape, sign, CHANNEL_BLOCK, is_strict);
    for (; c < job->channels; c++)
        send_block(operand + c, source + c, result + c, shape, sign, 1, is_strict);
}

static void gradient_task(void *data, int64_t index, int worker)
{
    (void)worker;
    const gradient_job *job = data;
    const int64_t first = index * job->task_batches;
    const int64_t end = hlo_lesser(first + job->task_batches, job->batches);
    const int64_t batch_size = job->operand->count / job->batches;
    const float *source =
        (const float *)job->source->data + first * (job->source->count / job->batches);
    window_shape shape = {.count = job->first == job->end};
    int64_t place[HLO_MAX_RANK] = {0};
    for (int64_t batch = first, turn = 0; batch < end; source += job->channels) {
        const int64_t corner = batch * batch_size + clip_window(job, place, &shape);
        if (shape.count && job->is_strict)
            send_window(job, corner, source, &shape, true);
        else if (shape.count)
            send_window(job, corner, source, &shape, false);
        int d = job->end - 1;
        for (; d >= job->first && ++place[d] == job->source->dims[d]; d--)
            place[d] = 0;
        if (++turn % WINDOWS_BETWEEN_ASKS == 0 && hlo_should_stop(job->pool, 0))
            return;
        batch += d < job->first;
    }
}

static bool is_left_alone(hlo_window window)
{
    return window.size == 1 && window.stride == 1 && !window.low && !window.high;
}

bool hlo_try_pool_gradient(const hlo_step *step, const hlo_window windows[])
{
    gradient_job job = {step->operands[0], step->operands[1],   step->results[0],
                        windows,           step->context->pool, .end = step->operands[0]->rank,
                        .batches = 1,      .channels = 1};
    bool is_less;
    if (job.operand->element != HLO_F32 || job.result->element != HLO_F32 ||
        step->context->flushes_denormals || hlo_region_kernel(step->op->regions[1]) != HLO_K_ADD ||
        !hlo_region_compares(step->op->regions[0], &is_less, &job.is_strict))
        return false;
    job.sign = is_less ? -1 : 1;
    while (job.end > 0 && is_left_alone(windows[job.end - 1]))
        job.channels *= job.operand->dims[--job.end];
    while (job.first < job.end && is_left_alone(windows[job.first]))
        job.batches *= job.operand->dims[job.first++];
    int64_t window_size = 1;
    for (int d = job.first; d < job.end; d++)
        window_size *= hlo_lesser(windows[d].size, job.operand->dims[d]);
    const int64_t batch_size = job.operand->count / job.batches;
    if (window_size > MOST_WINDOW || batch_size > INT32_MAX)
        return false;
    job.task_batches = hlo_divide_up(TASK_ELEMENTS, batch_size);
    hlo_pool_run(step->context->pool, hlo_divide_up(job.batches, job.task_batches), gradient_task,
                 &job);
    return true;
}
