/* reduce and map. */
#include <stdlib.h>

#include "exec/region_tiles.h"
#include "formats/mlir_text/syntax_hooks.h"
#include "infer/reduce/reduce_rules.h"
#include "ops/reduce/arrange.h"
#include "ops/reduce/reducer.h"
#include "ops/registry.h"

static hloref_error *check_reduce(const hlo_op *op)
{
    return hlo_check_reducer_support(op->regions[0]);
}

static hloref_error *eval_reduce(hlo_step *step)
{
    hlo_reducer reducer;
    HLO_TRY(hlo_reducer_of(step, step->op->regions[0], &reducer));
    for (int i = 0; i < reducer.count; i++)
        HLO_TRY(hlo_step_create_result(step, i));
    return hlo_reduce(&reducer,
                      hlo_dimension_bits(hlo_get_integers(step->op->attrs, "dimensions")));
}

static hloref_error *eval_map(hlo_step *step)
{
    const int count = step->op->operands.count;
    for (int i = 0; i < count; i++)
        HLO_TRY(hlo_make_row_major(step->context->heap, &step->operands[i]));
    HLO_TRY(hlo_step_create_result(step, 0));
    hlo_body *body;
    HLO_TRY(hlo_body_open(step, 0, &body));
    const void **arguments = calloc((size_t)count, sizeof *arguments);
    if (!arguments)
        return hlo_body_finish(body, hlo_out_of_memory());
    for (int i = 0; i < count; i++)
        arguments[i] = step->operands[i]->data;
    hlo_body_apply_all(body, arguments, (void *[]){step->results[0]->data},
                       step->results[0]->count);
    free(arguments);
    return hlo_body_close(body);
}

static const hlo_attr_schema dimensions_attrs[] = {
    HLO_REQUIRED("dimensions", HLO_ATTR_INTEGERS),
    {0},
};

const hlo_op_def hlo_reduce_ops[] = {
    {HLO_OP("reduce", HLO_CORE, HLO_AT_LEAST(2), HLO_AT_LEAST(1)), .role = HLO_REDUCES,
     .regions = 1, .traits = HLO_QUANTIZED, .attrs = dimensions_attrs, .syntax = "@",
     .hook = &hlo_reduce_syntax, .infer = hlo_infer_reduce, .check_support = check_reduce,
     .eval = eval_reduce, .accuracy = HLO_REPRODUCIBLE,
     .summary = "Combines the elements along some dimensions; a sum is correctly rounded"},
    {HLO_OP("map", HLO_CORE, HLO_AT_LEAST(1), 1), .role = HLO_MAPS, .regions = 1,
     .traits = HLO_QUANTIZED, .attrs = dimensions_attrs, .infer = hlo_infer_map, .eval = eval_map,
     .summary = "Applies a region to each element"},
    {0},
};
