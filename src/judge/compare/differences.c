#include "judge/compare/differences.h"

#include <float.h>

#include "judge/bounds/real_tiles.h"

enum { COVERAGE_SAMPLES = 1 << 16 };

/* Error over bound in a map, where it would be infinite. */
static const double off_the_scale = 1e18;

typedef struct {
    const hlo_compared *job;
    const hlo_pictures *pictures;
    int plot_count;
    hlo_differences *found;
    hlo_tile_source actual, golden, unspecified, if_flushed, if_kept, axes[HLO_MOST_SHOWN_INPUTS];
    hlo_reader bound_reader;
    hlo_real_tile bounds, values; /* the golden ones, for the pictures */
    hlo_grain grain;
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

static hlo_element_error measure(const scan *state, int i)
{
    const hlo_compared *job = state->job;
    const char *actual = hlo_tile_element(&state->actual, i);
    const char *golden = hlo_tile_element(&state->golden, i);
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
    /* A bound that reaches from the golden value to this other one says nothing about it. */
    const hlo_compared *job = state->job;
    const bool has_tight_bound = job->bounds.bound && 4 * state->bounds[i] < error->absolute;
    const hlo_element_error rest = hlo_measure_error(
        job->golden->element, hlo_tile_element(&state->actual, i),
        hlo_tile_element(&state->if_flushed, i),
        has_tight_bound ? &(hlo_tolerance){.atol = state->bounds[i]} : &job->tolerance);
    return rest.ulps == 0 || (error->kind >= HLO_GROSS_ERROR && rest.kind <= HLO_FLUSHED_RESULT);
}

/* Of a golden value of that modulus. Integers have no grain. */
static double ulp_at(const scan *state, double size)
{
    return state->grain.epsilon > 0 ? hlo_ulp_at(state->grain, size) : 1;
}

/* A stated tolerance as a bound on the error, near enough for a picture. */
static double tolerated_error(const scan *state, double size)
{
    const hlo_tolerance *tolerance = &state->job->tolerance;
    return state->grain.epsilon > 0 ? hlo_larger((double)tolerance->ulp * ulp_at(state, size),
                                                 tolerance->atol + tolerance->rtol * size)
                                    : 0;
}

static void draw_element(const scan *state, int i, const hlo_wrong_element *element)
{
    const hlo_compared *job = state->job;
    const hlo_pictures *pictures = state->pictures;
    const hlo_element_error *error = &element->error;
    for (int p = 0; p < state->plot_count; p++)
        hlo_plot_add(&pictures->plots[p], hlo_plot_axis(job, p)->element,
                     hlo_tile_element(&state->axes[p], i), error);
    if (pictures->density)
        hlo_density_add(pictures->density, state->values[i], error);
    if (!pictures->map)
        return;
    const double size = hlo_modulus_at(state->values, hlo_part_count(job->golden->element), i);
    const double bound = job->bounds.bound ? state->bounds[i] : tolerated_error(state, size);
    hlo_map_cell *cell = hlo_map_cell_at(pictures->map, element->index);
    cell->failures += !error->passes;
    if (error->absolute != 0)
        cell->worst = hlo_larger(cell->worst, hlo_smaller(error->absolute / bound, off_the_scale));
}

static void judge_element(scan *state, int64_t first, int i)
{
    const hlo_compared *job = state->job;
    hlo_wrong_element element = {first + i, measure(state, i)};
    hlo_element_error *error = &element.error;
    if (error->kind == HLO_NO_DIFFERENCE)
        return;
    if (job->zeros_have_signs && error->has_wrong_zero) {
        error->kind = error->passes ? HLO_SIGN_OF_ZERO : error->kind;
        error->passes = false;
    }
    if (is_explained_by_flush(state, i, error))
        error->kind = HLO_FLUSHED_INPUT;
    const bool is_excused = job->excuses_flushing && !error->passes &&
                            (error->kind == HLO_FLUSHED_INPUT || error->kind == HLO_FLUSHED_RESULT);
    error->passes |= is_excused;
    state->found->excused += is_excused;
    tally(state->found, &element);
    if (!is_excused && job->bounds.bound && state->bounds[i] > 0) {
        state->squares += error->over_bound * error->over_bound;
        state->found->max_over_bound = hlo_larger(state->found->max_over_bound, error->over_bound);
    }
    if (state->pictures)
        draw_element(state, i, &element);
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
    if (state->pictures)
        hlo_read_reals(&state->golden.reader, state->job->golden->element, first, count,
                       state->values);
    for (int i = 0; i < count; i++)
        if (!is_unspecified || !is_unspecified[i])
            judge_element(state, first, i);
}

/* A sample gives the pictures their bounds. Where a plot has no error, it also tells inputs that
 * gave exact results from absent ones. */
static void draw_sample(scan *state, int64_t index)
{
    const hlo_compared *job = state->job;
    const hlo_pictures *pictures = state->pictures;
    hlo_read_reals(&state->golden.reader, job->golden->element, index, 1, state->values);
    const double size = hlo_modulus_at(state->values, hlo_part_count(job->golden->element), 0);
    if (job->bounds.bound)
        hlo_read_reals(&state->bound_reader, job->bounds.bound->element, index, 1, state->bounds);
    const double bound = job->bounds.bound ? state->bounds[0] : tolerated_error(state, size);
    for (int p = 0; p < state->plot_count; p++) {
        const hlo_value *axis = hlo_plot_axis(job, p);
        hlo_plot_cover(&pictures->plots[p], axis->element, hlo_tensor_element(axis, index),
                       isfinite(size) ? bound / ulp_at(state, size) : 0);
    }
    if (pictures->density && isfinite(size))
        hlo_bound_range_add(&hlo_density_column_at(pictures->density, state->values[0])->bounds,
                            bound);
}

void hlo_find_differences(const hlo_compared *job, const hlo_pictures *pictures,
                          hlo_differences *out)
{
    *out = (hlo_differences){0};
    scan state = {.job = job,
                  .pictures = pictures,
                  .plot_count = pictures ? hlo_plot_count(job) : 0,
                  .found = out};
    if (hlo_element_is(job->golden->element, HLO_FLOAT | HLO_COMPLEX))
        state.grain = hlo_grain_of(hlo_element_part(job->golden->element));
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
    for (int64_t i = 0; pictures && out->different && i < total;
         i += (total / COVERAGE_SAMPLES) | 1)
        if (!job->bounds.marks || !*hlo_tensor_element(job->bounds.marks, i))
            draw_sample(&state, i);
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
