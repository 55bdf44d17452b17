#include "exec/region_tiles.h"

#include <stdlib.h>
#include <string.h>

#include "tensor/reader.h"

struct hlo_body {
    const hlo_step *step;
    const hlo_region *region; /* NULL for a kernel */
    hloref_error *error;
    hlo_value **values; /* for the evaluator: the arguments, then the results */

    const hlo_tile_program *program; /* NULL if the evaluator runs the region */
    char *block;
    char *scratch; /* for each worker: how many lanes of its scalars are filled, then its places */
    size_t place_bytes, worker_bytes;
    hlo_region_tiler built;
};

/* Opening and closing */

enum { CACHE_LINE = 64 };

static int64_t *filled_lanes(const hlo_body *body, int worker)
{
    return (int64_t *)(body->scratch + (size_t)worker * body->worker_bytes);
}

static hloref_error *allocate_scratch(hlo_body *body)
{
    const int workers = hlo_pool_thread_count(body->step->context->pool);
    body->place_bytes = HLO_BODY_LANES * body->program->widest_bytes;
    body->worker_bytes = CACHE_LINE + (size_t)body->program->place_count * body->place_bytes;
    body->block = malloc((size_t)workers * body->worker_bytes + CACHE_LINE);
    if (!body->block)
        return hlo_out_of_memory();
    body->scratch = body->block + (-(uintptr_t)body->block & (CACHE_LINE - 1));
    for (int worker = 0; worker < workers; worker++)
        *filled_lanes(body, worker) = 0;
    return NULL;
}

static hlo_body *create_body(const hlo_step *step, const hlo_region *region, int value_count)
{
    const size_t value_bytes = (size_t)value_count * sizeof(hlo_value *);
    hlo_body *body = malloc(sizeof *body + value_bytes);
    if (!body)
        return NULL;
    body->step = step;
    body->region = region;
    body->error = NULL;
    body->values = memset(body + 1, 0, value_bytes);
    body->block = NULL;
    return body;
}

static hloref_error *make_ready(hlo_body *body, hlo_body **out_body)
{
    hloref_error *error = body->program ? allocate_scratch(body) : NULL;
    if (error)
        free(body);
    else
        *out_body = body;
    return error;
}

hloref_error *hlo_body_open_region(const hlo_step *step, const hlo_region *region,
                                   hlo_body **out_body)
{
    const hlo_ssas results = hlo_region_exit(region)->operands;
    hlo_body *body = create_body(step, region, hlo_region_arguments(region).count + results.count);
    if (!body)
        return hlo_out_of_memory();
    body->program = hlo_tile_region(&body->built, step, region, results);
    return make_ready(body, out_body);
}

hloref_error *hlo_body_open(const hlo_step *step, int region, hlo_body **out_body)
{
    return hlo_body_open_region(step, step->op->regions[region], out_body);
}

hloref_error *hlo_body_open_kernel(const hlo_step *step, hlo_kernel kernel, hlo_element element,
                                   hlo_body **out_body)
{
    hlo_body *body = create_body(step, NULL, 0);
    if (!body)
        return hlo_out_of_memory();
    hlo_tiler *tiler = &body->built.tiler;
    hlo_tiler_start(tiler, step->context->flushes_denormals);
    int in[2];
    for (int i = 0; i < 2; i++) {
        body->built.inputs[i] = (hlo_region_input){.argument = i};
        in[i] = hlo_tile_operand(tiler, hlo_tiler_add_input(tiler, element), element);
    }
    const int result = hlo_tile_kernel(tiler, kernel, element, in[0], in[1]);
    hlo_tiler_add_output(tiler, hlo_tile_result(tiler, result, element), element);
    body->program = hlo_tiler_finish(tiler);
    return make_ready(body, out_body);
}

hloref_error *hlo_body_open_part(const hlo_step *step, hlo_ssa *value, hlo_body **out_body)
{
    *out_body = NULL;
    hlo_body *body = create_body(step, step->op->regions[0], 0);
    if (!body)
        return hlo_out_of_memory();
    body->program = hlo_tile_region(&body->built, step, body->region, (hlo_ssas){&value, 1});
    return body->program ? make_ready(body, out_body) : hlo_body_close(body);
}

hloref_error *hlo_body_close(hlo_body *body)
{
    if (!body)
        return NULL;
    hloref_error *error =
        body->error ? body->error : hlo_check_interrupt(body->step->context->pool);
    free(body->block);
    free(body);
    return error;
}

hloref_error *hlo_body_finish(hlo_body *body, hloref_error *error)
{
    hloref_error *own = hlo_body_close(body);
    if (own)
        hloref_error_free(error);
    return own ? own : error;
}

bool hlo_body_should_stop(const hlo_body *body, int64_t turn)
{
    return body->error || hlo_should_stop(body->step->context->pool, turn);
}

bool hlo_body_is_tiled(const hlo_body *body)
{
    return body->program != NULL;
}

const hlo_region_tiler *hlo_body_tiler(const hlo_body *body)
{
    return &body->built;
}

int hlo_body_workers(const hlo_body *body, int64_t task_count)
{
    return body->program && task_count > 1 ? hlo_pool_thread_count(body->step->context->pool) : 1;
}

void hlo_body_run_tasks(const hlo_body *body, int64_t count, hlo_task_fn *task, void *data)
{
    if (hlo_body_workers(body, count) > 1) {
        hlo_pool_run(body->step->context->pool, count, task, data);
        return;
    }
    for (int64_t i = 0; i < count && !hlo_body_should_stop(body, 0); i++)
        task(data, i, 0);
}

/* Applying */

static hloref_error *evaluate_one(hlo_body *body, const void *const arguments[], int64_t index)
{
    const hlo_ssas names = hlo_region_arguments(body->region);
    for (int i = 0; i < names.count; i++) {
        const hlo_element element = names.items[i]->type->element;
        hloref_error *error =
            hlo_tensor_create(body->step->context->heap, element, 0, NULL, &body->values[i]);
        if (error) {
            hlo_values_release(body->values, i);
            return error;
        }
        const size_t bytes = hlo_element_bytes(element);
        memcpy(body->values[i]->data, (const char *)arguments[i] + (size_t)index * bytes, bytes);
    }
    if (!body->region->op)
        return hlo_run_function(body->step->run, body->region->function, body->values,
                                body->values);
    int region = 0;
    while (body->step->op->regions[region] != body->region)
        region++;
    return hlo_run_region(body->step, region, body->values, body->values);
}

static void evaluate_each(hlo_body *body, const void *const arguments[], void *const results[],
                          int64_t count)
{
    static const char zero[16];
    const hlo_ssas names = hlo_region_exit(body->region)->operands;
    for (int64_t index = 0; index < count && !body->step->context->pool->is_interrupted; index++) {
        if (!body->error)
            body->error = evaluate_one(body, arguments, index);
        for (int i = 0; i < names.count; i++) {
            const size_t bytes = hlo_element_bytes(names.items[i]->type->element);
            memcpy((char *)results[i] + (size_t)index * bytes,
                   body->error ? zero : body->values[i]->data, bytes);
        }
        hlo_values_release(body->values, names.count);
    }
}

/* Points every place at the worker's scratch, where each scalar fills at least `count` lanes. */
static void find_places(const hlo_body *body, int worker, int64_t count, void *out_places[])
{
    const hlo_tile_program *program = body->program;
    int64_t *filled = filled_lanes(body, worker);
    char *places = (char *)filled + CACHE_LINE;
    for (int i = 0; i < program->place_count; i++)
        out_places[i] = places + (size_t)i * body->place_bytes;
    if (count <= *filled)
        return;
    *filled = (count + HLO_KERNEL_PADDING - 1) & -HLO_KERNEL_PADDING;
    for (int i = 0; i < program->input_count; i++)
        if (body->built.inputs[i].scalar)
            hlo_copy_strided(places + (size_t)i * body->place_bytes, program->element_bytes[i],
                             body->built.inputs[i].scalar, 0, *filled, program->element_bytes[i]);
}

void hlo_body_apply_padded(hlo_body *body, int worker, const void *const arguments[],
                           void *const results[], int64_t count)
{
    const hlo_tile_program *program = body->program;
    if (!program) {
        evaluate_each(body, arguments, results, count);
        return;
    }
    void *places[HLO_MAX_TILE_PLACES];
    find_places(body, worker, count, places);
    for (int i = 0; i < program->input_count; i++)
        if (!body->built.inputs[i].scalar)
            places[i] = (void *)arguments[body->built.inputs[i].argument];
    for (int i = 0; i < program->output_count; i++)
        places[program->input_count + i] = results[i];
    hlo_tile_program_run(program, &body->step->context->kernels, places, (size_t)count);
}

static void apply_tile(hlo_body *body, int worker, const void *const arguments[],
                       void *const results[], size_t first, size_t count)
{
    const hlo_tile_program *program = body->program;
    void *places[HLO_MAX_TILE_PLACES];
    find_places(body, worker, (int64_t)count, places);
    for (int i = 0; i < program->input_count; i++) {
        if (body->built.inputs[i].scalar)
            continue;
        char *from =
            (char *)arguments[body->built.inputs[i].argument] + first * program->element_bytes[i];
        if (count % HLO_KERNEL_PADDING)
            memcpy(places[i], from, count * program->element_bytes[i]);
        else
            places[i] = from;
    }
    hlo_tile_program_run(program, &body->step->context->kernels, places, count);
    for (int i = 0, place = program->input_count; i < program->output_count; i++, place++)
        memcpy((char *)results[i] + first * program->element_bytes[place], places[place],
               count * program->element_bytes[place]);
}

static void apply_tiles(hlo_body *body, int worker, const void *const arguments[],
                        void *const results[], int64_t start, int64_t end)
{
    for (int64_t first = start;
         first < end && !hlo_body_should_stop(body, body->program->cost < HLO_LEAST_SLOW_COST);
         first += HLO_BODY_LANES)
        apply_tile(body, worker, arguments, results, (size_t)first,
                   (size_t)(end - first < HLO_BODY_LANES ? end - first : HLO_BODY_LANES));
}

void hlo_body_apply(hlo_body *body, int worker, const void *const arguments[],
                    void *const results[], int64_t count)
{
    if (body->program)
        apply_tiles(body, worker, arguments, results, 0, count);
    else
        evaluate_each(body, arguments, results, count);
}

typedef struct {
    hlo_body *body;
    const void *const *arguments;
    void *const *results;
    int64_t count;
} application;

enum { TASK_LANES = 32 * HLO_BODY_LANES };

static void apply_task(void *data, int64_t index, int worker)
{
    const application *job = data;
    const int64_t start = index * TASK_LANES;
    apply_tiles(job->body, worker, job->arguments, job->results, start,
                job->count - start < TASK_LANES ? job->count : start + TASK_LANES);
}

void hlo_body_apply_all(hlo_body *body, const void *const arguments[], void *const results[],
                        int64_t count)
{
    if (body->program)
        hlo_body_run_tasks(body, (count + TASK_LANES - 1) / TASK_LANES, apply_task,
                           &(application){body, arguments, results, count});
    else
        evaluate_each(body, arguments, results, count);
}
