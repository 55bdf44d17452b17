/* Correctly rounded inner products, where a matrix kernel would use one lane of one row. */
#include "ops/linear/inner_product.h"

typedef struct {
    const hlo_contraction *contraction;
    bool to_odd;
    int64_t per_task;
} vector_job;

static void vector_task(void *data, int64_t index, int worker)
{
    (void)worker;
    const vector_job *job = data;
    const hlo_contraction *contraction = job->contraction;
    const int64_t end = hlo_lesser((index + 1) * job->per_task, contraction->batch.count);
    for (int64_t i = index * job->per_task; i < end; i++) {
        const hlo_line_pair pair = {.starts = {hlo_batch_start(contraction, HLO_LHS, i),
                                               hlo_batch_start(contraction, HLO_RHS, i)}};
        hlo_store_inner_product(contraction, &pair, job->to_odd,
                                hlo_batch_start(contraction, HLO_RESULT, i));
    }
}

void hlo_contract_vectors(const hloref_context *context, const hlo_contraction *contraction,
                          bool to_odd)
{
    vector_job job = {contraction, to_odd,
                      hlo_divide_up(HLO_LEAST_TASK_WORK / 4, contraction->depth.count)};
    hlo_pool_run(context->pool, hlo_divide_up(contraction->batch.count, job.per_task), vector_task,
                 &job);
}
