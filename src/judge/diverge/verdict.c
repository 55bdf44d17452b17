#include "judge/diverge/verdict.h"

#include <inttypes.h>
#include <stdlib.h>

#include "ir/type_text.h"
#include "judge/bounds/elementwise_noise.h"
#include "judge/bounds/real_tiles.h"

bool hlo_have_one_shape(const hlo_value *a, const hlo_value *b)
{
    const hlo_type type = hlo_tensor_type(b->element, b->rank, b->dims);
    return hlo_type_admits(&type, a);
}

bool hlo_are_identical(const hlo_value *a, const hlo_value *b)
{
    if (a == b || !hlo_have_one_shape(a, b))
        return a == b;
    hlo_tile_source one, other;
    hlo_tile_source_init(&one, a);
    hlo_tile_source_init(&other, b);
    for (int64_t first = 0; first < a->count; first += HLO_COMPARED_TILE) {
        const int count = hlo_tile_length(first, a->count);
        hlo_tile_read(&one, first, count);
        hlo_tile_read(&other, first, count);
        if (!hlo_tiles_are_equal(&one, &other, count))
            return false;
    }
    return true;
}

bool hlo_trial_is_exact(const hlo_trial *trial)
{
    for (int i = 0; i < trial->result_count; i++)
        if (!hlo_are_identical(trial->actual[i], trial->golden[i]))
            return false;
    return true;
}

static double excess_of(const hlo_compared *job, const hlo_differences *found)
{
    double excess = found->max_over_bound;
    if (job->bounds.bound)
        excess = hlo_larger(excess, found->rms_over_bound / job->bounds.rms_limit);
    for (int k = 0; k < HLO_DIFFERENCE_KINDS; k++) {
        const double worst = found->kinds[k].worst[0].error.over_bound;
        if (found->kinds[k].failures)
            excess = hlo_larger(excess, worst >= 1 ? worst : HLOREF_UNBOUNDED);
    }
    return hlo_smaller(excess, HLOREF_UNBOUNDED);
}

double hlo_excess_over(const hlo_value *actual, const hlo_value *golden, hlo_bounds bounds)
{
    if (!hlo_have_one_shape(actual, golden))
        return HLOREF_UNBOUNDED;
    const hlo_compared job = {.actual = actual, .golden = golden, .bounds = bounds};
    hlo_differences found;
    hlo_find_differences(&job, NULL, &found);
    return excess_of(&job, &found);
}

hlo_bounds_job hlo_trial_bounds_job(const hlo_trial *trial)
{
    return (hlo_bounds_job){.function = trial->piece.function,
                            .context = &trial->examiner->context,
                            .inputs = trial->inputs,
                            .golden = trial->golden,
                            .liberties = trial->examiner->liberties};
}

static bool is_one_elementwise_op(const hlo_piece *piece)
{
    return piece->results.count == 1 && piece->results.items[0]->op == piece->first_op &&
           hlo_rounds_elementwise(piece->first_op);
}

hloref_error *hlo_trial_find_bounds(hlo_trial *trial)
{
    HLO_TRY(hlo_trial_find_golden(trial));
    if (trial->bounds)
        return NULL;
    if (!(trial->bounds = calloc((size_t)trial->result_count + 1, sizeof *trial->bounds)))
        return hlo_out_of_memory();
    hlo_bounds_job job = hlo_trial_bounds_job(trial);
    job.finds_only_marks = trial->examiner->has_tolerance && is_one_elementwise_op(&trial->piece);
    hloref_error *error = hlo_find_bounds(&job, trial->bounds);
    /* Where the model has no bounds, a stated tolerance is all that there is. */
    if (!trial->examiner->has_tolerance || hloref_error_status(error) != HLOREF_INVALID)
        return error;
    hloref_error_free(error);
    return NULL;
}

/* One part of a complex product may cancel, so its ULPs are those of the modulus. */
static hlo_tolerance tolerance_for(hlo_element element, hlo_tolerance tolerance)
{
    if (hlo_element_is(element, HLO_COMPLEX))
        tolerance.rtol += (double)tolerance.ulp * hlo_grain_of(element).epsilon;
    return tolerance;
}

/* Marks the elements that are within their bounds too, so that the tolerance judges the rest. */
static hloref_error *mark_explained(const hlo_examiner *examiner, hlo_bounds bounds,
                                    hlo_compared *job)
{
    const hlo_value *golden = job->golden;
    HLO_TRY(hlo_tensor_create(examiner->context.heap, HLO_I1, golden->rank, golden->dims,
                              &job->bounds.marks));
    for (int64_t i = 0; i < golden->count; i++) {
        const size_t at = (size_t)i * hlo_element_bytes(golden->element);
        const hlo_element element = bounds.bound->element;
        const double bound =
            hlo_load_float(element, bounds.bound->data + (size_t)i * hlo_element_bytes(element));
        const char *actual = job->actual->data + at, *wanted = golden->data + at;
        job->bounds.marks->data[i] =
            (bounds.marks && bounds.marks->data[i]) ||
            (!hlo_measure_error(golden->element, actual, wanted, &job->tolerance).passes &&
             hlo_measure_against_bound(golden->element, actual, wanted, examiner->slack * bound)
                 .passes);
    }
    return NULL;
}

static hloref_error *make_job(const hlo_trial *trial, int result, const hlo_value *actual,
                              hlo_compared *out_job)
{
    const hlo_examiner *examiner = trial->examiner;
    const hlo_bounds bounds = trial->bounds ? trial->bounds[result] : (hlo_bounds){.rms_limit = 1};
    *out_job = (hlo_compared){.actual = actual, .golden = trial->golden[result]};
    if (trial->case_tolerance)
        out_job->tolerance = *trial->case_tolerance;
    if (examiner->has_tolerance)
        out_job->tolerance = tolerance_for(actual->element, examiner->tolerance);
    if (examiner->has_tolerance && bounds.bound && hlo_have_one_shape(actual, out_job->golden))
        return mark_explained(examiner, bounds, out_job);
    out_job->bounds = bounds;
    if (bounds.marks)
        hlo_value_retain(bounds.marks);
    return NULL;
}

hloref_error *hlo_trial_compared(const hlo_trial *trial, int result, hlo_compared *out_job)
{
    return make_job(trial, result, trial->actual[result], out_job);
}

static void label_element(hlo_label *label, const hlo_value *tensor, int64_t index)
{
    const hlo_element element = tensor->element, part = hlo_element_part(element);
    const char *value = hlo_tensor_element(tensor, index);
    const int digits = part == HLO_F64 ? 17 : 9;
    if (part != element)
        hlo_label_add(label, "(%.*g, %.*g)", digits, hlo_load_float(part, value), digits,
                      hlo_load_float(part, value + hlo_element_bytes(part)));
    else if (hlo_element_is(element, HLO_FLOAT))
        hlo_label_add(label, "%.*g", digits, hlo_load_float(element, value));
    else if (hlo_element_is(element, HLO_SIGNED))
        hlo_label_add(label, "%" PRId64, hlo_load_integer(element, value));
    else
        hlo_label_add(label, "%" PRIu64, hlo_load_bits(element, value));
}

static void describe_failures(hlo_label *message, int result, const hlo_compared *job,
                              const hlo_differences *found)
{
    if (!found->failures) {
        hlo_label_add(message,
                      "result %d is off as a whole: the root mean square of error over bound is "
                      "%.3g, over its limit of %.3g",
                      result, found->rms_over_bound, job->bounds.rms_limit);
        return;
    }
    int kind = HLO_DIFFERENCE_KINDS - 1;
    while (!found->kinds[kind].failures)
        kind--;
    const hlo_wrong_element *worst = &found->kinds[kind].worst[0];
    hlo_label_add(message, "%s: %" PRId64 " of %" PRId64 " elements of result %d; at ",
                  hlo_difference_names[kind].words, found->failures, job->golden->count, result);
    hlo_label_index(message, job->golden, worst->index);
    hlo_label_add(message, " it gave ");
    label_element(message, job->actual, worst->index);
    hlo_label_add(message, " for ");
    label_element(message, job->golden, worst->index);
    const hlo_element_error *error = &worst->error;
    if (!error->is_unmeasurable && hlo_element_is(job->golden->element, HLO_FLOAT | HLO_COMPLEX))
        hlo_label_add(message, ", %" PRIu64 " ULP%s off", error->ulps, error->ulps == 1 ? "" : "s");
    if (error->over_bound > 1 && error->over_bound < HLOREF_UNBOUNDED)
        hlo_label_add(message, ", %.3g times its bound", error->over_bound);
}

typedef struct {
    double excess;
    bool is_wrong;
    int result;
    hlo_label message;
} verdict;

static hloref_error *judge_result(const hlo_trial *trial, int result, const hlo_value *actual,
                                  verdict *out)
{
    *out = (verdict){HLOREF_UNBOUNDED, .is_wrong = true, .result = result};
    if (!hlo_have_one_shape(actual, trial->golden[result])) {
        hlo_label_add(&out->message, "wrong shape: result %d is %s for %s", result,
                      HLO_VALUE_TYPE_TEXT(actual), HLO_VALUE_TYPE_TEXT(trial->golden[result]));
        return NULL;
    }
    hlo_compared job;
    hlo_differences found;
    HLO_TRY(make_job(trial, result, actual, &job));
    hlo_find_differences(&job, NULL, &found);
    const double slack = trial->examiner->slack;
    out->excess = excess_of(&job, &found);
    out->is_wrong = !hlo_result_passes(&job, &found) && (slack == 1 || out->excess >= slack);
    if (out->is_wrong)
        describe_failures(&out->message, result, &job, &found);
    hlo_value_release(job.bounds.marks);
    return NULL;
}

static hloref_error *judge_results(const hlo_trial *trial, hlo_value *const results[],
                                   verdict *out_worst)
{
    *out_worst = (verdict){0};
    for (int i = 0; i < trial->result_count; i++) {
        verdict one;
        HLO_TRY(judge_result(trial, i, results[i], &one));
        if (one.is_wrong != out_worst->is_wrong ? one.is_wrong : one.excess > out_worst->excess)
            *out_worst = one;
    }
    return NULL;
}

static hloref_error *find_verdict(hlo_trial *trial, hlo_value *const results[], verdict *out)
{
    HLO_TRY(hlo_trial_find_golden(trial));
    bool needs_bounds = false;
    for (int i = 0; i < trial->result_count && !needs_bounds; i++)
        needs_bounds = !hlo_are_identical(results[i], trial->golden[i]);
    *out = (verdict){0};
    if (needs_bounds && trial->examiner->has_tolerance && !trial->bounds) {
        HLO_TRY(judge_results(trial, results, out));
        needs_bounds = out->is_wrong;
    }
    if (!needs_bounds)
        return NULL;
    HLO_TRY(hlo_trial_find_bounds(trial));
    return judge_results(trial, results, out);
}

hloref_error *hlo_trial_judge(hlo_trial *trial)
{
    trial->is_wrong = false;
    if (trial->outcome != HLOREF_BACKEND_RAN)
        return NULL;
    verdict found;
    HLO_TRY(find_verdict(trial, trial->actual, &found));
    trial->is_wrong = found.is_wrong;
    trial->wrong_result = found.result;
    trial->excess = found.excess;
    trial->message = found.message;
    return NULL;
}

hloref_error *hlo_trial_measure(hlo_trial *trial, hlo_value *const results[], double *out_excess)
{
    verdict found;
    HLO_TRY(find_verdict(trial, results, &found));
    *out_excess = found.excess;
    return NULL;
}

int64_t hlo_trial_count_unjudged(const hlo_trial *trial)
{
    int64_t count = 0;
    for (int i = 0; i < trial->result_count; i++)
        count += hlo_count_unjudged(trial->golden[i], &trial->bounds[i]);
    return count;
}

hlo_tolerance hlo_trial_tolerance(const hlo_trial *trial)
{
    if (trial->case_tolerance)
        return *trial->case_tolerance;
    const hlo_examiner *examiner = trial->examiner;
    const hlo_tolerance own = examiner->has_tolerance ? examiner->tolerance : (hlo_tolerance){0};
    hlo_tolerance all = own;
    for (int i = 0; i < trial->result_count; i++) {
        all.rtol = hlo_larger(all.rtol, tolerance_for(trial->golden[i]->element, own).rtol);
        if (trial->bounds[i].bound)
            all.atol = hlo_larger(all.atol, hlo_magnitudes_of(trial->bounds[i].bound).greatest);
    }
    return all;
}
