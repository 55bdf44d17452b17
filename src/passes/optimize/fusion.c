#include "passes/optimize/fusion.h"

#include <string.h>

#include "exec/op_tiles.h"
#include "exec/region_program.h"
#include "infer/elementwise/broadcast_rule.h"
#include "ops/reduce/fused_reduce.h"
#include "passes/optimize/tables.h"

/* So few that the tile program always fits. */
enum { MOST_MEMBERS = 20 };
/* A smaller input stays in the nearest cache anyway. */
enum { LEAST_FUSED_REDUCE_ELEMENTS = 1024 };

typedef struct group group;

struct group {
    hlo_op *members[MOST_MEMBERS]; /* the root first, then backwards */
    int member_count, input_count;
    group *next;
};

typedef struct {
    uint32_t varying; /* a bit for each dimension along which it may not be a broadcast */
    bool is_used;
    hlo_op *only_reduce; /* which could take the value's producer in */
    group *only_user;
} value_notes;

typedef struct {
    hlo_arena *scratch;
    value_notes *notes; /* by slot */
} fuser;

/* A value as an op of higher or equal rank reads it: dimension d becomes mapping[d]. */
typedef struct {
    hlo_ssa *source;
    int64_t mapping[HLO_MAX_RANK];
} view;

static bool is_static_and_plain(hlo_ssas values)
{
    for (int i = 0; i < values.count; i++)
        if (!hlo_type_is_static(values.items[i]->type) || values.items[i]->type->quantization)
            return false;
    return true;
}

static bool needs_no_check(const hlo_op *op)
{
    return is_static_and_plain(op->operands) && is_static_and_plain(op->results) &&
           (op->is_settled || !hlo_op_has(op, HLO_READS_VALUES));
}

static bool is_fusible(const hlo_op *op)
{
    return op && op->def->tile && needs_no_check(op);
}

static void align(const int64_t *mapping, int from_rank, int to_rank, int64_t *out_mapping)
{
    for (int d = 0; d < from_rank; d++)
        out_mapping[d] = mapping ? mapping[d] : d + to_rank - from_rank;
}

/* Whether the op only broadcasts or transposes its first operand, and if so how. */
static bool find_mapping(const hlo_op *op, int64_t *out_mapping)
{
    if (!op || !(op->dialect & HLO_CORE) || !op->operands.count || !needs_no_check(op))
        return false;
    const int rank = hlo_operand_type(op, 0)->rank;
    if (op->def->role == HLO_TRANSPOSES) {
        const hlo_integers permutation = hlo_get_integers(op->attrs, "permutation");
        for (int d = 0; d < rank; d++)
            out_mapping[permutation.items[d]] = d;
        return true;
    }
    if (op->def->role != HLO_STRETCHES)
        return false;
    align(hlo_get_integers(op->attrs, "broadcast_dimensions").items, rank, rank, out_mapping);
    return true;
}

/* Looks through a few views; a longer chain is not worth the time. */
static view view_of_operand(const hlo_op *op, int index)
{
    view result = {.source = op->operands.items[index]};
    const int rank = hlo_result_type(op, 0)->rank, own_rank = result.source->type->rank;
    align(own_rank < rank ? hlo_broadcast_mapping(op) : NULL, own_rank, rank, result.mapping);
    int64_t inner[HLO_MAX_RANK];
    for (int depth = 0; depth < 4 && find_mapping(result.source->op, inner); depth++) {
        result.source = result.source->op->operands.items[0];
        for (int d = 0; d < result.source->type->rank; d++)
            inner[d] = result.mapping[inner[d]];
        memcpy(result.mapping, inner, sizeof inner);
    }
    return result;
}

static uint32_t varying_dimensions(const fuser *self, const hlo_ssa *value)
{
    if (is_fusible(value->op))
        return self->notes[value->slot].varying;
    const hlo_value *constant = hlo_ssa_constant(value);
    uint32_t varying = 0;
    for (int d = 0; d < value->type->rank; d++)
        if (value->type->dims[d] != 1 && (!constant || constant->strides[d]))
            varying |= 1U << d;
    return varying;
}

static hloref_error *note_varying_dimensions(hlo_op *op, void *data)
{
    const fuser *self = data;
    for (int i = 0; is_fusible(op) && i < op->operands.count; i++) {
        const view input = view_of_operand(op, i);
        const uint32_t varying = varying_dimensions(self, input.source);
        for (int d = 0; d < input.source->type->rank; d++)
            self->notes[op->results.items[0]->slot].varying |= (varying >> d & 1)
                                                               << input.mapping[d];
    }
    return NULL;
}

/* `user` is NULL if the value must exist as a tensor. */
static void note_use(fuser *self, const hlo_ssa *value, group *user)
{
    value_notes *notes = &self->notes[value->slot];
    notes->only_user = !notes->is_used || notes->only_user == user ? user : NULL;
    notes->only_reduce = NULL;
    notes->is_used = true;
}

static hloref_error *note_plain_uses(hlo_op *op, void *data)
{
    for (int i = 0; i < op->operands.count; i++)
        note_use(data, op->operands.items[i], NULL);
    return NULL;
}

/* A producer that is a broadcast along some dimension is cheaper alone. */
static bool may_take_producer(const fuser *self, const hlo_op *op)
{
    if (op->def->role != HLO_REDUCES || op->results.count != 1 || !needs_no_check(op))
        return false;
    const hlo_ssa *input = op->operands.items[0];
    if (!is_fusible(input->op) || input->op->block != op->block ||
        self->notes[input->slot].is_used || !hlo_region_kernel(op->regions[0]) ||
        input->type->element != hlo_result_type(op, 0)->element)
        return false;
    double count = 1;
    for (int d = 0; d < input->type->rank; d++) {
        if (input->type->dims[d] != 1 && !(self->notes[input->slot].varying >> d & 1))
            return false;
        count *= (double)input->type->dims[d];
    }
    return count >= LEAST_FUSED_REDUCE_ELEMENTS;
}

static bool is_dead(const fuser *self, const hlo_op *op)
{
    for (int i = 0; i < op->results.count; i++)
        if (self->notes[op->results.items[i]->slot].is_used)
            return false;
    int64_t mapping[HLO_MAX_RANK];
    return is_fusible(op) || find_mapping(op, mapping);
}

static bool is_member(const group *members, const hlo_op *op)
{
    for (int i = 0; i < members->member_count; i++)
        if (members->members[i] == op)
            return true;
    return false;
}

/* Whether the group is a costly function of the op's result alone, and the op brings more inputs.
 */
static bool would_spoil_table(const hlo_op *op, const group *target)
{
    const hlo_ssa *key = op->results.items[0];
    if (!hlo_types_suit_table(key->type, hlo_result_type(target->members[0], 0)))
        return false;
    bool is_costly = false, brings_more = false;
    for (int m = 0; m < target->member_count; m++) {
        const hlo_op *member = target->members[m];
        is_costly |= member->def->kernel >= HLO_K_EXP;
        for (int i = 0; i < member->operands.count; i++) {
            const hlo_ssa *input = member->operands.items[i];
            if (input != key && !is_member(target, input->op) && !hlo_is_constant_splat(input))
                return false;
        }
    }
    const hlo_ssa *first = NULL;
    for (int i = 0; i < op->operands.count; i++) {
        if (hlo_is_constant_splat(op->operands.items[i]))
            continue;
        brings_more |= first && first != op->operands.items[i];
        first = op->operands.items[i];
    }
    return is_costly && brings_more;
}

/* An op that varies along fewer dimensions is cheaper alone, once for all of its copies. */
static bool may_join(const fuser *self, const hlo_op *op, const group *target)
{
    if (!target || target->member_count == MOST_MEMBERS ||
        target->input_count + op->operands.count - 1 > HLO_MAX_ELEMENTWISE_OPERANDS)
        return false;
    const hlo_ssa *own = op->results.items[0], *root = target->members[0]->results.items[0];
    return op->block == root->op->block && own->type->rank == root->type->rank &&
           hlo_shapes_compatible(own->type, root->type) &&
           self->notes[own->slot].varying == self->notes[root->slot].varying &&
           !would_spoil_table(op, target);
}

static void place_in_group(fuser *self, hlo_op *op, group **groups)
{
    group *target = self->notes[op->results.items[0]->slot].only_user;
    if (!may_join(self, op, target)) {
        target = HLO_NEW(self->scratch, group, 1);
        *target = (group){.input_count = 1, .next = *groups};
        *groups = target;
    }
    target->members[target->member_count++] = op;
    target->input_count += op->operands.count - 1;
    for (int i = 0; i < op->operands.count; i++) {
        const hlo_ssa *source = view_of_operand(op, i).source;
        note_use(self, source, source == op->operands.items[i] ? target : NULL);
    }
}

/* Returns the argument of the fused op's region that stands for the view. */
static hlo_ssa *add_input(hlo_op *fused, hlo_attr *mappings, const view *input,
                          const hlo_type *type)
{
    hlo_arena *arena = &hlo_op_module(fused)->arena;
    hlo_block *body = fused->regions[0]->blocks[0];
    const int rank = input->source->type->rank;
    for (int i = 0; i < fused->operands.count; i++)
        if (fused->operands.items[i] == input->source &&
            memcmp(mappings->fields.items[i].value->integers.items, input->mapping,
                   (size_t)rank * sizeof(int64_t)) == 0)
            return body->arguments.items[i];
    hlo_op_add_operand(fused, input->source);
    HLO_APPEND(arena, mappings->fields.items, mappings->fields.count,
               (hlo_field){"", hlo_attr_integers(arena, input->mapping, rank)});
    return hlo_block_add_argument(body, type);
}

static hlo_op *build_fused_op(const group *members)
{
    hlo_op *root = members->members[0];
    hlo_arena *arena = &hlo_op_module(root)->arena;
    hlo_op *fused = hlo_op_insert(root->block, root);
    fused->name = root->name;
    fused->def = &hlo_fused_op;
    fused->place = root->place;
    hlo_attr *mappings = hlo_attr_create(arena, HLO_ATTR_ARRAY);
    hlo_set(arena, &fused->attrs, "mappings", mappings);
    hlo_block *body = hlo_region_add_block(hlo_op_add_region(fused));

    for (int m = members->member_count - 1; m >= 0; m--) {
        hlo_op *op = members->members[m];
        for (int i = 0; i < op->operands.count; i++) {
            if (is_member(members, op->operands.items[i]->op))
                continue;
            const view input = view_of_operand(op, i);
            hlo_op_set_operand(op, i, add_input(fused, mappings, &input, hlo_operand_type(op, i)));
        }
        hlo_op_move_to_end(op, body);
    }
    fused->results = root->results;
    fused->results.items[0]->op = fused;
    return fused;
}

static void move_into_reduce(hlo_op *producer, hlo_op *reduce)
{
    reduce->def = &hlo_fused_reduce_op;
    hlo_op_set_operands(reduce, (hlo_ssas){reduce->operands.items + 1, 1});
    hlo_block *block = hlo_region_add_block(hlo_op_add_region(reduce));
    hlo_op_move_to_end(producer, block);
    hlo_op_add_operand(hlo_op_insert_like(block, hlo_region_exit(reduce->regions[0])),
                       producer->results.items[0]);
}

/* Backwards, so that an op is seen after all of its users. */
static void fuse_block(fuser *self, hlo_block *block)
{
    group *groups = NULL;
    for (hlo_op *op = block->last, *previous; op; op = previous) {
        previous = op->previous;
        if (is_dead(self, op)) {
            hlo_op_remove(op);
        } else if (is_fusible(op)) {
            place_in_group(self, op, &groups);
        } else {
            const bool takes_producer = may_take_producer(self, op);
            note_plain_uses(op, self);
            if (takes_producer)
                self->notes[op->operands.items[0]->slot].only_reduce = op;
            for (int r = 0; r < op->region_count; r++) {
                if (hlo_op_has(op, HLO_CONTROL_FLOW))
                    fuse_block(self, op->regions[r]->blocks[0]);
                else
                    hlo_walk(op->regions[r], note_plain_uses, self);
            }
        }
    }
    for (; groups; groups = groups->next) {
        hlo_op *fused = build_fused_op(groups);
        hlo_op *reduce = self->notes[fused->results.items[0]->slot].only_reduce;
        if (reduce)
            move_into_reduce(fused, reduce);
    }
}

void hlo_fuse(hlo_function *function, hlo_arena *scratch)
{
    fuser self = {scratch, HLO_NEW(scratch, value_notes, function->slot_count)};
    hlo_walk(&function->body, note_varying_dimensions, &self);
    fuse_block(&self, function->body.blocks[0]);
    for (hlo_op *op = function->constants->first; op; op = op->next)
        if (!self.notes[op->results.items[0]->slot].is_used)
            hlo_op_remove(op);
}
