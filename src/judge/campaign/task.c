#include "judge/campaign/task.h"

#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "base/text_stream.h"
#include "hloref/fuzz.h"
#include "judge/campaign/cause.h"
#include "judge/campaign/evidence.h"
#include "judge/compare/findings.h"

typedef struct {
    hloref_setting *items;
    size_t count;
} setting_list;

static hloref_error *read_values(const char *name, const json_t *values, hlo_liberties *liberties,
                                 setting_list *for_generator)
{
    for (size_t i = 0; i < json_array_size(values); i++) {
        const char *value = json_string_value(json_array_get(values, i));
        const hloref_setting setting = {name, value ? value : ""};
        if (strcmp(name, "allow") == 0 || strcmp(name, "mark") == 0)
            HLO_TRY(hlo_read_liberty(setting, liberties));
        else
            for_generator->items[for_generator->count++] = setting;
    }
    return NULL;
}

hloref_error *hlo_read_task_settings(const json_t *settings, const json_t *avoid,
                                     hlo_liberties *out_liberties, hloref_generator **out_generator)
{
    const char *name;
    json_t *values;
    size_t room = json_array_size(avoid) + 1;
    json_object_foreach((json_t *)settings, name, values) room += json_array_size(values);
    setting_list list = {calloc(room, sizeof *list.items), 0};
    if (!list.items)
        return hlo_out_of_memory();
    *out_liberties = HLO_PROGRAM_LIBERTIES;
    hloref_error *error = read_values("avoid", avoid, out_liberties, &list);
    json_object_foreach((json_t *)settings, name, values)
    {
        if (!error)
            error = read_values(name, values, out_liberties, &list);
    }
    if (!error)
        error = hloref_generator_create(list.items, list.count, out_generator);
    free(list.items);
    return error;
}

typedef struct {
    json_t *task, *answer;
    hloref_generator *generator;
    hloref_sample *sample;
    hloref_backend *backend;
    void *data;
    hlo_text_stream ran;
    hlo_reducer reducer;
} worker;

static hloref_error *answer_with(worker *self, const char *key, json_t *value)
{
    return json_object_set_new(self->answer, key, value) == 0 ? NULL : hlo_out_of_memory();
}

static hloref_error *generate(worker *self, hloref_context *context, const json_t *avoid)
{
    hloref_generator_free(self->generator);
    self->generator = NULL;
    HLO_TRY(hlo_read_task_settings(json_object_get(self->task, "settings"), avoid,
                                   &self->reducer.examiner.liberties, &self->generator));
    return hloref_generator_make(self->generator, context,
                                 (uint64_t)hlo_count_in(self->task, "index"), &self->sample);
}

/* The caller frees the text. */
static hloref_error *describe_ops(const hloref_module *module, char **out_lines)
{
    hlo_text_stream stream;
    HLO_TRY(hlo_text_stream_open(&stream));
    HLO_TRY(hlo_text_stream_close(&stream, hloref_module_describe_ops(module, stream.file)));
    *out_lines = stream.text;
    return NULL;
}

/* The smaller programs count too, since a young backend may run no whole one. */
static hloref_outcome ask_and_note(void *data, const hloref_request *request, hloref_reply *reply)
{
    worker *self = data;
    const hloref_outcome outcome = self->backend(self->data, request, reply);
    if (outcome != HLOREF_BACKEND_RAN)
        return outcome;
    hloref_error *error = hloref_module_describe_ops(request->function->module, self->ran.file);
    self->ran.has_failed |= error != NULL;
    hloref_error_free(error);
    for (size_t i = 0; i < hloref_function_argument_count(request->function); i++)
        fprintf(self->ran.file, "%s\n", hlo_elements[request->inputs[i]->element].name);
    return outcome;
}

/* Constants have no regions, so an op that follows only constants has the line of its position. */
static hloref_error *tell_culprit(worker *self)
{
    const hlo_trial *trial = &self->reducer.trial;
    int constants_before = 0, others = 0;
    for (const hlo_op *op = trial->piece.function->ir->body.blocks[0]->first; op->next;
         op = op->next) {
        others += !hlo_op_has(op, HLO_CONSTANT);
        constants_before += !others;
    }
    if (!others && trial->result_count == 1)
        return answer_with(self, "culprit",
                           json_string(hlo_elements[trial->golden[0]->element].name));
    if (others != 1 || trial->piece.module->ir->function_count != 1)
        return NULL;
    char *lines;
    HLO_TRY(describe_ops(trial->piece.module, &lines));
    const char *line = lines;
    while (constants_before--)
        line = strchr(line, '\n') + 1;
    json_t *text = json_stringn(line, strcspn(line, "\n"));
    free(lines);
    return answer_with(self, "culprit", text);
}

static hloref_error *reduce(worker *self)
{
    hlo_reducer *reducer = &self->reducer;
    const bool is_refusal = reducer->symptom.outcome == HLOREF_BACKEND_REFUSED;
    HLO_TRY(answer_with(self, "outcome", json_integer(reducer->symptom.outcome)));
    HLO_TRY(hlo_reducer_cut_ops(reducer));
    HLO_TRY(tell_culprit(self));
    HLO_TRY(hlo_reducer_cut_elements(reducer));
    hlo_label cause = {0}, final = {0};
    hlo_label_cause(&cause, reducer);
    HLO_TRY(answer_with(self, "cause", json_string(cause.text)));
    if (json_object_get(json_object_get(self->task, "known"), cause.text))
        return NULL;
    /* A young backend refuses much, and the op says enough. */
    if (!is_refusal)
        HLO_TRY(hlo_reducer_cut_details(reducer));
    hlo_label_cause(&final, reducer);
    HLO_TRY(answer_with(self, "final", json_string(final.text)));
    return answer_with(self, "evidence", hlo_evidence_of(&reducer->trial));
}

static hloref_error *work(worker *self, hloref_context *context)
{
    hlo_reducer *reducer = &self->reducer;
    const json_t *avoid = json_object_get(self->task, "avoid");
    hloref_error *error = generate(self, context, avoid);
    /* The backend may refuse all that the settings leave. */
    if (error && hloref_error_status(error) != HLOREF_LIMIT && json_array_size(avoid)) {
        hloref_error_free(error);
        HLO_TRY(answer_with(self, "cornered", json_true()));
        error = generate(self, context, NULL);
    }
    HLO_TRY(error);
    error = hlo_reducer_try(reducer, hloref_sample_function(self->sample),
                            hloref_sample_inputs(self->sample), NULL);
    if (error) {
        HLO_TRY(hlo_reducer_forgive(reducer, error));
        return answer_with(self, "unjudged", json_true());
    }
    return reducer->symptom.fails ? reduce(self) : NULL;
}

static hloref_error *run(worker *self, hloref_context *context, FILE *answer)
{
    if (!self->task || !self->answer)
        return self->answer ? hlo_invalid("the text is no task of a campaign")
                            : hlo_out_of_memory();
    HLO_TRY(hlo_text_stream_open(&self->ran));
    HLO_TRY(hlo_text_stream_close(&self->ran, work(self, context)));
    json_t *ran = hlo_json_text(self->ran.text);
    free(self->ran.text);
    HLO_TRY(answer_with(self, "ran", ran));
    HLO_TRY(answer_with(self, "index", json_integer(hlo_count_in(self->task, "index"))));
    HLO_TRY(
        answer_with(self, "requests", json_integer((json_int_t)self->reducer.examiner.requests)));
    return hlo_write_findings_as_json(self->answer, answer);
}

hloref_error *hloref_task_run(const char *task, hloref_context *context, hloref_backend *backend,
                              void *data, FILE *answer)
{
    hlo_environment saved;
    hlo_environment_enter(&saved);
    worker self = {.task = json_loads(task, 0, NULL),
                   .answer = json_object(),
                   .backend = backend,
                   .data = data};
    hlo_reducer_init(&self.reducer, context, HLO_PROGRAM_LIBERTIES, ask_and_note, &self);
    hloref_error *error = run(&self, context, answer);
    hlo_reducer_free(&self.reducer);
    hloref_sample_free(self.sample);
    hloref_generator_free(self.generator);
    json_decref(self.task);
    json_decref(self.answer);
    hlo_environment_leave(&saved);
    return error;
}
