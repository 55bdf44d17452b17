#include "exec/region_program.h"

#include <string.h>

#include "exec/op_tiles.h"
#include "infer/control/call_rules.h"
#include "ir/roles.h"

/* Counts the ops of callees too, once for each call, so it also rules out recursion. */
enum { MOST_OPS = 512, MOST_BINDINGS = 2 * MOST_OPS };

bool hlo_region_returns_arguments(const hlo_region *region, int first)
{
    const hlo_ssas arguments = hlo_region_arguments(region);
    const hlo_op *exit = region->blocks[0]->first;
    if (region->block_count != 1 || exit->next || first + exit->operands.count > arguments.count)
        return false;
    for (int i = 0; i < exit->operands.count; i++)
        if (exit->operands.items[i] != arguments.items[first + i])
            return false;
    return true;
}

/* Between scalars these change no bit. */
static bool is_identity(hlo_role role)
{
    return role == HLO_REINTERPRETS || role == HLO_RESHAPES || role == HLO_STRETCHES ||
           role == HLO_REPEATS;
}

static bool are_scalars(hlo_ssas values)
{
    for (int i = 0; i < values.count; i++) {
        const hlo_type *type = values.items[i]->type;
        if (type->kind != HLO_TENSOR || type->rank != 0 || type->quantization)
            return false;
    }
    return true;
}

/* Old reducers pack their results in a tuple, which the parser then takes apart again. */
static bool packs_or_unpacks(const hlo_op *op)
{
    if (hlo_role_of(op) == HLO_MAKES_TUPLE)
        return are_scalars(op->operands);
    const hlo_op *tuple = hlo_role_of(op) == HLO_READS_TUPLE ? op->operands.items[0]->op : NULL;
    return tuple && hlo_role_of(tuple) == HLO_MAKES_TUPLE && tuple->block == op->block;
}

static bool is_elementwise(const hlo_region *region, int *budget)
{
    if (region->block_count != 1 || region->blocks[0]->last->successor_count)
        return false;
    for (const hlo_op *op = region->blocks[0]->first; op; op = op->next) {
        if (--*budget < 0 || !op->def)
            return false;
        if (packs_or_unpacks(op))
            continue;
        if (!are_scalars(op->operands) || !are_scalars(op->results))
            return false;
        if (hlo_role_of(op) == HLO_CALLS
                ? !is_elementwise(&hlo_callee(op)->body, budget)
                : op->next && !op->def->tile && !hlo_op_has(op, HLO_CONSTANT) &&
                      !is_identity(hlo_role_of(op)))
            return false;
    }
    return true;
}

bool hlo_region_is_elementwise(const hlo_region *region)
{
    int budget = MOST_OPS;
    return is_elementwise(region, &budget);
}

/* Building the program, from the results back, so that it computes nothing else */

typedef struct {
    const hlo_ssa *value;
    int source;
} binding;

typedef struct {
    hlo_region_tiler *built;
    const hlo_step *step;
    const hlo_block *block;
    int binding_count;
    binding bindings[MOST_BINDINGS];
} builder;

static int add_binding(builder *self, const hlo_ssa *value, int source)
{
    self->built->tiler.is_too_large |= self->binding_count == MOST_BINDINGS;
    if (!self->built->tiler.is_too_large)
        self->bindings[self->binding_count++] = (binding){value, source};
    return source;
}

static int add_input(builder *self, const hlo_ssa *value, hlo_region_input input)
{
    const int source = hlo_tiler_add_input(&self->built->tiler, value->type->element);
    self->built->inputs[source] = input;
    return source;
}

static int add_scalar(builder *self, const hlo_ssa *value, const hlo_value *scalar)
{
    /* The evaluator reports a value that is missing. */
    self->built->tiler.is_too_large |= !scalar;
    return add_input(self, value, (hlo_region_input){.scalar = scalar ? scalar->data : NULL});
}

static int register_of(builder *self, const hlo_ssa *value);

/* The callee's bindings are dropped afterwards, since its next call has other arguments. */
static void inline_call(builder *self, const hlo_op *call)
{
    const hlo_region *callee = &hlo_callee(call)->body;
    int sources[HLO_MAX_TILE_PLACES];
    self->built->tiler.is_too_large |=
        call->operands.count > HLO_MAX_TILE_PLACES || call->results.count > HLO_MAX_TILE_PLACES;
    if (self->built->tiler.is_too_large)
        return;
    for (int i = 0; i < call->operands.count; i++)
        sources[i] = register_of(self, call->operands.items[i]);
    const int caller_bindings = self->binding_count;
    for (int i = 0; i < call->operands.count; i++)
        add_binding(self, hlo_region_arguments(callee).items[i], sources[i]);
    for (int i = 0; i < call->results.count; i++)
        sources[i] = register_of(self, callee->blocks[0]->last->operands.items[i]);
    self->binding_count = caller_bindings;
    for (int i = 0; i < call->results.count; i++)
        add_binding(self, call->results.items[i], sources[i]);
}

static int compute(builder *self, const hlo_ssa *value)
{
    const hlo_op *op = value->op;
    const hlo_block *home = op ? op->block : value->block;
    if (home != self->block && home->region->function == self->block->region->function)
        return add_scalar(self, value, self->step->slots[value->slot]);
    if (!op) {
        int argument = 0;
        while (home->arguments.items[argument] != value)
            argument++;
        return add_input(self, value, (hlo_region_input){.argument = argument});
    }
    if (hlo_op_has(op, HLO_CONSTANT))
        return add_scalar(self, value, hlo_ssa_constant(value));
    if (hlo_role_of(op) == HLO_CALLS) {
        inline_call(self, op);
        return register_of(self, value);
    }
    if (hlo_role_of(op) == HLO_READS_TUPLE)
        return register_of(
            self,
            op->operands.items[0]->op->operands.items[hlo_get_integer(op->attrs, "index", 0)]);
    int operands[HLO_MAX_ELEMENTWISE_OPERANDS] = {0};
    for (int i = 0; i < op->operands.count; i++)
        operands[i] = register_of(self, op->operands.items[i]);
    return op->def->tile ? op->def->tile(&self->built->tiler, op, operands) : operands[0];
}

static int register_of(builder *self, const hlo_ssa *value)
{
    if (self->built->tiler.is_too_large)
        return 0;
    for (int i = self->binding_count - 1; i >= 0; i--)
        if (self->bindings[i].value == value)
            return self->bindings[i].source;
    return add_binding(self, value, compute(self, value));
}

const hlo_tile_program *hlo_tile_region(hlo_region_tiler *out_built, const hlo_step *step,
                                        const hlo_region *region, hlo_ssas values)
{
    if (values.count > HLO_MAX_TILE_PLACES || !hlo_region_is_elementwise(region))
        return NULL;
    builder self;
    self.built = out_built;
    self.step = step;
    self.block = region->blocks[0];
    self.binding_count = 0;
    hlo_tiler_start(&out_built->tiler, step->context->flushes_denormals);
    int sources[HLO_MAX_TILE_PLACES];
    for (int i = 0; i < values.count; i++)
        sources[i] = register_of(&self, values.items[i]);
    for (int i = 0; i < values.count; i++)
        hlo_tiler_add_output(&out_built->tiler, sources[i], values.items[i]->type->element);
    return hlo_tiler_finish(&out_built->tiler);
}

static bool steps_equal(const hlo_tile_step *a, const hlo_tile_step *b)
{
    return a->kernel == b->kernel && a->compute == b->compute &&
           a->args.element == b->args.element && a->args.exponent_bits == b->args.exponent_bits &&
           a->args.mantissa_bits == b->args.mantissa_bits && a->out == b->out &&
           memcmp(a->in, b->in, sizeof a->in) == 0;
}

int hlo_mirrored_side(const hlo_region_tiler *a, const hlo_region_tiler *b)
{
    const hlo_tile_program *first = &a->tiler.program, *second = &b->tiler.program;
    if (first->step_count != second->step_count || first->input_count != second->input_count)
        return -1;
    for (int s = 0; s < first->step_count; s++)
        if (!steps_equal(&first->steps[s], &second->steps[s]))
            return -1;
    unsigned sides = 0;
    for (int i = 0; i < first->input_count; i++) {
        const hlo_region_input x = a->inputs[i], y = b->inputs[i];
        if (!x.scalar != !y.scalar || first->element_bytes[i] != second->element_bytes[i] ||
            (x.scalar ? memcmp(x.scalar, y.scalar, first->element_bytes[i]) != 0
                      : (x.argument ^ y.argument) != 1))
            return -1;
        sides |= x.scalar ? 0 : 1U << x.argument % 2;
    }
    return sides == 1 ? 0 : sides == 2 ? 1 : -1;
}
