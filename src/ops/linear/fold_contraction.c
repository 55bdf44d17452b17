/* A contraction as the specification writes it: sum = add(sum, multiply(lhs, rhs)) in one element
 * type, with a tile of results advancing together. */
#include <assert.h>
#include <stdalign.h>
#include <string.h>

#include "exec/tile_program.h"
#include "ops/linear/contraction.h"
#include "ops/reduce/arrange.h"

enum { TILE = 128, WIDEST_BYTES = 16, MOST_PLACES = 12 };
/* The program's places. */
enum { SUM = HLO_RESULT, NEXT_SUM };

typedef struct {
    const hlo_contraction *contraction;
    const hlo_kernels *kernels;
    const hlo_tile_program *program;
    hlo_axes outputs;
    int64_t bytes;
} fold_job;

static void fold_task(void *data, int64_t index, int worker)
{
    (void)worker;
    const fold_job *job = data;
    const hlo_contraction *contraction = job->contraction;
    const int count = (int)hlo_lesser(TILE, job->outputs.count - index * TILE);
    int64_t offsets[HLO_PARTY_COUNT][TILE];
    for (hlo_party party = 0; party < HLO_PARTY_COUNT; party++)
        hlo_axes_offsets(&job->outputs, party, index * TILE, count, offsets[party]);

    alignas(64) char tiles[MOST_PLACES][TILE * WIDEST_BYTES];
    void *places[MOST_PLACES];
    assert(job->program->place_count > NEXT_SUM && job->program->place_count <= MOST_PLACES);
    for (int i = 0; i < job->program->place_count; i++)
        places[i] = memset(tiles[i], 0, (size_t)(TILE * job->bytes));
    places[NEXT_SUM] = places[SUM];

    for (int64_t k = 0; k < contraction->depth.count && !hlo_should_stop(contraction->pool, k + 1);
         k++) {
        for (hlo_party party = HLO_LHS; party <= HLO_RHS; party++)
            hlo_pick(tiles[party],
                     contraction->data[party] +
                         hlo_axes_offset(&contraction->depth, party, k) * job->bytes,
                     offsets[party], count, (size_t)job->bytes);
        hlo_tile_program_run(job->program, job->kernels, places, (size_t)count);
    }
    for (int i = 0; i < count; i++)
        memcpy(contraction->data[HLO_RESULT] + offsets[HLO_RESULT][i] * job->bytes,
               tiles[SUM] + i * job->bytes, (size_t)job->bytes);
}

static int tile_arithmetic(hlo_tiler *tiler, hlo_kernel kernel, hlo_element element, int a, int b)
{
    const int left = hlo_tile_operand(tiler, a, element);
    const int right = hlo_tile_operand(tiler, b, element);
    return hlo_tile_result(tiler, hlo_tile_kernel(tiler, kernel, element, left, right), element);
}

void hlo_contract_by_folding(const hloref_context *context, const hlo_contraction *contraction,
                             hlo_element element, bool flushes_denormals)
{
    hlo_tiler tiler;
    hlo_tiler_start(&tiler, flushes_denormals);
    const int lhs = hlo_tiler_add_input(&tiler, element);
    const int rhs = hlo_tiler_add_input(&tiler, element);
    const int sum = hlo_tiler_add_input(&tiler, element);
    const int product = tile_arithmetic(&tiler, HLO_K_MULTIPLY, element, lhs, rhs);
    hlo_tiler_add_output(&tiler, tile_arithmetic(&tiler, HLO_K_ADD, element, sum, product),
                         element);

    fold_job job = {contraction, &context->kernels, hlo_tiler_finish(&tiler), contraction->batch,
                    hlo_elements[element].bytes};
    for (hlo_party party = HLO_LHS; party <= HLO_RHS; party++)
        for (int d = 0; d < contraction->lines[party].rank; d++)
            hlo_axes_add(&job.outputs, contraction->lines[party].items[d]);
    const int64_t task_count = hlo_divide_up(job.outputs.count, TILE);
    if (hlo_contraction_work(contraction) >= HLO_LEAST_TASK_WORK)
        hlo_pool_run(context->pool, task_count, fold_task, &job);
    else
        for (int64_t i = 0; i < task_count; i++)
            fold_task(&job, i, 0);
}
