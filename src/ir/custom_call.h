/* What the targets of custom_call have in common. */
#ifndef HLO_IR_CUSTOM_CALL_H
#define HLO_IR_CUSTOM_CALL_H

#include "ir/module.h"

/* The entries of its backend_config, under either name; none if that is a string. */
static inline hlo_fields hlo_call_config(const hlo_op *op)
{
    const hlo_attr *config = hlo_get(op->attrs, "mhlo.backend_config");
    config = config ? config : hlo_get(op->attrs, "backend_config");
    return config && config->kind == HLO_ATTR_DICT ? config->fields : (hlo_fields){0};
}

/* In a polymorphic export, further operands at the end repeat the shapes of the results. */
static inline int64_t hlo_call_argument_count(const hlo_op *op)
{
    const hlo_attr *shapes = hlo_get(op->attrs, "indices_of_shape_operands");
    return op->operands.count - (shapes && shapes->tensor ? shapes->tensor->count : 0);
}

/* The op's first region, or the body of the one function that a custom call names, or NULL. */
static inline const hlo_region *hlo_applied_region(const hlo_op *op)
{
    if (!op->target)
        return op->regions[0];
    const hlo_fields called = hlo_get_fields(op->attrs, "called_computations");
    const hlo_function *function = called.count == 1 ? called.items[0].value->function : NULL;
    return function && hlo_region_exit(&function->body) ? &function->body : NULL;
}

#endif
