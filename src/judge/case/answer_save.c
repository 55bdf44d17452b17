#include "judge/case/answer_save.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "judge/case/case.h"
#include "judge/compare/findings.h"

hloref_error *hlo_stage_results(hlo_output *folder, hlo_value *const results[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hlo_file file = {.tensor = results[i]};
        snprintf(file.name, sizeof file.name, "result%zu.npy", i);
        HLO_TRY(hlo_fileset_add(folder, &file));
    }
    return NULL;
}

hloref_error *hlo_claim_answer(hlo_output *folder)
{
    json_t *failure = NULL;
    if (hlo_fileset_has(folder, "failure.json", ""))
        hloref_error_free(hlo_read_json(hlo_path_in(folder->path, "failure.json").text, &failure));
    const char *kind = json_string_value(json_object_get(failure, "kind"));
    const bool is_failure = kind && hlo_is_failure_kind(kind);
    json_decref(failure);
    if (is_failure)
        HLO_TRY(hlo_fileset_claim(folder, "failure.json"));
    return hlo_fileset_claim_arrays(folder, "result", 1);
}

bool hlo_is_failure_kind(const char *kind)
{
    return strcmp(kind, "refused") == 0 || strcmp(kind, "crashed") == 0 ||
           strcmp(kind, "timeout") == 0;
}

hloref_error *hloref_results_save(hloref_tensor *const results[], size_t count,
                                  hloref_outputs *outputs, const char *folder)
{
    hlo_output *answer;
    HLO_TRY(hlo_fileset_open(outputs, folder, &answer));
    HLO_TRY(hlo_claim_answer(answer));
    HLO_TRY(hlo_stage_results(answer, results, count));
    return hlo_fileset_close(answer);
}

hloref_error *hloref_failure_save(const char *kind, const char *message, hloref_outputs *outputs,
                                  const char *folder)
{
    if (!hlo_is_failure_kind(kind))
        return hlo_invalid("a failure's kind must be refused, crashed or timeout, not '%.100s'",
                           kind);
    hlo_output *answer;
    HLO_TRY(hlo_fileset_open(outputs, folder, &answer));
    HLO_TRY(hlo_claim_answer(answer));
    json_t *failure = json_pack("{ss so}", "kind", kind, "message", hlo_json_text(message));
    hlo_file file = {.name = "failure.json", .text = json_dumps(failure, 0)};
    json_decref(failure);
    if (!file.text)
        return hlo_out_of_memory();
    file.size = strlen(file.text);
    hloref_error *error = hlo_fileset_add(answer, &file);
    free(file.text);
    return error ? error : hlo_fileset_close(answer);
}
