/* Tensors from and to the files and literals of a command line. */
#include <string.h>
#include <unistd.h>

#include "base/environment.h"
#include "exec/context.h"
#include "formats/arrays/npy.h"
#include "formats/arrays/npz.h"
#include "formats/mlir_text/parse.h"
#include "runtime/handles.h"
#include "tensor/layout.h"

static bool has_suffix(const char *text, const char *suffix)
{
    const size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

/* Returns NULL for a literal. A path may hold '=' or '<' too, as in "lr=0.1/x.npy". */
static const char *path_in(const char *source)
{
    if (*source == '@')
        return source + 1;
    const bool is_path = !strpbrk(source, "=<") || has_suffix(source, ".npy") ||
                         has_suffix(source, ".npz") || access(source, F_OK) == 0;
    return is_path ? source : NULL;
}

static hloref_error *read_literal(const hloref_function *function, size_t index, const char *text,
                                  hlo_heap *heap, hlo_value **out_tensor)
{
    hlo_environment environment;
    hlo_environment_enter(&environment);
    hlo_arena arena = {0};
    hlo_value *constant;
    hloref_error *error = hlo_parse_tensor_text(&arena, text, &constant);
    if (error)
        error = hlo_error_prefix(error, "argument %zu: ", index);
    if (!error)
        error = hlo_check_argument(function, index, constant);
    if (!error)
        error = hlo_tensor_copy(heap, constant, out_tensor);
    hlo_arena_free(&arena);
    hlo_environment_leave(&environment);
    return error;
}

hloref_error *hloref_tensor_read_argument(const hloref_function *function, size_t index,
                                          const char *source, hloref_context *context,
                                          hloref_tensor **out_tensor)
{
    const hlo_types *types = &function->arguments.types;
    if (index >= (size_t)types->count)
        return hlo_invalid("@%.200s has no argument left for the input %.200s",
                           hloref_function_name(function), source);
    const char *path = path_in(source);
    if (!path)
        return read_literal(function, index, source, context->heap, out_tensor);
    hloref_error *error = hlo_npy_load(path, types->items[index], context->heap, out_tensor);
    return error ? hlo_error_prefix(error, "argument %zu: ", index) : NULL;
}

/* Adds to `*count` the number of tensors that it has stored after the first `*count`. */
static hloref_error *read_source(const hloref_function *function, const char *source,
                                 hloref_context *context, hlo_value *tensors[], int *count)
{
    const hlo_types types = function->arguments.types;
    int added = 1;
    if (has_suffix(source, ".npz")) {
        const hlo_types left = {*count ? types.items + *count : types.items, types.count - *count};
        HLO_TRY(hlo_npz_load(path_in(source), left, context->heap, tensors + *count, &added));
    } else {
        HLO_TRY(hloref_tensor_read_argument(function, (size_t)*count, source, context,
                                            tensors + *count));
    }
    *count += added;
    return NULL;
}

hloref_error *hloref_tensor_read_arguments(const hloref_function *function,
                                           const char *const sources[], size_t source_count,
                                           hloref_context *context, hloref_tensor *out_tensors[],
                                           size_t *out_count)
{
    int count = 0;
    for (size_t i = 0; i < source_count; i++) {
        hloref_error *error = read_source(function, sources[i], context, out_tensors, &count);
        if (error) {
            hlo_values_release(out_tensors, count);
            return error;
        }
    }
    *out_count = (size_t)count;
    return NULL;
}

void hloref_tensor_write_npy(const hloref_tensor *tensor, FILE *stream)
{
    hlo_npy_write(tensor, stream);
}
