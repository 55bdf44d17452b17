#include "passes/rewrite/widen.h"

#include "ir/roles.h"
#include "passes/rewrite/editing.h"

static const char declared_type[] = "hloref.declared_type";

typedef struct {
    hlo_module *module;
    const hlo_function *entry; /* NULL if every float becomes f64 */
    bool is_entry_called;
    bool *stays_narrow;               /* by slot */
    const hlo_type *const *old_types; /* likewise */
} widening;

static const hlo_type *widen_type(const widening *self, const hlo_type *type);

static hlo_types widen_types(const widening *self, hlo_types types)
{
    const hlo_types wide = {HLO_NEW(&self->module->arena, const hlo_type *, types.count),
                            types.count};
    for (int i = 0; i < types.count; i++)
        wide.items[i] = widen_type(self, types.items[i]);
    return wide;
}

/* Gives `type` itself if it is a tensor that needs no change. */
static const hlo_type *widen_type(const widening *self, const hlo_type *type)
{
    hlo_type wide = *type;
    if (type->kind == HLO_TUPLE || type->kind == HLO_ASYNC)
        wide.members = widen_types(self, type->members);
    else if (self->entry && hlo_is_narrow_float(type))
        wide.element = HLO_F32;
    else if (!self->entry && hlo_type_is_shaped(type) && !type->quantization &&
             hlo_element_is(type->element, HLO_FLOAT | HLO_COMPLEX) &&
             hlo_element_part(type->element) != HLO_F64)
        wide.element = hlo_element_is(type->element, HLO_FLOAT) ? HLO_F64 : HLO_C128;
    else
        return type;
    return hlo_type_keep(self->module, &wide);
}

static const hlo_type *widen_value(const void *data, const hlo_ssa *value)
{
    const widening *self = data;
    return self->stays_narrow[value->slot] ? value->type : widen_type(self, value->type);
}

static bool passes_narrow_on(const widening *self, const hlo_op *op)
{
    bool passes = hlo_op_has(op, HLO_CONSTANT) || hlo_role_moves_elements(hlo_role_of(op));
    for (int i = 0; i < op->operands.count; i++)
        passes &= self->stays_narrow[op->operands.items[i]->slot] ||
                  !hlo_is_narrow_float(hlo_operand_type(op, i));
    return passes && op->results.count == 1 && hlo_result_type(op, 0)->kind == HLO_TENSOR;
}

static hloref_error *note_narrow_results(hlo_op *op, void *data)
{
    widening *self = data;
    if (passes_narrow_on(self, op) && hlo_is_narrow_float(hlo_result_type(op, 0))) {
        self->stays_narrow[op->results.items[0]->slot] = true;
        return NULL;
    }
    for (int i = 0; i < op->results.count; i++) {
        if (hlo_is_narrow_float(hlo_result_type(op, i)) && !hlo_get(op->attrs, declared_type)) {
            hlo_attr *attr = hlo_attr_create(&self->module->arena, HLO_ATTR_TYPE);
            attr->type = hlo_result_type(op, i);
            hlo_set(&self->module->arena, &op->attrs, declared_type, attr);
        }
    }
    return NULL;
}

hlo_element hlo_declared_element(const hlo_op *op)
{
    const hlo_attr *declared = hlo_get(op->attrs, declared_type);
    for (int i = 0; !declared && i < op->results.count; i++)
        if (hlo_element_is(hlo_result_type(op, i)->element, HLO_FLOAT | HLO_COMPLEX))
            return hlo_result_type(op, i)->element;
    return (declared ? declared->type : hlo_result_type(op, 0))->element;
}

/* A product widens its factors as it reads them. Its rule might object, if it ran again. */
static bool reads_narrow_factors(const hlo_op *op)
{
    bool reads = hlo_role_of(op) == HLO_SUMS_PRODUCTS && !hlo_op_has(op, HLO_READS_VALUES);
    for (int i = 0; reads && i < op->operands.count; i++)
        reads = hlo_type_is_static(hlo_operand_type(op, i));
    return reads && hlo_type_is_static(hlo_result_type(op, 0));
}

static void widen_narrow_operands(const widening *self, hlo_op *op)
{
    if (reads_narrow_factors(op) ||
        (op->results.count == 1 && self->stays_narrow[op->results.items[0]->slot]))
        return;
    for (int i = 0; i < op->operands.count; i++)
        if (self->stays_narrow[op->operands.items[i]->slot] &&
            !hlo_op_has(op, HLO_READS_SHAPE_ONLY))
            hlo_convert_operand(op, i, "stablehlo.convert",
                                widen_type(self, hlo_operand_type(op, i)));
}

/* The declared type of a tensor that was widened, or else NULL. */
static const hlo_type *narrow_type(const hlo_type *const by_slot[], const hlo_ssa *value)
{
    const hlo_type *declared = by_slot[value->slot];
    return hlo_type_is_shaped(declared) && declared != value->type ? declared : NULL;
}

static hloref_error *add_converts(hlo_op *op, void *data)
{
    const widening *self = data;
    if (!hlo_op_has(op, HLO_EXACT_TYPE)) {
        widen_narrow_operands(self, op);
        return NULL;
    }
    for (int i = 0; i < op->operands.count; i++) {
        const hlo_type *narrow = narrow_type(self->old_types, op->operands.items[i]);
        if (narrow)
            hlo_convert_operand(op, i, "stablehlo.convert", narrow);
    }
    for (int i = 0; i < op->results.count; i++) {
        const hlo_type *narrow = narrow_type(self->old_types, op->results.items[i]);
        if (narrow)
            hlo_convert_result(op, i, "stablehlo.convert", narrow);
    }
    return NULL;
}

static void widen_function(widening *self, hlo_function *function)
{
    self->stays_narrow = HLO_NEW(&self->module->arena, bool, function->slot_count);
    function->arguments = widen_types(self, function->arguments);
    function->results = widen_types(self, function->results);
    for (int i = 0;
         function == self->entry && !self->is_entry_called && i < function->arguments.count; i++) {
        const hlo_ssa *argument = hlo_region_arguments(&function->body).items[i];
        self->stays_narrow[argument->slot] =
            argument->type->kind == HLO_TENSOR && hlo_is_narrow_float(argument->type);
        if (self->stays_narrow[argument->slot])
            function->arguments.items[i] = argument->type;
    }
    if (self->entry)
        hlo_walk(&function->body, note_narrow_results, self);
    self->old_types = hlo_retype_values(function, widen_value, self);
    hlo_walk(&function->body, add_converts, self);
}

static hloref_error *note_call_of_entry(hlo_op *op, void *data)
{
    widening *self = data;
    for (int i = 0; i < op->attrs.count; i++)
        self->is_entry_called |= op->attrs.items[i].value->function == self->entry;
    return NULL;
}

static void widen_module(void *data)
{
    widening *self = data;
    for (int i = 0; self->entry && i < self->module->function_count; i++)
        hlo_walk(&self->module->functions[i]->body, note_call_of_entry, self);
    for (int i = 0; i < self->module->function_count; i++)
        widen_function(self, self->module->functions[i]);
}

hloref_error *hlo_widen_floats(hlo_module *module)
{
    return hlo_arena_run(&module->arena, widen_module, &(widening){.module = module});
}

hloref_error *hlo_widen_narrow_floats(hlo_function *entry)
{
    return hlo_arena_run(&entry->module->arena, widen_module,
                         &(widening){.module = entry->module, .entry = entry});
}
