#include "ops/reduce/fold_plan.h"

#include <string.h>

#include "ops/reduce/arrange.h"

enum {
    SEGMENT = HLO_FOLD_RUN,
    MOST_WIDTH = 512,
    MOST_STRIDED_ROWS = 252,
    TASK_ELEMENTS = 1 << 15,
    LEAST_SHARED_TASKS = 4,
};

static hlo_element computed_element(hlo_element element)
{
    return hlo_compute_element(hlo_elements[element].compute);
}

static hlo_element total_element(hlo_kernel kernel, hlo_element element)
{
    if (hlo_element_is(element, HLO_COMPLEX))
        return HLO_C128;
    const bool rounds = kernel == HLO_K_ADD || kernel == HLO_K_MULTIPLY;
    return rounds && hlo_element_is(element, HLO_FLOAT) ? HLO_F64 : computed_element(element);
}

static void find_shape(const hlo_fold_input *input, uint32_t reduced, hlo_fold_shape *out_shape)
{
    int64_t inner[3] = {1, 1, 1}, stride = 1;
    out_shape->kept.rank = out_shape->reduced.rank = 0;
    out_shape->kept.count = out_shape->reduced.count = 1;
    for (int d = input->rank - 1, level = 0; d >= 0; stride *= input->dims[d--]) {
        if (input->dims[d] == 1)
            continue;
        const bool is_reduced = reduced >> d & 1;
        level += level < 3 && is_reduced != (level == 1);
        if (level < 3) {
            inner[level] *= input->dims[d];
            continue;
        }
        hlo_fold_axes *outer = is_reduced ? &out_shape->reduced : &out_shape->kept;
        outer->count *= outer->dims[outer->rank] = input->dims[d];
        outer->strides[outer->rank++] = stride;
    }
    out_shape->width = inner[0];
    out_shape->length = inner[1];
    out_shape->groups = inner[2];
}

static int64_t offset_along(const hlo_fold_axes *outer, int64_t index)
{
    int64_t offset = 0;
    for (int d = 0; d < outer->rank; index /= outer->dims[d++])
        offset += index % outer->dims[d] * outer->strides[d];
    return offset;
}

static void divide_work(hlo_fold_plan *plan, bool is_one_segment)
{
    const hlo_fold_shape *shape = &plan->shape;
    const int64_t width = plan->block_width = hlo_lesser(shape->width, MOST_WIDTH);
    const bool has_whole_rows = width == shape->width;
    const int64_t most_run = plan->is_running ? HLO_MOST_TOTALS : HLO_FOLD_RUN;
    plan->block_length = has_whole_rows ? hlo_lesser(shape->length, most_run / width) : 1;
    const int64_t task_elements = hlo_divide_up(TASK_ELEMENTS, plan->input->cost);
    const int64_t run = hlo_lesser(most_run, task_elements);
    plan->block_groups =
        has_whole_rows && plan->block_length == shape->length
            ? hlo_lesser(hlo_greater(run / (shape->length * width), 1), HLO_MOST_TOTALS / width)
            : 1;
    plan->segment_length = is_one_segment ? shape->length : hlo_lesser(shape->length, SEGMENT);
    plan->segment_rounds = is_one_segment ? shape->reduced.count : SEGMENT / plan->segment_length;
    plan->segments = hlo_divide_up(shape->reduced.count, plan->segment_rounds) *
                     hlo_divide_up(shape->length, plan->segment_length);
    plan->units = shape->kept.count * hlo_divide_up(shape->groups, plan->block_groups) *
                  hlo_divide_up(shape->width, width) * plan->segments;
    const int64_t count =
        shape->kept.count * shape->reduced.count * shape->groups * shape->length * shape->width;
    plan->is_worth_sharing = count >= LEAST_SHARED_TASKS * task_elements;
    plan->task_units =
        plan->is_worth_sharing ? hlo_divide_up(task_elements, count / plan->units) : plan->units;
}

/* The program from stored elements to totals, or from totals to stored elements. */
static const hlo_tile_program *build_conversion(hlo_fold_plan *plan, hlo_element element,
                                                bool to_total)
{
    hlo_tiler *tiler = &plan->tiler;
    hlo_tiler_start(tiler, plan->input->context->flushes_denormals);
    const hlo_element from = to_total ? element : plan->total,
                      to = to_total ? plan->total : element;
    const int input = hlo_tiler_add_input(tiler, from);
    hlo_tiler_add_output(
        tiler,
        plan->total != computed_element(element)
            ? hlo_tile_convert(tiler, input, from, to)
            : (to_total ? hlo_tile_operand : hlo_tile_result)(tiler, input, element),
        to);
    return hlo_tiler_finish(tiler);
}

void hlo_plan_fold(hlo_fold_plan *out_plan, const hlo_fold_input *input, hlo_kernel kernel,
                   uint32_t reduced, bool is_running)
{
    out_plan->input = input;
    out_plan->total = total_element(kernel, input->element);
    out_plan->parts = out_plan->total == HLO_C128 ? 2 : 1;
    out_plan->is_running = is_running;
    find_shape(input, reduced, &out_plan->shape);
    out_plan->is_strided =
        !is_running && hlo_strided_fold_init(&out_plan->strided, input, out_plan->shape.length,
                                             out_plan->shape.width, out_plan->total);
    /* Pieces of a product can overflow and underflow where the whole does neither. */
    divide_work(out_plan, is_running || (kernel == HLO_K_MULTIPLY && out_plan->total == HLO_F64));
}

void hlo_fold_aim(hlo_fold_plan *plan, const hlo_value *init, hlo_value *result)
{
    alignas(64) char padded[HLO_KERNEL_PADDING * sizeof plan->start];
    memcpy(padded, init->data, hlo_element_bytes(init->element));
    hlo_map_padded(plan->input->context, build_conversion(plan, init->element, true), padded,
                   plan->start, 1);
    plan->rounding = build_conversion(plan, result->element, false);
    plan->result = result;
}

void hlo_fold_store(const hlo_fold_plan *plan, const void *totals, int64_t first, int64_t count)
{
    hlo_map_padded(plan->input->context, plan->rounding, totals,
                   plan->result->data + first * hlo_elements[plan->result->element].bytes, count);
}

void hlo_run_fold_tasks(const hlo_fold_plan *plan, int64_t count, hlo_task_fn *task, void *data)
{
    if (count == 1)
        task(data, 0, 0);
    else
        hlo_pool_run(plan->input->context->pool, count, task, data);
}

/* Takes the next digit, of the given base, off a unit's number. */
static int64_t take_digit(int64_t *number, int64_t base)
{
    if (*number == 0)
        return 0;
    const int64_t digit = *number % base;
    *number /= base;
    return digit;
}

hlo_fold_box hlo_fold_unit(const hlo_fold_plan *plan, int64_t unit)
{
    const hlo_fold_shape *shape = &plan->shape;
    int64_t segment = take_digit(&unit, plan->segments);
    const int64_t column =
        take_digit(&unit, hlo_divide_up(shape->width, plan->block_width)) * plan->block_width;
    const int64_t group =
        take_digit(&unit, hlo_divide_up(shape->groups, plan->block_groups)) * plan->block_groups;
    const int64_t row = take_digit(&segment, hlo_divide_up(shape->length, plan->segment_length)) *
                        plan->segment_length;
    const int64_t round = segment * plan->segment_rounds;
    return (hlo_fold_box){
        .place = (unit * shape->groups + group) * shape->width + column,
        .groups = hlo_lesser(plan->block_groups, shape->groups - group),
        .width = hlo_lesser(plan->block_width, shape->width - column),
        .corner = offset_along(&shape->kept, unit) + group * shape->length * shape->width + column,
        .first_round = round,
        .end_round = hlo_lesser(round + plan->segment_rounds, shape->reduced.count),
        .first_row = row,
        .end_row = hlo_lesser(row + plan->segment_length, shape->length)};
}

hlo_fold_box hlo_whole_fold_box(const hlo_fold_plan *plan, hlo_fold_box box)
{
    box.first_round = box.first_row = 0;
    box.end_round = plan->shape.reduced.count;
    box.end_row = plan->shape.length;
    return box;
}

void hlo_enter_box(hlo_fold_walk *walk, hlo_fold_box box, bool is_for_kernels)
{
    walk->box = box;
    walk->is_strided = is_for_kernels && walk->plan->is_strided;
    walk->round = box.first_round;
    walk->row = box.first_row;
}

bool hlo_next_run(hlo_fold_walk *walk)
{
    const hlo_fold_plan *plan = walk->plan;
    const hlo_fold_box *box = &walk->box;
    if (walk->row == box->end_row) {
        walk->row = box->first_row;
        walk->round++;
    }
    if (walk->round >= box->end_round || hlo_should_stop(plan->input->context->pool, ++walk->turn))
        return false;
    const int64_t most_rows = walk->is_strided                  ? MOST_STRIDED_ROWS
                              : box->width == plan->shape.width ? plan->block_length
                                                                : 1;
    walk->first = box->corner + offset_along(&plan->shape.reduced, walk->round) +
                  walk->row * plan->shape.width;
    walk->rows = hlo_lesser(most_rows, box->end_row - walk->row);
    walk->row += walk->rows;
    return true;
}

const void *hlo_read_run(hlo_fold_walk *walk)
{
    return hlo_fold_input_read(walk->plan->input, walk->first,
                               walk->box.groups * walk->rows * walk->box.width, walk->buffers);
}

void hlo_fold_run(hlo_fold_walk *walk, hlo_fold_fn *kernel, hlo_fold_args args)
{
    args.groups = (size_t)walk->box.groups;
    args.length = (size_t)walk->rows;
    args.width = (size_t)walk->box.width;
    if (walk->is_strided) {
        hlo_fold_strided(&walk->plan->strided, kernel, walk->first, &args);
        return;
    }
    args.width *= walk->plan->parts;
    args.operand = hlo_read_run(walk);
    kernel(&args);
}
