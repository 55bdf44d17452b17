/* scatter, which works in place on an input that nothing else can see. */
#include "exec/map.h"
#include "infer/movement/indexing_rules.h"
#include "infer/reduce/reducer_rule.h"
#include "ops/movement/scatter_body.h"
#include "ops/registry.h"
#include "tensor/layout.h"

typedef hloref_error *layout_fn(hlo_heap *heap, hlo_value *tensor, hlo_value **out_tensor);

/* Replaces a tensor by one of the body's type, in the layout that `arrange` gives. */
static hloref_error *prepare(const hloref_context *context, hlo_value **tensor, hlo_element element,
                             layout_fn *arrange)
{
    hlo_value *changed;
    HLO_TRY(hlo_tensor_convert(context, *tensor, element, &changed));
    hlo_value_release(*tensor);
    *tensor = changed;
    HLO_TRY(arrange(context->heap, *tensor, &changed));
    hlo_value_release(*tensor);
    *tensor = changed;
    return NULL;
}

static hloref_error *eval_scatter(hlo_step *step)
{
    const int count = step->op->results.count;
    hlo_value **updates = step->operands + count + 1;
    HLO_TRY(hlo_eval_identity(step));
    for (int i = 0; i < count; i++) {
        const hlo_element element = step->types[i]->element;
        HLO_TRY(prepare(step->context, &step->results[i], element, hlo_tensor_unshared));
        HLO_TRY(prepare(step->context, &updates[i], element, hlo_tensor_row_major));
    }
    if (step->results[0]->count == 0 || updates[0]->count == 0)
        return NULL;
    const hlo_indexing indexing = hlo_scatter_indexing(step->op);
    hlo_index_walk walk;
    hlo_index_walk_init(&walk, &indexing, step->results[0], step->operands[count], updates[0]->dims,
                        true);
    return hlo_scatter_updates(step, &walk, updates);
}

static hloref_error *check_scatter_support(const hlo_op *op)
{
    for (int i = 0; i < op->results.count; i++) {
        const hlo_type *input = hlo_operand_type(op, i);
        if (input->quantization && !hlo_elements_equal(input, hlo_reducer_type(op->regions[0], i)))
            return hlo_unsupported("a body that promotes the quantised type %s is not supported",
                                   HLO_TYPE_TEXT(input));
    }
    return NULL;
}

const hlo_op_def hlo_scatter_ops[] = {
    {HLO_OP("scatter", HLO_CORE, HLO_AT_LEAST(3), HLO_AT_LEAST(1)), .role = HLO_SCATTERS,
     .regions = 1, .traits = HLO_QUANTIZED | HLO_UPDATES,
     .attrs = HLO_SCHEMA({.name = "scatter_dimension_numbers",
                          .kind = HLO_ATTR_DICT,
                          .required = true,
                          .mnemonic = "scatter",
                          .fields = hlo_scatter_fields},
                         HLO_OPTIONAL("indices_are_sorted", HLO_ATTR_BOOL),
                         HLO_OPTIONAL("unique_indices", HLO_ATTR_BOOL)),
     .infer = hlo_infer_scatter, .check_support = check_scatter_support, .eval = eval_scatter,
     .summary = "Applies updates in index order, and skips elements out of bounds"},
    {0},
};
