#include "ops/reduce/kernel_fold.h"

#include "ops/reduce/arrange.h"
#include "ops/reduce/sum_fold.h"

typedef struct {
    hlo_fold_plan plan;
    hlo_fold_fn *kernel;
    hlo_value *partials; /* [totals][segments], if there are several segments */
} fold_job;

typedef struct {
    hlo_fold_walk walk;
    alignas(64) double totals[HLO_MOST_TOTALS + HLO_KERNEL_PADDING];
    alignas(64) double trail[HLO_MOST_TOTALS + HLO_KERNEL_PADDING];
} fold_scratch;

static bool is_float_sum(hlo_kernel kernel, hlo_element element)
{
    return kernel == HLO_K_ADD && hlo_element_is(element, HLO_FLOAT | HLO_COMPLEX);
}

static hlo_fold_fn *find_kernel(const hloref_context *context, hlo_kernel kernel,
                                hlo_element element)
{
    return context->kernels.fold[kernel][hlo_elements[element].compute];
}

bool hlo_can_fold(const hloref_context *context, hlo_kernel kernel, hlo_element element)
{
    return context->accumulate != HLO_ACCUMULATE_ORDERED &&
           (is_float_sum(kernel, element) || find_kernel(context, kernel, element));
}

static void fold_unit(const fold_job *job, int64_t unit, fold_scratch *scratch)
{
    const hlo_fold_plan *plan = &job->plan;
    const hlo_fold_box box = hlo_fold_unit(plan, unit);
    const int64_t bytes = hlo_elements[plan->total].bytes, count = box.groups * box.width;
    hlo_fold_args args = {.totals = scratch->totals,
                          .trail = plan->is_running ? scratch->trail : NULL,
                          .is_fresh = job->partials != NULL};
    if (!args.is_fresh)
        hlo_copy_strided(scratch->totals, bytes, plan->start, 0, count, (size_t)bytes);

    hlo_fold_walk *walk = &scratch->walk;
    for (hlo_enter_box(walk, box, true); hlo_next_run(walk); args.is_fresh = false) {
        hlo_fold_run(walk, job->kernel, args);
        if (plan->is_running)
            hlo_fold_store(plan, scratch->trail, walk->first, count * walk->rows);
    }
    if (job->partials)
        hlo_copy_strided(job->partials->data +
                             (box.place * plan->segments + unit % plan->segments) * bytes,
                         plan->segments * bytes, scratch->totals, bytes, count, (size_t)bytes);
    else if (!plan->is_running)
        hlo_fold_store(plan, scratch->totals, box.place, count);
}

static void fold_task(void *data, int64_t index, int worker)
{
    (void)worker;
    const fold_job *job = data;
    fold_scratch scratch;
    hlo_fold_walk_init(&scratch.walk, &job->plan);
    const int64_t end = hlo_lesser((index + 1) * job->plan.task_units, job->plan.units);
    for (int64_t unit = index * job->plan.task_units; unit < end; unit++)
        fold_unit(job, unit, &scratch);
}

bool hlo_fold_leaves_threads_idle(const hlo_fold_input *input, hlo_kernel kernel, uint32_t reduced)
{
    hlo_fold_plan plan;
    hlo_plan_fold(&plan, input, kernel, reduced, false);
    return plan.is_worth_sharing && plan.units < hlo_pool_thread_count(input->context->pool);
}

static hloref_error *fold(const hlo_fold_input *input, hlo_kernel kernel, const hlo_value *init,
                          uint32_t reduced, bool is_running, hlo_value *result)
{
    const hloref_context *context = input->context;
    fold_job job;
    hlo_fold_plan *plan = &job.plan;
    hlo_plan_fold(plan, input, kernel, reduced, is_running);
    hlo_fold_aim(plan, init, result);
    if (is_float_sum(kernel, input->element))
        return hlo_fold_sums(plan);

    job.kernel = find_kernel(context, kernel, input->element);
    job.partials = NULL;
    if (plan->segments > 1)
        HLO_TRY(hlo_tensor_create(context->heap, plan->total, 2,
                                  (int64_t[]){result->count, plan->segments}, &job.partials));
    hlo_run_fold_tasks(plan, hlo_divide_up(plan->units, plan->task_units), fold_task, &job);
    if (!job.partials)
        return NULL;
    hlo_fold_input partials;
    hlo_fold_input_init(&partials, context, job.partials);
    hloref_error *error = hlo_fold(&partials, kernel, init, 1U << 1, result);
    hlo_value_release(job.partials);
    return error;
}

hloref_error *hlo_fold(const hlo_fold_input *input, hlo_kernel kernel, const hlo_value *init,
                       uint32_t reduced, hlo_value *result)
{
    return fold(input, kernel, init, reduced, false, result);
}

hloref_error *hlo_fold_running(const hlo_fold_input *input, hlo_kernel kernel,
                               const hlo_value *init, int dimension, hlo_value *result)
{
    return fold(input, kernel, init, 1U << dimension, true, result);
}
