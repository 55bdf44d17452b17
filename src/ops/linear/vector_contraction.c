/* Correctly rounded inner products, where a matrix kernel would use one lane of one row. */
#include <math.h>

#include "ops/linear/block.h"

enum { CHUNK = 1024 };

typedef struct {
    const hlo_contraction *contraction;
    const hlo_matmul_kernels *kernels;
    bool to_odd;
    int64_t per_task;
} vector_job;

static const float *contiguous(const hlo_axes *depth, hlo_party party, const float *line,
                               int64_t first, int count, float *buffer)
{
    const int64_t stride = depth->rank ? depth->items[0].strides[party] : 1;
    if (stride == 1)
        return line + first;
    for (int k = 0; k < count; k++)
        buffer[k] = line[(first + k) * stride];
    return buffer;
}

static float inner_product(const vector_job *job, const float *const lines[2])
{
    const hlo_axes *depth = &job->contraction->depth;
    float buffers[2][CHUNK];
    double sums[2] = {0};
    for (int64_t first = 0; first < depth->count; first += CHUNK) {
        if (first && hlo_should_stop(job->contraction->pool, first / CHUNK))
            return 0;
        const int count = (int)hlo_lesser(CHUNK, depth->count - first);
        job->kernels->add_inner(
            sums, contiguous(depth, HLO_LHS, lines[HLO_LHS], first, count, buffers[HLO_LHS]),
            contiguous(depth, HLO_RHS, lines[HLO_RHS], first, count, buffers[HLO_RHS]), count);
    }
    if (!isfinite(sums[0]) || depth->count == 1)
        return hlo_round_to_f32(sums[0], job->to_odd);
    const double bound =
        sums[1] * hlo_error_ratio(hlo_lesser(depth->count, CHUNK) + depth->count / CHUNK);
    const float low = hlo_round_to_f32(sums[0] - bound, job->to_odd);
    const float high = hlo_round_to_f32(sums[0] + bound, job->to_odd);
    return low == high && !signbit(low) == !signbit(high)
               ? low
               : hlo_exact_product(job->contraction, lines, job->to_odd);
}

static void vector_task(void *data, int64_t index, int worker)
{
    (void)worker;
    const vector_job *job = data;
    const hlo_axes *batch = &job->contraction->batch;
    const int64_t end = hlo_lesser((index + 1) * job->per_task, batch->count);
    for (int64_t i = index * job->per_task; i < end; i++) {
        float *places[HLO_PARTY_COUNT];
        for (hlo_party party = 0; party < HLO_PARTY_COUNT; party++)
            places[party] =
                (float *)job->contraction->data[party] + hlo_axes_offset(batch, party, i);
        *places[HLO_RESULT] = inner_product(job, (const float *const *)places);
    }
}

void hlo_contract_vectors(const hloref_context *context, const hlo_contraction *contraction,
                          bool to_odd)
{
    vector_job job = {contraction, hlo_matmul_kernels_for(context->isa), to_odd,
                      hlo_divide_up(HLO_LEAST_TASK_WORK / 4, contraction->depth.count)};
    hlo_pool_run(context->pool, hlo_divide_up(contraction->batch.count, job.per_task), vector_task,
                 &job);
}
