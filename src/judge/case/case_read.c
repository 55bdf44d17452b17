/* The reader of case directories. */
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "base/text_stream.h"
#include "exec/context.h"
#include "formats/arrays/npy.h"
#include "judge/case/case.h"
#include "numeric/ulp.h"

static bool holds(const char *folder, const char *name)
{
    return hlo_path_exists(hlo_path_in(folder, "%s", name).text);
}

/* A lone model.mlir is only a program. */
bool hloref_folder_is_case(const char *folder)
{
    return holds(folder, "expected0.npy") ||
           (holds(folder, "model.mlir") &&
            (holds(folder, "arg0.npy") || holds(folder, "tolerance.json") ||
             holds(folder, "bound0.npy")));
}

static hloref_error *read_bound(const char *key, const json_t *value, hlo_tolerance *tolerance)
{
    const bool is_ulp = strcmp(key, "ulp") == 0, is_atol = strcmp(key, "atol") == 0;
    if (!is_ulp && !is_atol && strcmp(key, "rtol") != 0)
        return hlo_invalid("unknown key \"%.100s\"; expected ulp, atol or rtol", key);
    if (json_is_null(value))
        return NULL;
    const double bound = json_number_value(value);
    if (!json_is_number(value) || bound < 0)
        return hlo_invalid("%s must be a number, 0 or more", key);
    if (!is_ulp)
        *(is_atol ? &tolerance->atol : &tolerance->rtol) = bound;
    else if (json_is_integer(value))
        tolerance->ulp = (uint64_t)json_integer_value(value);
    else /* Distances are whole, so the fraction of a bound admits nothing more. */
        tolerance->ulp = bound < 0x1p64 ? (uint64_t)bound : UINT64_MAX;
    return NULL;
}

static hloref_error *read_bounds(json_t *root, hlo_tolerance *tolerance)
{
    if (!json_is_object(root))
        return hlo_invalid("expected an object, such as {\"ulp\": 4}");
    for (void *entry = json_object_iter(root); entry; entry = json_object_iter_next(root, entry))
        HLO_TRY(read_bound(json_object_iter_key(entry), json_object_iter_value(entry), tolerance));
    return NULL;
}

hloref_error *hlo_read_json(const char *path, json_t **out_root)
{
    *out_root = NULL;
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return errno == ENOENT ? NULL : hlo_file_error("open", path);
    char mark[3];
    if (fread(mark, 1, sizeof mark, stream) != sizeof mark || memcmp(mark, "\xEF\xBB\xBF", 3) != 0)
        rewind(stream);
    json_error_t problem;
    *out_root = json_loadf(stream, JSON_REJECT_DUPLICATES, &problem);
    fclose(stream);
    if (!*out_root)
        return hlo_invalid("%s:%d: expected JSON in UTF-8: %s", path, problem.line, problem.text);
    return NULL;
}

static const json_t *options_of(const hloref_case *golden)
{
    return json_object_get(golden->manifest, "options");
}

static hloref_error *in_manifest(const hloref_case *golden, hloref_error *error)
{
    return error
               ? hlo_error_prefix(error, "%s: ", hlo_path_in(golden->folder, "manifest.json").text)
               : NULL;
}

static hloref_error *read_liberties(hloref_case *golden)
{
    const json_t *allowed = json_object_get(options_of(golden), "allow");
    const char *marking = json_string_value(json_object_get(options_of(golden), "mark"));
    golden->liberties = HLO_PROGRAM_LIBERTIES;
    if (marking)
        HLO_TRY(hlo_choose_marking(marking, &golden->liberties.marking));
    if (allowed || json_object_get(golden->manifest, "op"))
        golden->liberties.allowed = 0;
    for (size_t i = 0; i < json_array_size(allowed); i++) {
        const char *name = json_string_value(json_array_get(allowed, i));
        HLO_TRY(name ? hlo_allow(name, &golden->liberties.allowed)
                     : hlo_invalid("allow must be a list of names"));
    }
    return NULL;
}

/* Bounds are optional files, so the manifest says which results must have them. */
static hloref_error *read_rms_limit(hloref_case *golden, int index)
{
    const json_t *limit =
        json_array_get(json_object_get(golden->manifest, "rms_limits"), (size_t)index);
    golden->rms_limits[index] = json_number_value(limit);
    if (golden->bounds[index] ? golden->rms_limits[index] > 0 : json_is_null(limit))
        return NULL;
    const hlo_path path = hlo_case_array_path(golden->folder, HLO_CASE_BOUNDS, index);
    return golden->bounds[index] || !limit
               ? in_manifest(golden,
                             hlo_invalid("rms_limits has no positive number for result %d", index))
               : hlo_invalid("%s is missing", path.text);
}

static hloref_error *check_bounds(const hloref_case *golden, int index)
{
    const hlo_value *bound = golden->bounds[index];
    for (int64_t i = 0; bound && i < bound->count; i++) {
        const double value =
            hlo_decode_float(bound->element, bound->data + i * hlo_elements[bound->element].bytes)
                .value;
        if (!(value >= 0 && value < INFINITY))
            return hlo_invalid("%s: a bound must be a finite number, 0 or more",
                               hlo_case_array_path(golden->folder, HLO_CASE_BOUNDS, index).text);
    }
    return NULL;
}

hloref_error *hlo_case_run_options(const hloref_case *golden, const hloref_context *context,
                                   hloref_context *out_context)
{
    *out_context = *context;
    for (int i = 0; i < HLO_VALUE_OPTION_COUNT; i++) {
        const char *value =
            json_string_value(json_object_get(options_of(golden), hlo_value_options[i]));
        if (value && !(context->given_value_options >> i & 1))
            HLO_TRY(
                in_manifest(golden, hloref_context_set(out_context, hlo_value_options[i], value)));
    }
    return NULL;
}

hloref_error *hlo_case_read_tolerance(hloref_case *golden)
{
    const hlo_path path = hlo_path_in(golden->folder, "tolerance.json");
    json_t *root;
    HLO_TRY(in_manifest(golden, read_liberties(golden)));
    HLO_TRY(hlo_read_json(path.text, &root));
    golden->has_model = !root && json_object_get(golden->manifest, "rms_limits");
    if (!root && !golden->manifest && holds(golden->folder, "bound0.npy"))
        return hlo_invalid("%s has bounds, but has lost the manifest.json that goes with them",
                           golden->folder);
    hloref_error *error = root ? read_bounds(root, &golden->tolerance) : NULL;
    json_decref(root);
    return error ? hlo_error_prefix(error, "%s: ", path.text) : NULL;
}

static hloref_error *check_version(const char *path, const json_t *manifest)
{
    const json_int_t version = json_integer_value(json_object_get(manifest, "format_version"));
    if (version < 1)
        return hlo_invalid("%s: expected an object whose format_version is 1 or more", path);
    if (version > HLO_CASE_FORMAT_VERSION)
        return hlo_unsupported("%s: the case has format version %" JSON_INTEGER_FORMAT
                               ", but this hloref reads only up to version %d; upgrade it",
                               path, version, HLO_CASE_FORMAT_VERSION);
    return NULL;
}

hloref_error *hlo_case_open(const char *folder, hloref_case **out_case)
{
    hloref_case *golden = *out_case = calloc(1, sizeof *golden);
    if (!golden || !(golden->folder = strdup(folder)))
        return hlo_out_of_memory();
    const hlo_path path = hlo_path_in(folder, "manifest.json");
    HLO_TRY(hlo_read_json(path.text, &golden->manifest));
    return golden->manifest ? check_version(path.text, golden->manifest) : NULL;
}

static hloref_error *refuse_extra_array(const hloref_case *golden, int kind)
{
    const hlo_path extra =
        hlo_case_array_path(golden->folder, kind, hlo_case_array_count(golden, kind));
    return hlo_path_exists(extra.text)
               ? hlo_invalid("%s matches nothing in the function's signature", extra.text)
               : NULL;
}

hloref_error *hlo_case_read_program(hloref_case *golden, bool is_optional)
{
    const hlo_path path = hlo_path_in(golden->folder, "model.mlir");
    if (is_optional && !hlo_path_exists(path.text)) {
        int count = 0;
        while (hlo_path_exists(hlo_case_array_path(golden->folder, HLO_CASE_EXPECTED, count).text))
            count++;
        return hlo_case_make_room(golden, 0, count);
    }
    HLO_TRY(hloref_module_load(path.text, &golden->module));
    HLO_TRY(hloref_module_find_function(golden->module, NULL, &golden->function));
    HLO_TRY(hlo_case_make_room(golden, golden->function->arguments.types.count,
                               golden->function->results.types.count));
    return refuse_extra_array(golden, HLO_CASE_EXPECTED);
}

static hloref_error *read_array(hloref_case *golden, int kind, int index, const hlo_type *type,
                                hlo_heap *heap)
{
    const hlo_path path = hlo_case_array_path(golden->folder, kind, index);
    hlo_value **array = &golden->arrays[kind][index];
    return *array || (kind > HLO_CASE_EXPECTED && !hlo_path_exists(path.text))
               ? NULL
               : hlo_npy_load(path.text, type, heap, array);
}

hloref_error *hlo_case_read_inputs(hloref_case *golden, hlo_heap *heap)
{
    HLO_TRY(refuse_extra_array(golden, HLO_CASE_INPUTS));
    for (int i = 0; i < golden->input_count; i++)
        HLO_TRY(read_array(golden, HLO_CASE_INPUTS, i, golden->function->arguments.types.items[i],
                           heap));
    return NULL;
}

hloref_error *hlo_case_read_result(hloref_case *golden, int index, hlo_heap *heap)
{
    HLO_TRY(read_array(golden, HLO_CASE_EXPECTED, index,
                       golden->function ? golden->function->results.types.items[index] : NULL,
                       heap));
    const hlo_value *expected = golden->expected[index];
    hlo_type type = hlo_tensor_type(HLO_I1, expected->rank, expected->dims);
    HLO_TRY(read_array(golden, HLO_CASE_MARKS, index, &type, heap));
    if (!json_object_get(golden->manifest, "rms_limits"))
        return NULL;
    type.element = hlo_bound_element(expected->element);
    HLO_TRY(read_array(golden, HLO_CASE_BOUNDS, index, &type, heap));
    HLO_TRY(check_bounds(golden, index));
    return read_rms_limit(golden, index);
}

void hlo_case_drop_result(hloref_case *golden, int index)
{
    for (int kind = HLO_CASE_EXPECTED; kind < HLO_CASE_ARRAY_KINDS; kind++)
        hlo_values_release(&golden->arrays[kind][index], 1);
}

static hloref_error *copy_stream(FILE *from, const char *path, FILE *to)
{
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, from)) > 0;)
        fwrite(block, 1, size, to);
    return ferror(from) ? hlo_file_error("read", path) : NULL;
}

/* Keeps the bytes, so that a save gives the same file. */
static hloref_error *read_text(hloref_case *golden, const char *name)
{
    const hlo_path path = hlo_path_in(golden->folder, "%s", name);
    FILE *file = fopen(path.text, "rbe");
    if (!file)
        return errno == ENOENT ? NULL : hlo_file_error("open", path.text);
    hlo_text_stream stream;
    hloref_error *error = hlo_text_stream_open(&stream);
    if (!error)
        error = hlo_text_stream_close(&stream, copy_stream(file, path.text, stream.file));
    fclose(file);
    return error ? error : hlo_case_add_text(golden, name, stream.text, stream.size);
}

static hloref_error *load(const char *folder, bool with_results, hlo_heap *heap,
                          hloref_case **out_case)
{
    HLO_TRY(hlo_case_open(folder, out_case));
    hloref_case *golden = *out_case;
    HLO_TRY(hlo_case_read_program(golden, false));
    HLO_TRY(hlo_case_read_inputs(golden, heap));
    for (int i = 0; with_results && i < golden->result_count; i++)
        HLO_TRY(hlo_case_read_result(golden, i, heap));
    HLO_TRY(hlo_case_list_arrays(golden));
    HLO_TRY(read_text(golden, "model.mlir"));
    if (with_results) {
        HLO_TRY(hlo_case_read_tolerance(golden));
        HLO_TRY(read_text(golden, "check.mlir"));
        HLO_TRY(read_text(golden, "tolerance.json"));
    }
    return read_text(golden, "manifest.json");
}

hloref_error *hloref_case_load(const char *folder, bool with_results, hloref_context *context,
                               hloref_case **out_case)
{
    hloref_case *golden;
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = load(folder, with_results, context->heap, &golden);
    hlo_environment_leave(&saved);
    if (error)
        hloref_case_free(golden);
    else
        *out_case = golden;
    return error;
}
