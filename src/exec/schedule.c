#include "exec/schedule.h"

#include "infer/control/call_rules.h"

/* The bounds on the two searches keep the time for planning linear. */
enum { MOST_OPS_AHEAD = 1024, MOST_OPS_SEEN = 4096, MOST_NESTED_CALLS = 8 };
enum { LEAST_COSTLY_COUNT = 64 }; /* a copy of fewer elements costs no more than an op */

/* Values that may share a buffer form a family, whose first two fields only its head keeps. */
typedef struct hlo_value_notes {
    int pending_uses; /* by the block's ops that have no place in the order yet */
    int updated;      /* this and the next two hold the stamp of the update that they are true of */
    int blocked;      /* it cannot be computed before the update */
    int wanted;       /* it is to be computed before the update */
    struct hlo_value_notes *elder; /* NULL in the head */
} value_notes;

static value_notes *family_of(const hlo_scheduler *self, const hlo_ssa *value)
{
    value_notes *member = &self->notes[value->slot];
    for (; member->elder; member = member->elder)
        if (member->elder->elder)
            member->elder = member->elder->elder;
    return member;
}

static bool is_costly_to_copy(const hlo_type *type)
{
    return type->kind == HLO_TUPLE ||
           (type->kind == HLO_TENSOR &&
            (!hlo_type_is_static(type) || hlo_type_count(type) >= LEAST_COSTLY_COUNT));
}

static void relate(const hlo_scheduler *self, const hlo_ssa *a, const hlo_ssa *b)
{
    if (is_costly_to_copy(a->type) && is_costly_to_copy(b->type) &&
        family_of(self, a) != family_of(self, b))
        family_of(self, a)->elder = family_of(self, b);
}

/* An op that only moves elements may give a view of its operand. A wrong guess costs only speed. */
static hloref_error *relate_views(hlo_op *op, void *data)
{
    if (!op->def || op->def->tile || op->def->accuracy != HLO_EXACT || op->region_count ||
        hlo_op_has(op, HLO_UPDATES | HLO_SIDE_EFFECT))
        return NULL;
    const bool packs = op->results.count == 1 && hlo_result_type(op, 0)->kind == HLO_TUPLE;
    for (int i = 0; i < op->operands.count && (packs || i < op->results.count); i++)
        relate(data, op->results.items[packs ? 0 : i], op->operands.items[i]);
    return NULL;
}

void hlo_scheduler_init(hlo_scheduler *out_scheduler, hlo_arena *arena,
                        const hlo_function *function)
{
    *out_scheduler =
        (hlo_scheduler){.arena = arena, .notes = HLO_NEW(arena, value_notes, function->slot_count)};
    hlo_walk(&function->body, relate_views, out_scheduler);
}

/* What an op does, with its regions and its callee */

typedef struct {
    bool updates, may_have_effect;
    int op_count, call_depth;
} conduct;

static hloref_error *note_conduct(hlo_op *op, void *data)
{
    conduct *found = data;
    found->op_count++;
    found->updates |= hlo_op_has(op, HLO_UPDATES);
    if (!hlo_callee(op)) {
        found->may_have_effect |= !op->def || hlo_op_has(op, HLO_SIDE_EFFECT);
    } else if (found->op_count + hlo_callee(op)->slot_count > MOST_OPS_SEEN ||
               found->call_depth == MOST_NESTED_CALLS) {
        found->may_have_effect = true;
    } else {
        found->call_depth++;
        hlo_walk(&hlo_callee(op)->body, note_conduct, found);
        found->call_depth--;
    }
    return NULL;
}

static conduct conduct_of(const hlo_op *op)
{
    conduct found = {0};
    note_conduct((hlo_op *)op, &found);
    for (int r = 0; r < op->region_count; r++)
        hlo_walk(op->regions[r], note_conduct, &found);
    return found;
}

/* The values that an op uses, in its regions too */

typedef int use_fn(const hlo_scheduler *self, const hlo_op *user, const hlo_ssa *value);

typedef struct {
    const hlo_scheduler *self;
    const hlo_op *user;
    use_fn *visit;
    int total;
} use_walk;

static hloref_error *visit_operands(hlo_op *op, void *data)
{
    use_walk *walk = data;
    for (int i = 0; i < op->operands.count; i++)
        walk->total += walk->visit(walk->self, walk->user, op->operands.items[i]);
    return NULL;
}

static int sum_over_uses(const hlo_scheduler *self, const hlo_op *op, use_fn *visit)
{
    use_walk walk = {self, op, visit, 0};
    visit_operands((hlo_op *)op, &walk);
    for (int r = 0; r < op->region_count; r++)
        hlo_walk(op->regions[r], visit_operands, &walk);
    return walk.total;
}

static int add_pending(const hlo_scheduler *self, const hlo_op *user, const hlo_ssa *value)
{
    (void)user;
    family_of(self, value)->pending_uses++;
    return 0;
}

static int remove_pending(const hlo_scheduler *self, const hlo_op *user, const hlo_ssa *value)
{
    (void)user;
    family_of(self, value)->pending_uses--;
    return 0;
}

/* If `user` could give the value back changed, counts the uses of its family that are to come. */
static int mark_updated(const hlo_scheduler *self, const hlo_op *user, const hlo_ssa *value)
{
    value_notes *family = family_of(self, value);
    if (!family->pending_uses || family->updated == self->stamp || !is_costly_to_copy(value->type))
        return 0;
    for (int i = 0; i < user->results.count; i++) {
        const hlo_type *result = hlo_result_type(user, i);
        if (result->kind == HLO_TUPLE || value->type->kind == HLO_TUPLE ||
            hlo_types_equal(result, value->type)) {
            family->updated = self->stamp;
            return family->pending_uses;
        }
    }
    return 0;
}

static int is_updated(const hlo_scheduler *self, const hlo_op *user, const hlo_ssa *value)
{
    (void)user;
    return family_of(self, value)->updated == self->stamp;
}

static int is_blocked(const hlo_scheduler *self, const hlo_op *user, const hlo_ssa *value)
{
    (void)user;
    return self->notes[value->slot].blocked == self->stamp;
}

static int mark_wanted(const hlo_scheduler *self, const hlo_op *user, const hlo_ssa *value)
{
    (void)user;
    self->notes[value->slot].wanted = self->stamp;
    return 0;
}

/* Ordering */

static void block_results(const hlo_scheduler *self, const hlo_op *op)
{
    for (int i = 0; i < op->results.count; i++)
        self->notes[op->results.items[i]->slot].blocked = self->stamp;
}

static bool is_wanted(const hlo_scheduler *self, const hlo_op *op)
{
    for (int i = 0; i < op->results.count; i++)
        if (self->notes[op->results.items[i]->slot].wanted == self->stamp)
            return true;
    return false;
}

/* `ops` starts with an update, whose tensors have `reads` uses to come. Moves the readers that do
 * not depend on it, and all that they need, in front of it. Returns how many ops it moved. */
static int move_readers_ahead(const hlo_scheduler *self, const hlo_op *ops[], int reads)
{
    block_results(self, ops[0]);
    int end = 1;
    for (int seen = 0; reads && end < MOST_OPS_AHEAD && seen < MOST_OPS_SEEN && ops[end]->next;
         end++) {
        const hlo_op *op = ops[end];
        const conduct found = conduct_of(op);
        if (found.may_have_effect)
            break;
        seen += found.op_count;
        const int own_reads = sum_over_uses(self, op, is_updated);
        reads -= own_reads;
        if (found.updates || sum_over_uses(self, op, is_blocked))
            block_results(self, op);
        else if (own_reads && op->results.count)
            mark_wanted(self, op, op->results.items[0]);
    }
    /* Backwards, the ops that stay close up towards the end. */
    const hlo_op *moved[MOST_OPS_AHEAD];
    int count = 0;
    for (int i = end - 1; i >= 0; i--) {
        if (is_wanted(self, ops[i])) {
            sum_over_uses(self, ops[i], mark_wanted);
            moved[count++] = ops[i];
        } else {
            ops[i + count] = ops[i];
        }
    }
    for (int i = 0; i < count; i++) {
        ops[i] = moved[count - 1 - i];
        sum_over_uses(self, ops[i], remove_pending);
    }
    return count;
}

const hlo_op **hlo_schedule(hlo_scheduler *self, const hlo_block *block, int count)
{
    const hlo_op **ops = HLO_NEW(self->arena, const hlo_op *, count);
    for (int i = 0; i < count; i++) {
        ops[i] = i ? ops[i - 1]->next : block->first;
        sum_over_uses(self, ops[i], add_pending);
    }
    for (int i = 0; i < count; i++) {
        sum_over_uses(self, ops[i], remove_pending);
        self->stamp++;
        const int reads = sum_over_uses(self, ops[i], mark_updated);
        const int moved =
            reads && conduct_of(ops[i]).updates ? move_readers_ahead(self, ops + i, reads) : 0;
        self->has_moved |= moved > 0;
        i += moved;
    }
    return ops;
}
