/* Worst-case bounds pass a dot of zeros at ordinary sizes, and one tolerance cannot suit elements
 * of all sizes. So the program runs again with noise in every op that rounds, as large as a right
 * backend's error there, and each element's bound follows from how far it strays. */
#include "judge/bounds/bounds.h"

#include <stdlib.h>

#include "judge/bounds/other_runs.h"
#include "judge/bounds/spread.h"

/* Pairs of runs with strong noise go on while they find new jumps. */
enum { MOST_MIRRORED_PAIRS = 6 };

typedef hloref_error *add_fn(hlo_spread *spread, const hlo_value *other);

typedef struct {
    const hlo_bounds_job *job;
    hlo_survey survey;
    int count;
    hlo_spread *spreads;
    hlo_value **results; /* of two runs */
} estimate;

static hloref_error *add_results(estimate *self, add_fn *add)
{
    for (int i = 0; i < self->count; i++)
        HLO_TRY(add(&self->spreads[i], self->results[i]));
    hlo_values_release(self->results, self->count);
    return NULL;
}

static hloref_error *add_noisy_run(estimate *self, hlo_noise noise, add_fn *add)
{
    HLO_TRY(hlo_run_with_noise(self->job, &self->survey, noise, self->results));
    return add_results(self, add);
}

static hloref_error *add_plain_run(estimate *self, add_fn *add)
{
    if (!self->survey.sums && !(self->job->liberties.allowed & HLO_ALLOW_FLUSH))
        return NULL;
    HLO_TRY(hlo_run_plainly(self->job, &self->survey, self->results));
    return add_results(self, add);
}

static hloref_error *add_mirrored_runs(estimate *self, uint64_t seed, bool *has_jumped)
{
    hlo_value **one = self->results, **other = self->results + self->count;
    HLO_TRY(hlo_run_with_noise(self->job, &self->survey, (hlo_noise){HLO_STRONG_NOISE, seed, false},
                               one));
    HLO_TRY(hlo_run_with_noise(self->job, &self->survey, (hlo_noise){HLO_STRONG_NOISE, seed, true},
                               other));
    for (int i = 0; i < self->count; i++)
        HLO_TRY(hlo_spread_add_mirrored(&self->spreads[i], one[i], other[i], has_jumped));
    hlo_values_release(self->results, 2 * self->count);
    return NULL;
}

static hloref_error *add_samples(estimate *self)
{
    for (uint64_t seed = 0; seed < HLO_SAMPLES; seed++)
        HLO_TRY(add_noisy_run(self, (hlo_noise){HLO_TYPICAL_NOISE, seed, false},
                              hlo_spread_add_sample));
    bool gives_integers = false;
    for (int i = 0; i < self->count; i++) {
        if (self->spreads[i].sample_count < HLO_SAMPLES / 2)
            return hlo_invalid("rounding errors change whether the program ends, or the shape of "
                               "result %d, so it has no bounds; state a tolerance with --ulp, "
                               "--atol or --rtol",
                               i);
        hlo_spread_end_samples(&self->spreads[i]);
        gives_integers |= !hlo_element_is(self->job->golden[i]->element, HLO_FLOAT | HLO_COMPLEX);
    }
    /* Equal terms round alike, so that a plain loop's errors pile up rather than cancel. */
    HLO_TRY(add_plain_run(self, hlo_spread_add_witness));
    for (int pair = 0, wanted = gives_integers ? 3 : 1; pair < wanted && pair < MOST_MIRRORED_PAIRS;
         pair++) {
        bool has_jumped = false;
        HLO_TRY(add_mirrored_runs(self, HLO_SAMPLES + (uint64_t)pair, &has_jumped));
        wanted = has_jumped ? pair + 3 : wanted;
    }
    return NULL;
}

static hloref_error *add_rounding(estimate *self)
{
    if (self->survey.roundings > 1 || self->survey.rounds_many_times)
        return add_samples(self);
    for (int side = 0; self->survey.roundings && side < 2; side++)
        HLO_TRY(add_noisy_run(self, (hlo_noise){HLO_WORST_NOISE, 0, side}, hlo_spread_cover_worst));
    return add_plain_run(self, hlo_spread_cover);
}

static hloref_error *estimate_bounds(estimate *self, hlo_bounds out_bounds[])
{
    const hlo_bounds_job *job = self->job;
    for (int i = 0; i < self->count; i++)
        self->spreads[i] =
            (hlo_spread){.context = job->context,
                         .golden = job->golden[i],
                         .is_quantized = job->function->results.types.items[i]->quantization};
    HLO_TRY(hlo_survey_run(job, &self->survey));
    if (!job->finds_only_marks)
        HLO_TRY(add_rounding(self));
    const bool rounds = self->survey.roundings && !job->finds_only_marks;
    for (int i = 0; rounds && job->liberties.allowed & HLO_ALLOW_FLUSH && i < self->count; i++)
        HLO_TRY(hlo_spread_allow_flushing(&self->spreads[i]));
    for (hlo_choice choice = HLO_CHOOSE_DIFFERENT;
         self->survey.has_choices && choice < HLO_CHOICE_COUNT; choice++) {
        HLO_TRY(hlo_run_with_choice(job, &self->survey, choice, self->results));
        HLO_TRY(add_results(self, hlo_spread_add_choice));
    }
    for (int i = 0; i < self->count; i++)
        HLO_TRY(hlo_spread_finish(&self->spreads[i], rounds, &out_bounds[i]));
    return NULL;
}

hloref_error *hlo_find_bounds(const hlo_bounds_job *job, hlo_bounds out_bounds[])
{
    const int count = job->function->results.types.count;
    for (int i = 0; i < count; i++)
        out_bounds[i] = (hlo_bounds){.rms_limit = 1};
    estimate self = {.job = job,
                     .count = count,
                     .spreads = calloc((size_t)count + 1, sizeof *self.spreads),
                     .results = calloc(2 * (size_t)count + 1, sizeof *self.results)};
    const bool has_room = self.spreads && self.results;
    hloref_error *error = has_room ? estimate_bounds(&self, out_bounds) : hlo_out_of_memory();
    for (int i = 0; has_room && i < count; i++) {
        hlo_spread_free(&self.spreads[i]);
        if (error)
            hlo_bounds_release(&out_bounds[i]);
    }
    hlo_values_release(self.results, has_room ? 2 * count : 0);
    hlo_survey_free(&self.survey);
    free(self.spreads);
    free(self.results);
    return error;
}

void hlo_bounds_release(hlo_bounds *bounds)
{
    hlo_values_release(&bounds->marks, 1);
    hlo_values_release(&bounds->bound, 1);
}

static double largest_finite(const hlo_value *golden)
{
    return hlo_element_is(golden->element, HLO_FLOAT | HLO_COMPLEX)
               ? hlo_magnitudes_of(golden).greatest
               : 0;
}

/* An element is judged if its sigma is under a quarter of it, or if its bound is next to nothing
 * beside the result's largest element, as for the zeros of a ReLU or the tail of a softmax. */
int64_t hlo_visit_unjudged(const hlo_value *golden, const hlo_bounds *bounds,
                           void (*visit)(void *data, int64_t index), void *data)
{
    const bool is_inexact = hlo_element_is(golden->element, HLO_FLOAT | HLO_COMPLEX);
    const double negligible = bounds->bound && is_inexact ? 0x1p-12 * largest_finite(golden) : 4;
    hlo_reader values, limits, marks;
    hlo_reader_of(&values, golden);
    if (bounds->bound)
        hlo_reader_of(&limits, bounds->bound);
    if (bounds->marks)
        hlo_reader_of(&marks, bounds->marks);
    int64_t unjudged = 0;
    for (int64_t first = 0; (bounds->bound || bounds->marks) && first < golden->count;
         first += HLO_COMPARED_TILE) {
        const int count = hlo_tile_length(first, golden->count);
        hlo_real_tile value, bound;
        char is_marked[HLO_COMPARED_TILE] = {0};
        if (bounds->marks)
            hlo_reader_copy(&marks, first, count, is_marked);
        if (bounds->bound) {
            hlo_read_reals(&values, golden->element, first, count, value);
            hlo_read_reals(&limits, bounds->bound->element, first, count, bound);
        }
        for (int i = 0; i < count; i++) {
            const bool is_unjudged =
                is_marked[i] ||
                (bounds->bound && bound[i] > negligible &&
                 bound[i] > 4 * hlo_modulus_at(value, hlo_part_count(golden->element), i));
            unjudged += is_unjudged;
            if (is_unjudged && visit)
                visit(data, first + i);
        }
    }
    return unjudged;
}

int64_t hlo_count_unjudged(const hlo_value *golden, const hlo_bounds *bounds)
{
    return hlo_visit_unjudged(golden, bounds, NULL, NULL);
}
