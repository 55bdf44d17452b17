/* The files of a case, as docs/case-format.md specifies them. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/text_stream.h"
#include "formats/arrays/npy.h"
#include "formats/mlir_text/printer.h"
#include "ir/clone.h"
#include "ir/type_text.h"
#include "judge/case/check_program.h"
#include "judge/case/made_case.h"
#include "judge/case/renaming.h"

enum { TEXT_FILES = 4, JSON_STYLE = JSON_INDENT(2) | JSON_REAL_PRECISION(15) };

static const char *const stems[] = {"arg", "expected", "unspecified"};

typedef hloref_error *text_writer(const hlo_case_recipe *recipe, const hloref_case *golden,
                                  FILE *stream);

/* Prints the module with the function under another name, and without the closing brace. */
static hloref_error *write_open_module(const hloref_function *function, const char *name,
                                       FILE *stream)
{
    hlo_module *copy;
    HLO_TRY(hlo_module_clone(function->module->ir, &copy));
    hlo_function *entry = copy->functions[function->ir->index];
    entry->is_public = strcmp(name, "main") == 0;
    char *text = NULL;
    size_t size;
    /* Taking that name first moves any other @main out of the way. */
    hloref_error *error = hlo_rename_function(entry, "main");
    if (!error)
        error = hlo_rename_function(entry, name);
    if (!error)
        error = hlo_module_text(copy, &text, &size);
    if (!error)
        fwrite(text, 1, size - strlen("}\n"), stream);
    free(text);
    hlo_module_free(copy);
    return error;
}

/* The user's own text keeps its lines and locations, so it stays if its main is the function. */
static hloref_error *write_model(const hlo_case_recipe *recipe, const hloref_case *golden,
                                 FILE *stream)
{
    (void)golden;
    if (strcmp(recipe->function->ir->name, "main") == 0)
        return hlo_print_as_given(recipe->function->module->ir, stream);
    HLO_TRY(write_open_module(recipe->function, "main", stream));
    fputs("}\n", stream);
    return NULL;
}

static hloref_error *write_check(const hlo_case_recipe *recipe, const hloref_case *golden,
                                 FILE *stream)
{
    const hlo_check_data data = {golden->inputs, golden->expected, golden->marks,
                                 golden->tolerance};
    HLO_TRY(write_open_module(recipe->function, "model", stream));
    HLO_TRY(hlo_write_check_main(recipe->function->ir, &data, stream));
    fputs("}\n", stream);
    return NULL;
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
    return write_json(json_pack("{sI sf sf}", "ulp", (json_int_t)bounds->ulp, "atol", bounds->atol,
                                "rtol", bounds->rtol),
                      stream);
}

/* Takes over both, and gives NULL if either is or if memory runs out. */
static json_t *append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *type_string(const hlo_value *tensor)
{
    char text[HLO_MAX_RANK * sizeof "9223372036854775807x" + sizeof "tensor<f8E4M3B11FNUZ>"];
    FILE *stream = fmemopen(text, sizeof text, "w");
    if (!stream)
        return NULL;
    const hlo_type type = hlo_tensor_type(tensor->element, tensor->rank, tensor->dims);
    hlo_type_print(&type, stream);
    return fclose(stream) == 0 ? json_string(text) : NULL;
}

static json_t *types_of(hlo_value *const tensors[], int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        array = append(array, type_string(tensors[i]));
    return array;
}

static json_t *settings_named(const hlo_case_options *options, const char *name)
{
    json_t *array = json_array();
    for (size_t i = 0; i < options->setting_count; i++)
        if (strcmp(options->settings[i].name, name) == 0)
            array = append(array, json_string(options->settings[i].value));
    return array;
}

static json_t *describe_options(const hlo_case_recipe *recipe)
{
    static const char *const accumulations[] = {"exact", "ordered", "blas"};
    const hlo_case_options *options = &recipe->options;
    const hloref_context *context = recipe->context;

    json_t *size =
        options->dynamic_size == HLO_DYNAMIC ? json_null() : json_integer(options->dynamic_size);
    return json_pack("{ss ss si so so so ss ss ss ss}",                          //
                     "fill", hlo_fill_names[options->fill],                      //
                     "mark", hlo_marking_names[options->marking],                //
                     "given_inputs", recipe->given_count,                        //
                     "shape", settings_named(options, "shape"),                  //
                     "range", settings_named(options, "range"),                  //
                     "dynamic_size", size,                                       //
                     "tolerance", options->has_tolerance ? "given" : "derived",  //
                     "accumulate", accumulations[context->accumulate],           //
                     "denormals", context->flushes_denormals ? "flush" : "keep", //
                     "precision", context->computes_in_f64 ? "f64" : "declared");
}

static hloref_error *write_manifest(const hlo_case_recipe *recipe, const hloref_case *golden,
                                    FILE *stream)
{
    const hlo_suite_entry *entry = recipe->entry;
    return write_json(json_pack("{si ss* ss* ss* sI so so so}",                                  //
                                "format_version", HLO_CASE_FORMAT_VERSION,                       //
                                "op", entry ? entry->op : NULL,                                  //
                                "type", entry ? hlo_elements[entry->element].name : NULL,        //
                                "variant", entry ? entry->variant : NULL,                        //
                                "seed", (json_int_t)recipe->options.seed,                        //
                                "options", describe_options(recipe),                             //
                                "argument_types", types_of(golden->inputs, golden->input_count), //
                                "result_types", types_of(golden->expected, golden->result_count)),
                      stream);
}

static hloref_error *add_text(const hlo_case_recipe *recipe, hloref_case *golden, const char *name,
                              text_writer *write)
{
    hlo_case_file *file = &golden->files[golden->file_count++];
    snprintf(file->name, sizeof file->name, "%s", name);
    hlo_text_stream stream;
    HLO_TRY(hlo_text_stream_open(&stream));
    HLO_TRY(hlo_text_stream_close(&stream, write(recipe, golden, stream.file)));
    file->text = stream.text;
    file->size = stream.size;
    return NULL;
}

hloref_error *hlo_case_make_files(const hlo_case_recipe *recipe, hloref_case *golden)
{
    const int counts[] = {golden->input_count, golden->result_count, golden->result_count};
    hlo_value *const *const tensors[] = {golden->inputs, golden->expected, golden->marks};
    golden->files =
        calloc((size_t)TEXT_FILES + counts[0] + counts[1] + counts[2], sizeof *golden->files);
    if (!golden->files)
        return hlo_out_of_memory();
    for (size_t stem = 0; stem < sizeof stems / sizeof *stems; stem++) {
        for (int i = 0; i < counts[stem]; i++) {
            if (!tensors[stem][i])
                continue;
            hlo_case_file *file = &golden->files[golden->file_count++];
            snprintf(file->name, sizeof file->name, "%s%d.npy", stems[stem], i);
            file->tensor = tensors[stem][i];
        }
    }
    HLO_TRY(add_text(recipe, golden, "model.mlir", write_model));
    HLO_TRY(add_text(recipe, golden, "check.mlir", write_check));
    HLO_TRY(add_text(recipe, golden, "tolerance.json", write_tolerance));
    return add_text(recipe, golden, "manifest.json", write_manifest);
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
    const hlo_case_file *file = &golden->files[index];
    if (file->tensor)
        hlo_npy_write(file->tensor, stream);
    else
        fwrite(file->text, 1, file->size, stream);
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
    return is_numbered(name, stems[0]) || is_numbered(name, stems[1]) ||
           is_numbered(name, stems[2]);
}
