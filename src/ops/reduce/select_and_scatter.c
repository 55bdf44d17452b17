/* First each window selects an element, with a lane for each window. Then the source is scattered
 * in its own order, with a lane for each update of a batch in which none collide. */
#include "ops/reduce/select_and_scatter.h"

#include <stdalign.h>
#include <string.h>

#include "exec/region_tiles.h"
#include "infer/reduce/window_rules.h"
#include "ops/reduce/arrange.h"
#include "ops/reduce/pool_gradient.h"

enum { LANES = 128, TASK_LANES = 32 * LANES, NOWHERE = -1, STAMP_COUNT = 2048 };

typedef struct {
    alignas(64) char bytes[LANES * 16];
} lane_buffer;

typedef struct {
    hlo_body *body;
    const hlo_value *operand, *source; /* row-major */
    hlo_window windows[HLO_MAX_RANK];
    int64_t reach[HLO_MAX_RANK]; /* the most elements that a window can hold, by dimension */
    int64_t *selected;           /* for each window, an element's place or NOWHERE */
} selection;

/* The part of each lane's window that lies in the operand. */
typedef struct {
    int64_t corners[LANES]; /* always within the operand */
    bool is_empty[LANES];
    int64_t sizes[HLO_MAX_RANK][LANES];
    int64_t least_sizes[HLO_MAX_RANK];
} lane_windows;

static void clip_windows(const selection *job, int64_t first, int64_t lanes, lane_windows *out)
{
    memset(out->corners, 0, sizeof out->corners);
    memset(out->is_empty, 0, sizeof out->is_empty);
    for (int d = 0; d < job->operand->rank; d++) {
        const hlo_window window = job->windows[d];
        const int64_t period = job->source->strides[d], places = job->source->dims[d];
        int64_t place = first / period % places;
        out->least_sizes[d] = job->reach[d];
        /* Lanes share their place along this dimension for `period` lanes in a row. */
        for (int64_t lane = 0, end = period - first % period; lane < lanes; end += period) {
            const int64_t from = place * window.stride - window.low, start = hlo_greater(from, 0);
            const int64_t size = hlo_lesser(from + window.size, job->operand->dims[d]) - start;
            const int64_t offset = size > 0 ? start * job->operand->strides[d] : 0;
            for (const int64_t stop = hlo_lesser(end, lanes); lane < stop; lane++) {
                out->corners[lane] += offset;
                out->is_empty[lane] |= size <= 0;
                out->sizes[d][lane] = size;
            }
            out->least_sizes[d] = hlo_lesser(out->least_sizes[d], size);
            place = place + 1 == places ? 0 : place + 1;
        }
    }
}

/* Steps to the next position within a window, and returns whether there is one. */
static bool advance(const selection *job, int64_t *position, int64_t *offset)
{
    for (int d = job->operand->rank - 1; d >= 0; d--) {
        *offset += job->operand->strides[d];
        if (++position[d] < job->reach[d])
            return true;
        *offset -= position[d] * job->operand->strides[d];
        position[d] = 0;
    }
    return false;
}

static void select_lanes(const selection *job, int64_t first, int64_t lanes, int worker)
{
    lane_windows clipped;
    clip_windows(job, first, lanes, &clipped);
    int64_t *selected = job->selected + first, candidates[LANES];
    memcpy(selected, clipped.corners, (size_t)lanes * sizeof *selected);

    const size_t bytes = hlo_element_bytes(job->operand->element);
    int64_t position[HLO_MAX_RANK] = {0}, offset = 0;
    for (int64_t turn = 1; advance(job, position, &offset); turn++) {
        if (hlo_body_should_stop(job->body, turn))
            return;
        for (int64_t lane = 0; lane < lanes; lane++)
            candidates[lane] = clipped.corners[lane] + offset;
        /* Outside its window, a lane compares its selection with itself. */
        for (int d = 0; d < job->operand->rank; d++)
            for (int64_t lane = 0; position[d] >= clipped.least_sizes[d] && lane < lanes; lane++)
                if (position[d] >= clipped.sizes[d][lane])
                    candidates[lane] = selected[lane];
        lane_buffer kept, offered, keeps;
        hlo_pick(kept.bytes, job->operand->data, selected, lanes, bytes);
        hlo_pick(offered.bytes, job->operand->data, candidates, lanes, bytes);
        hlo_body_apply_padded(job->body, worker, (const void *[]){kept.bytes, offered.bytes},
                              (void *[]){keeps.bytes}, lanes);
        for (int64_t lane = 0; lane < lanes; lane++)
            selected[lane] += (candidates[lane] - selected[lane]) & (keeps.bytes[lane] - 1);
    }
    for (int64_t lane = 0; lane < lanes; lane++)
        if (clipped.is_empty[lane])
            selected[lane] = NOWHERE;
}

static void select_task(void *data, int64_t index, int worker)
{
    const selection *job = data;
    const int64_t end = hlo_lesser((index + 1) * TASK_LANES, job->source->count);
    for (int64_t first = index * TASK_LANES; first < end; first += LANES)
        select_lanes(job, first, hlo_lesser(LANES, end - first), worker);
}

static hloref_error *select_all(const hlo_step *step, selection *job)
{
    HLO_TRY(hlo_body_open(step, 0, &job->body));
    hlo_body_run_tasks(job->body, hlo_divide_up(job->source->count, TASK_LANES), select_task, job);
    return hlo_body_close(job->body);
}

static hloref_error *scatter_all(const hlo_step *step, const selection *job)
{
    hlo_body *body;
    HLO_TRY(hlo_body_open(step, 1, &body));
    const hlo_value *result = step->results[0];
    const size_t bytes = hlo_element_bytes(result->element);
    /* By place, the last batch that updated it. Places that share a stamp only end a batch early.
     */
    int64_t stamps[STAMP_COUNT] = {0};
    for (int64_t next = 0, batch = 1;
         next < job->source->count && !hlo_body_should_stop(body, batch); batch++) {
        int64_t places[LANES], sources[LANES], lanes = 0;
        for (; next < job->source->count && lanes < LANES; next++) {
            const int64_t place = job->selected[next];
            if (place == NOWHERE)
                continue;
            int64_t *stamp = &stamps[(uint64_t)(place + place / STAMP_COUNT * LANES) % STAMP_COUNT];
            if (*stamp == batch)
                break;
            *stamp = batch;
            places[lanes] = place;
            sources[lanes++] = next;
        }
        lane_buffer old, updates, combined;
        hlo_pick(old.bytes, result->data, places, lanes, bytes);
        hlo_pick(updates.bytes, job->source->data, sources, lanes, bytes);
        hlo_body_apply_padded(body, 0, (const void *[]){old.bytes, updates.bytes},
                              (void *[]){combined.bytes}, lanes);
        hlo_put(result->data, combined.bytes, places, lanes, bytes);
    }
    return hlo_body_close(body);
}

hloref_error *hlo_eval_select_and_scatter(hlo_step *step)
{
    const hloref_context *context = step->context;
    HLO_TRY(hlo_step_create_result(step, 0));
    for (int i = 1; i < 3; i++)
        HLO_TRY(hlo_promote(context, &step->operands[i], step->results[0]->element));
    hlo_fill(step->results[0], step->operands[2]);
    if (step->operands[0]->count == 0 || step->operands[1]->count == 0)
        return NULL;
    /* The loops read the strides, which a row-major view may leave arbitrary where a size is 1. */
    for (int i = 0; i < 2; i++) {
        hlo_value **tensor = &step->operands[i];
        HLO_TRY(hlo_make_row_major(context->heap, tensor));
        HLO_TRY(hlo_restride(tensor, 0, (*tensor)->rank, (*tensor)->dims, NULL));
    }
    selection job = {.operand = step->operands[0], .source = step->operands[1]};
    hlo_read_windows(step->op, step->operands, job.operand->rank, job.windows);
    double reads = (double)job.source->count;
    for (int d = 0; d < job.operand->rank; d++) {
        job.reach[d] = hlo_lesser(job.windows[d].size, job.operand->dims[d]);
        reads *= (double)job.reach[d];
    }
    HLO_TRY(hlo_check_work(context, reads, 0));
    if (hlo_try_pool_gradient(step, job.windows))
        return NULL;
    HLO_TRY(hlo_heap_alloc(context->heap, (size_t)job.source->count, sizeof *job.selected,
                           (void **)&job.selected));
    hloref_error *error = select_all(step, &job);
    if (!error)
        error = scatter_all(step, &job);
    hlo_heap_free(job.selected);
    return error;
}
