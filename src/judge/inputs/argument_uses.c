/* Uses flow backwards, from each op to its operands, until nothing changes. A function has one set
 * of uses for all its callers, which can only make a range of indices narrower. */
#include "judge/inputs/argument_uses.h"

#include "exec/region_program.h"
#include "infer/movement/indexing.h"
#include "ir/roles.h"

enum { MOST_PASSES = 64, LOOP_BOUNDS = 9 };

typedef struct {
    hlo_argument_use **uses; /* by function, then by slot */
    int64_t dynamic_size;
    bool has_changed;
} analysis;

static hlo_argument_use *use_of(const analysis *self, const hlo_ssa *value)
{
    const hlo_block *block = value->op ? value->op->block : value->block;
    return &self->uses[block->region->function->index][value->slot];
}

static void limit(analysis *self, const hlo_ssa *value, int64_t index_count, bool is_ascending)
{
    hlo_argument_use *use = use_of(self, value);
    if (!index_count || hlo_element_is(value->type->element, HLO_BOOL | HLO_FLOAT | HLO_COMPLEX))
        return;
    if (!use->index_count || index_count < use->index_count) {
        use->index_count = index_count;
        self->has_changed = true;
    }
    self->has_changed |= is_ascending && !use->is_ascending;
    use->is_ascending |= is_ascending;
}

static void reach(analysis *self, const hlo_ssa *value, const hlo_argument_use *from)
{
    hlo_argument_use *use = use_of(self, value);
    for (int operand = 0; operand < 2; operand++) {
        for (int kernel = 0; kernel < HLO_KERNEL_COUNT; kernel++) {
            if (from->kernels[operand].has[kernel] && !use->kernels[operand].has[kernel])
                use->kernels[operand].has[kernel] = self->has_changed = true;
        }
    }
    if (from->starts && !use->starts) {
        use->starts = from->starts;
        self->has_changed = true;
    }
    if (from->columns && !use->columns) {
        use->column = from->column;
        use->columns = from->columns;
        self->has_changed = true;
    }
}

/* `from` holds elements of `value`. */
static void flow(analysis *self, const hlo_ssa *value, const hlo_ssa *from)
{
    const hlo_argument_use *use = use_of(self, from);
    reach(self, value, use);
    limit(self, value, use->index_count, use->is_ascending);
}

/* One to one, with the last of each list together. */
static void flow_all(analysis *self, hlo_ssas values, hlo_ssas from)
{
    for (int i = 1; i <= values.count && i <= from.count; i++)
        flow(self, values.items[values.count - i], from.items[from.count - i]);
}

static int64_t size_of(const analysis *self, const hlo_type *type, int64_t d)
{
    return d >= 0 && d < type->rank && type->dims[d] != HLO_DYNAMIC ? type->dims[d]
                                                                    : self->dynamic_size;
}

/* The number of places for a window of `size` along dimension d of the first operand. */
static int64_t places(const analysis *self, const hlo_op *op, int64_t d, int64_t size)
{
    const int64_t count = size_of(self, hlo_operand_type(op, 0), d) - (size > 1 ? size - 1 : 0);
    return count > 0 ? count : 1;
}

static void limit_indices(analysis *self, const hlo_op *op, const hlo_indexing *indexing,
                          const hlo_ssa *indices, const hlo_type *windows)
{
    int64_t sizes[HLO_MAX_RANK] = {0};
    hlo_window_axis axes[HLO_MAX_RANK];
    const bool is_ranked = indices->type->rank >= 0 && windows->rank >= 0;
    const int rank = is_ranked ? hlo_window_axes(indexing, indices->type->rank, axes) : 0;
    for (int d = 0; d < rank; d++)
        if (axes[d].operand_dim >= 0)
            sizes[axes[d].operand_dim] = size_of(self, windows, d);
    const bool is_ascending = hlo_get_integer(op->attrs, "indices_are_sorted", false) ||
                              hlo_get_integer(op->attrs, "unique_indices", false);
    for (int i = 0; i < indexing->index_map.count; i++) {
        const int64_t d = indexing->index_map.items[i];
        limit(self, indices, places(self, op, d, d >= 0 && d < HLO_MAX_RANK ? sizes[d] : 1),
              is_ascending);
    }
}

/* Returns how many of the operands, from the first, are data. */
static int limit_index_operands(analysis *self, const hlo_op *op)
{
    hlo_ssa *const *operands = op->operands.items;
    const hlo_role role = hlo_role_of(op);
    const bool updates = role == HLO_WRITES_WINDOW;
    if (updates || role == HLO_READS_WINDOW) {
        const hlo_type *window = updates ? operands[1]->type : hlo_result_type(op, 0);
        for (int d = 0; 1 + updates + d < op->operands.count; d++)
            limit(self, operands[1 + updates + d], places(self, op, d, size_of(self, window, d)),
                  false);
        return 1 + updates;
    }
    if (role == HLO_GATHERS) {
        const hlo_indexing indexing = hlo_gather_indexing(op);
        limit_indices(self, op, &indexing, operands[1], hlo_result_type(op, 0));
    } else if (role == HLO_SCATTERS) {
        const hlo_indexing indexing = hlo_scatter_indexing(op);
        const int middle = op->operands.count / 2;
        limit_indices(self, op, &indexing, operands[middle], operands[middle + 1]->type);
    } else if (role == HLO_GATHERS_ALONG) {
        const int64_t d = hlo_get_integer(op->attrs, "dim", 0);
        limit(self, operands[1], places(self, op, d < 0 ? d + operands[0]->type->rank : d, 1),
              false);
    } else {
        if (role == HLO_CHOOSES_BY_INDEX)
            limit(self, operands[0], op->region_count, false);
        return op->operands.count;
    }
    return 1;
}

static bool is_in_loop_condition(const hlo_op *op)
{
    const hlo_op *owner = op->block->region->op;
    const hlo_role role = hlo_role_of(owner);
    return (role == HLO_LOOPS_WHILE || role == HLO_LOOPS_IN_TWO_PARTS) &&
           owner->regions[0] == op->block->region;
}

static void visit_elementwise(analysis *self, const hlo_op *op)
{
    const hlo_argument_use *result = use_of(self, op->results.items[0]);
    const int first = hlo_role_of(op) == HLO_SELECTS;
    const int count = op->operands.count - first;
    for (int i = 0; i < count; i++) {
        const hlo_ssa *operand = op->operands.items[first + i];
        hlo_argument_use use = {.column = i, .columns = count > 1 ? count : 0};
        use.kernels[i > 0].has[hlo_landmark_kernel(op->def)] = true;
        reach(self, operand, &use);
        limit(self, operand, result->index_count, result->is_ascending);
        if (first || hlo_landmark_kernel(op->def) == HLO_K_NARROW)
            flow(self, operand, op->results.items[0]);
        if (is_in_loop_condition(op))
            limit(self, operand, LOOP_BOUNDS, false);
    }
}

static void visit_region(analysis *self, const hlo_region *region);

/* Joins the values on the two sides of the boundary of a callee or a region. */
static void cross_boundary(analysis *self, const hlo_op *op, const hlo_region *region)
{
    if (!region->block_count)
        return;
    const hlo_op *exit = hlo_region_exit(region);
    if (exit && !is_in_loop_condition(exit))
        flow_all(self, exit->operands, op->results);
    if (region->op)
        visit_region(self, region);
    flow_all(self, op->operands, hlo_region_arguments(region));
}

static void visit_op(analysis *self, const hlo_op *op)
{
    const hlo_role role = hlo_role_of(op);
    if ((role == HLO_REDUCES || role == HLO_REDUCES_WINDOWS) && hlo_combiner(op))
        reach(self, op->operands.items[op->results.count],
              &(hlo_argument_use){.starts = hlo_region_kernel(hlo_combiner(op))});
    for (int r = 0; r < op->region_count; r++)
        cross_boundary(self, op, op->regions[r]);
    for (int i = 0; i < op->attrs.count; i++) {
        if (op->attrs.items[i].value->function) {
            cross_boundary(self, op, &op->attrs.items[i].value->function->body);
            return;
        }
    }
    if (op->def && op->def->tile) {
        visit_elementwise(self, op);
    } else if (op->def && !hlo_op_has(op, HLO_READS_SHAPE_ONLY)) {
        const int data_count = limit_index_operands(self, op);
        if (data_count == op->results.count)
            flow_all(self, (hlo_ssas){op->operands.items, data_count}, op->results);
        else if (op->def->accuracy == HLO_EXACT && !op->region_count && op->results.count)
            for (int i = 0; i < data_count; i++)
                flow(self, op->operands.items[i], op->results.items[0]);
    }
}

static void visit_region(analysis *self, const hlo_region *region)
{
    for (int b = region->block_count - 1; b >= 0; b--)
        for (const hlo_op *op = region->blocks[b]->last; op; op = op->previous)
            visit_op(self, op);
}

const hlo_argument_use *hlo_argument_uses(hlo_arena *arena, const hlo_function *function,
                                          int64_t dynamic_size)
{
    const hlo_module *module = function->module;
    analysis self = {HLO_NEW(arena, hlo_argument_use *, module->function_count), dynamic_size,
                     true};
    for (int i = 0; i < module->function_count; i++)
        self.uses[i] = HLO_NEW(arena, hlo_argument_use, module->functions[i]->slot_count);
    for (int pass = 0; self.has_changed && pass < MOST_PASSES; pass++) {
        self.has_changed = false;
        for (int i = module->function_count - 1; i >= 0; i--)
            visit_region(&self, &module->functions[i]->body);
    }
    const hlo_ssas arguments = hlo_region_arguments(&function->body);
    hlo_argument_use *uses = HLO_NEW(arena, hlo_argument_use, arguments.count);
    for (int i = 0; i < arguments.count; i++)
        uses[i] = *use_of(&self, arguments.items[i]);
    return uses;
}
