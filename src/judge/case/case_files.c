/* The texts of a case that is made, as docs/case-format.md specifies them. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/text_stream.h"
#include "formats/mlir_text/printer.h"
#include "hloref/diverge.h"
#include "ir/clone.h"
#include "ir/type_text.h"
#include "judge/case/check_program.h"
#include "judge/case/made_case.h"
#include "judge/compare/findings.h"

enum { MOST_CHECKED_BYTES = 2 << 20 };
enum { JSON_STYLE = JSON_INDENT(2) | JSON_REAL_PRECISION(15) };

typedef hloref_error *text_writer(const hlo_case_recipe *recipe, const hloref_case *golden,
                                  FILE *stream);

/* Moves any other function of that name out of the way. */
static void take_name(hlo_function *function, const char *name)
{
    hlo_module *module = function->module;
    hlo_function *holder = hlo_names_get(&module->functions_by_name, hlo_span_of(name));
    if (holder && holder != function)
        hlo_function_set_name(holder, hlo_unused_function_name(module, name));
    hlo_function_set_name(function, name);
}

typedef struct {
    hlo_function *entry;
    const hloref_case *check;
} entry_choice;

static void set_entry(void *data)
{
    const entry_choice *self = data;
    self->entry->is_public = !self->check;
    take_name(self->entry, "main");
    if (self->check) {
        take_name(self->entry, "model");
        hlo_add_check_main(self->entry, self->check);
    }
}

/* Its main is the function, or else, given `check`, calls and checks the function. */
static hloref_error *write_program(const hlo_function *function, const hloref_case *check,
                                   FILE *stream)
{
    hlo_module *copy;
    HLO_TRY(hlo_module_clone(function->module, &copy));
    hloref_error *error = hlo_arena_run(&copy->arena, set_entry,
                                        &(entry_choice){copy->functions[function->index], check});
    if (!error)
        error = hlo_print_module(copy, stream);
    hlo_module_free(copy);
    return error;
}

/* The user's own text keeps its lines and locations, so it stays if its main is the function. */
static hloref_error *write_model(const hlo_case_recipe *recipe, const hloref_case *golden,
                                 FILE *stream)
{
    (void)golden;
    const hlo_function *function = recipe->function->ir;
    return strcmp(function->name, "main") == 0 ? hlo_print_as_given(function->module, stream)
                                               : write_program(function, NULL, stream);
}

static hloref_error *write_check(const hlo_case_recipe *recipe, const hloref_case *golden,
                                 FILE *stream)
{
    return write_program(recipe->function->ir, golden, stream);
}

/* Takes over `root`, which is NULL if memory ran out. */
static hloref_error *write_json(json_t *root, FILE *stream)
{
    const bool is_written = root && json_dumpf(root, stream, JSON_STYLE) == 0;
    json_decref(root);
    fputc('\n', stream);
    return is_written ? NULL : hlo_out_of_memory();
}

static hloref_error *write_tolerance(const hlo_case_recipe *recipe, const hloref_case *golden,
                                     FILE *stream)
{
    (void)recipe;
    const hlo_tolerance *bounds = &golden->tolerance;
    return write_json(json_pack("{so sf sf}", "ulp", hlo_json_ulps(bounds->ulp), "atol",
                                bounds->atol, "rtol", bounds->rtol),
                      stream);
}

static json_t *types_of(hlo_value *const tensors[], int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        array = hlo_json_append(array, json_string(hlo_whole_type_text(tensors[i]).text));
    return array;
}

static json_t *settings_named(const hlo_case_options *options, const char *name)
{
    json_t *array = json_array();
    for (size_t i = 0; i < options->setting_count; i++)
        if (strcmp(options->settings[i].name, name) == 0)
            array = hlo_json_append(array, json_string(options->settings[i].value));
    return array;
}

static json_t *describe_options(const hlo_case_recipe *recipe)
{
    const hlo_case_options *options = &recipe->options;
    const hloref_context *context = recipe->context;

    int given = 0;
    for (int i = 0; i < recipe->given_count; i++)
        given += recipe->given[i] != NULL;
    json_t *size =
        options->dynamic_size == HLO_DYNAMIC ? json_null() : json_integer(options->dynamic_size);
    return json_pack("{ss ss so si so so so ss ss ss ss}",                        //
                     "fill", hlo_fill_names[options->fill],                       //
                     "mark", hlo_marking_names[options->liberties.marking],       //
                     "allow", hlo_allowances_as_json(options->liberties.allowed), //
                     "given_inputs", given,                                       //
                     "shape", settings_named(options, "shape"),                   //
                     "range", settings_named(options, "range"),                   //
                     "dynamic_size", size,                                        //
                     "tolerance", options->has_tolerance ? "given" : "derived",   //
                     "accumulate", hlo_accumulate_names[context->accumulate],     //
                     "denormals", context->flushes_denormals ? "flush" : "keep",  //
                     "precision", context->computes_in_f64 ? "f64" : "declared");
}

static json_t *rms_limits_of(const hloref_case *golden)
{
    json_t *array = json_array();
    for (int i = 0; i < golden->result_count; i++)
        array = hlo_json_append(array,
                                golden->bounds[i] ? json_real(golden->rms_limits[i]) : json_null());
    return array;
}

static json_t *describe_case(const hlo_case_recipe *recipe, const hloref_case *golden)
{
    const hlo_suite_entry *entry = recipe->entry;
    return json_pack("{si ss* ss* ss* sI so so so}",                                  //
                     "format_version", HLO_CASE_FORMAT_VERSION,                       //
                     "op", entry ? entry->op : NULL,                                  //
                     "type", entry ? hlo_elements[entry->element].name : NULL,        //
                     "variant", entry ? entry->variant : NULL,                        //
                     "seed", (json_int_t)recipe->options.seed,                        //
                     "options", describe_options(recipe),                             //
                     "argument_types", types_of(golden->inputs, golden->input_count), //
                     "result_types", types_of(golden->expected, golden->result_count));
}

static hloref_error *write_manifest(const hlo_case_recipe *recipe, const hloref_case *golden,
                                    FILE *stream)
{
    (void)recipe;
    return write_json(json_incref(golden->manifest), stream);
}

static hloref_error *add_text(const hlo_case_recipe *recipe, hloref_case *golden, const char *name,
                              text_writer *write)
{
    hlo_text_stream stream;
    HLO_TRY(hlo_text_stream_open(&stream));
    HLO_TRY(hlo_text_stream_close(&stream, write(recipe, golden, stream.file)));
    return hlo_case_add_text(golden, name, stream.text, stream.size);
}

/* It holds a second copy of everything else, in twice the bytes. */
static bool wants_check_program(const hlo_case_recipe *recipe, const hloref_case *golden)
{
    size_t bytes = 0;
    for (size_t i = 0; i < golden->file_count; i++)
        bytes += golden->files[i].tensor ? hlo_tensor_bytes(golden->files[i].tensor)
                                         : golden->files[i].size;
    return recipe->options.check_program == HLO_CHECK_IF_SMALL
               ? bytes <= MOST_CHECKED_BYTES
               : recipe->options.check_program == HLO_CHECK_ALWAYS;
}

hloref_error *hlo_case_make_files(const hlo_case_recipe *recipe, hloref_case *golden)
{
    golden->manifest = describe_case(recipe, golden);
    if (golden->has_model)
        golden->manifest = hlo_json_set(golden->manifest, "rms_limits", rms_limits_of(golden));
    HLO_TRY(hlo_case_list_arrays(golden));
    HLO_TRY(add_text(recipe, golden, "model.mlir", write_model));
    if (wants_check_program(recipe, golden))
        HLO_TRY(add_text(recipe, golden, "check.mlir", write_check));
    if (!golden->has_model)
        HLO_TRY(add_text(recipe, golden, "tolerance.json", write_tolerance));
    return add_text(recipe, golden, "manifest.json", write_manifest);
}

static json_t *declared_types(const hlo_leaves *leaves)
{
    json_t *array = json_array();
    for (int i = 0; i < leaves->types.count; i++)
        array = hlo_json_append(array, json_string(leaves->texts[i]));
    return array;
}

/* A request has no results, so any backend that reads version 1 can read it. */
static hloref_error *save_request(const hloref_request *request, hloref_case *asked,
                                  hloref_outputs *outputs, const char *folder)
{
    const hloref_function *function = request->function;
    HLO_TRY(hlo_case_make_room(asked, function->arguments.types.count, 0));
    for (int i = 0; i < asked->input_count; i++)
        asked->inputs[i] = hlo_value_retain(request->inputs[i]);
    HLO_TRY(hlo_case_list_arrays(asked));
    char *program = strdup(request->program);
    HLO_TRY(program ? hlo_case_add_text(asked, "model.mlir", program, strlen(program))
                    : hlo_out_of_memory());
    asked->manifest = json_pack("{si so so}", "format_version", 1, "argument_types",
                                declared_types(&function->arguments), "result_types",
                                declared_types(&function->results));
    HLO_TRY(add_text(NULL, asked, "manifest.json", write_manifest));
    HLO_TRY(hloref_case_save(asked, outputs, folder));
    return hloref_outputs_commit(outputs);
}

hloref_error *hloref_request_save(const hloref_request *request, const char *folder)
{
    hloref_outputs *outputs;
    HLO_TRY(hloref_outputs_create(&outputs));
    hloref_case *asked = calloc(1, sizeof *asked);
    hloref_error *error =
        asked ? save_request(request, asked, outputs, folder) : hlo_out_of_memory();
    hloref_case_free(asked);
    hloref_outputs_free(outputs);
    return error;
}
