#include "judge/case/case.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>
#include <unistd.h>

#include "formats/arrays/npy.h"

hlo_path hlo_case_path(const char *folder, const char *name)
{
    hlo_path path;
    const size_t length = strlen(folder);
    snprintf(path.text, sizeof path.text, "%s%s%s", folder,
             length && folder[length - 1] != '/' ? "/" : "", name);
    return path;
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

/* Gives NULL if there is no such file. */
static hloref_error *read_json(const char *path, json_t **out_root)
{
    *out_root = NULL;
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return errno == ENOENT ? NULL : hlo_invalid("cannot open %s: %s", path, strerror(errno));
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

hloref_error *hlo_case_read_tolerance(const char *folder, hlo_tolerance *out_tolerance)
{
    *out_tolerance = (hlo_tolerance){0};
    const hlo_path path = hlo_case_path(folder, "tolerance.json");
    json_t *root;
    HLO_TRY(read_json(path.text, &root));
    hloref_error *error = root ? read_bounds(root, out_tolerance) : NULL;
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

hloref_error *hlo_case_read_manifest(const char *folder, json_t **out_manifest)
{
    const hlo_path path = hlo_case_path(folder, "manifest.json");
    json_t *manifest;
    HLO_TRY(read_json(path.text, &manifest));
    hloref_error *error = manifest ? check_version(path.text, manifest) : NULL;
    if (error || !out_manifest)
        json_decref(manifest);
    else
        *out_manifest = manifest;
    return error;
}

static hlo_path tensor_path(const char *folder, const char *stem, int index)
{
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%s%d.npy", stem, index);
    return hlo_case_path(folder, name);
}

hloref_error *hlo_case_read_tensors(const char *folder, const char *stem, hlo_types types,
                                    hlo_heap *heap, hlo_value *out_tensors[])
{
    const hlo_path extra = tensor_path(folder, stem, types.count);
    if (access(extra.text, F_OK) == 0)
        return hlo_invalid("%s matches nothing in the function's signature", extra.text);
    for (int i = 0; i < types.count; i++) {
        hloref_error *error =
            hlo_npy_load(tensor_path(folder, stem, i).text, types.items[i], heap, &out_tensors[i]);
        if (error) {
            hlo_values_release(out_tensors, i);
            return error;
        }
    }
    return NULL;
}

hloref_error *hlo_case_read_unspecified(const char *folder, int index, const hlo_value *expected,
                                        hlo_heap *heap, hlo_value **out_marks)
{
    const hlo_path path = tensor_path(folder, "unspecified", index);
    const hlo_type type = hlo_tensor_type(HLO_I1, expected->rank, expected->dims);
    *out_marks = NULL;
    return access(path.text, F_OK) == 0 ? hlo_npy_load(path.text, &type, heap, out_marks) : NULL;
}
