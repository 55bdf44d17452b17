/* The writer of case directories. */
#include <jansson.h>

#include "judge/case/answer_save.h"
#include "judge/case/case.h"
#include "judge/case/report_file.h"

static const char *const text_names[] = {"model.mlir", "check.mlir", "tolerance.json",
                                         "manifest.json"};

/* Only a manifest as hloref writes it proves that the files beside it are hloref's. It also says
 * how many arrays there were. */
static bool read_earlier_case(const hlo_output *folder, hloref_case *out_earlier)
{
    json_t *manifest = NULL, *options, *arguments, *results;
    int version;
    if (hlo_fileset_has(folder, "manifest.json", ""))
        hloref_error_free(
            hlo_read_json(hlo_path_in(folder->path, "manifest.json").text, &manifest));
    const bool is_own =
        json_unpack(manifest, "{si so so so}", "format_version", &version, "options", &options,
                    "argument_types", &arguments, "result_types", &results) == 0 &&
        version <= HLO_CASE_FORMAT_VERSION;
    if (is_own)
        *out_earlier = (hloref_case){.input_count = (int)json_array_size(arguments),
                                     .result_count = (int)json_array_size(results)};
    json_decref(manifest);
    return is_own;
}

static hloref_error *claim_case(hlo_output *folder, const hloref_case *earlier)
{
    for (size_t i = 0; i < sizeof text_names / sizeof *text_names; i++)
        HLO_TRY(hlo_fileset_claim(folder, text_names[i]));
    if (hlo_fileset_has(folder, HLO_REPORT_FILE, HLO_REPORT_OPENING))
        HLO_TRY(hlo_fileset_claim(folder, HLO_REPORT_FILE));
    for (int kind = 0; kind < HLO_CASE_ARRAY_KINDS; kind++)
        for (int i = 0; i < hlo_case_array_count(earlier, kind); i++)
            HLO_TRY(hlo_fileset_claim(folder, hlo_case_array_path("", kind, i).text));
    return NULL;
}

/* A reader would take these files for part of the case, although it does not write them. */
static hloref_error *refuse_strays(const hlo_output *folder, const hloref_case *golden)
{
    for (int kind = 0; kind < HLO_CASE_ARRAY_KINDS; kind++)
        for (int i = 0, count = hlo_case_array_count(golden, kind); i <= count; i++)
            if (i == count ? kind <= HLO_CASE_EXPECTED : !golden->arrays[kind][i])
                HLO_TRY(hlo_fileset_require_free(folder, hlo_case_array_path("", kind, i).text));
    return NULL;
}

static hloref_error *save(const hloref_case *golden, hloref_outputs *outputs, const char *path,
                          bool *out_replaces)
{
    hlo_output *folder;
    hloref_case earlier;
    HLO_TRY(hlo_fileset_open(outputs, path, &folder));
    for (size_t i = 0; i < golden->file_count; i++)
        HLO_TRY(hlo_fileset_add(folder, &golden->files[i]));
    *out_replaces = read_earlier_case(folder, &earlier);
    if (*out_replaces)
        HLO_TRY(claim_case(folder, &earlier));
    HLO_TRY(hlo_fileset_close(folder));
    return refuse_strays(folder, golden);
}

hloref_error *hloref_case_save(const hloref_case *golden, hloref_outputs *outputs,
                               const char *folder)
{
    return save(golden, outputs, folder, &(bool){false});
}

hloref_error *hloref_case_save_with_actual(const hloref_case *golden, hloref_tensor *const actual[],
                                           size_t count, hloref_outputs *outputs,
                                           const char *folder)
{
    bool replaces;
    HLO_TRY(save(golden, outputs, folder, &replaces));
    const hlo_path path = hlo_path_in(folder, "actual");
    if (!count && !hlo_path_exists(path.text))
        return NULL;
    hlo_output *answer;
    HLO_TRY(hlo_fileset_open(outputs, path.text, &answer));
    /* The old case's results must never be found beside the new case. */
    answer->is_cleared_first = true;
    if (replaces)
        HLO_TRY(hlo_claim_answer(answer));
    HLO_TRY(hlo_stage_results(answer, actual, count));
    return hlo_fileset_close(answer);
}
