#include "ops/linear/packed_columns.h"

#include <string.h>

#include "base/limits.h"
#include "tensor/forms.h"

enum { COLUMNS_PER_TASK = 256 };

typedef struct {
    const hlo_contraction *contraction;
    hlo_party party;
    hlo_packed_columns packed;
} packing;

static size_t squares_bytes(const hlo_packed_columns *packed)
{
    return (size_t)hlo_divide_up(packed->count, 8) * 8 * sizeof(double);
}

static void place(hlo_packed_columns *packed, const void *form)
{
    packed->squares = form;
    packed->panels = (const char *)form + squares_bytes(packed);
}

static void pack_task(void *data, int64_t index, int worker)
{
    (void)worker;
    const packing *job = data;
    const hlo_contraction *contraction = job->contraction;
    const hlo_axes *lines = &contraction->lines[job->party], *depth = &contraction->depth;
    const int lanes = job->packed.routines->lanes;
    const int64_t first = index * COLUMNS_PER_TASK;
    hlo_panel panel = {.line_count = (int)hlo_lesser(COLUMNS_PER_TASK, lines->count - first),
                       .depth_step = lanes,
                       .squares = (double *)job->packed.squares + first};
    int64_t offsets[COLUMNS_PER_TASK], depth_offsets[HLO_PANEL_DEPTH];
    hlo_strip_offsets(lines, job->party, first, panel.line_count, lanes, offsets);
    for (int64_t k = 0;
         k < depth->count && !hlo_should_stop(contraction->pool, k / HLO_PANEL_DEPTH + 1);
         k += HLO_PANEL_DEPTH) {
        panel.depth = (int)hlo_lesser(HLO_PANEL_DEPTH, depth->count - k);
        panel.strip_step = panel.depth * lanes;
        panel.data = (void *)hlo_packed_panel(&job->packed, first, k, panel.depth);
        hlo_axes_offsets(depth, job->party, k, panel.depth, depth_offsets);
        job->packed.routines->pack[contraction->storage[job->party]](
            &panel, contraction->data[job->party], offsets, depth_offsets);
    }
}

static bool pack_all(void *data, void *form)
{
    packing *job = data;
    hlo_pool *pool = job->contraction->pool;
    place(&job->packed, form);
    memset(form, 0, squares_bytes(&job->packed));
    hlo_pool_run(pool, hlo_divide_up(job->packed.count, COLUMNS_PER_TASK), pack_task, job);
    return !hlo_should_stop(pool, 1);
}

static int64_t *describe(const hlo_axes *axes, hlo_party party, int64_t *to)
{
    *to++ = axes->rank;
    for (int d = 0; d < axes->rank; d++) {
        *to++ = axes->items[d].size;
        *to++ = axes->items[d].strides[party];
    }
    return to;
}

hlo_packed_columns hlo_find_packed_columns(const hloref_context *context,
                                           const hlo_contraction *contraction, hlo_party party,
                                           const hlo_matmul_routines *routines)
{
    const hlo_axes *lines = &contraction->lines[party], *depth = &contraction->depth;
    const double elements = (double)lines->count * (double)depth->count;
    if (!contraction->forms[party] || contraction->batch.count > 1 ||
        elements < HLO_LEAST_FORM_ELEMENTS || elements > (double)HLO_MAX_ELEMENTS / HLO_MOST_LANES)
        return (hlo_packed_columns){0};
    packing job = {contraction,
                   party,
                   {.routines = routines,
                    .count = hlo_divide_up(lines->count, routines->lanes) * routines->lanes,
                    .element_bytes = routines->lanes == hlo_wide_lanes(contraction) ? 8 : 4}};

    /* All that the packed bits depend on. */
    int64_t key[3 + 2 * (1 + 2 * HLO_MAX_AXES)];
    key[0] = (intptr_t)contraction->data[party];
    key[1] = (intptr_t)routines;
    key[2] = contraction->storage[party];
    const int64_t *end = describe(depth, party, describe(lines, party, key + 3));
    const hlo_form_request request = {
        .key = key,
        .key_bytes = (size_t)(end - key) * sizeof *key,
        .bytes = squares_bytes(&job.packed) +
                 (size_t)(job.packed.count * depth->count * job.packed.element_bytes),
        .budget = context->max_packed_bytes,
        .make = pack_all,
        .data = &job};
    const void *form = hlo_find_form(contraction->forms[party], &request);
    if (!form)
        return (hlo_packed_columns){0};
    place(&job.packed, form);
    return job.packed;
}
