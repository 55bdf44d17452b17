#include "infer/system/manual_rule.h"

#include "ir/sharding.h"

typedef struct {
    hlo_inference *in;
    hlo_arena arena;
    hlo_manual_shardings manual;
} check;

static hloref_error *require_shard(const char *what, int index, const hlo_sharding *sharding,
                                   const hlo_type *whole, const hlo_type *shard)
{
    hlo_type wanted = *whole;
    if (whole->kind == HLO_TENSOR && (sharding->rank || sharding->mesh.axis_count))
        HLO_REQUIRE(whole->rank == sharding->rank, "the sharding of %s %d must have the rank of %s",
                    what, index, HLO_TYPE_TEXT(whole));
    HLO_REQUIRE(whole->kind == HLO_TENSOR || !sharding->cut_count,
                "%s %d is %s, which cannot be cut", what, index, HLO_TYPE_TEXT(whole));
    for (int d = 0; whole->kind == HLO_TENSOR && d < sharding->rank; d++) {
        const int parts = hlo_sharding_parts(sharding, d);
        if (whole->dims[d] == HLO_DYNAMIC)
            continue;
        HLO_REQUIRE(whole->dims[d] % parts == 0,
                    "dimension %d of %s %d, %s, cannot be cut into %d equal parts", d, what, index,
                    HLO_TYPE_TEXT(whole), parts);
        wanted.dims[d] /= parts;
    }
    HLO_REQUIRE(hlo_types_compatible(&wanted, shard), "a shard of %s %d is %s, but the body has %s",
                what, index, HLO_TYPE_TEXT(&wanted), HLO_TYPE_TEXT(shard));
    return NULL;
}

static hloref_error *require_shards(const check *self)
{
    const hlo_op *op = self->in->op;
    const hlo_ssas arguments = hlo_region_arguments(op->regions[0]);
    const hlo_ssas returned = hlo_region_exit(op->regions[0])->operands;
    HLO_REQUIRE(arguments.count == op->operands.count &&
                    self->manual.operands.count == op->operands.count,
                "each operand must have a sharding, and an argument of the body");
    HLO_REQUIRE(returned.count == op->results.count &&
                    self->manual.results.count == op->results.count,
                "each result must have a sharding, and a value that the body returns");
    for (int i = 0; i < arguments.count; i++)
        HLO_TRY(require_shard("operand", i, &self->manual.operands.items[i], self->in->operands[i],
                              arguments.items[i]->type));
    for (int i = 0; i < returned.count; i++)
        HLO_TRY(require_shard("result", i, &self->manual.results.items[i], &self->in->results[i],
                              returned.items[i]->type));
    return NULL;
}

static hloref_error *refuse_captures(hlo_op *op, void *body)
{
    for (int i = 0; i < op->operands.count; i++) {
        const hlo_ssa *value = op->operands.items[i];
        const hlo_region *home = (value->op ? value->op->block : value->block)->region;
        while (home != body && home->op)
            home = home->op->block->region;
        HLO_REQUIRE(home == body || (value->op && value->op->block == home->function->constants),
                    "the body must not use values from outside it");
    }
    return NULL;
}

static void read_shardings(void *data)
{
    check *self = data;
    self->manual = hlo_read_manual_shardings(&self->arena, self->in->op);
}

hloref_error *hlo_infer_manual_computation(hlo_inference *in)
{
    HLO_TRY(hlo_walk(in->op->regions[0], refuse_captures, in->op->regions[0]));
    check self = {.in = in};
    hloref_error *error = hlo_arena_run(&self.arena, read_shardings, &self);
    if (!error)
        error = require_shards(&self);
    hlo_arena_free(&self.arena);
    return error;
}
