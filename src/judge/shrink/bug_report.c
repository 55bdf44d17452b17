/* A finding as a text that a compiler's authors can read without hloref. */
#include <stdlib.h>
#include <string.h>

#include "base/text_stream.h"
#include "hloref/fuzz.h"
#include "ir/type_text.h"
#include "judge/case/case.h"
#include "judge/case/report_file.h"

enum { MOST_SHOWN_ELEMENTS = 64, MOST_SHOWN_BYTES = 8000 };

static const struct {
    const char *kind, *words;
} headlines[] = {
    {"wrong", "a wrong value"},
    {"overflow", "a result that ignores the overflow or underflow of an intermediate value"},
    {"refused", "a valid program that the backend refuses"},
    {"crashed", "a valid program on which the backend crashes"},
    {"timeout", "a valid program on which the backend hangs"},
    {"malformed", "a result that is missing or has the wrong type"},
};

static void write_tensors(const char *title, const char *folder, const char *stem,
                          hloref_tensor *const tensors[], size_t count, FILE *stream)
{
    if (count)
        fprintf(stream, "\n%s:\n", title);
    for (size_t i = 0; i < count; i++) {
        fputs("  ", stream);
        if (tensors[i]->count <= MOST_SHOWN_ELEMENTS)
            hloref_tensor_print(tensors[i], stream);
        else
            fprintf(stream, "%s%s%zu.npy : %s", folder, stem, i, HLO_VALUE_TYPE_TEXT(tensors[i]));
        fputc('\n', stream);
    }
}

void hloref_finding_write_report(const hloref_finding *finding, FILE *stream)
{
    for (size_t i = 0; i < sizeof headlines / sizeof *headlines; i++)
        if (strcmp(finding->kind, headlines[i].kind) == 0)
            fprintf(stream, HLO_REPORT_OPENING "%s.\n", headlines[i].words);
    fprintf(stream, "%s\n\n%s", finding->message,
            strlen(finding->program) <= MOST_SHOWN_BYTES ? finding->program
                                                         : "The program is in model.mlir.\n");
    const size_t count = hloref_function_result_count(finding->function);
    write_tensors("Inputs", "", "arg", finding->inputs,
                  hloref_function_argument_count(finding->function), stream);
    write_tensors("Expected results", "", "expected", finding->expected, count, stream);
    write_tensors("The backend's results", "actual/", "result", finding->actual,
                  finding->actual ? count : 0, stream);
    fprintf(stream, "\nThe expected results are those of hloref %s.\n", hloref_version());
}

static hloref_error *add_report(const hloref_finding *finding, hloref_case *reproducer)
{
    hlo_text_stream report;
    HLO_TRY(hlo_text_stream_open(&report));
    hloref_finding_write_report(finding, report.file);
    HLO_TRY(hlo_text_stream_close(&report, NULL));
    return hlo_case_add_text(reproducer, HLO_REPORT_FILE, report.text, strlen(report.text));
}

hloref_error *hloref_finding_save(const hloref_finding *finding, hloref_context *context,
                                  hloref_outputs *outputs, const char *folder)
{
    hloref_case *reproducer;
    HLO_TRY(hloref_finding_make_case(finding, context, &reproducer));
    const size_t count = finding->actual ? hloref_function_result_count(finding->function) : 0;
    hloref_error *error = add_report(finding, reproducer);
    if (!error)
        error = hloref_case_save_with_actual(reproducer, finding->actual, count, outputs, folder);
    hloref_case_free(reproducer);
    return error;
}
