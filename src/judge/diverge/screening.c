#include "judge/diverge/screening.h"

#include <float.h>
#include <stdlib.h>

#include "judge/bounds/other_runs.h"
#include "judge/diverge/verdict.h"
#include "tensor/layout.h"

/* In a sum with so many results, neighbours can stand in for more samples of the noise. */
enum { LEAST_POOLED_COUNT = 16 };
/* How far the root mean square of a right backend's errors may be above the noise's. */
static const double pooled_margin = 2.5;

typedef struct {
    const hlo_trial *trial;
    hlo_heap *heap;
    hlo_bounds *bounds;
    hlo_value **others, **inputs; /* of another run */
} screening;

static void read_tile(const hlo_value *tensor, int64_t first, int count, hlo_real_tile out_reals)
{
    hlo_reader reader;
    hlo_reader_of(&reader, tensor);
    hlo_read_reals(&reader, tensor->element, first, count, out_reals);
}

/* Within a tile, the noise is taken to grow with an element's size and with its neighbours'. */
static void pool_noise(const hlo_value *golden, const hlo_value *noisy, int64_t first, int count,
                       double out_bounds[])
{
    hlo_real_tile right, other, sizes;
    read_tile(golden, first, count, right);
    read_tile(noisy, first, count, other);
    double largest = DBL_MIN, mean_square = 0, noise_square = 0;
    for (int i = 0; i < count; i++) {
        if (!isfinite(right[i] - other[i]))
            right[i] = other[i] = 0;
        largest = hlo_larger(largest, fabs(right[i]));
    }
    for (int i = 0; i < count; i++)
        mean_square += right[i] / largest * (right[i] / largest) / count;
    for (int i = 0; i < count; i++) {
        sizes[i] = hlo_larger(hlo_hypot(right[i], largest * sqrt(mean_square)), DBL_MIN);
        const double share = (other[i] - right[i]) / sizes[i];
        noise_square += share * share / count;
    }
    const hlo_grain grain = hlo_grain_of(golden->element);
    for (int i = 0; i < count; i++)
        out_bounds[i] = hlo_larger(HLO_SIGMAS_PER_BOUND * sqrt(noise_square) * sizes[i],
                                   hlo_ulp_at(grain, right[i]));
}

static bool can_pool(const hlo_trial *trial)
{
    const hlo_role role = hlo_role_of(trial->piece.results.items[0]->op);
    return (role == HLO_SUMS_PRODUCTS || role == HLO_REDUCES) && trial->result_count == 1 &&
           hlo_element_is(trial->golden[0]->element, HLO_FLOAT) &&
           trial->golden[0]->count >= LEAST_POOLED_COUNT;
}

/* Takes one noisy run in place of a dozen. It leaves no bound if that run fails. */
static hloref_error *find_pooled_bounds(screening *self)
{
    const hlo_bounds_job job = hlo_trial_bounds_job(self->trial);
    const hlo_value *golden = job.golden[0];
    hlo_survey survey = {0};
    hloref_error *error = hlo_survey_run(&job, &survey);
    if (!error && !survey.has_choices)
        error =
            hlo_run_with_noise(&job, &survey, (hlo_noise){.kind = HLO_TYPICAL_NOISE}, self->others);
    hlo_survey_free(&survey);
    if (error || !self->others[0])
        return error;
    HLO_TRY(
        hlo_tensor_create(self->heap, HLO_F64, golden->rank, golden->dims, &self->bounds->bound));
    for (int64_t first = 0; first < golden->count; first += HLO_COMPARED_TILE) {
        /* The last tile reaches back, so that it is as long as the others. */
        const int count = hlo_tile_length(0, golden->count);
        const int64_t start = first + count > golden->count ? golden->count - count : first;
        pool_noise(golden, self->others[0], start, count,
                   (double *)self->bounds->bound->data + start);
    }
    self->bounds->rms_limit =
        pooled_margin * (1 + 4 / sqrt((double)golden->count)) / HLO_SIGMAS_PER_BOUND;
    return NULL;
}

/* Makes the bound an f64 tensor, and adds an ULP for the rounding of a result that has moved. */
static hloref_error *add_last_place(screening *self, int result)
{
    const hlo_value *golden = self->trial->golden[result];
    hlo_bounds *bounds = &self->bounds[result];
    hlo_value *wider;
    HLO_TRY(hlo_tensor_create(self->heap, HLO_F64, golden->rank, golden->dims, &wider));
    const bool is_inexact = hlo_element_is(golden->element, HLO_FLOAT | HLO_COMPLEX);
    const hlo_grain grain = hlo_grain_of(is_inexact ? golden->element : HLO_F64);
    for (int64_t first = 0; first < golden->count; first += HLO_COMPARED_TILE) {
        const int count = hlo_tile_length(first, golden->count);
        hlo_real_tile right, bound;
        read_tile(golden, first, count, right);
        if (bounds->bound)
            read_tile(bounds->bound, first, count, bound);
        for (int i = 0; i < count; i++) {
            const double size = hlo_modulus_at(right, hlo_part_count(golden->element), i);
            ((double *)wider->data)[first + i] =
                (bounds->bound ? bound[i] : 0) +
                (is_inexact && size < INFINITY ? hlo_ulp_at(grain, size) : 0);
        }
    }
    if (!bounds->bound)
        bounds->rms_limit = 1;
    hlo_value_release(bounds->bound);
    bounds->bound = wider;
    return NULL;
}

static void add_distance(const hlo_value *golden, const hlo_value *other, double bounds[])
{
    const int parts = hlo_part_count(golden->element);
    for (int64_t first = 0; first < golden->count; first += HLO_COMPARED_TILE) {
        const int count = hlo_tile_length(first, golden->count);
        hlo_real_tile right, moved;
        read_tile(golden, first, count, right);
        read_tile(other, first, count, moved);
        for (int i = 0; i < count * parts; i++)
            if (isfinite(moved[i] - right[i]))
                bounds[first + i / parts] += fabs(moved[i] - right[i]);
    }
}

/* Flipping the last bit moves each element by an ULP, about half of them each way. */
static hloref_error *nudge(hlo_heap *heap, const hlo_value *tensor, hlo_value **out_nudged)
{
    HLO_TRY(hlo_tensor_copy(heap, tensor, out_nudged));
    const hlo_element part = hlo_element_part(tensor->element);
    const size_t bytes = hlo_element_bytes(part);
    const uint64_t last_bit = part == HLO_TF32 ? 1 << 13 : 1;
    for (char *at = (*out_nudged)->data, *end = at + hlo_tensor_bytes(tensor); at < end;
         at += bytes)
        hlo_store_bits(part, at, hlo_load_bits(part, at) ^ last_bit);
    return NULL;
}

static hloref_error *allow_unrounded_input(screening *self, int input)
{
    const hlo_trial *trial = self->trial;
    HLO_TRY(nudge(self->heap, trial->inputs[input], &self->inputs[input]));
    for (int i = 0; i < trial->input_count; i++)
        if (i != input)
            self->inputs[i] = hlo_value_retain(trial->inputs[i]);
    HLO_TRY(hlo_run_watched(trial->piece.function, &trial->examiner->context, HLO_RUN_LITERAL, NULL,
                            self->inputs, (size_t)trial->input_count, self->others));
    for (int i = 0; i < trial->result_count; i++)
        if (hlo_have_one_shape(self->others[i], trial->golden[i]))
            add_distance(trial->golden[i], self->others[i], (double *)self->bounds[i].bound->data);
    hlo_values_release(self->others, trial->result_count + trial->input_count);
    return NULL;
}

static hloref_error *find_lenient_bounds(screening *self)
{
    const hlo_trial *trial = self->trial;
    const hlo_bounds_job job = hlo_trial_bounds_job(trial);
    HLO_TRY(hlo_find_bounds(&job, self->bounds));
    for (int i = 0; i < trial->result_count; i++)
        HLO_TRY(add_last_place(self, i));
    const hlo_ssas arguments = trial->piece.arguments;
    for (int i = 0; arguments.count == trial->input_count && i < arguments.count; i++)
        if (arguments.items[i]->op &&
            hlo_element_is(trial->inputs[i]->element, HLO_FLOAT | HLO_COMPLEX))
            HLO_TRY(allow_unrounded_input(self, i));
    return NULL;
}

static hloref_error *screen(screening *self, double *out_excess)
{
    const hlo_trial *trial = self->trial;
    if (can_pool(trial))
        HLO_TRY(find_pooled_bounds(self));
    if (!self->bounds->bound)
        HLO_TRY(find_lenient_bounds(self));
    *out_excess = 0;
    for (int i = 0; i < trial->result_count; i++)
        *out_excess = hlo_larger(
            *out_excess, hlo_excess_over(trial->actual[i], trial->golden[i], self->bounds[i]));
    return NULL;
}

hloref_error *hlo_screen_op(const hlo_trial *trial, double *out_excess)
{
    const int count = trial->result_count + trial->input_count;
    screening self = {trial, trial->examiner->context.heap,
                      calloc((size_t)trial->result_count, sizeof *self.bounds),
                      .others = calloc((size_t)count, sizeof *self.others)};
    hloref_error *error = NULL;
    if (self.bounds && self.others) {
        self.inputs = self.others + trial->result_count;
        *out_excess = HLOREF_UNBOUNDED;
        error = screen(&self, out_excess);
        for (int i = 0; i < trial->result_count; i++)
            hlo_bounds_release(&self.bounds[i]);
        hlo_values_release(self.others, count);
    } else {
        error = hlo_out_of_memory();
    }
    free(self.bounds);
    free(self.others);
    /* An op that other operands break is left to its verdict. */
    if (hloref_error_status(error) == HLOREF_LIMIT)
        return error;
    hloref_error_free(error);
    return NULL;
}
