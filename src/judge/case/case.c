#include "judge/case/case.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "judge/compare/findings.h"

const char *const hlo_case_stems[] = {"arg", "expected", "unspecified", "bound"};

hloref_error *hlo_case_make_room(hloref_case *golden, int input_count, int result_count)
{
    golden->input_count = input_count;
    golden->result_count = result_count;
    for (int kind = 0; kind < HLO_CASE_ARRAY_KINDS; kind++) {
        golden->arrays[kind] =
            calloc((size_t)hlo_case_array_count(golden, kind) + 1, sizeof *golden->inputs);
        if (!golden->arrays[kind])
            return hlo_out_of_memory();
    }
    golden->rms_limits = calloc((size_t)result_count + 1, sizeof *golden->rms_limits);
    return golden->rms_limits ? NULL : hlo_out_of_memory();
}

json_t *hlo_allowances_as_json(unsigned allowed)
{
    json_t *names = json_array();
    for (int i = 0; i < HLO_ALLOWANCE_COUNT; i++)
        if (allowed >> i & 1)
            names = hlo_json_append(names, json_string(hlo_allowance_names[i]));
    return names;
}

hlo_path hlo_case_array_path(const char *folder, int kind, int index)
{
    return hlo_path_in(folder, "%s%d.npy", hlo_case_stems[kind], index);
}

static hloref_error *add_file(hloref_case *golden, const char *name, hlo_file file)
{
    if ((golden->file_count & (golden->file_count + 1)) == 0) {
        hlo_file *grown = reallocarray(golden->files, 2 * golden->file_count + 1, sizeof file);
        if (!grown) {
            free(file.text);
            return hlo_out_of_memory();
        }
        golden->files = grown;
    }
    memcpy(file.name, name, strnlen(name, sizeof file.name - 1));
    golden->files[golden->file_count++] = file;
    return NULL;
}

hloref_error *hlo_case_list_arrays(hloref_case *golden)
{
    for (int kind = 0; kind < HLO_CASE_ARRAY_KINDS; kind++)
        for (int i = 0; i < hlo_case_array_count(golden, kind); i++)
            if (golden->arrays[kind][i])
                HLO_TRY(add_file(golden, hlo_case_array_path("", kind, i).text,
                                 (hlo_file){.tensor = golden->arrays[kind][i]}));
    return NULL;
}

hloref_error *hlo_case_add_text(hloref_case *golden, const char *name, char *text, size_t size)
{
    return add_file(golden, name, (hlo_file){.text = text, .size = size});
}

size_t hloref_case_file_count(const hloref_case *golden)
{
    return golden->file_count;
}

const char *hloref_case_file_name(const hloref_case *golden, size_t index)
{
    return index < golden->file_count ? golden->files[index].name : NULL;
}

void hloref_case_write_file(const hloref_case *golden, size_t index, FILE *stream)
{
    hlo_file_write(&golden->files[index], stream);
}

static bool is_numbered(const char *name, const char *stem)
{
    if (strncmp(name, stem, strlen(stem)) != 0)
        return false;
    const char *number = name + strlen(stem);
    const size_t digits = strspn(number, "0123456789");
    return digits && (digits == 1 || *number != '0') && strcmp(number + digits, ".npy") == 0;
}

const hloref_tensor *hloref_case_tensor(const hloref_case *golden, const char *name)
{
    for (size_t i = 0; i < golden->file_count; i++)
        if (strcmp(golden->files[i].name, name) == 0)
            return golden->files[i].tensor;
    return NULL;
}

bool hloref_case_is_tensor_file(const char *name)
{
    for (int kind = 0; kind < HLO_CASE_ARRAY_KINDS; kind++)
        if (is_numbered(name, hlo_case_stems[kind]))
            return true;
    return false;
}

hloref_case_counts hloref_case_count(const hloref_case *golden)
{
    return golden->counts;
}

void hloref_case_free(hloref_case *golden)
{
    if (!golden)
        return;
    for (size_t i = 0; i < golden->file_count; i++)
        free(golden->files[i].text);
    free(golden->files);
    for (int kind = 0; kind < HLO_CASE_ARRAY_KINDS && golden->arrays[kind]; kind++) {
        hlo_values_release(golden->arrays[kind], hlo_case_array_count(golden, kind));
        free(golden->arrays[kind]);
    }
    free(golden->rms_limits);
    json_decref(golden->manifest);
    free(golden->folder);
    hloref_module_free(golden->module);
    free(golden);
}
