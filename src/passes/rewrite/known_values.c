#include "passes/rewrite/known_values.h"

#include "exec/plan.h"
#include "infer/elementwise/broadcast_rule.h"
#include "ir/clone.h"
#include "ir/roles.h"

typedef struct {
    hlo_evaluator *evaluator;
    hlo_module *module;
    const hlo_op *op;
    const hlo_fact *facts;
    hlo_fact *results;
} follower;

static hlo_fact operand_fact(const follower *self, int index)
{
    return self->facts[self->op->operands.items[index]->slot];
}

static uint64_t all_elements(const hlo_value *value)
{
    return value->count ? UINT64_MAX >> (HLO_MOST_KNOWN_ELEMENTS - value->count) : 0;
}

static bool can_hold_error(const hlo_type *type)
{
    return type->kind == HLO_SHAPE || type->kind == HLO_SIZE;
}

/* An operand with a value, even if all its elements are unknown, provided that its size is known.
 */
static hlo_fact sized_operand(const follower *self, int index)
{
    hlo_fact fact = operand_fact(self, index);
    const hlo_type *type = fact.type;
    const bool is_size = type->kind == HLO_SIZE;
    if (fact.value || !hlo_type_is_tracked(type) ||
        !(is_size || (hlo_type_is_shaped(type) && hlo_type_is_static(type))))
        return fact;
    fact.value = hlo_tensor_constant(&self->module->arena, is_size ? HLO_INDEX : type->element,
                                     type->rank, type->dims, false);
    fact.unknown = all_elements(fact.value);
    fact.may_be_error = is_size;
    return fact;
}

/* Makes the only result these sizes, of which those that are HLO_DYNAMIC are unknown. */
static void give_sizes(const follower *self, int rank, int64_t count, const int64_t *sizes)
{
    const hlo_type *type = self->results[0].type;
    const hlo_element element = hlo_type_is_shaped(type) ? type->element : HLO_INDEX;
    hlo_value *value = hlo_tensor_constant(&self->module->arena, element, rank, &count, false);
    uint64_t unknown = 0;
    for (int64_t i = 0; i < count; i++) {
        hlo_store_bits(element, hlo_tensor_element(value, i), (uint64_t)sizes[i]);
        const bool fits = hlo_load_integer(element, hlo_tensor_element(value, i)) == sizes[i];
        unknown |= (uint64_t)(sizes[i] == HLO_DYNAMIC || !fits) << i;
    }
    if (!hlo_type_admits(type, value))
        return;
    self->results[0] = hlo_fact_of_value(self->module, type, value);
    self->results[0].unknown = unknown;
}

static void read_shape(const follower *self, hlo_role role)
{
    const hlo_type *type = operand_fact(self, 0).type;
    if (!hlo_type_is_shaped(type) || type->rank == HLO_UNRANKED)
        return;
    int64_t d = hlo_get_integer(self->op->attrs, "dimension", -1);
    if (self->op->operands.count > 1)
        d = hlo_fact_constant(operand_fact(self, 1)) ? hlo_fact_element(operand_fact(self, 1), 0)
                                                     : -1;
    if (role == HLO_READS_SHAPE)
        give_sizes(self, 1, type->rank, type->dims);
    else if (role == HLO_READS_RANK)
        give_sizes(self, 0, 1, (int64_t[]){type->rank});
    else if (d >= 0 && d < type->rank)
        give_sizes(self, 0, 1, &type->dims[d]);
}

/* Gives `type` the shape that a fact's elements spell, unless they spell none. */
static bool spell_shape(hlo_fact fact, hlo_type *type)
{
    if (!fact.value || fact.value->count > HLO_MAX_RANK)
        return false;
    int64_t dims[HLO_MAX_RANK], known[HLO_MAX_RANK], count;
    for (int d = 0; d < fact.value->count; d++) {
        dims[d] = hlo_fact_knows(fact, d) ? hlo_fact_element(fact, d) : HLO_DYNAMIC;
        known[d] = hlo_fact_knows(fact, d) ? dims[d] : 1;
    }
    hloref_error *error = hlo_count_elements((int)fact.value->count, known, &count);
    const bool is_shape = !error;
    hloref_error_free(error);
    if (is_shape)
        hlo_type_set_shape(type, (int)fact.value->count, dims);
    return is_shape;
}

static void take_shape(const follower *self)
{
    hlo_type type = *self->results[0].type;
    if (spell_shape(sized_operand(self, self->op->operands.count - 1), &type) &&
        hlo_shapes_compatible(&type, self->results[0].type)) {
        hlo_type_refine_shape(&type, self->results[0].type);
        self->results[0].type = hlo_type_keep(self->module, &type);
    }
}

static void broadcast_shapes(const follower *self)
{
    hlo_type shape = {.rank = 0}, next = shape;
    for (int i = 0; i < self->op->operands.count; i++) {
        if (!spell_shape(sized_operand(self, i), &next))
            return;
        hloref_error *error = hlo_broadcast_ranked((const hlo_type *[]){&shape, &next}, 2, &shape);
        if (error) {
            hloref_error_free(error);
            return;
        }
    }
    give_sizes(self, 1, shape.rank, shape.dims);
    self->results[0].may_be_error = can_hold_error(self->results[0].type);
}

static void keep_fact(void *data, int index, hlo_value *result)
{
    const follower *self = data;
    self->results[index] = hlo_fact_of_value(self->module, self->results[index].type, result);
}

/* Each of `results` has its type, and gains the value if that can be tracked. */
static bool evaluate(const follower *self, hlo_value *const values[], hlo_fact results[])
{
    hloref_error *error = hlo_check_support(self->op, &self->evaluator->context.kernels);
    const bool is_supported = !error;
    hloref_error_free(error);
    return is_supported && hlo_evaluate(self->evaluator, self->op, values, keep_fact,
                                        &(follower){.module = self->module, .results = results});
}

/* Runs the op with `filler` for each unknown element. */
static bool evaluate_with(const follower *self, uint64_t filler, hlo_fact results[])
{
    const hlo_op *op = self->op;
    hlo_value **values = HLO_NEW(&self->module->arena, hlo_value *, op->operands.count);
    bool may_be_error = false;
    for (int i = 0; i < op->operands.count; i++) {
        const hlo_fact operand = sized_operand(self, i);
        if (!operand.value)
            return false;
        may_be_error |= operand.may_be_error;
        values[i] = hlo_fact_of_value(self->module, operand.type, operand.value).value;
        for (int64_t e = 0; e < operand.value->count; e++)
            if (!hlo_fact_knows(operand, e))
                hlo_store_bits(values[i]->element, hlo_tensor_element(values[i], e), filler);
    }
    if (!evaluate(self, values, results))
        return false;
    for (int i = 0; i < op->results.count; i++)
        results[i].may_be_error = may_be_error && can_hold_error(results[i].type);
    return true;
}

/* An element that comes from an unknown one differs between two runs with different fillers. */
static void move_elements(const follower *self)
{
    const hlo_op *op = self->op;
    for (int i = 0; i < op->operands.count; i++)
        if (hlo_operand_steers(op, i) && !hlo_fact_constant(operand_fact(self, i)))
            return;
    hlo_fact *runs[2];
    for (int filler = 0; filler < 2; filler++) {
        runs[filler] = hlo_arena_copy(&self->module->arena, self->results,
                                      (size_t)op->results.count * sizeof(hlo_fact));
        if (!evaluate_with(self, (uint64_t)filler, runs[filler]))
            return;
    }
    for (int i = 0; i < op->results.count; i++)
        self->results[i] = hlo_join_facts(self->module, runs[0][i], runs[1][i]);
}

static void map_elements(const follower *self)
{
    const int64_t count = hlo_type_count(self->results[0].type);
    uint64_t unknown = 0;
    for (int i = 0; i < self->op->operands.count; i++) {
        const hlo_fact operand = operand_fact(self, i);
        if (!operand.value || (operand.unknown && operand.value->count != count))
            return;
        unknown |= operand.unknown;
    }
    if (evaluate_with(self, 1, self->results))
        self->results[0].unknown = unknown;
}

static bool holds_only_tracked_types(const hlo_op *op)
{
    for (int r = 0; r < op->region_count; r++) {
        for (int b = 0; b < op->regions[r]->block_count; b++) {
            for (const hlo_op *inner = op->regions[r]->blocks[b]->first; inner;
                 inner = inner->next) {
                for (int i = 0; i < inner->results.count; i++)
                    if (!hlo_type_is_tracked(hlo_result_type(inner, i)))
                        return false;
                if (!holds_only_tracked_types(inner))
                    return false;
            }
        }
    }
    return true;
}

static bool are_constant(const follower *self, hlo_ssas values)
{
    for (int i = 0; i < values.count; i++)
        if (!hlo_fact_constant(self->facts[values.items[i]->slot]))
            return false;
    return true;
}

static void evaluate_constants(const follower *self)
{
    const hlo_ssas inputs = hlo_op_inputs(&self->module->arena, self->op);
    if (!are_constant(self, inputs) || !holds_only_tracked_types(self->op))
        return;
    hlo_value **values = HLO_NEW(&self->module->arena, hlo_value *, inputs.count);
    for (int i = 0; i < inputs.count; i++)
        values[i] = self->facts[inputs.items[i]->slot].value;
    evaluate(self, values, self->results);
}

void hlo_follow_values(hlo_evaluator *evaluator, const hlo_op *op, const hlo_fact facts[],
                       hlo_fact results[])
{
    const follower self = {evaluator, evaluator->module, op, facts, results};
    const hlo_role role = hlo_role_of(op);
    if (hlo_op_has(op, HLO_TAKES_SHAPE))
        take_shape(&self);
    if (hlo_role_measures(role)) {
        read_shape(&self, role);
        return;
    }
    for (int i = 0; i < op->results.count; i++)
        if (!hlo_type_is_tracked(results[i].type))
            return;
    if (!op->results.count || (!hlo_is_pure(op) && role != HLO_CONSTRAINS))
        return;
    if (are_constant(&self, op->operands))
        evaluate_constants(&self);
    else if (role == HLO_BROADCASTS_SHAPES)
        broadcast_shapes(&self);
    else if (hlo_role_moves_elements(role))
        move_elements(&self);
    else if (op->def->tile)
        map_elements(&self);
}
