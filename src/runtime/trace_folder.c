/* A trace as a folder: 000000.npy, ... and index.json. */
#include <jansson.h>

#include "files/output_folder.h"
#include "hloref/trace.h"
#include "ir/type_text.h"

enum { DIGITS = 6 };

typedef struct {
    hlo_output *folder;
    FILE *index;
    size_t count;
    hloref_error *error;
} trace_folder;

/* Files are only numbered, so that nothing in the program has a say in their paths. */
static bool save_tensor(void *data, const hloref_site *site, int result,
                        const hloref_tensor *tensor)
{
    trace_folder *self = data;
    hlo_file file = {.tensor = tensor};
    snprintf(file.name, sizeof file.name, "%0*zu.npy", DIGITS, self->count);
    json_t *entry =
        json_pack("{ss ss si si ss ss ss}", "file", file.name, "op", site->op, "line", site->line,
                  "result", result, "type", hlo_whole_type_text(tensor).text, "location",
                  site->location, "within", site->within);
    fputs(self->count++ ? ",\n" : "\n", self->index);
    if (!entry || (json_dumpf(entry, self->index, 0) != 0 && !ferror(self->index)))
        self->error = hlo_out_of_memory();
    else
        self->error = hlo_fileset_add(self->folder, &file);
    json_decref(entry);
    return !self->error;
}

static hloref_error *start(trace_folder *self, hloref_outputs *outputs, const char *path)
{
    HLO_TRY(hlo_fileset_open(outputs, path, &self->folder));
    if (hlo_fileset_has(self->folder, "index.json", "[\n{\"file\": \"000000.npy\", \"op\"") ||
        hlo_fileset_has(self->folder, "index.json", "[\n]\n")) {
        HLO_TRY(hlo_fileset_claim(self->folder, "index.json"));
        HLO_TRY(hlo_fileset_claim_arrays(self->folder, "", DIGITS));
    }
    HLO_TRY(hlo_fileset_require_free(self->folder, "index.json"));
    HLO_TRY(hlo_fileset_add_stream(self->folder, "index.json", &self->index));
    fputc('[', self->index);
    return NULL;
}

static hloref_error *finish(const trace_folder *self)
{
    fputs("\n]\n", self->index);
    hloref_error *error =
        hloref_outputs_close(self->index, hlo_path_in(self->folder->path, "index.json").text);
    if (!self->error)
        return error ? error : hlo_fileset_close(self->folder);
    hloref_error_free(error);
    return self->error;
}

hloref_error *hloref_function_save_trace(const hloref_function *function, hloref_context *context,
                                         hloref_tensor *const inputs[], size_t input_count,
                                         const char *stop_at, hloref_outputs *outputs,
                                         const char *folder, hloref_tensor *out_results[])
{
    trace_folder self = {0};
    HLO_TRY(start(&self, outputs, folder));
    hloref_error *run_error = hloref_function_trace(function, context, inputs, input_count, stop_at,
                                                    save_tensor, &self, out_results);
    hloref_error *file_error = finish(&self);
    if (!file_error)
        return run_error;
    if (!run_error)
        hlo_values_release(out_results, (int)hloref_function_result_count(function));
    hloref_error_free(run_error);
    return file_error;
}
