/* Control flow on scalars: the scf and cf dialects. */
#include <assert.h>
#include <stdlib.h>

#include "infer/dialects/scf_rules.h"
#include "ops/dialects/dialect_rows.h"

typedef struct {
    int64_t start, end, step;
} range;

/* The bounds and the step lie `spacing` operands apart. */
static hloref_error *read_range(hlo_value *const operands[], ptrdiff_t spacing, range *out_range)
{
    *out_range = (range){hlo_scalar_integer(operands[0]), hlo_scalar_integer(operands[spacing]),
                         hlo_scalar_integer(operands[2 * spacing])};
    HLO_REQUIRE(out_range->step > 0, "the step must be positive, but is %" PRId64, out_range->step);
    return NULL;
}

static bool advance(const range *loop, int64_t *counter)
{
    return !__builtin_add_overflow(*counter, loop->step, counter) && *counter < loop->end;
}

static hloref_error *check_signed_bounds(const hlo_op *op)
{
    return hlo_get(op->attrs, "unsignedCmp") ? hlo_unsupported("unsigned bounds are not supported")
                                             : NULL;
}

static hloref_error *eval_for(hlo_step *step)
{
    range loop;
    HLO_TRY(read_range(step->operands, 1, &loop));
    /* The counter takes the place of the step, just before the values that the loop carries. */
    hlo_value **arguments = step->operands + 2;
    hlo_values_release(arguments, 1);
    int64_t counter = loop.start;
    for (bool goes_on = counter < loop.end; goes_on; goes_on = advance(&loop, &counter)) {
        HLO_TRY(hlo_make_integer(step, step->operands[0]->element, counter, arguments));
        HLO_TRY(hlo_run_region(step, 0, arguments, arguments + 1));
    }
    hlo_move_values(step->results, arguments + 1, step->op->results.count);
    return NULL;
}

static hloref_error *eval_if(hlo_step *step)
{
    return hlo_run_region(step, !hlo_scalar_integer(step->operands[0]), NULL, step->results);
}

/* `passed` has room for the condition and its values. */
static hloref_error *repeat(hlo_step *step, hlo_value **passed)
{
    for (;;) {
        HLO_TRY(hlo_run_region(step, 0, step->operands, passed));
        const bool goes_on = hlo_scalar_integer(passed[0]);
        hlo_values_release(passed, 1);
        if (!goes_on)
            break;
        HLO_TRY(hlo_run_region(step, 1, passed + 1, step->operands));
    }
    hlo_move_values(step->results, passed + 1, step->op->results.count);
    return NULL;
}

static hloref_error *eval_while(hlo_step *step)
{
    hlo_value **passed = calloc((size_t)step->op->results.count + 1, sizeof *passed);
    if (!passed)
        return hlo_out_of_memory();
    hloref_error *error = repeat(step, passed);
    free(passed);
    return error;
}

static hloref_error *run_iteration(hlo_step *step, const int64_t *counters, int count)
{
    /* The bounds have been read, so their places are free for the counters. */
    for (int d = 0; d < count; d++)
        HLO_TRY(hlo_make_integer(step, HLO_INDEX, counters[d], &step->operands[d]));
    return hlo_run_region(step, 0, step->operands, step->operands);
}

/* The iterations run one by one, in row-major order. The results hold what is reduced so far. */
static hloref_error *eval_parallel(hlo_step *step)
{
    const int count = hlo_region_arguments(step->op->regions[0]).count;
    assert(count >= 0 && count <= HLO_MAX_RANK);
    range loops[HLO_MAX_RANK] = {0};
    int64_t counters[HLO_MAX_RANK] = {0};
    bool goes_on = true;
    for (int d = 0; d < count; d++) {
        HLO_TRY(read_range(step->operands + d, count, &loops[d]));
        counters[d] = loops[d].start;
        goes_on &= loops[d].start < loops[d].end;
    }
    hlo_values_release(step->operands, 3 * count);
    hlo_move_values(step->results, step->operands + 3 * (ptrdiff_t)count, step->op->results.count);
    while (goes_on) {
        HLO_TRY(run_iteration(step, counters, count));
        goes_on = false;
        for (int d = count - 1; d >= 0 && !(goes_on = advance(&loops[d], &counters[d])); d--)
            counters[d] = loops[d].start;
    }
    return NULL;
}

/* Its regions may use values of the loop's body, so they must run before the body ends. */
static hloref_error *eval_reduce(hlo_step *step)
{
    const hlo_planned_op *loop = step->plan->parent;
    hlo_value **totals = step->scratch + loop->scratch + loop->op->operands.count;
    for (int r = 0; r < step->op->region_count; r++) {
        hlo_value *pair[] = {totals[r], step->operands[r]};
        totals[r] = step->operands[r] = NULL;
        HLO_TRY(hlo_run_region(step, r, pair, &totals[r]));
    }
    return NULL;
}

static hloref_error *eval_cond_br(hlo_step *step)
{
    step->successor = !hlo_scalar_integer(step->operands[0]);
    return NULL;
}

#define STRUCTURED(name, least_operands, region_count, syntax_hook)                              \
    HLO_ROW(HLO_SCF, name, least_operands, HLO_AT_LEAST(0), HLO_RIGID_TYPES | HLO_CONTROL_FLOW), \
        .regions = (region_count), .hook = &(syntax_hook)
#define BRANCH(name, least_operands, successor_count)                       \
    HLO_ROW(HLO_CF, name, HLO_AT_LEAST(least_operands), 0, HLO_TERMINATOR), \
        .successors = (successor_count), .hook = &hlo_branch_syntax, .infer = hlo_infer_branch

const hlo_op_def hlo_scf_ops[] = {
    {STRUCTURED("for", HLO_AT_LEAST(3), 1, hlo_scf_for_syntax), .role = HLO_LOOPS_OVER_RANGE,
     .attrs = HLO_SCHEMA({.name = "unsignedCmp"}), .syntax = "@ attrs", .infer = hlo_infer_scf_for,
     .check_support = check_signed_bounds, .eval = eval_for, .summary = "A counted loop"},
    {STRUCTURED("if", 1, 2, hlo_scf_if_syntax), .role = HLO_CHOOSES_BY_TRUTH, .syntax = "% @ attrs",
     .infer = hlo_infer_scf_if, .eval = eval_if, .summary = "One of two regions"},
    {STRUCTURED("while", HLO_AT_LEAST(0), 2, hlo_scf_while_syntax), .role = HLO_LOOPS_IN_TWO_PARTS,
     .syntax = "@ attributes", .infer = hlo_infer_scf_while, .eval = eval_while,
     .summary = "A loop with a condition"},
    {STRUCTURED("parallel", HLO_AT_LEAST(3), 1, hlo_scf_parallel_syntax),
     .role = HLO_LOOPS_IN_PARALLEL, .attrs = HLO_SCHEMA(HLO_SEGMENTS_ATTR, {.name = "unsignedCmp"}),
     .syntax = "@ attrs", .check_support = check_signed_bounds, .infer = hlo_infer_scf_parallel,
     .eval = eval_parallel, .summary = "Nested counted loops, run in order"},
    {HLO_YIELD(HLO_SCF, "yield", HLO_AT_LEAST(0)), .summary = "Ends a region"},
    {HLO_ROW(HLO_SCF, "condition", HLO_AT_LEAST(1), 0, HLO_TERMINATOR),
     .syntax = "( % ) attrs %* @", .hook = &hlo_scf_condition_syntax,
     .infer = hlo_infer_scf_condition, .summary = "Goes on with a while loop, or ends it"},
    {HLO_ROW(HLO_SCF, "reduce", HLO_AT_LEAST(0), 0, HLO_TERMINATOR), .regions = HLO_AT_LEAST(0),
     .syntax = "@ attrs", .hook = &hlo_scf_reduce_syntax, .infer = hlo_infer_scf_reduce,
     .eval = eval_reduce, .summary = "Adds one iteration to the results of parallel"},
    {HLO_YIELD(HLO_SCF, "reduce.return", 1), .summary = "Ends a region of reduce"},
    {BRANCH("br", 0, 1), .syntax = "@ attrs", .summary = "Goes to a block"},
    {BRANCH("cond_br", 1, 2),
     .attrs = HLO_SCHEMA(HLO_SEGMENTS_ATTR,
                         {.name = "branch_weights", .kind = HLO_ATTR_INTEGERS, .element = HLO_I32}),
     .syntax = "% [? weights ( $branch_weights ) ?] , @ attrs", .eval = eval_cond_br,
     .summary = "Goes to one of two blocks"},
    {HLO_ROW(HLO_CF, "assert", 1, 0, HLO_SIDE_EFFECT), .role = HLO_ASSERTS,
     .attrs = HLO_SCHEMA({.name = "msg", .kind = HLO_ATTR_STRING, .required = true}),
     .syntax = "% , $msg attrs", .infer = hlo_infer_assert, .eval = hlo_eval_assertion,
     .summary = "Stops the run unless its operand is true"},
    {0},
};
