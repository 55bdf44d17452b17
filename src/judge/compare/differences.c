#include "judge/compare/differences.h"

#include <float.h>

#include "judge/bounds/real_tiles.h"

enum { COVERAGE_SAMPLES = 1 << 16 };

typedef struct {
    const hlo_compared *job;
    hlo_error_plot *plots;
    int plot_count;
    hlo_differences *found;
    hlo_tile_source actual, golden, unspecified, if_flushed, if_kept, axes[HLO_MOST_SHOWN_INPUTS];
    hlo_reader bound_reader;
    hlo_real_tile bounds;
    double squares; /* of error over bound */
} scan;

static int bucket_of(uint64_t ulps)
{
    return ulps < 2 ? (int)ulps : 65 - __builtin_clzll(ulps - 1);
}

static bool is_worse(const hlo_wrong_element *a, const hlo_wrong_element *b)
{
    if (a->error.passes != b->error.passes)
        return b->error.passes;
    if (a->error.over_bound != b->error.over_bound && !a->error.is_unmeasurable &&
        !b->error.is_unmeasurable)
        return a->error.over_bound > b->error.over_bound;
    return a->error.ulps != b->error.ulps ? a->error.ulps > b->error.ulps : a->index < b->index;
}

/* Keeps the list in order, and its length within `most`. */
static void keep_if_worse(hlo_wrong_element list[], int *count, int most,
                          const hlo_wrong_element *element)
{
    if (*count == most && !is_worse(element, &list[most - 1]))
        return;
    int at = *count < most ? (*count)++ : most - 1;
    for (; at > 0 && is_worse(element, &list[at - 1]); at--)
        list[at] = list[at - 1];
    list[at] = *element;
}

static void tally(hlo_differences *found, const hlo_wrong_element *element)
{
    const hlo_element_error *error = &element->error;
    hlo_kind_tally *kind = &found->kinds[error->kind];
    found->different++;
    if (!error->passes && !found->failures++)
        found->first_failure = element->index;
    kind->count++;
    kind->failures += !error->passes;
    keep_if_worse(kind->worst, &kind->worst_count, HLO_WORST_PER_KIND, element);
    if (error->is_unmeasurable)
        return;
    found->histogram[bucket_of(error->ulps)]++;
    if (error->ulps > found->max_ulp)
        found->max_ulp = error->ulps;
    if (error->absolute > found->max_absolute)
        found->max_absolute = error->absolute;
    if (error->relative > found->max_relative)
        found->max_relative = error->relative;
}

static hlo_element_error measure(const scan *state, int i, const hlo_tile_source *wanted)
{
    const hlo_compared *job = state->job;
    const char *actual = hlo_tile_element(&state->actual, i), *golden = hlo_tile_element(wanted, i);
    return job->bounds.bound
               ? hlo_measure_against_bound(job->golden->element, actual, golden, state->bounds[i])
               : hlo_measure_error(job->golden->element, actual, golden, &job->tolerance);
}

/* The actual value must equal what flushed inputs give, or be near it and far from the golden. A
 * backend that flushes its inputs may well flush that result too. */
static bool is_explained_by_flush(const scan *state, int i, const hlo_element_error *error)
{
    if (!state->if_flushed.tile || error->kind <= HLO_SIGN_OF_ZERO ||
        error->kind == HLO_FLUSHED_RESULT)
        return false;
    /* The golden values may differ from hloref's for reasons that have nothing to do with this. */
    if (memcmp(hlo_tile_element(&state->if_flushed, i), hlo_tile_element(&state->if_kept, i),
               state->if_kept.reader.element_bytes) == 0)
        return false;
    const hlo_element_error rest = measure(state, i, &state->if_flushed);
    return rest.ulps == 0 || (error->kind >= HLO_GROSS_ERROR && rest.kind <= HLO_FLUSHED_RESULT);
}

static void judge_element(scan *state, int64_t first, int i)
{
    const hlo_compared *job = state->job;
    hlo_wrong_element element = {first + i, measure(state, i, &state->golden)};
    hlo_element_error *error = &element.error;
    if (error->kind == HLO_NO_DIFFERENCE)
        return;
    if (job->zeros_have_signs && error->has_wrong_zero) {
        error->kind = error->passes ? HLO_SIGN_OF_ZERO : error->kind;
        error->passes = false;
    }
    if (is_explained_by_flush(state, i, error))
        error->kind = HLO_FLUSHED_INPUT;
    tally(state->found, &element);
    if (job->bounds.bound && state->bounds[i] > 0) {
        state->squares += error->over_bound * error->over_bound;
        state->found->max_over_bound = hlo_larger(state->found->max_over_bound, error->over_bound);
    }
    for (int p = 0; p < state->plot_count; p++)
        hlo_plot_add(&state->plots[p], hlo_plot_axis(job, p)->element,
                     hlo_tile_element(&state->axes[p], i), error);
}

static void scan_tile(scan *state, int64_t first, int count)
{
    hlo_tile_read(&state->actual, first, count);
    hlo_tile_read(&state->golden, first, count);
    hlo_tile_read(&state->unspecified, first, count);
    const char *is_unspecified = state->unspecified.tile;
    for (int i = 0; is_unspecified && i < count; i++)
        state->found->unspecified += is_unspecified[i] != 0;
    const hlo_value *bound = state->job->bounds.bound;
    if (bound)
        hlo_read_reals(&state->bound_reader, bound->element, first, count, state->bounds);
    for (int i = 0; bound && i < count; i++)
        state->found->bounded += state->bounds[i] > 0 && !(is_unspecified && is_unspecified[i]);
    if (hlo_tiles_are_equal(&state->actual, &state->golden, count))
        return;

    hlo_tile_read(&state->if_flushed, first, count);
    hlo_tile_read(&state->if_kept, first, count);
    for (int p = 0; p < state->plot_count; p++)
        hlo_tile_read(&state->axes[p], first, count);
    for (int i = 0; i < count; i++)
        if (!is_unspecified || !is_unspecified[i])
            judge_element(state, first, i);
}

/* Where a plot has no error, a sample tells inputs that gave exact results from absent ones. */
static void mark_coverage(const hlo_compared *job, const hlo_value *axis, hlo_error_plot *plot)
{
    const int64_t step = (axis->count / COVERAGE_SAMPLES) | 1;
    for (int64_t i = 0; i < axis->count; i += step)
        if (!job->bounds.marks || !*hlo_tensor_element(job->bounds.marks, i))
            hlo_plot_cover(plot, axis->element, hlo_tensor_element(axis, i));
}

void hlo_find_differences(const hlo_compared *job, hlo_error_plot *plots, hlo_differences *out)
{
    *out = (hlo_differences){0};
    scan state = {
        .job = job, .plots = plots, .plot_count = plots ? hlo_plot_count(job) : 0, .found = out};
    hlo_tile_source_init(&state.actual, job->actual);
    hlo_tile_source_init(&state.golden, job->golden);
    hlo_tile_source_init(&state.unspecified, job->bounds.marks);
    if (job->bounds.bound)
        hlo_reader_of(&state.bound_reader, job->bounds.bound);
    hlo_tile_source_init(&state.if_flushed, job->if_flushed);
    hlo_tile_source_init(&state.if_kept, job->if_kept);
    for (int p = 0; p < state.plot_count; p++)
        hlo_tile_source_init(&state.axes[p], hlo_plot_axis(job, p));

    const int64_t total = job->golden->count;
    for (int64_t first = 0; first < total; first += HLO_COMPARED_TILE)
        scan_tile(&state, first, hlo_tile_length(first, total));
    if (out->bounded)
        out->rms_over_bound = hlo_smaller(sqrt(state.squares / (double)out->bounded), DBL_MAX);
    out->histogram[0] += total - out->unspecified - out->different;
    for (int p = 0; out->different && p < state.plot_count; p++)
        mark_coverage(job, hlo_plot_axis(job, p), &plots[p]);
}

int hlo_worst_elements(const hlo_differences *found, int most, hlo_wrong_element out_elements[])
{
    int count = 0;
    for (int place = 0; place < HLO_WORST_PER_KIND; place++)
        for (int k = HLO_DIFFERENCE_KINDS - 1; k > HLO_NO_DIFFERENCE && count < most; k--) {
            const hlo_kind_tally *kind = &found->kinds[k];
            /* Beside failures, one example of what passes is enough. */
            if (place < kind->worst_count &&
                (place == 0 || !kind->worst[place].error.passes || !found->failures))
                keep_if_worse(out_elements, &count, most, &kind->worst[place]);
        }
    return count;
}
