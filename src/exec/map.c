#include "exec/map.h"

#include <assert.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "exec/op_tiles.h"
#include "tensor/box_copy.h"
#include "tensor/layout.h"

enum {
    TILE_ELEMENTS = 1024,
    LEAST_ROW_ELEMENTS = 256, /* of a row that is worth tiles of its own */
    /* Enough for the most places, each with the least tile of the widest element. */
    SCRATCH_BYTES = HLO_MAX_TILE_PLACES * HLO_KERNEL_PADDING * 16,
    /* In additions. A task takes some microseconds, and less than a few are not worth sharing. */
    TASK_COST = 1 << 15,
    LEAST_SHARED_TASKS = 4,
};

typedef struct {
    const hloref_context *context;
    const hlo_tile_program *program;
    const hlo_reader *inputs;
    void *const *outputs;
    int64_t origin; /* the element with which the outputs start */
    int64_t count, tile, task_size;
} map_job;

/* The part of a range that one run of the program computes. */
typedef struct {
    int64_t count, padded;
    bool is_first;
    bool may_spill; /* its padding lies within the range */
} tile_extent;

static bool repeats_with_tiles(const hlo_reader *input, int64_t tile)
{
    return input->rank == 2 && input->byte_strides[0] == 0 && tile % input->dims[1] == 0;
}

/* Kernels use the tensor's own memory where they can, and scratch for the rest. */
static void *load(const hlo_reader *input, int64_t first, const tile_extent *tile, char *scratch,
                  bool repeats)
{
    if (repeats && !tile->is_first)
        return scratch;
    const char *direct = repeats ? NULL : hlo_reader_find(input, first, tile->count);
    if (direct && (tile->count == tile->padded ||
                   (tile->may_spill && hlo_reader_spans(input, direct, tile->padded))))
        return (void *)direct;
    hlo_reader_copy(input, first, tile->count, scratch);
    memset(scratch + (size_t)tile->count * input->element_bytes, 0,
           (size_t)(tile->padded - tile->count) * input->element_bytes);
    return scratch;
}

/* Fills the start of the scratch, if the input has one value throughout the tile. */
static bool load_as_splat(const hlo_reader *input, int64_t first, int64_t count, char *scratch,
                          bool is_first_tile)
{
    const bool is_splat = hlo_reader_is_splat(input);
    const void *value = is_splat ? input->data : hlo_reader_find_repeated(input, first, count);
    const int64_t bytes = (int64_t)input->element_bytes;
    if (value && (is_first_tile || !is_splat))
        hlo_copy_strided(scratch, bytes, value, 0, HLO_SPLAT_BYTES / bytes, input->element_bytes);
    return value;
}

static bool is_read_in_order(const hlo_reader *input)
{
    return input->rank == 1 &&
           (input->dims[0] == 1 || input->byte_strides[0] == (int64_t)input->element_bytes);
}

/* Tiles that end with the rows of the inputs find each where it lies, or find it one repeated
 * value. Gives 0 if the rows are too short for that, or if there is nothing to gain. */
static int64_t row_length(const map_job *job)
{
    int64_t length = INT64_MAX;
    bool gains = false;
    for (int i = 0; i < job->program->input_count; i++) {
        const hlo_reader *input = &job->inputs[i];
        const int64_t stride = input->byte_strides[input->rank - 1];
        if (input->rank == 1)
            continue;
        if (input->dims[input->rank - 1] < length)
            length = input->dims[input->rank - 1];
        gains |= stride ? stride == (int64_t)input->element_bytes &&
                              !repeats_with_tiles(input, job->tile)
                        : job->program->splat_takers >> i & 1;
    }
    return gains && length >= LEAST_ROW_ELEMENTS ? length : 0;
}

/* Then a tile may be as long as it likes, which saves the cost of starting each. */
static bool needs_no_scratch(const map_job *job, bool goes_by_rows)
{
    const hlo_tile_program *program = job->program;
    for (int i = 0; i < program->input_count; i++) {
        const hlo_reader *input = &job->inputs[i];
        const int64_t stride = input->byte_strides[input->rank - 1];
        if ((input->rank > 1 && !goes_by_rows) ||
            (stride ? stride != (int64_t)input->element_bytes : !(program->splat_takers >> i & 1)))
            return false;
    }
    return program->step_count == 1;
}

/* An output that is also an input must not be written ahead of its reading. */
static bool works_in_place(const map_job *job)
{
    for (int i = 0; i < job->program->input_count; i++)
        if (job->inputs[i].data == job->outputs[0])
            return true;
    return false;
}

static void map_range(const map_job *job, int64_t start, int64_t end)
{
    const hlo_tile_program *program = job->program;
    const int first_output = program->input_count, output_count = program->output_count;
    const size_t tile_bytes = (size_t)job->tile * program->widest_bytes;
    alignas(64) char scratch[SCRATCH_BYTES];
    void *places[HLO_MAX_TILE_PLACES];
    for (int i = first_output; i < program->place_count; i++)
        places[i] = scratch + (size_t)i * tile_bytes;

    const int64_t row = end - start > LEAST_ROW_ELEMENTS ? row_length(job) : 0;
    const bool has_long_tiles = end - start > job->tile && needs_no_scratch(job, row);
    const bool is_in_place = row && works_in_place(job);
    uint64_t repeating = 0;
    for (int i = 0; i < first_output && !row; i++)
        if (end - start > job->tile && repeats_with_tiles(&job->inputs[i], job->tile))
            repeating |= UINT64_C(1) << i;
    int64_t row_end = row ? start - (job->origin + start) % row : end;
    tile_extent tile;
    for (int64_t first = start; first < end; first += tile.count) {
        if (first >= row_end)
            row_end += row;
        int64_t count = (row_end < end ? row_end : end) - first;
        if (count > job->tile)
            count = has_long_tiles ? count & -HLO_KERNEL_PADDING : job->tile;
        const int64_t padded = (count + HLO_KERNEL_PADDING - 1) & -HLO_KERNEL_PADDING;
        tile = (tile_extent){count, padded, first == start, first + padded <= end};
        if (program->cost >= HLO_LEAST_SLOW_COST && hlo_should_stop(job->context->pool, 0))
            return;
        uint64_t splats = 0;
        for (int i = 0; i < first_output; i++) {
            const hlo_reader *input = &job->inputs[i];
            places[i] = scratch + (size_t)i * tile_bytes;
            if (program->splat_takers >> i & 1 &&
                load_as_splat(input, job->origin + first, count, places[i], tile.is_first))
                splats |= UINT64_C(1) << i;
            else if (!hlo_reader_is_splat(input))
                places[i] = load(input, job->origin + first, &tile, places[i], repeating >> i & 1);
            else if (tile.is_first)
                hlo_copy_strided(places[i], (int64_t)input->element_bytes, input->data, 0,
                                 row ? job->tile : padded, input->element_bytes);
        }
        const bool is_direct = count == padded || (tile.may_spill && !is_in_place);
        for (int i = 0, place = first_output; i < output_count; i++, place++)
            places[place] = is_direct
                                ? (char *)job->outputs[i] + first * program->element_bytes[place]
                                : scratch + (size_t)place * tile_bytes;

        hlo_tile_program_run_on_splats(program, &job->context->kernels, places, splats,
                                       (size_t)count);

        for (int i = 0, place = first_output; !is_direct && i < output_count; i++, place++)
            memcpy((char *)job->outputs[i] + first * program->element_bytes[place],
                   scratch + (size_t)place * tile_bytes,
                   (size_t)count * program->element_bytes[place]);
    }
}

static void map_task(void *data, int64_t index, int worker)
{
    (void)worker;
    const map_job *job = data;
    const int64_t start = index * job->task_size;
    map_range(job, start,
              job->count - start < job->task_size ? job->count : start + job->task_size);
}

static int64_t tile_size(const hlo_tile_program *program)
{
    size_t tile = TILE_ELEMENTS;
    while (tile * program->widest_bytes * (size_t)program->place_count > SCRATCH_BYTES)
        tile /= 2;
    return (int64_t)tile;
}

void hlo_map_part(const hloref_context *context, const hlo_tile_program *program,
                  const hlo_reader inputs[], int64_t first, int64_t count, void *output)
{
    assert(program->output_count == 1);
    map_range(&(map_job){context, program, inputs, &output, first, count, tile_size(program), 0}, 0,
              count);
}

void hlo_map(const hloref_context *context, const hlo_tile_program *program,
             const hlo_reader inputs[], void *const outputs[], int64_t count)
{
    map_job job = {context, program, inputs, outputs, 0, count, tile_size(program), 0};
    job.task_size = ((TASK_COST - 1) / program->cost + job.tile) & -job.tile;
    if (count < LEAST_SHARED_TASKS * job.task_size)
        map_range(&job, 0, count);
    else
        hlo_pool_run(context->pool, (count + job.task_size - 1) / job.task_size, map_task, &job);
}

void hlo_map_convert(const hloref_context *context, const hlo_reader *input, hlo_element from,
                     void *output, hlo_element to, int64_t count)
{
    hlo_tiler tiler;
    hlo_tiler_start(&tiler, false);
    hlo_tiler_add_output(&tiler,
                         hlo_tile_convert(&tiler, hlo_tiler_add_input(&tiler, from), from, to), to);
    hlo_map(context, hlo_tiler_finish(&tiler), input, &output, count);
}

hloref_error *hlo_tensor_convert(const hloref_context *context, hlo_value *tensor,
                                 hlo_element element, hlo_value **out_tensor)
{
    if (tensor->element == element) {
        *out_tensor = hlo_value_retain(tensor);
        return NULL;
    }
    HLO_TRY(hlo_tensor_create(context->heap, element, tensor->rank, tensor->dims, out_tensor));
    hlo_reader input;
    hlo_reader_of(&input, tensor);
    hlo_map_convert(context, &input, tensor->element, (*out_tensor)->data, element, tensor->count);
    return NULL;
}

/* Takes over an operand that nothing else can see, and that lies as the result will. */
static hloref_error *find_room(hlo_step *step, const hlo_reader inputs[], const int64_t *dims,
                               hlo_value **out_result)
{
    const hlo_type *type = step->types[0];
    for (int i = 0; i < step->op->operands.count; i++) {
        hlo_value *operand = step->operands[i];
        if (operand->rank == type->rank && is_read_in_order(&inputs[i]) &&
            hlo_tensor_is_unshared(operand) &&
            hlo_element_bytes(operand->element) == hlo_element_bytes(type->element) &&
            memcmp(operand->dims, dims, (size_t)type->rank * sizeof *dims) == 0) {
            operand->element = type->element;
            *out_result = operand;
            step->operands[i] = NULL;
            return NULL;
        }
    }
    return hlo_tensor_create(step->context->heap, type->element, type->rank, dims, out_result);
}

bool hlo_is_transposed_widely(const hlo_reader *input)
{
    const int inner = input->rank - 1;
    if (input->dims[inner] <= TILE_ELEMENTS / 4 || llabs(input->byte_strides[inner]) < 64)
        return false;
    for (int d = 0; d < inner; d++)
        if (input->byte_strides[d] == (int64_t)input->element_bytes)
            return true;
    return false;
}

/* Makes the result. Such an input is first transposed into it, in blocks, and then read there. */
static hloref_error *prepare_result(hlo_step *step, hlo_reader inputs[], const int64_t *dims,
                                    int64_t strides[][HLO_MAX_RANK])
{
    const hlo_type *type = step->types[0];
    const size_t size = hlo_element_bytes(type->element);
    for (int i = 0; i < step->op->operands.count; i++) {
        if (inputs[i].element_bytes != size || !hlo_is_transposed_widely(&inputs[i]))
            continue;
        HLO_TRY(hlo_tensor_create(step->context->heap, type->element, type->rank, dims,
                                  &step->results[0]));
        const hlo_value *result = step->results[0];
        hlo_copy_box(step->context->pool, size, type->rank, dims, result->data, result->strides,
                     inputs[i].data, strides[i]);
        hlo_reader_of(&inputs[i], result);
        return NULL;
    }
    return find_room(step, inputs, dims, &step->results[0]);
}

/* The usual sizes become one move each, and no call. */
static void copy_element(void *to, const void *from, size_t bytes)
{
    if (bytes == 4)
        memcpy(to, from, 4);
    else if (bytes == 1)
        memcpy(to, from, 1);
    else
        memcpy(to, from, bytes);
}

static bool has_one_element(const hlo_type *type)
{
    for (int d = 0; d < type->rank; d++)
        if (type->dims[d] != 1)
            return false;
    return true;
}

/* Counters, indices and conditions are most of the ops in a loop, and need no readers. */
static hloref_error *eval_one_element(hlo_step *step)
{
    const hlo_tile_program *program = step->plan->tiles;
    const hlo_type *type = step->types[0];
    const int output = program->input_count;
    alignas(64) char scratch[SCRATCH_BYTES];
    void *places[HLO_MAX_TILE_PLACES];
    const size_t place_bytes = HLO_KERNEL_PADDING * program->widest_bytes;
    for (int i = 0; i < program->place_count; i++) {
        places[i] = scratch + (size_t)i * place_bytes;
        if (i < output)
            copy_element(places[i], step->operands[i]->data, program->element_bytes[i]);
    }
    hlo_tile_program_run(program, &step->context->kernels, places, 1);

    for (int i = 0; i < output && !step->results[0]; i++) {
        hlo_value *operand = step->operands[i];
        if (operand->element == type->element && operand->rank == type->rank &&
            hlo_tensor_is_unshared(operand)) {
            step->results[0] = operand;
            step->operands[i] = NULL;
        }
    }
    if (!step->results[0])
        HLO_TRY(hlo_tensor_create(step->context->heap, type->element, type->rank, type->dims,
                                  &step->results[0]));
    copy_element(step->results[0]->data, scratch + (size_t)output * place_bytes,
                 program->element_bytes[output]);
    return NULL;
}

void hlo_operand_strides(const hlo_planned_op *planned, int index, const hlo_value *operand,
                         int rank, int64_t *out_strides)
{
    const bool is_mapped = planned->op->def == &hlo_fused_op || operand->rank < rank;
    hlo_broadcast_strides(operand, is_mapped ? planned->mappings[index] : NULL, rank, out_strides);
}

hloref_error *hlo_eval_elementwise(hlo_step *step)
{
    const hlo_type *type = step->types[0];
    if (has_one_element(type))
        return eval_one_element(step);
    const int operand_count = step->op->operands.count;
    int64_t strides[HLO_MAX_ELEMENTWISE_OPERANDS][HLO_MAX_RANK];
    for (int i = 0; i < operand_count; i++)
        hlo_operand_strides(step->plan, i, step->operands[i], type->rank, strides[i]);

    /* Along a dimension where no operand varies, the result is a broadcast too. */
    int64_t dims[HLO_MAX_RANK];
    bool is_shrunk = false;
    for (int d = 0; d < type->rank; d++) {
        bool varies = type->dims[d] <= 1;
        for (int i = 0; i < operand_count; i++)
            varies |= strides[i][d] != 0;
        dims[d] = varies ? type->dims[d] : 1;
        is_shrunk |= !varies;
    }

    hlo_reader inputs[HLO_MAX_ELEMENTWISE_OPERANDS];
    for (int i = 0; i < operand_count; i++)
        hlo_reader_init(&inputs[i], step->operands[i]->data,
                        hlo_element_bytes(step->operands[i]->element), type->rank, dims,
                        strides[i]);
    assert(step->plan->tiles->input_count == operand_count);
    HLO_TRY(prepare_result(step, inputs, dims, strides));
    hlo_value *result = step->results[0];
    assert(step->plan->tiles->output_count == 1);
    hlo_map(step->context, step->plan->tiles, inputs, (void *[]){result->data}, result->count);
    if (!is_shrunk)
        return NULL;
    HLO_TRY(hlo_tensor_broadcast(result, NULL, type->rank, type->dims, &step->results[0]));
    hlo_value_release(result);
    return NULL;
}
