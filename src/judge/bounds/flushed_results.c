#include "judge/bounds/flushed_results.h"

#include <stdlib.h>

#include "exec/context.h"
#include "judge/bounds/real_tiles.h"
#include "judge/compare/element_error.h"
#include "tensor/layout.h"

/* The run only names a kind of error, which is not worth much memory, or a loop that the changed
 * inputs keep from ending. */
enum { MOST_INPUT_BYTES = 1 << 26, MOST_STEPS = 1000000 };

static bool has_subnormal(const hlo_value *tensor, double least_normal)
{
    if (hlo_magnitudes_of(tensor).least >= least_normal)
        return false;
    hlo_reader reader;
    hlo_reader_of(&reader, tensor);
    for (int64_t first = 0; first < tensor->count; first += HLO_COMPARED_TILE) {
        hlo_real_tile values;
        const int count = hlo_tile_length(first, tensor->count);
        hlo_read_reals(&reader, tensor->element, first, count, values);
        for (int i = 0; i < count * hlo_part_count(tensor->element); i++)
            if (fabs(values[i]) < least_normal && values[i] != 0)
                return true;
    }
    return false;
}

hloref_error *hlo_flush_subnormals(hlo_heap *heap, hlo_value **tensor)
{
    const hlo_element part = hlo_element_part((*tensor)->element);
    if (!hlo_element_is(part, HLO_FLOAT) ||
        !has_subnormal(*tensor, hlo_grain_of(part).least_normal))
        return NULL;
    hlo_value *copy;
    HLO_TRY(hlo_tensor_copy(heap, *tensor, &copy));
    for (char *data = copy->data, *end = data + hlo_tensor_bytes(copy); data < end;
         data += hlo_element_bytes(part))
        if (hlo_is_subnormal(part, hlo_load_bits(part, data)))
            hlo_store_float(part, data, 0 * hlo_load_float(part, data));
    hlo_value_release(*tensor);
    *tensor = copy;
    return NULL;
}

static hloref_error *run_both(const hloref_function *function, const hloref_context *context,
                              hlo_value *const flushed[], hlo_value *const inputs[],
                              hlo_value ***out_results)
{
    const size_t input_count = (size_t)function->arguments.types.count;
    const int count = function->results.types.count;
    hlo_value **results = calloc(2 * (size_t)count + 1, sizeof *results);
    if (!results)
        return hlo_out_of_memory();
    hloref_context quiet = *context;
    hlo_context_silence(&quiet);
    quiet.max_steps = MOST_STEPS;
    hloref_error *error = hloref_function_run(function, &quiet, flushed, input_count, results);
    if (!error)
        error = hloref_function_run(function, &quiet, inputs, input_count, results + count);
    if (error) {
        hlo_values_release(results, count);
        free(results);
    } else {
        *out_results = results;
    }
    hloref_error_free(error);
    return NULL;
}

hloref_error *hlo_run_with_flushed_inputs(const hloref_function *function,
                                          const hloref_context *context, hlo_value *const inputs[],
                                          hlo_value ***out_results)
{
    const int count = function->arguments.types.count;
    size_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += hlo_tensor_bytes(inputs[i]);
    if (bytes > MOST_INPUT_BYTES)
        return NULL;

    hlo_value **flushed = calloc((size_t)count + 1, sizeof *flushed);
    if (!flushed)
        return hlo_out_of_memory();
    hloref_error *error = NULL;
    bool has_changed = false;
    for (int i = 0; i < count && !error; i++) {
        flushed[i] = hlo_value_retain(inputs[i]);
        error = hlo_flush_subnormals(context->heap, &flushed[i]);
        has_changed |= flushed[i] != inputs[i];
    }
    if (!error && has_changed)
        error = run_both(function, context, flushed, inputs, out_results);
    hlo_values_release(flushed, count);
    free(flushed);
    return error;
}
