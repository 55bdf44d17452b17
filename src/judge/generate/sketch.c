#include "judge/generate/sketch.h"

#include <string.h>

#include "exec/plan.h"
#include "infer/infer.h"
#include "ir/clone.h"
#include "ir/roles.h"
#include "ir/schema.h"
#include "judge/bounds/algorithm_noise.h"
#include "judge/generate/made_data.h"
#include "judge/generate/steering.h"

void hlo_give_up(hlo_sketch *sketch, const char *why)
{
    hlo_arena_abandon(hlo_sketch_arena(sketch), hlo_invalid("%s", why));
}

static void require(hlo_sketch *sketch, hloref_error *error)
{
    if (error)
        hlo_arena_abandon(hlo_sketch_arena(sketch), error);
}

typedef struct {
    hlo_sketch *sketch;
    hlo_op_maker *make;
    const hlo_op_kind *kind;
} attempt;

static void run_attempt(void *data)
{
    const attempt *self = data;
    self->make(self->sketch, self->kind);
}

bool hlo_attempt(hlo_sketch *sketch, hlo_op_maker *make, const hlo_op_kind *kind)
{
    hlo_module *module = sketch->module;
    hlo_op *const next = sketch->next, *const previous = next->previous;
    const int known_count = sketch->known_count, function_count = module->function_count;
    hloref_error *error =
        hlo_arena_run(&module->arena, run_attempt, &(attempt){sketch, make, kind});
    if (!error)
        return true;
    if (error->status == HLOREF_LIMIT)
        hlo_arena_abandon(&module->arena, error);
    hloref_error_free(error);
    while (next->previous != previous)
        hlo_op_remove(next->previous);
    while (module->function_count > function_count)
        hlo_names_set(&module->functions_by_name, &module->arena,
                      hlo_span_of(module->functions[--module->function_count]->name), NULL);
    sketch->next = next;
    sketch->known_count = known_count;
    return false;
}

/* Values */

hlo_known *hlo_known_of(const hlo_sketch *sketch, const hlo_ssa *ssa)
{
    int i = sketch->known_count - 1;
    while (sketch->known[i].ssa != ssa)
        i--;
    return &sketch->known[i];
}

static void know(hlo_sketch *sketch, hlo_ssa *ssa, hlo_value *value, hlo_value *shadow)
{
    HLO_APPEND(hlo_sketch_arena(sketch), sketch->known, sketch->known_count,
               (hlo_known){ssa, value, shadow, value != NULL, false});
}

void hlo_know_as(hlo_sketch *sketch, hlo_ssa *ssa, const hlo_ssa *like)
{
    const hlo_known *known = hlo_known_of(sketch, like);
    know(sketch, ssa, known->value, known->shadow);
}

/* Compilers let only loops and branches use values from outside. */
static bool sees_block(const hlo_sketch *sketch, const hlo_block *wanted)
{
    const hlo_block *block = sketch->next->block;
    while (block != wanted && hlo_role_has_links(hlo_role_of(block->region->op)))
        block = block->region->op->block;
    return block == wanted;
}

static hlo_block *main_block(const hlo_sketch *sketch)
{
    return sketch->module->functions[0]->body.blocks[0];
}

bool hlo_sees_inputs(const hlo_sketch *sketch)
{
    return sees_block(sketch, main_block(sketch));
}

bool hlo_is_available(const hlo_sketch *sketch, const hlo_known *known)
{
    const hlo_ssa *ssa = known->ssa;
    return known->is_offered && !known->is_final &&
           sees_block(sketch, ssa->op ? ssa->op->block : ssa->block);
}

hlo_ssa *hlo_withhold(hlo_sketch *sketch, hlo_ssa *ssa)
{
    hlo_known_of(sketch, ssa)->is_offered = false;
    return ssa;
}

static void require_modest(hlo_sketch *sketch, const hlo_type *type)
{
    if (!hlo_type_is_static(type) || type->rank > HLO_SKETCH_MOST_RANK ||
        (type->kind == HLO_TENSOR && hlo_type_count(type) > HLO_SKETCH_MOST_ELEMENTS))
        hlo_give_up(sketch, "a tensor is too large");
    for (int d = 0; d < type->rank; d++)
        if (type->dims[d] > HLO_SKETCH_MOST_ELEMENTS)
            hlo_give_up(sketch, "an empty tensor is too long");
}

const hlo_type *hlo_sketch_type(hlo_sketch *sketch, hlo_element element, hlo_list dims)
{
    const hlo_type type = hlo_tensor_type(element, dims.count, dims.items);
    require_modest(sketch, &type);
    return hlo_type_keep(sketch->module, &type);
}

static const hlo_type *type_of(hlo_sketch *sketch, const hlo_value *value)
{
    const hlo_type type = hlo_tensor_type(value->element, value->rank, value->dims);
    return hlo_type_keep(sketch->module, &type);
}

static void require_not_avoided(hlo_sketch *sketch, const hlo_op *op)
{
    const struct hloref_generator *generator = sketch->generator;
    if (!generator->avoided_count)
        return;
    const hlo_words words = hlo_op_words(hlo_sketch_arena(sketch), op);
    for (int i = 0; i < generator->avoided_count; i++)
        if (hlo_has_words(words, generator->avoided[i]))
            hlo_give_up(sketch, "the op is avoided");
}

hlo_ssa *hlo_add_constant(hlo_sketch *sketch, hlo_value *value)
{
    hlo_value *written = value;
    if (value->count > 1 && !hlo_is_varied(value)) {
        written = hlo_tensor_constant(hlo_sketch_arena(sketch), value->element, value->rank,
                                      value->dims, true);
        memcpy(written->data, value->data, hlo_element_bytes(value->element));
    }
    hlo_ssa *ssa = hlo_emit_constant(sketch->next, HLO_STABLEHLO, type_of(sketch, value), written);
    require_not_avoided(sketch, ssa->op);
    know(sketch, ssa, value, value);
    return hlo_withhold(sketch, ssa);
}

hlo_ssa *hlo_add_input(hlo_sketch *sketch, hlo_value *value)
{
    if (!hlo_sees_inputs(sketch))
        return hlo_add_constant(sketch, value);
    hlo_ssa *ssa = hlo_block_add_argument(main_block(sketch), type_of(sketch, value));
    know(sketch, ssa, value, value);
    return ssa;
}

/* Ops */

hlo_op *hlo_begin_op(hlo_sketch *sketch, const char *name, hlo_ssas operands)
{
    /* The name may be the generator's, which a sample can outlive. */
    hlo_op *op = hlo_op_insert_before(sketch->next,
                                      hlo_arena_format(hlo_op_arena(sketch->next), "%s", name));
    hlo_op_set_operands(op, operands);
    sketch->next = op;
    return op;
}

void hlo_add_open_result(hlo_sketch *sketch, hlo_op *op, hlo_element element)
{
    const hlo_type type = hlo_tensor_type(element, HLO_UNRANKED, NULL);
    hlo_op_add_result(op, hlo_type_keep(sketch->module, &type));
}

static void add_sizes_operand(hlo_sketch *sketch, hlo_op *op, const int64_t *items, int count)
{
    hlo_op_add_operand(op, hlo_add_constant(sketch, hlo_list_data(sketch, HLO_I64, items, count)));
}

static void leave_static_form(hlo_sketch *sketch, hlo_op *op)
{
    const hlo_op_def *form =
        hlo_op_table_find(sketch->module->table, HLO_STABLEHLO, hlo_span_of(op->def->static_form));
    for (const hlo_attr_schema *entry = form->attrs; entry && entry->name; entry++) {
        if (!entry->required || hlo_schema_entry(op->def->attrs, hlo_span_of(entry->name)))
            continue;
        const hlo_integers list = hlo_get_integers(op->attrs, entry->name);
        add_sizes_operand(sketch, op, list.items, list.count);
        hlo_remove(&op->attrs, entry->name);
    }
    if (op->operands.count < op->def->operands)
        add_sizes_operand(sketch, op, hlo_result_type(op, 0)->dims, hlo_result_type(op, 0)->rank);
}

static void infer_results(hlo_sketch *sketch, hlo_op *op)
{
    hlo_arena *arena = hlo_sketch_arena(sketch);
    const hlo_type **types = HLO_NEW(arena, const hlo_type *, op->operands.count);
    hlo_value **constants = HLO_NEW(arena, hlo_value *, op->operands.count);
    for (int i = 0; i < op->operands.count; i++) {
        types[i] = hlo_operand_type(op, i);
        constants[i] = hlo_ssa_constant(op->operands.items[i]);
    }
    while (op->results.count < op->def->results)
        hlo_add_open_result(sketch, op, op->operands.count ? types[0]->element : HLO_I32);

    /* The first pass finds the types, and the second checks what the maker has declared. */
    hlo_type *results = HLO_NEW(arena, hlo_type, op->results.count);
    for (int i = 0; i < op->results.count; i++)
        results[i] = *hlo_result_type(op, i);
    require(sketch, op->def->infer(&(hlo_inference){op, types, constants, results}));
    for (int i = 0; i < op->results.count; i++) {
        if (hlo_result_type(op, i)->rank == HLO_UNRANKED)
            op->results.items[i]->type = hlo_type_keep(sketch->module, &results[i]);
        require_modest(sketch, hlo_result_type(op, i));
    }
    require(sketch, hlo_infer(op, types, constants, results));
}

static void settle(hlo_sketch *sketch, hlo_op *op)
{
    if (op->def->static_form)
        leave_static_form(sketch, op);
    sketch->next = op->next;
    hlo_apply_schema(op);
    if (!hlo_count_fits(op->operands.count, op->def->operands) ||
        !hlo_count_fits(op->region_count, op->def->regions))
        hlo_give_up(sketch, "the op lacks a part");
    infer_results(sketch, op);
    require(sketch, hlo_check_support(op, &sketch->evaluator.context.kernels));
    require_not_avoided(sketch, op);
}

void hlo_end_op_unrun(hlo_sketch *sketch, hlo_op *op)
{
    settle(sketch, op);
    for (int i = 0; i < op->results.count; i++)
        know(sketch, op->results.items[i], NULL, NULL);
}

typedef struct {
    hlo_sketch *sketch;
    hlo_value **results;
} keeper;

static void keep_result(void *data, int index, hlo_value *result)
{
    const keeper *self = data;
    self->results[index] = hlo_copy_data(self->sketch, result);
}

static hlo_value **run(hlo_sketch *sketch, const hlo_op *op, hlo_value *const inputs[])
{
    keeper kept = {sketch, HLO_NEW(hlo_sketch_arena(sketch), hlo_value *, op->results.count)};
    if (hlo_evaluate(&sketch->evaluator, op, inputs, keep_result, &kept))
        return kept.results;
    /* Another op in its place would make the program depend on the memory that is free. */
    if (sketch->evaluator.has_met_limit)
        require(sketch, hlo_limit("there is too little memory to generate a program"));
    hlo_give_up(sketch, "the op does not run");
}

hlo_ssa *hlo_end_op(hlo_sketch *sketch, hlo_op *op)
{
    hlo_arena *arena = hlo_sketch_arena(sketch);
    settle(sketch, op);
    const hlo_ssas inputs = hlo_op_inputs(arena, op);
    hlo_value **values = HLO_NEW(arena, hlo_value *, inputs.count);
    hlo_value **shadows = HLO_NEW(arena, hlo_value *, inputs.count);
    bool is_exact = true;
    for (int i = 0; i < inputs.count; i++) {
        const hlo_known *known = hlo_known_of(sketch, inputs.items[i]);
        values[i] = known->value;
        shadows[i] = known->shadow;
        is_exact &= known->shadow == known->value;
    }
    hlo_value **results = run(sketch, op, values);
    hlo_require_specified(sketch, op, values, results[0]);
    hlo_value **others = is_exact ? results : run(sketch, op, shadows);
    if (!is_exact)
        hlo_require_specified(sketch, op, shadows, others[0]);
    for (int i = 0; i < op->results.count; i++) {
        hlo_require_determined(sketch, op, results[i], others[i]);
        know(sketch, op->results.items[i], results[i], hlo_cast_shadow(sketch, op, others[i]));
        /* In so few bits, the order of a sum decides whether it overflows. */
        sketch->known[sketch->known_count - 1].is_final =
            hlo_rounds_many_times(op) && hlo_element_is(results[i]->element, HLO_FLOAT) &&
            hlo_elements[results[i]->element].bits <= 8;
    }
    return op->results.items[0];
}

hlo_ssa *hlo_add_op(hlo_sketch *sketch, const char *name, hlo_ssas operands)
{
    return hlo_end_op(sketch, hlo_begin_op(sketch, name, operands));
}

/* Regions */

hlo_ssas hlo_enter_region(hlo_sketch *sketch, hlo_op *op, hlo_ssas like)
{
    hlo_block *block = hlo_region_add_block(hlo_op_add_region(op));
    for (int i = 0; i < like.count; i++)
        hlo_know_as(sketch, hlo_block_add_argument(block, like.items[i]->type), like.items[i]);
    sketch->next = hlo_op_append(block, "stablehlo.return", op->place);
    return block->arguments;
}

void hlo_remove_unused_ops(hlo_block *block)
{
    for (hlo_op *op = block->last->previous, *previous; op; op = previous) {
        previous = op->previous;
        bool is_used = false;
        for (int i = 0; i < op->results.count; i++)
            is_used |= op->results.items[i]->uses != NULL;
        if (!is_used)
            hlo_op_remove(op);
    }
}

void hlo_leave_region(hlo_sketch *sketch, hlo_ssas results)
{
    hlo_block *block = sketch->next->block;
    hlo_op_set_operands(block->last, results);
    hlo_remove_unused_ops(block);
    sketch->next = block->region->op;
}

const hlo_op *hlo_enclosing_op(const hlo_sketch *sketch)
{
    return sketch->next->block->region->op;
}

/* Attributes */

void hlo_put_attribute(hlo_op *op, const char *name, const hlo_attr *value)
{
    hlo_set(hlo_op_arena(op), &op->attrs, name, value);
}

void hlo_put_integer(hlo_op *op, const char *name, int64_t value)
{
    hlo_put_attribute(op, name, hlo_attr_integer(hlo_op_arena(op), value));
}

void hlo_put_bool(hlo_op *op, const char *name, bool value)
{
    hlo_attr *attr = hlo_attr_create(hlo_op_arena(op), HLO_ATTR_BOOL);
    attr->integer = value;
    hlo_put_attribute(op, name, attr);
}

void hlo_put_text(hlo_op *op, const char *name, const char *text)
{
    hlo_put_attribute(op, name, hlo_attr_text(hlo_op_arena(op), HLO_ATTR_STRING, text));
}

void hlo_put_list(hlo_op *op, const char *name, hlo_list list)
{
    hlo_put_attribute(op, name, hlo_attr_integers(hlo_op_arena(op), list.items, list.count));
}

void hlo_put_pairs(hlo_op *op, const char *name, hlo_list list)
{
    hlo_attr *attr = hlo_attr_integers(hlo_op_arena(op), list.items, list.count);
    const hlo_type type = hlo_tensor_type(HLO_I64, 2, (int64_t[]){list.count / 2, 2});
    attr->type = hlo_type_keep(hlo_op_module(op), &type);
    hlo_put_attribute(op, name, attr);
}

void hlo_wrap_attributes(hlo_op *op, const char *name)
{
    hlo_attr *dictionary = hlo_attr_create(hlo_op_arena(op), HLO_ATTR_DICT);
    dictionary->fields = op->attrs;
    op->attrs = (hlo_fields){0};
    hlo_put_attribute(op, name, dictionary);
}

const hlo_attr_schema *hlo_dimension_numbers_entry(const hlo_op *op)
{
    const hlo_attr_schema *entry = op->def->attrs;
    while (entry->kind != HLO_ATTR_DICT)
        entry++;
    return entry;
}
