#include "judge/bounds/scatter_targets.h"

#include <string.h>

#include "numeric/split_mix.h"
#include "ops/movement/index_walk.h"

static void walk_updates(const hlo_step *step, hlo_scatter_targets *self)
{
    const int count = step->op->results.count;
    int64_t strides[HLO_MAX_RANK];
    const hlo_value *input = step->operands[0];
    const hlo_value result = {.rank = input->rank, .dims = input->dims, .strides = strides};
    hlo_row_major_strides(result.rank, result.dims, strides);
    const hlo_indexing indexing = hlo_scatter_indexing(step->op);
    hlo_index_walk walk;
    hlo_index_walk_init(&walk, &indexing, &result, step->operands[count],
                        step->operands[count + 1]->dims, true);
    self->clips = walk.clips;
    memset(self->targets, -1, (size_t)self->count * sizeof *self->targets);
    for (int64_t first = 0; first < walk.run_count; first += HLO_WALK_BATCH) {
        int64_t offsets[HLO_WALK_BATCH], updates[HLO_WALK_BATCH];
        const int kept = hlo_index_walk_drop(
            &walk, first, hlo_walk_batch_size(first, walk.run_count), offsets, updates);
        for (int run = 0; run < kept; run++)
            for (int64_t i = 0; i < walk.run_length; i++)
                self->targets[updates[run] + i] = offsets[run] + i * walk.run_stride;
    }
}

/* Groups the updates in a hash table, since the result may be far larger than they are. */
static hloref_error *find_collisions(hlo_heap *heap, int64_t result_count,
                                     hlo_scatter_targets *self)
{
    const bool is_direct = result_count <= 2 * self->count;
    const uint64_t size = (uint64_t)(is_direct ? result_count : 2 * self->count);
    struct {
        int64_t earliest, count;
    } * groups;
    HLO_TRY(hlo_heap_alloc(heap, size, sizeof *groups, (void **)&groups));
    memset(groups, 0, size * sizeof *groups);
    for (int64_t update = 0; update < self->count; update++) {
        const int64_t target = self->targets[update];
        self->earliest[update] = update;
        if (target < 0)
            continue;
        uint64_t at = is_direct ? (uint64_t)target : hlo_mix_bits((uint64_t)target) % size;
        while (groups[at].count && self->targets[groups[at].earliest] != target)
            at = (at + 1) % size;
        if (!groups[at].count++)
            groups[at].earliest = update;
        self->earliest[update] = groups[at].earliest;
        if (groups[at].count > self->most_on_one_target)
            self->most_on_one_target = groups[at].count;
    }
    hlo_heap_free(groups);
    return NULL;
}

hloref_error *hlo_find_scatter_targets(const hlo_step *step, hlo_scatter_targets *out_targets)
{
    const int64_t count = step->operands[step->op->results.count + 1]->count;
    *out_targets = (hlo_scatter_targets){0};
    if (!count || !step->operands[0]->count)
        return NULL;
    hlo_heap *heap = step->context->heap;
    HLO_TRY(
        hlo_heap_alloc(heap, (size_t)count, 2 * sizeof(int64_t), (void **)&out_targets->targets));
    out_targets->count = count;
    out_targets->earliest = out_targets->targets + count;
    walk_updates(step, out_targets);
    return find_collisions(heap, step->operands[0]->count, out_targets);
}

void hlo_scatter_targets_free(hlo_scatter_targets *targets)
{
    hlo_heap_free(targets->targets);
    *targets = (hlo_scatter_targets){0};
}
