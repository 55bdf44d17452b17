/* Each step takes only what the one before left in doubt.
 *
 * 1. Terms of f32 or narrower are summed plainly in f64. The range of their magnitudes mostly shows
 *    that to be exact, and otherwise bounds the error.
 * 2. Long sums have twice the precision, and each knows its own error. Terms of f64 start here.
 * 3. The rest are summed without error, in fixed point.
 *
 * A result is proven if both ends of its interval round to the same value. */
#include "ops/reduce/sum_fold.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "kernels/reduce/sums.h"
#include "numeric/exact_sum.h"
#include "ops/reduce/arrange.h"

enum {
    PIECE_DEPTH = 250, /* after so many additions, plain sums move to the long ones */
    EXACT_COLUMNS = 16,
    MOST_PARTS = 2,
    TOTALS_PER_DOUBT = 16, /* at which long sums of a whole box beat exact ones of its doubts */
};
static_assert(MOST_PARTS * HLO_MOST_TOTALS <= HLO_MOST_SUMS, "a box must fit a plane");

typedef struct {
    const hlo_fold_plan *plan;
    const hlo_sum_kernels *kernels;
    bool is_f64;
    int mantissa_bits; /* of the terms */
    double start[MOST_PARTS];
    double *partials; /* the planes of each unit, if there are several segments */
    int64_t unit_doubles, task_blocks;
} sum_job;

typedef struct {
    const sum_job *job;
    hlo_fold_walk walk;
    hlo_term_range range;
    bool doubts[HLO_MOST_TOTALS];
    alignas(64) double plain[HLO_SUM_PLANE];
    /* The exact sums come last, and share their room to spare the stack. */
    union {
        struct {
            double sums[HLO_SUM_PLANES][HLO_SUM_PLANE], trail[HLO_SUM_PLANES][HLO_SUM_PLANE];
            double ends[2][HLO_SUM_PLANE];
        };
        hlo_exact_sum exact[EXACT_COLUMNS * MOST_PARTS];
    };
} summer;

static size_t parts_in(const sum_job *job, hlo_fold_box box)
{
    return (size_t)(box.groups * box.width) * job->plan->parts;
}

/* To the initial value, or to the sum of nothing. */
static void start_totals(const sum_job *job, double *totals, size_t count, bool has_start)
{
    static const double nothing[MOST_PARTS] = {-0.0, -0.0};
    const size_t parts = job->plan->parts, bytes = parts * sizeof(double);
    hlo_copy_strided(totals, (int64_t)bytes, has_start ? job->start : nothing, 0,
                     (int64_t)(parts == 1 ? count : count / MOST_PARTS), bytes);
}

static void start_long_sums(summer *self, size_t count, bool has_start)
{
    start_totals(self->job, self->sums[0], count, has_start);
    /* What lies in the padding might be subnormal, and so slow. */
    memset(self->sums[0] + count, 0, 8 * sizeof(double));
    for (int plane = 1; plane < HLO_SUM_PLANES; plane++)
        memset(self->sums[plane], 0, (count + 8) * sizeof(double));
}

static void start_range(summer *self, bool has_start)
{
    memset(self->range.most, 0, sizeof self->range.most);
    memset(self->range.least, 0xFF, sizeof self->range.least);
    for (size_t i = 0; has_start && i < self->job->plan->parts; i++) {
        const float magnitude = (float)fabs(self->job->start[i]);
        memcpy(&self->range.most[i], &magnitude, sizeof magnitude);
        self->range.least[i] = self->range.most[i] - 1;
    }
}

static double power_of_two(int exponent)
{
    const uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* Of plain sums of so many terms, none of which has met more than `depth` additions. Multiples of
 * the grain add exactly while their magnitudes add up to at most 2^53 grains. A term that is not
 * finite hides the magnitudes of the others, which leaves no bound. */
static double plain_error_bound(const summer *self, int64_t terms, int64_t depth)
{
    uint32_t most = 0, least = UINT32_MAX;
    for (int i = 0; i < HLO_RANGE_LANES; i++) {
        most = self->range.most[i] > most ? self->range.most[i] : most;
        least = self->range.least[i] < least ? self->range.least[i] : least;
    }
    float greatest;
    memcpy(&greatest, &most, sizeof greatest);
    if (!isfinite(greatest))
        return INFINITY;
    const double magnitude = (double)terms * greatest;
    const int grain_exponent = (int)(least >> 23) - 127 - self->job->mantissa_bits;
    return magnitude < power_of_two(53 + grain_exponent) ? 0 : magnitude * (double)depth * 0x1p-53;
}

/* Leaves the box's sums in self->sums. But if they have their start and are exact, it may leave
 * them in self->plain, and then returns true. */
static bool add_plainly(summer *self, hlo_fold_box box, bool has_start)
{
    const sum_job *job = self->job;
    const size_t count = parts_in(job, box);
    hlo_fold_walk *walk = &self->walk;
    start_totals(job, self->plain, count, has_start);
    start_range(self, has_start);
    hlo_enter_box(walk, box, true);
    for (bool is_first = true, has_more = hlo_next_run(walk); is_first || has_more;
         is_first = false) {
        int64_t terms = 1, depth = 0;
        for (; has_more && depth < PIECE_DEPTH; has_more = hlo_next_run(walk)) {
            hlo_fold_run(walk, job->kernels->add_plainly,
                         (hlo_fold_args){.totals = self->plain, .range = &self->range});
            terms += walk->rows;
            depth += hlo_plain_sum_depth(walk->rows, !walk->is_strided && job->plan->parts == 1 &&
                                                         box.width == 1);
        }
        const double bound = plain_error_bound(self, terms, depth);
        if (is_first && !has_more && has_start && bound == 0)
            return true;
        if (is_first)
            start_long_sums(self, count, false);
        job->kernels->absorb(self->sums[0], self->plain, bound, count);
        start_range(self, false);
    }
    return false;
}

static hlo_fold_fn *long_kernel(const sum_job *job)
{
    return job->is_f64 ? job->kernels->add_f64 : job->kernels->add_f32;
}

static void add_long(summer *self, hlo_fold_box box, bool has_start)
{
    start_long_sums(self, parts_in(self->job, box), has_start);
    for (hlo_enter_box(&self->walk, box, true); hlo_next_run(&self->walk);)
        hlo_fold_run(&self->walk, long_kernel(self->job), (hlo_fold_args){.totals = self->sums});
}

/* Rounds long sums into the result, from element `first` on. Returns how many are in doubt, and if
 * any are, says which in out_doubts. */
static int64_t round_sums(summer *self, const double *sums, int64_t first, int64_t count,
                          bool *out_doubts)
{
    const hlo_fold_plan *plan = self->job->plan;
    const bool are_equal = self->job->kernels->enclose(
        self->ends[0], self->ends[1], sums, (size_t)count * plan->parts, self->job->is_f64);
    hlo_fold_store(plan, self->ends[0], first, count);
    if (are_equal)
        return 0;
    const size_t bytes = hlo_element_bytes(plan->result->element);
    const char *lows = plan->result->data + (size_t)first * bytes;
    char *highs = (char *)self->plain;
    hlo_map_padded(plan->input->context, plan->rounding, self->ends[1], highs, count);
    if (memcmp(lows, highs, (size_t)count * bytes) == 0)
        return 0;
    int64_t doubt_count = 0;
    for (size_t i = 0; i < (size_t)count; i++)
        doubt_count += out_doubts[i] = memcmp(lows + i * bytes, highs + i * bytes, bytes) != 0;
    return doubt_count;
}

/* Of the columns in doubt, in a box of one group and at most EXACT_COLUMNS. */
static void add_exactly(summer *self, hlo_fold_box box, const bool *doubts)
{
    const sum_job *job = self->job;
    const hlo_fold_plan *plan = job->plan;
    const int64_t parts = (int64_t)plan->parts, width = box.width * parts;
    hlo_exact_sum *sums = self->exact;
    for (int64_t i = 0; i < width; i++) {
        if (!doubts[i / parts])
            continue;
        sums[i] = (hlo_exact_sum){0};
        hlo_exact_sum_add(&sums[i], job->start[i % parts]);
    }
    hlo_fold_walk *walk = &self->walk;
    double *rounded = self->plain;
    for (hlo_enter_box(walk, box, false); hlo_next_run(walk);) {
        const void *terms = hlo_read_run(walk);
        for (int64_t column = 0; column < box.width; column++) {
            for (int64_t row = 0, at = column; doubts[column] && row < walk->rows;
                 row++, at += box.width) {
                for (int64_t part = 0; part < parts; part++) {
                    hlo_exact_sum *sum = &sums[column * parts + part];
                    const int64_t i = at * parts + part;
                    hlo_exact_sum_add(sum, job->is_f64 ? ((const double *)terms)[i]
                                                       : ((const float *)terms)[i]);
                    if (plan->is_running)
                        rounded[part] = hlo_exact_sum_round(sum, !job->is_f64);
                }
                if (plan->is_running)
                    hlo_fold_store(plan, rounded, walk->first + at, 1);
            }
        }
    }
    for (int64_t column = 0; !plan->is_running && column < box.width; column++) {
        if (!doubts[column])
            continue;
        for (int64_t part = 0; part < parts; part++)
            rounded[part] = hlo_exact_sum_round(&sums[column * parts + part], !job->is_f64);
        hlo_fold_store(plan, rounded, box.place + column, 1);
    }
}

/* Takes the totals that self->doubts marks, a few neighbouring columns at a time. */
static void settle_doubts(summer *self, hlo_fold_box box)
{
    const hlo_fold_shape *shape = &self->job->plan->shape;
    for (int64_t i = 0; i < box.groups * box.width;) {
        if (!self->doubts[i]) {
            i++;
            continue;
        }
        /* Whole rows can be read many at a time. */
        const int64_t group = i / box.width,
                      column = box.width <= EXACT_COLUMNS ? 0 : i % box.width;
        const int64_t first = group * box.width + column;
        hlo_fold_box few = box;
        few.place += first;
        few.corner += group * shape->length * shape->width + column;
        few.groups = 1;
        few.width = hlo_lesser(EXACT_COLUMNS, box.width - column);
        add_exactly(self, few, self->doubts + first);
        i = first + few.width;
    }
}

/* Plain sums give the same bound to all. Where a sum is not finite, its own is a NaN. */
static bool has_bounds(const summer *self, hlo_fold_box box)
{
    const double *lost = self->sums[HLO_SUM_PLANES - 1];
    for (size_t i = 0; i < parts_in(self->job, box); i++)
        if (!isnan(lost[i]))
            return isfinite(lost[i]);
    return true;
}

/* Gives the results of a whole box, whose sums are in self->sums. */
static void finish(summer *self, hlo_fold_box box)
{
    const int64_t count = box.groups * box.width;
    int64_t doubt_count = self->job->is_f64 || has_bounds(self, box)
                              ? round_sums(self, self->sums[0], box.place, count, self->doubts)
                              : count;
    if (!self->job->is_f64 && doubt_count * TOTALS_PER_DOUBT >= count) {
        add_long(self, box, true);
        doubt_count = round_sums(self, self->sums[0], box.place, count, self->doubts);
    }
    if (doubt_count)
        settle_doubts(self, box);
}

/* Goes on while the sums are exact, as they are while each is under 2^53 grains. Returns whether
 * a run is left, whose sums then start from the high parts in self->sums. */
static bool run_plainly(summer *self)
{
    const sum_job *job = self->job;
    hlo_fold_walk *walk = &self->walk;
    const size_t count = parts_in(job, walk->box);
    start_totals(job, self->plain, count, true);
    start_range(self, true);
    while (hlo_next_run(walk)) {
        memcpy(self->sums[0], self->plain, count * sizeof(double));
        hlo_fold_run(
            walk, job->kernels->add_plainly,
            (hlo_fold_args){.totals = self->plain, .trail = self->trail, .range = &self->range});
        if (plain_error_bound(self, 1, 1) != 0)
            return true;
        hlo_fold_store(job->plan, self->trail, walk->first,
                       walk->box.groups * walk->rows * walk->box.width);
    }
    return false;
}

/* A line that has any result in doubt is summed again. */
static void sum_running(summer *self, hlo_fold_box box)
{
    hlo_fold_walk *walk = &self->walk;
    start_long_sums(self, parts_in(self->job, box), true);
    memset(self->doubts, 0, (size_t)(box.groups * box.width));
    hlo_enter_box(walk, box, true);
    for (bool has_more = self->job->is_f64 ? hlo_next_run(walk) : run_plainly(self); has_more;
         has_more = hlo_next_run(walk)) {
        hlo_fold_run(walk, long_kernel(self->job),
                     (hlo_fold_args){.totals = self->sums, .trail = self->trail});
        const int64_t group_size = walk->rows * box.width, count = box.groups * group_size;
        bool doubts[HLO_MOST_TOTALS];
        if (round_sums(self, self->trail[0], walk->first, count, doubts))
            for (int64_t i = 0; i < count; i++)
                self->doubts[i / group_size * box.width + i % box.width] |= doubts[i];
    }
    settle_doubts(self, box);
}

static void sum_unit(summer *self, int64_t unit)
{
    const sum_job *job = self->job;
    const hlo_fold_box box = hlo_fold_unit(job->plan, unit);
    if (job->plan->is_running) {
        sum_running(self, box);
        return;
    }
    const bool is_whole = !job->partials;
    if (job->is_f64) {
        add_long(self, box, is_whole);
    } else if (add_plainly(self, box, is_whole)) {
        hlo_fold_store(job->plan, self->plain, box.place, box.groups * box.width);
        return;
    }
    if (is_whole) {
        finish(self, box);
        return;
    }
    const size_t count = parts_in(job, box);
    for (size_t plane = 0; plane < HLO_SUM_PLANES; plane++)
        memcpy(job->partials + unit * job->unit_doubles + plane * count, self->sums[plane],
               count * sizeof(double));
}

static void join_segments(summer *self, int64_t block)
{
    const sum_job *job = self->job;
    const int64_t first = block * job->plan->segments;
    const hlo_fold_box box = hlo_whole_fold_box(job->plan, hlo_fold_unit(job->plan, first));
    const size_t count = parts_in(job, box);
    start_long_sums(self, count, true);
    for (int64_t unit = first; unit < first + job->plan->segments; unit++)
        job->kernels->join(self->sums[0], job->partials + unit * job->unit_doubles, count);
    finish(self, box);
}

static void work_on(const sum_job *job, void (*take)(summer *, int64_t), int64_t first, int64_t end)
{
    summer self;
    self.job = job;
    hlo_fold_walk_init(&self.walk, job->plan);
    for (int64_t i = first; i < end && !job->plan->input->context->pool->is_interrupted; i++)
        take(&self, i);
}

static void sum_task(void *data, int64_t index, int worker)
{
    (void)worker;
    const sum_job *job = data;
    const int64_t size = job->plan->task_units;
    work_on(job, sum_unit, index * size, hlo_lesser((index + 1) * size, job->plan->units));
}

static void join_task(void *data, int64_t index, int worker)
{
    (void)worker;
    const sum_job *job = data;
    const int64_t size = job->task_blocks, blocks = job->plan->units / job->plan->segments;
    work_on(job, join_segments, index * size, hlo_lesser((index + 1) * size, blocks));
}

hloref_error *hlo_fold_sums(const hlo_fold_plan *plan)
{
    enum { TASK_BLOCKS = 16 };
    const hloref_context *context = plan->input->context;
    const hlo_element part = hlo_element_part(plan->input->element);
    sum_job job = {.plan = plan,
                   .kernels = hlo_sum_kernels_for(context->isa),
                   .is_f64 = part == HLO_F64,
                   .mantissa_bits =
                       hlo_elements[part == HLO_TF32 ? HLO_F32 : part].format.mantissa_bits,
                   .unit_doubles = HLO_SUM_PLANES * plan->block_groups * plan->block_width *
                                   (int64_t)plan->parts};
    memcpy(job.start, plan->start, plan->parts * sizeof(double));
    void *partials = NULL;
    if (plan->segments > 1)
        HLO_TRY(hlo_heap_alloc(context->heap,
                               (size_t)(plan->units * job.unit_doubles + HLO_KERNEL_PADDING),
                               sizeof(double), &partials));
    job.partials = partials;
    hlo_run_fold_tasks(plan, hlo_divide_up(plan->units, plan->task_units), sum_task, &job);
    if (!partials)
        return NULL;
    const int64_t blocks = plan->units / plan->segments;
    job.task_blocks = plan->is_worth_sharing ? TASK_BLOCKS : blocks;
    hlo_run_fold_tasks(plan, hlo_divide_up(blocks, job.task_blocks), join_task, &job);
    hlo_heap_free(partials);
    return NULL;
}
