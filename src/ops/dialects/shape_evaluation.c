#include "ops/dialects/shape_evaluation.h"

#include <stdlib.h>
#include <string.h>

#include "infer/elementwise/broadcast_rule.h"
#include "ops/dialects/dialect_rows.h"

static bool has_error_operand(const hlo_step *step)
{
    for (int i = 0; i < step->op->operands.count; i++)
        if (hlo_is_error_value(step->operands[i]))
            return true;
    return false;
}

/* Gives every result the error value. One that cannot hold it stops the run instead. */
HLO_PRINTF(2, 3) static hloref_error *give_error(hlo_step *step, const char *format, ...)
{
    bool holds = true;
    for (int i = 0; i < step->op->results.count; i++) {
        holds &= hlo_may_hold_error(step->types[i]);
        step->results[i] = hlo_token();
    }
    if (holds)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    hloref_error *error = hlo_error_from_list(HLOREF_INVALID, format, arguments);
    va_end(arguments);
    const char *own = hlo_get_text(step->op->attrs, "error", NULL);
    return own ? hlo_error_prefix(error, "%.1000s: ", own) : error;
}

#define PASS_ERRORS(step)                                                                  \
    do {                                                                                   \
        if (has_error_operand(step))                                                       \
            return give_error(step, "an operand is the error value, from a shape op that " \
                                    "failed before");                                      \
    } while (0)

#define SHAPE_TEXT(shape) HLO_INTEGERS_TEXT((shape).dims, (shape).rank)

static hloref_error *give_shape(hlo_step *step, int index, const int64_t *dims, int64_t rank)
{
    if (rank > HLO_MAX_RANK)
        return hlo_limit("the shape's rank is over the limit of %d", HLO_MAX_RANK);
    for (int d = 0; d < rank; d++)
        HLO_REQUIRE(dims[d] != HLO_DYNAMIC || step->types[index]->kind == HLO_SHAPE,
                    "the shape %s has an unknown size", HLO_INTEGERS_TEXT(dims, (int)rank));
    return hlo_make_integers(step, HLO_INDEX, dims, rank, &step->results[index]);
}

static hloref_error *give_number(hlo_step *step, int64_t number)
{
    if (number < 0 && step->types[0]->kind == HLO_SIZE)
        return give_error(step, "the size %" PRId64 " is negative", number);
    return hlo_make_integer(step, HLO_INDEX, number, &step->results[0]);
}

static hloref_error *give_unknown_size(hlo_step *step)
{
    HLO_REQUIRE(step->types[0]->kind == HLO_SIZE, "the size is unknown");
    return hlo_make_integer(step, HLO_INDEX, HLO_DYNAMIC, &step->results[0]);
}

static hloref_error *give_size(hlo_step *step, int64_t size)
{
    return size == HLO_DYNAMIC ? give_unknown_size(step) : give_number(step, size);
}

static bool is_unknown_size(const hlo_step *step, int index)
{
    return hlo_operand_type(step->op, index)->kind == HLO_SIZE &&
           hlo_scalar_integer(step->operands[index]) < 0;
}

hloref_error *hlo_eval_shape_of(hlo_step *step)
{
    return give_shape(step, 0, step->operands[0]->dims, step->operands[0]->rank);
}

hloref_error *hlo_eval_shape_conversion(hlo_step *step)
{
    hlo_type shape;
    PASS_ERRORS(step);
    HLO_TRY(hlo_read_shape(step->operands[0], &shape));
    return give_shape(step, 0, shape.dims, shape.rank);
}

/* Merges `other` into `shape`, or returns false. */
typedef bool shape_merger(hlo_type *shape, const hlo_type *other);

/* Merges the operands from left to right. `out_clash` is the first that does not fit. */
static hloref_error *merge_operands(const hlo_step *step, shape_merger *merge, hlo_type *out_shape,
                                    hlo_type *out_clash, bool *out_fits)
{
    HLO_TRY(hlo_read_shape(step->operands[0], out_shape));
    *out_fits = true;
    for (int i = 1; *out_fits && i < step->op->operands.count; i++) {
        HLO_TRY(hlo_read_shape(step->operands[i], out_clash));
        *out_fits = merge(out_shape, out_clash);
    }
    return NULL;
}

/* Gives the merged shape, whether there is one, or a witness of it, as the result's type asks. */
static hloref_error *give_merged(hlo_step *step, shape_merger *merge, const char *complaint)
{
    const hlo_type_kind kind = step->types[0]->kind;
    hlo_type shape = {0}, clash = {0};
    bool fits = false;
    if (kind != HLO_SCALAR)
        PASS_ERRORS(step);
    if (!has_error_operand(step))
        HLO_TRY(merge_operands(step, merge, &shape, &clash, &fits));
    if (!fits && kind != HLO_SCALAR)
        return give_error(step, "the shapes %s and %s %s", SHAPE_TEXT(shape), SHAPE_TEXT(clash),
                          complaint);
    if (kind == HLO_SCALAR || kind == HLO_WITNESS)
        return hlo_make_integer(step, HLO_I1, fits, &step->results[0]);
    return give_shape(step, 0, shape.dims, shape.rank);
}

hloref_error *hlo_eval_shape_broadcast(hlo_step *step)
{
    return give_merged(step, hlo_broadcast_into, "are incompatible, and do not broadcast");
}

static bool are_equal(hlo_type *shape, const hlo_type *other)
{
    return shape->rank == other->rank &&
           memcmp(shape->dims, other->dims, (size_t)shape->rank * sizeof *shape->dims) == 0;
}

hloref_error *hlo_eval_shape_equality(hlo_step *step)
{
    bool are_errors = step->types[0]->kind == HLO_SCALAR;
    for (int i = 0; i < step->op->operands.count; i++)
        are_errors &= hlo_is_error_value(step->operands[i]);
    return are_errors ? hlo_make_integer(step, HLO_I1, true, &step->results[0])
                      : give_merged(step, are_equal, "differ");
}

static bool meet(hlo_type *shape, const hlo_type *other)
{
    if (!hlo_shapes_compatible(shape, other))
        return false;
    hlo_type_refine_shape(shape, other);
    return true;
}

hloref_error *hlo_eval_shape_meet(hlo_step *step)
{
    if (!hlo_type_fits_letter(step->types[0], 'n'))
        return give_merged(step, meet, "differ");
    PASS_ERRORS(step);
    const int64_t a = hlo_scalar_integer(step->operands[0]);
    const int64_t b = hlo_scalar_integer(step->operands[1]);
    if (!hlo_sizes_agree(a, b))
        return give_error(step, "the sizes %" PRId64 " and %" PRId64 " differ", a, b);
    return give_size(step, a == HLO_DYNAMIC ? b : a);
}

static int64_t pick(int64_t a, int64_t b, bool takes_larger)
{
    return (a < b) == takes_larger ? b : a;
}

static bool pick_sizes(hlo_type *shape, const hlo_type *other, bool takes_larger)
{
    for (int d = 0; shape->rank == other->rank && d < shape->rank; d++) {
        const int64_t a = shape->dims[d], b = other->dims[d];
        shape->dims[d] =
            a == HLO_DYNAMIC || b == HLO_DYNAMIC ? HLO_DYNAMIC : pick(a, b, takes_larger);
    }
    return shape->rank == other->rank;
}

static bool take_larger(hlo_type *shape, const hlo_type *other)
{
    return pick_sizes(shape, other, true);
}

static bool take_smaller(hlo_type *shape, const hlo_type *other)
{
    return pick_sizes(shape, other, false);
}

/* Returns false if there is no result. */
static bool calculate(int operation, int64_t a, int64_t b, int64_t *out_result)
{
    switch (operation) {
    case HLO_K_ADD:
        return !__builtin_add_overflow(a, b, out_result);
    case HLO_K_MULTIPLY:
        return !__builtin_mul_overflow(a, b, out_result);
    case HLO_K_DIVIDE:
        if (b == 0 || (b == -1 && a == INT64_MIN))
            return false;
        *out_result = a / b - (a % b != 0 && (a < 0) != (b < 0));
        return true;
    default:
        *out_result = pick(a, b, operation == HLO_K_MAXIMUM);
        return true;
    }
}

hloref_error *hlo_eval_size_arithmetic(hlo_step *step)
{
    const int operation = step->op->def->kernel;
    if (!hlo_type_fits_letter(step->types[0], 'n'))
        return give_merged(step, operation == HLO_K_MAXIMUM ? take_larger : take_smaller,
                           "differ in rank");
    PASS_ERRORS(step);
    if (is_unknown_size(step, 0) || is_unknown_size(step, 1))
        return give_unknown_size(step);
    const int64_t a = hlo_scalar_integer(step->operands[0]);
    const int64_t b = hlo_scalar_integer(step->operands[1]);
    int64_t result;
    if (!calculate(operation, a, b, &result))
        return give_error(step, "on %" PRId64 " and %" PRId64 " it overflows or divides by zero", a,
                          b);
    return give_number(step, result);
}

hloref_error *hlo_eval_size_conversion(hlo_step *step)
{
    PASS_ERRORS(step);
    return is_unknown_size(step, 0) ? give_unknown_size(step)
                                    : give_number(step, hlo_scalar_integer(step->operands[0]));
}

hloref_error *hlo_eval_shape_concat(hlo_step *step)
{
    PASS_ERRORS(step);
    int64_t dims[2 * HLO_MAX_RANK], rank = 0;
    for (int i = 0; i < 2; i++) {
        hlo_type part;
        HLO_TRY(hlo_read_shape(step->operands[i], &part));
        for (int d = 0; d < part.rank; d++)
            dims[rank++] = part.dims[d];
    }
    return give_shape(step, 0, dims, rank);
}

hloref_error *hlo_eval_split_at(hlo_step *step)
{
    hlo_type shape;
    PASS_ERRORS(step);
    HLO_TRY(hlo_read_shape(step->operands[0], &shape));
    const int64_t index = hlo_scalar_integer(step->operands[1]);
    if (is_unknown_size(step, 1) || index < -shape.rank || index > shape.rank)
        return give_error(step, "cannot split %s at %" PRId64, SHAPE_TEXT(shape), index);
    const int64_t head = index < 0 ? index + shape.rank : index;
    HLO_TRY(give_shape(step, 0, shape.dims, head));
    return give_shape(step, 1, shape.dims + head, shape.rank - head);
}

hloref_error *hlo_eval_from_extents(hlo_step *step)
{
    PASS_ERRORS(step);
    int64_t dims[HLO_MAX_RANK];
    for (int d = 0; d < step->op->operands.count && d < HLO_MAX_RANK; d++) {
        dims[d] = hlo_scalar_integer(step->operands[d]);
        if (dims[d] < HLO_DYNAMIC)
            return give_error(step, "the size %" PRId64 " is negative", dims[d]);
    }
    return give_shape(step, 0, dims, step->op->operands.count);
}

hloref_error *hlo_eval_shape_rank(hlo_step *step)
{
    PASS_ERRORS(step);
    return give_number(step, step->operands[0]->count);
}

hloref_error *hlo_eval_num_elements(hlo_step *step)
{
    hlo_type shape = hlo_tensor_type(HLO_INDEX, 0, NULL);
    PASS_ERRORS(step);
    HLO_TRY(hlo_read_shape(step->operands[0], &shape));
    if (!hlo_type_is_static(&shape))
        return give_unknown_size(step);
    int64_t count;
    HLO_TRY(hlo_count_elements(shape.rank, shape.dims, &count));
    return give_number(step, count);
}

static hloref_error *give_extent(hlo_step *step, const int64_t *dims, int rank)
{
    const int64_t d = hlo_scalar_integer(step->operands[1]);
    if (d < 0 || d >= rank)
        return give_error(step, "the shape %s has no dimension %" PRId64,
                          HLO_INTEGERS_TEXT(dims, rank), d);
    return give_size(step, dims[d]);
}

hloref_error *hlo_eval_get_extent(hlo_step *step)
{
    hlo_type shape;
    PASS_ERRORS(step);
    HLO_TRY(hlo_read_shape(step->operands[0], &shape));
    return give_extent(step, shape.dims, shape.rank);
}

hloref_error *hlo_eval_dimension(hlo_step *step)
{
    PASS_ERRORS(step);
    return give_extent(step, step->operands[0]->dims, step->operands[0]->rank);
}

static hloref_error *reduce_extents(hlo_step *step, const hlo_type *shape, hlo_value **arguments)
{
    for (int d = 0; d < shape->rank; d++) {
        HLO_TRY(hlo_make_integer(step, HLO_INDEX, d, &arguments[0]));
        HLO_TRY(hlo_make_integer(step, HLO_INDEX, shape->dims[d], &arguments[1]));
        hlo_move_values(arguments + 2, step->results, step->op->results.count);
        HLO_TRY(hlo_run_region(step, 0, arguments, step->results));
    }
    return NULL;
}

hloref_error *hlo_eval_shape_reduce(hlo_step *step)
{
    if (hlo_is_error_value(step->operands[0]))
        return give_error(step, "the shape is the error value, from a shape op that failed before");
    hlo_type shape;
    HLO_TRY(hlo_read_shape(step->operands[0], &shape));
    const int count = step->op->results.count;
    hlo_value **arguments = calloc((size_t)count + 2, sizeof *arguments);
    if (!arguments)
        return hlo_out_of_memory();
    hlo_move_values(step->results, step->operands + 1, count);
    hloref_error *error = reduce_extents(step, &shape, arguments);
    hlo_values_release(arguments, count + 2);
    free(arguments);
    return error;
}
