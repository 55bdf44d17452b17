/* How a fold on the kernels is cut into units of work, and how a unit is read. */
#ifndef HLO_OPS_REDUCE_FOLD_PLAN_H
#define HLO_OPS_REDUCE_FOLD_PLAN_H

#include "ops/reduce/strided_fold.h"

enum { HLO_MOST_TOTALS = 1024 };

/* Some of the input's dimensions, innermost first, with their strides in row-major order. */
typedef struct {
    int rank;
    int64_t count, dims[HLO_MAX_RANK], strides[HLO_MAX_RANK];
} hlo_fold_axes;

/* The input as [outer dimensions][groups][length][width]. Of the last three, which merge all the
 * dimensions that they can, only `length` is reduced. */
typedef struct {
    hlo_fold_axes kept, reduced;
    int64_t groups, length, width;
} hlo_fold_shape;

/* A unit of work is one segment of the reduced elements, for one block of totals. The units of a
 * block are neighbours. Threads may share a plan. */
typedef struct {
    const hlo_fold_input *input;
    hlo_element total;
    size_t parts; /* of an element, as a kernel sees it */
    hlo_fold_shape shape;
    int64_t block_groups, block_length, block_width; /* one run */
    int64_t segment_rounds, segment_length;          /* a round is one outer reduced index */
    int64_t segments, units, task_units;

    bool is_running, is_strided, is_worth_sharing;
    hlo_strided_fold strided;

    /* From hlo_fold_aim. */
    alignas(16) char start[16]; /* `init` as a total */
    hlo_value *result;
    const hlo_tile_program *rounding; /* from totals to results */
    hlo_tiler tiler;
} hlo_fold_plan;

/* A running fold has every total on the way as its result. */
void hlo_plan_fold(hlo_fold_plan *out_plan, const hlo_fold_input *input, hlo_kernel kernel,
                   uint32_t reduced, bool is_running);
void hlo_fold_aim(hlo_fold_plan *plan, const hlo_value *init, hlo_value *result);
/* Rounds totals, which have a kernel's padding, into the result from element `first` on. */
void hlo_fold_store(const hlo_fold_plan *plan, const void *totals, int64_t first, int64_t count);

/* As hlo_pool_run. It is not inline, so that a task's large frame never joins its caller's. */
void hlo_run_fold_tasks(const hlo_fold_plan *plan, int64_t count, hlo_task_fn *task, void *data);

/* Totals [groups][width], which are neighbours in the result, with some of their elements. */
typedef struct {
    int64_t place, groups, width;
    int64_t corner; /* the first element of the first total */
    int64_t first_round, end_round, first_row, end_row;
} hlo_fold_box;

hlo_fold_box hlo_fold_unit(const hlo_fold_plan *plan, int64_t unit);
/* The same totals, with all of their elements. */
hlo_fold_box hlo_whole_fold_box(const hlo_fold_plan *plan, hlo_fold_box box);

/* What a worker needs to read a box, one run after another. */
typedef struct {
    const hlo_fold_plan *plan;
    hlo_fold_box box;
    bool is_strided;
    int64_t round, row, turn;
    int64_t first, rows; /* of the run at hand, whose elements are [groups][rows][width] */
    hlo_run_buffer buffers[2];
} hlo_fold_walk;

/* Once, before any box. */
static inline void hlo_fold_walk_init(hlo_fold_walk *out_walk, const hlo_fold_plan *plan)
{
    out_walk->plan = plan;
    out_walk->turn = 0;
}

/* A walk is either for hlo_fold_run, or else for hlo_read_run. */
void hlo_enter_box(hlo_fold_walk *walk, hlo_fold_box box, bool is_for_kernels);
/* Returns false at the end, and after an interrupt. */
bool hlo_next_run(hlo_fold_walk *walk);
/* As hlo_fold_input_read. */
const void *hlo_read_run(hlo_fold_walk *walk);
/* `args` need not give the operand or its shape. */
void hlo_fold_run(hlo_fold_walk *walk, hlo_fold_fn *kernel, hlo_fold_args args);

#endif
