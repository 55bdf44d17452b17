#include "judge/campaign/evidence.h"

#include <stdlib.h>
#include <string.h>

#include "base/text_stream.h"
#include "formats/mlir_text/parse.h"
#include "judge/compare/findings.h"
#include "judge/shrink/reducer.h"
#include "tensor/layout.h"

static json_t *literal_of(const hlo_value *tensor)
{
    hlo_text_stream stream;
    hloref_error *error = hlo_text_stream_open(&stream);
    if (!error) {
        hloref_tensor_print(tensor, stream.file);
        error = hlo_text_stream_close(&stream, NULL);
    }
    if (error) {
        hloref_error_free(error);
        return NULL;
    }
    json_t *literal = json_string(stream.text);
    free(stream.text);
    return literal;
}

static json_t *literals_of(hlo_value *const tensors[], int count)
{
    json_t *literals = json_array();
    for (int i = 0; i < count; i++)
        literals = hlo_json_append(literals, literal_of(tensors[i]));
    return literals;
}

json_t *hlo_evidence_of(const hlo_trial *trial)
{
    const bool has_run = trial->outcome == HLOREF_BACKEND_RAN;
    return json_pack("{s:s, s:o, s:i, s:o, s:o}", "program", trial->piece.text, "inputs",
                     literals_of(trial->inputs, trial->input_count), "outcome", trial->outcome,
                     "message", hlo_json_text(has_run ? "" : trial->message.text), "results",
                     literals_of(trial->actual, has_run ? trial->result_count : 0));
}

typedef struct {
    const json_t *evidence;
    hloref_module *module;
    hlo_value **tensors; /* the inputs, and then the results */
    size_t input_count, result_count;
} replay;

static hloref_outcome reply_as_recorded(void *data, const hloref_request *request,
                                        hloref_reply *reply)
{
    const replay *self = data;
    for (size_t i = 0;
         i < self->result_count && i < hloref_function_result_count(request->function); i++)
        reply->results[i] = hlo_value_retain(self->tensors[self->input_count + i]);
    snprintf(reply->message, sizeof reply->message, "%s", hlo_text_in(self->evidence, "message"));
    return (hloref_outcome)hlo_count_in(self->evidence, "outcome");
}

static hloref_error *read_literals(const json_t *literals, hlo_heap *heap, hlo_value *out_tensors[])
{
    for (size_t i = 0; i < json_array_size(literals); i++) {
        const char *literal = json_string_value(json_array_get(literals, i));
        hlo_arena arena = {0};
        hlo_value *constant;
        hloref_error *error = hlo_parse_tensor_text(&arena, literal ? literal : "", &constant);
        if (!error)
            error = hlo_tensor_copy(heap, constant, &out_tensors[i]);
        hlo_arena_free(&arena);
        HLO_TRY(error);
    }
    return NULL;
}

static hloref_error *judge(replay *self, hlo_reducer *reducer, hloref_diagnosis *diagnosis)
{
    const char *program = hlo_text_in(self->evidence, "program");
    const hloref_function *function;
    hlo_heap *heap = reducer->examiner.context.heap;
    HLO_TRY(hloref_module_parse(program, strlen(program), "model.mlir", 1, &self->module));
    HLO_TRY(hloref_module_find_function(self->module, NULL, &function));
    if (self->input_count != hloref_function_argument_count(function))
        return hlo_invalid("a reproducer lacks an input, or has one too many");
    HLO_TRY(read_literals(json_object_get(self->evidence, "inputs"), heap, self->tensors));
    HLO_TRY(read_literals(json_object_get(self->evidence, "results"), heap,
                          self->tensors + self->input_count));
    HLO_TRY(hlo_reducer_try(reducer, function, self->tensors, NULL));
    return reducer->symptom.fails ? hlo_reducer_record(reducer, diagnosis) : NULL;
}

hloref_error *hlo_judge_evidence(const json_t *evidence, const hloref_context *context,
                                 hlo_liberties liberties, hloref_diagnosis **out_diagnosis)
{
    replay self = {evidence, .input_count = json_array_size(json_object_get(evidence, "inputs")),
                   .result_count = json_array_size(json_object_get(evidence, "results"))};
    const size_t count = self.input_count + self.result_count;
    self.tensors = calloc(count + 1, sizeof *self.tensors);
    hloref_diagnosis *diagnosis = calloc(1, sizeof *diagnosis);
    hlo_reducer reducer;
    hlo_reducer_init(&reducer, context, liberties, reply_as_recorded, &self);
    hloref_error *error =
        self.tensors && diagnosis ? judge(&self, &reducer, diagnosis) : hlo_out_of_memory();
    hlo_reducer_free(&reducer);
    hlo_values_release(self.tensors, self.tensors ? (int)count : 0);
    free(self.tensors);
    hloref_module_free(self.module);
    *out_diagnosis = error || !diagnosis->count ? NULL : diagnosis;
    if (!*out_diagnosis)
        hloref_diagnosis_free(diagnosis);
    return error;
}
