/* The outermost computation starts a process for each device, since the collectives in its body
 * name the devices of the whole mesh. Along an axis that is not manual they all do the same work.
 * One within it cuts further, and its processes then exchange their results. */
#include "ops/system/manual_computation.h"

#include <stdlib.h>

#include "infer/infer.h"
#include "ir/sharding.h"
#include "ops/system/process_groups.h"
#include "tensor/layout.h"

typedef struct {
    hlo_step *step;
    hlo_arena arena;
    hlo_manual_shardings manual;
    hlo_value **arguments, **results; /* by position in the mesh, then by index */
    int positions[HLO_MAX_PROCESSES]; /* of the devices that hold the results */
    int position_count;
} computation;

static hlo_value **arguments_at(const computation *self, int position)
{
    return self->arguments + position * self->step->op->operands.count;
}

static hlo_value **results_at(const computation *self, int position)
{
    return self->results + position * self->step->op->results.count;
}

/* In elements, from the start of the whole. */
static int64_t offset_of_shard(const hlo_sharding *sharding, const hlo_value *whole, int position)
{
    int64_t offset = 0;
    for (int d = 0; whole->count && d < whole->rank; d++)
        offset += hlo_sharding_part_at(sharding, d, position) *
                  (whole->dims[d] / hlo_sharding_parts(sharding, d)) * whole->strides[d];
    return offset;
}

static hloref_error *cut_operands(const computation *self, int position)
{
    hlo_value **shards = arguments_at(self, position);
    for (int i = 0; i < self->manual.operands.count; i++) {
        const hlo_sharding *sharding = &self->manual.operands.items[i];
        hlo_value *whole = self->step->operands[i];
        if (!sharding->cut_count) {
            shards[i] = hlo_value_retain(whole);
            continue;
        }
        int64_t dims[HLO_MAX_RANK];
        for (int d = 0; d < whole->rank; d++)
            dims[d] = whole->dims[d] / hlo_sharding_parts(sharding, d);
        HLO_TRY(hlo_tensor_view(whole, offset_of_shard(sharding, whole, position), whole->rank,
                                dims, whole->strides, &shards[i]));
    }
    return NULL;
}

/* Of the devices that should hold equal shards, the first counts, as in XLA. */
static hloref_error *join_result(const computation *self, int index)
{
    const hloref_context *context = self->step->context;
    const hlo_sharding *sharding = &self->manual.results.items[index];
    hlo_value *first = results_at(self, self->positions[0])[index];
    hlo_value **whole = &self->step->results[index];
    if (!sharding->cut_count) {
        *whole = hlo_value_retain(first);
        return NULL;
    }
    const hlo_type shard_type = hlo_tensor_type(first->element, first->rank, first->dims);
    HLO_REQUIRE(first->rank == sharding->rank, "result %d has another rank than its sharding",
                index);
    int64_t dims[HLO_MAX_RANK];
    for (int d = 0; d < first->rank; d++)
        HLO_REQUIRE(
            !__builtin_mul_overflow(first->dims[d], hlo_sharding_parts(sharding, d), &dims[d]),
            "the size of result %d overflows", index);
    HLO_TRY(hlo_tensor_create(context->heap, first->element, first->rank, dims, whole));
    for (int i = self->position_count - 1; i >= 0; i--) {
        const hlo_value *shard = results_at(self, self->positions[i])[index];
        HLO_REQUIRE(hlo_type_admits(&shard_type, shard), "the shards of result %d differ in shape",
                    index);
        hlo_tensor_write(context->pool, *whole,
                         offset_of_shard(sharding, *whole, self->positions[i]), shard);
    }
    return NULL;
}

static hloref_error *run_on_new_grid(computation *self)
{
    const hlo_mesh *mesh = &self->manual.mesh;
    hlo_process_job jobs[HLO_MAX_PROCESSES];
    for (int position = 0; position < mesh->size; position++) {
        HLO_TRY(cut_operands(self, position));
        jobs[hlo_mesh_device(mesh, position)] = (hlo_process_job){
            NULL, arguments_at(self, position), results_at(self, position), self->step};
        self->positions[self->position_count++] = position;
    }
    return hlo_run_grid(self->step->run, 1, mesh->size, jobs);
}

/* The position that differs only in having zeros along the manual axes. */
static int corner_of(const hlo_manual_shardings *manual, int position)
{
    int corner = position;
    for (int i = 0; i < manual->axis_count; i++)
        corner -= hlo_mesh_coordinate(manual->axes[i], position) * manual->axes[i].stride;
    return corner;
}

static hloref_error *run_on_own_grid(computation *self)
{
    hlo_run *run = self->step->run;
    const hlo_mesh *mesh = &self->manual.mesh;
    HLO_REQUIRE_MEANING(run->world->is_mesh && run->world->partitions == mesh->size,
                        "its mesh must have the devices of the grid that it runs on");
    int own = 0;
    while (hlo_mesh_device(mesh, own) != run->process)
        own++;
    for (int position = 0; position < mesh->size; position++)
        if (corner_of(&self->manual, position) == corner_of(&self->manual, own))
            self->positions[self->position_count++] = position;
    HLO_TRY(cut_operands(self, own));
    HLO_TRY(hlo_run_region(self->step, 0, arguments_at(self, own), results_at(self, own)));
    for (int index = 0; index < self->manual.results.count; index++) {
        for (int turn = 0; turn < 2 * self->position_count; turn++) {
            const int position = self->positions[turn % self->position_count];
            const int peer = (int)hlo_mesh_device(mesh, position);
            if (position != own && turn < self->position_count)
                HLO_TRY(hlo_post(run, hlo_op_address(self->step->op, run->process, peer),
                                 results_at(self, own)[index]));
            else if (position != own)
                HLO_TRY(hlo_receive(run, hlo_op_address(self->step->op, peer, run->process),
                                    &results_at(self, position)[index]));
        }
    }
    return NULL;
}

static hloref_error *refuse_unreduced(hlo_shardings list)
{
    for (int i = 0; i < list.count; i++)
        HLO_REQUIRE_MEANING(!list.items[i].is_unreduced, "an unreduced sharding is not supported");
    return NULL;
}

static hloref_error *compute(computation *self)
{
    hlo_step *step = self->step;
    if (self->manual.mesh.size == 1 || !self->manual.axis_count)
        return hlo_run_region(step, 0, step->operands, step->results);
    HLO_TRY(refuse_unreduced(self->manual.operands));
    HLO_TRY(refuse_unreduced(self->manual.results));
    HLO_TRY(hlo_world_open(step->run));
    HLO_TRY(step->run->world->grid ? run_on_own_grid(self) : run_on_new_grid(self));
    for (int i = 0; i < step->op->results.count; i++)
        HLO_TRY(join_result(self, i));
    return NULL;
}

static void prepare(void *data)
{
    computation *self = data;
    const hlo_op *op = self->step->op;
    self->manual = hlo_read_manual_shardings(&self->arena, op);
    const int size = self->manual.mesh.size;
    if (size > HLO_MAX_PROCESSES)
        hlo_arena_abandon(&self->arena, hlo_limit("the mesh has %d devices, and the limit is %d",
                                                  size, HLO_MAX_PROCESSES));
    self->arguments = HLO_NEW(&self->arena, hlo_value *, size * op->operands.count);
    self->results = HLO_NEW(&self->arena, hlo_value *, size * op->results.count);
}

hloref_error *hlo_eval_manual_computation(hlo_step *step)
{
    computation self = {.step = step};
    hloref_error *error = hlo_arena_run(&self.arena, prepare, &self);
    if (!error) {
        error = compute(&self);
        hlo_values_release(self.arguments, self.manual.mesh.size * step->op->operands.count);
        hlo_values_release(self.results, self.manual.mesh.size * step->op->results.count);
    }
    hlo_arena_free(&self.arena);
    return error;
}
