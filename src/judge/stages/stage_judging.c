/* Makes a case of a module's first stage, and judges the results of each later stage by it. */
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "base/text_stream.h"
#include "exec/context.h"
#include "hloref/compare.h"
#include "judge/case/case.h"
#include "judge/stages/dump_stages.h"
#include "judge/stages/stage_budget.h"
#include "judge/stages/stage_verdicts.h"

typedef struct {
    const hloref_passes_job *job;
    const hloref_context *given_context;
    hloref_context context; /* the same, with an interrupter that remembers */
    bool is_interrupted;
    hloref_passes *passes;

    /* These belong to the module that is being judged. */
    hlo_stage_text program;
    hloref_case *golden;
    bool has_no_case; /* a stage could run, but gave none; nor would a later one */
    bool has_differed, has_been_endless;
    uint64_t most_steps;
    hloref_error *problem; /* with the latest stage */
    char *difference;
} judge;

static hloref_error *bind_tensors(const hloref_passes_job *job, const hloref_function *function,
                                  hlo_value *out_inputs[])
{
    size_t *arguments = calloc(job->input_count + 1, sizeof *arguments);
    const char **no_names = calloc(job->input_count + 1, sizeof *no_names);
    hloref_error *error =
        arguments && no_names
            ? hloref_function_bind(function, job->input_names ? job->input_names : no_names,
                                   job->input_count, arguments)
            : hlo_out_of_memory();
    for (size_t i = 0; i < job->input_count && !error; i++)
        out_inputs[arguments[i]] = job->inputs[i] ? hlo_value_retain(job->inputs[i]) : NULL;
    free(arguments);
    free(no_names);
    return error;
}

static hloref_error *make_case(judge *self, const hloref_function *function)
{
    const hloref_passes_job *job = self->job;
    const size_t count = hloref_function_argument_count(function);
    hlo_value **inputs = calloc(count + 1, sizeof *inputs);
    if (!inputs)
        return hlo_out_of_memory();
    hloref_error *error =
        job->source_count ? hloref_tensor_read_arguments(function, job->sources, job->source_count,
                                                         &self->context, inputs, &(size_t){0})
                          : bind_tensors(job, function, inputs);
    if (!error)
        error = hloref_case_create(function, &self->context, inputs, count, job->settings,
                                   job->setting_count, &self->golden);
    if (!error)
        error = hlo_find_stage_budget(function, &self->context, self->golden->inputs,
                                      (size_t)self->golden->input_count, &self->most_steps);
    hlo_values_release(inputs, (int)count);
    free(inputs);
    self->has_no_case = error != NULL;
    return error;
}

static hloref_error *describe_difference(judge *self, const hloref_comparison *comparison)
{
    hlo_text_stream stream;
    HLO_TRY(hlo_text_stream_open(&stream));
    HLO_TRY(hlo_text_stream_close(
        &stream, hloref_comparison_write(comparison, HLOREF_REPORT_FULL_TEXT, stream.file)));
    self->difference = stream.text;
    return NULL;
}

static hloref_error *compare_stage(judge *self, const hloref_function *function,
                                   hloref_stage_verdict *out_verdict)
{
    const size_t count = hloref_function_result_count(function);
    hlo_value **results = calloc(count + 1, sizeof *results);
    if (!results)
        return hlo_out_of_memory();
    const hloref_compare_job job = {self->golden, .actual = {results, count},
                                    .skips_explanation = true};
    hloref_comparison *comparison = NULL;
    hloref_error *error = hlo_run_within_budget(function, &self->context, self->golden->inputs,
                                                (size_t)self->golden->input_count, self->most_steps,
                                                results, &self->has_been_endless);
    if (self->has_been_endless)
        *out_verdict = HLOREF_STAGE_DIFFERS;
    if (!error)
        error = hloref_compare(&job, NULL, &self->context, &comparison);
    if (!error) {
        const bool agrees = hloref_comparison_passed(comparison);
        *out_verdict = agrees ? HLOREF_STAGE_AGREES : HLOREF_STAGE_DIFFERS;
        if (!agrees && !self->has_differed)
            error = describe_difference(self, comparison);
        self->has_differed |= !agrees;
    }
    hloref_comparison_free(comparison);
    hlo_values_release(results, (int)count);
    free(results);
    return error;
}

static hloref_error *judge_program(judge *self, const hloref_module *module,
                                   hloref_stage_verdict *out_verdict)
{
    const hloref_function *function;
    HLO_TRY(hloref_module_find_function(module, self->job->function, &function));
    HLO_TRY(hloref_function_prepare(function, &self->context));
    if (self->golden)
        return compare_stage(self, function, out_verdict);
    HLO_TRY(make_case(self, function));
    *out_verdict = HLOREF_STAGE_REFERENCE;
    return NULL;
}

static hloref_error *judge_stage(judge *self, const hlo_dump_stage *stage,
                                 hloref_stage_verdict *out_verdict)
{
    if (self->has_no_case)
        return hlo_invalid("there are no golden values to judge it by");
    if (self->has_been_endless)
        return hlo_limit("an earlier stage does not end");
    HLO_TRY(hlo_advance_to_stage(&self->program, stage));
    hloref_module *module;
    HLO_TRY(hloref_module_parse(self->program.text, self->program.size, "the stage", stage->line,
                                &module));
    hloref_error *error = judge_program(self, module, out_verdict);
    hloref_module_free(module);
    return error;
}

static void forget_stage(judge *self)
{
    hloref_error_free(self->problem);
    free(self->difference);
    self->problem = NULL;
    self->difference = NULL;
}

static void forget_module(judge *self)
{
    forget_stage(self);
    free(self->program.text);
    hloref_case_free(self->golden);
    self->program = (hlo_stage_text){0};
    self->golden = NULL;
    self->has_no_case = self->has_differed = self->has_been_endless = false;
}

/* An interrupted run must end the job, and not count as a stage that cannot run. */
static bool ask_interrupter(void *data)
{
    judge *self = data;
    const hloref_context *given = self->given_context;
    return self->is_interrupted =
               self->is_interrupted || given->interrupter(given->interrupter_data);
}

static void report_progress(const judge *self, const hloref_stage *stage)
{
    hloref_passes *passes = self->passes;
    if (!self->job->progress)
        return;
    hlo_environment *suspended = hlo_callback_begin();
    self->job->progress(self->job->progress_data, (size_t)(stage - passes->stages),
                        (size_t)passes->stage_count);
    hlo_callback_end(suspended);
}

static void judge_module(judge *self, const hlo_dumped_module *module,
                         hlo_module_verdicts *verdicts)
{
    hlo_arena *arena = &self->passes->arena;
    for (int i = 0; i < module->stage_count; i++) {
        const hlo_dump_stage *stage = &module->stages[i];
        hloref_stage *judged = &verdicts->stages[i];
        *judged = (hloref_stage){
            module->name,
            stage->line > 1 ? hlo_arena_format(arena, "%s:%d", stage->path, stage->line)
                            : stage->path,
            stage->pass_name, HLOREF_STAGE_NOT_RUN, "there is no other stage to compare it with"};
        report_progress(self, judged);
        if (module->stage_count == 1)
            break;
        const hloref_error *problem = self->problem = judge_stage(self, stage, &judged->verdict);
        if (self->is_interrupted)
            hlo_arena_abandon(arena, hlo_limit("the run was interrupted"));
        if (problem && !verdicts->obstacle)
            verdicts->obstacle = problem->status;
        const char *details = problem ? problem->message : self->difference ? self->difference : "";
        judged->details = problem && problem->line && !self->program.is_spliced
                              ? hlo_arena_format(arena, "line %d: %s", problem->line, details)
                              : hlo_arena_string(arena, details, strlen(details));
        verdicts->compared_count += judged->verdict >= HLOREF_STAGE_AGREES;
        forget_stage(self);
    }
    forget_module(self);
}

static void judge_all(void *data)
{
    judge *self = data;
    const hloref_passes_job *job = self->job;
    hloref_passes *passes = self->passes;
    hlo_arena *arena = &passes->arena;
    const hlo_dumped_modules modules =
        hlo_find_stages(arena, hlo_find_dump_files(arena, job->paths, job->path_count));
    for (int i = 0; i < modules.count; i++) {
        if (job->module && !strstr(modules.items[i]->name, job->module))
            continue;
        passes->stage_count += modules.items[i]->stage_count;
        modules.items[passes->module_count++] = modules.items[i];
    }
    if (!modules.count)
        hlo_arena_abandon(arena, hlo_invalid("found no dumps. XLA writes them with XLA_FLAGS="
                                             "\"--xla_dump_to=FOLDER --xla_dump_hlo_pass_re=.* "
                                             "--xla_dump_large_constants\", and MLIR with "
                                             "--mlir-print-ir-after-all"));
    if (!passes->module_count)
        hlo_arena_abandon(arena, hlo_invalid("no module's name holds '%.200s'; the first is %s",
                                             job->module, modules.items[0]->name));
    hloref_stage *next = passes->stages = HLO_NEW(arena, hloref_stage, passes->stage_count);
    passes->modules = HLO_NEW(arena, hlo_module_verdicts, passes->module_count);
    for (int i = 0; i < passes->module_count; next += modules.items[i++]->stage_count) {
        passes->modules[i] = (hlo_module_verdicts){next, .count = modules.items[i]->stage_count};
        judge_module(self, modules.items[i], &passes->modules[i]);
    }
}

/* JAX dumps small helper modules too, which must not pass for the one that matters. */
static hloref_error *require_comparisons(const hloref_passes *passes)
{
    hloref_status status = HLOREF_OK;
    bool has_compared = false;
    for (int i = 0; i < passes->module_count; i++) {
        const hlo_module_verdicts *module = &passes->modules[i];
        has_compared |= module->compared_count > 0;
        if (!module->compared_count && !status)
            status = module->obstacle;
    }
    if (hloref_passes_culprit(passes) || (has_compared && !status))
        return NULL;
    hlo_text_stream stream;
    HLO_TRY(hlo_text_stream_open(&stream));
    hloref_passes_write(passes, false, stream.file);
    HLO_TRY(hlo_text_stream_close(&stream, NULL));
    hloref_error *error =
        hlo_error(status && status != HLOREF_CHECK_FAILED ? status : HLOREF_INVALID, "%s\n%.*s",
                  has_compared ? "some modules could not be judged; choose one by its name"
                               : "no two stages could be compared",
                  (int)stream.size - 1, stream.text);
    free(stream.text);
    return error;
}

hloref_error *hloref_passes_judge(const hloref_passes_job *job, hloref_context *context,
                                  hloref_passes **out_passes)
{
    if (job->source_count && job->input_count)
        return hlo_invalid("expected inputs either as sources or as tensors");
    judge self = {job, context, *context, .passes = calloc(1, sizeof *self.passes)};
    if (!self.passes)
        return hlo_out_of_memory();
    if (context->interrupter) {
        self.context.interrupter = ask_interrupter;
        self.context.interrupter_data = &self;
    }
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = hlo_arena_run(&self.passes->arena, judge_all, &self);
    forget_module(&self);
    if (!error)
        error = require_comparisons(self.passes);
    hlo_environment_leave(&saved);
    if (error)
        hloref_passes_free(self.passes);
    else
        *out_passes = self.passes;
    return error;
}
