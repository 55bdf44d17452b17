/* Loops and branches. Values are handed over, not shared, so that a body can update in place. */
#include <stdlib.h>

#include "formats/mlir_text/syntax_hooks.h"
#include "infer/control/control_rules.h"
#include "ops/control/scalar_loop.h"
#include "ops/reduce/arrange.h"
#include "ops/registry.h"
#include "tensor/layout.h"

/* A shorter loop would not repay the building of tile programs. */
enum { PLAIN_TURNS = 16 };

/* The operands hold the state, and the results lend their places to the condition's arguments. */
static hloref_error *eval_while(hlo_step *step)
{
    for (uint64_t turn = 0;; turn++) {
        if (turn == PLAIN_TURNS)
            HLO_TRY(hlo_advance_scalar_loop(step));
        for (int i = 0; i < step->op->operands.count; i++)
            step->results[i] = hlo_value_retain(step->operands[i]);
        hlo_value *condition;
        HLO_TRY(hlo_run_region(step, 0, step->results, &condition));
        const bool goes_on = *condition->data;
        hlo_value_release(condition);
        if (!goes_on)
            return hlo_eval_identity(step);
        HLO_TRY(hlo_run_region(step, 1, step->operands, step->operands));
    }
}

static hloref_error *eval_if(hlo_step *step)
{
    return hlo_run_region(step, *step->operands[0]->data ? 0 : 1, NULL, step->results);
}

static hloref_error *eval_case(hlo_step *step)
{
    const int64_t index = hlo_load_integer(HLO_I32, step->operands[0]->data);
    const int last = step->op->region_count - 1;
    return hlo_run_region(step, index >= 0 && index < last ? (int)index : last, NULL,
                          step->results);
}

/* While it runs, the steps are the first dimension of each input and output. */
typedef struct {
    hlo_step *step;
    int inputs, outputs, carries, dimension;
    int64_t steps;
    hlo_value **arguments, **returned;
} scan;

static hloref_error *create_output(const scan *self, int index, const int64_t *slice_dims, int rank)
{
    int64_t dims[HLO_MAX_RANK] = {self->steps};
    for (int d = 0; d < rank; d++)
        dims[d + 1] = slice_dims[d];
    return hlo_tensor_create(self->step->context->heap, self->step->types[index]->element, rank + 1,
                             dims, &self->step->results[index]);
}

static hloref_error *store_output(const scan *self, int index, int64_t position)
{
    const hlo_value *slice = self->returned[index];
    if (!self->step->results[index])
        HLO_TRY(create_output(self, index, slice->dims, slice->rank));
    const hlo_value *output = self->step->results[index];
    for (int d = 0; d < slice->rank; d++)
        HLO_REQUIRE(slice->dims[d] == output->dims[d + 1],
                    "output %d changes its shape between steps, to %s", index,
                    HLO_VALUE_TYPE_TEXT(slice));
    hlo_tensor_read(slice, output->data + (size_t)position * hlo_tensor_bytes(slice));
    return NULL;
}

static void hand_over(hlo_value **to, hlo_value **from, int count)
{
    for (int i = 0; i < count; i++) {
        to[i] = from[i];
        from[i] = NULL;
    }
}

static hloref_error *scan_step(const scan *self, int64_t position)
{
    hlo_value **operands = self->step->operands;
    for (int i = 0; i < self->inputs; i++)
        HLO_TRY(hlo_tensor_view(operands[i], position * operands[i]->strides[0],
                                operands[i]->rank - 1, operands[i]->dims + 1,
                                operands[i]->strides + 1, &self->arguments[i]));
    hand_over(self->arguments + self->inputs, operands + self->inputs, self->carries);
    HLO_TRY(hlo_run_region(self->step, 0, self->arguments, self->returned));
    hand_over(operands + self->inputs, self->returned + self->outputs, self->carries);
    for (int i = 0; i < self->outputs; i++)
        HLO_TRY(store_output(self, i, position));
    hlo_values_release(self->returned, self->outputs);
    return NULL;
}

static hloref_error *run_scan(scan *self)
{
    hlo_step *step = self->step;
    self->steps = (self->inputs ? step->operands[0]->dims : step->types[0]->dims)[self->dimension];
    HLO_REQUIRE(self->steps != HLO_DYNAMIC, "without an input, it needs scan_dim_size");
    for (int i = 0; i < self->inputs; i++)
        HLO_TRY(hlo_move_dimension(&step->operands[i], self->dimension, 0));
    const bool is_reverse = hlo_get_integer(step->op->attrs, "is_reverse", false);
    for (int64_t i = 0; i < self->steps; i++)
        HLO_TRY(scan_step(self, is_reverse ? self->steps - 1 - i : i));
    for (int i = 0; i < self->outputs; i++)
        HLO_TRY(self->steps ? hlo_move_dimension(&step->results[i], 0, self->dimension)
                            : hlo_step_create_result(step, i));
    hand_over(step->results + self->outputs, step->operands + self->inputs, self->carries);
    return NULL;
}

static hloref_error *eval_scan(hlo_step *step)
{
    const hlo_op *op = step->op;
    const int carries = hlo_scan_carry_count(op), count = op->operands.count + op->results.count;
    hlo_value **values = calloc((size_t)count, sizeof *values);
    if (!values)
        return hlo_out_of_memory();
    hloref_error *error =
        run_scan(&(scan){.step = step,
                         .inputs = op->operands.count - carries,
                         .outputs = op->results.count - carries,
                         .carries = carries,
                         .dimension = (int)hlo_get_integer(op->attrs, "dimension", 0),
                         .arguments = values,
                         .returned = values + op->operands.count});
    hlo_values_release(values, count);
    free(values);
    return error;
}

#define CONTROL(op_name)                                                 \
    .name = (op_name), .dialects = HLO_CORE, .results = HLO_AT_LEAST(0), \
    .traits = HLO_ANY_TYPES | HLO_QUANTIZED | HLO_CONTROL_FLOW

const hlo_op_def hlo_control_ops[] = {
    {CONTROL("while"), .role = HLO_LOOPS_WHILE, .operands = HLO_AT_LEAST(0), .regions = 2,
     .syntax = "@", .hook = &hlo_while_syntax, .infer = hlo_infer_while, .eval = eval_while,
     .summary = "Repeats the body while the condition holds"},
    {CONTROL("if"), .role = HLO_CHOOSES_BY_TRUTH, .operands = 1, .regions = 2,
     .infer = hlo_infer_if, .eval = eval_if, .summary = "Runs one of two branches"},
    {CONTROL("case"), .role = HLO_CHOOSES_BY_INDEX, .operands = 1, .regions = HLO_AT_LEAST(1),
     .infer = hlo_infer_case, .eval = eval_case,
     .summary = "Runs the branch of that index, or else the last"},
    {HLO_OP("scan", HLO_CHLO, HLO_AT_LEAST(0), HLO_AT_LEAST(0)), .role = HLO_LOOPS_OVER_SLICES,
     .regions = 1, .traits = HLO_CONTROL_FLOW,
     .attrs = HLO_SCHEMA(
         HLO_REQUIRED("dimension", HLO_ATTR_INTEGER),
         HLO_OPTIONAL("scan_dim_size", HLO_ATTR_INTEGER), HLO_OPTIONAL("is_reverse", HLO_ATTR_BOOL),
         HLO_OPTIONAL("is_associative", HLO_ATTR_BOOL),
         {.name = "operandSegmentSizes",
          .kind = HLO_ATTR_INTEGERS,
          .required = true,
          .element = HLO_I32},
         {.name = "resultSegmentSizes", .kind = HLO_ATTR_INTEGERS, .element = HLO_I32}),
     .syntax = "@", .hook = &hlo_scan_syntax, .infer = hlo_infer_scan, .eval = eval_scan,
     .summary = "Runs the body on each slice in turn, with carried values"},
    {0},
};
