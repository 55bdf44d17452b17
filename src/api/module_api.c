/* Loading modules, and the signatures of their functions. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "formats/mlir_text/parse.h"
#include "ir/type_text.h"
#include "ops/registry.h"
#include "passes/rewrite/lower_quantized.h"
#include "runtime/programs.h"
#include "verify/verify.h"

static const char *keep_type_text(hlo_arena *arena, const hlo_type *type)
{
    const hlo_short_text text = hlo_type_text(type);
    return hlo_arena_string(arena, text.text, strlen(text.text));
}

static void add_leaves(hlo_module *module, hlo_types types, hlo_leaves *leaves)
{
    for (int i = 0; i < types.count; i++) {
        const hlo_type *type = types.items[i];
        if (type->kind == HLO_TUPLE)
            add_leaves(module, type->members, leaves);
        if (type->kind == HLO_TUPLE || type->kind == HLO_TOKEN)
            continue;
        if (type->kind != HLO_TENSOR) {
            hlo_type tensor = *type;
            if (type->kind == HLO_SHAPE || type->kind == HLO_SIZE)
                tensor =
                    hlo_tensor_type(HLO_INDEX, type->kind == HLO_SHAPE, (int64_t[]){HLO_DYNAMIC});
            else if (type->kind == HLO_WITNESS)
                tensor = hlo_tensor_type(HLO_I1, 0, NULL);
            else if (hlo_type_is_shaped(type))
                tensor.kind = HLO_TENSOR;
            type = hlo_type_keep(module, &tensor);
        }
        int text_count = leaves->types.count;
        HLO_APPEND(&module->arena, leaves->texts, text_count, keep_type_text(&module->arena, type));
        HLO_APPEND(&module->arena, leaves->types.items, leaves->types.count, type);
    }
}

static void describe_functions(void *data)
{
    hloref_module *module = data;
    module->is_quantized = hlo_module_is_quantized(module->ir);
    module->functions = HLO_NEW(&module->ir->arena, hloref_function, module->ir->function_count);
    for (int i = 0; i < module->ir->function_count; i++) {
        hloref_function *function = &module->functions[i];
        function->module = module;
        function->ir = module->ir->functions[i];
        add_leaves(module->ir, function->ir->arguments, &function->arguments);
        add_leaves(module->ir, function->ir->results, &function->results);
    }
}

static hloref_error *parse_and_verify(const hlo_source *source, hlo_module **out_module)
{
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hlo_module *module = NULL;
    hloref_error *error = hlo_parse_module(source, hlo_ops, &module);
    if (!error)
        error = hlo_verify_module(module);
    hlo_environment_leave(&saved);
    if (error)
        hlo_module_free(module);
    else
        *out_module = module;
    return error;
}

hloref_error *hloref_module_parse(const char *text, size_t size, const char *name, int first_line,
                                  hloref_module **out_module)
{
    hloref_module *module = calloc(1, sizeof *module);
    if (!module)
        return hlo_out_of_memory();
    const hlo_source source = {name ? name : "<text>", text, size, first_line > 0 ? first_line : 1};
    hloref_error *error = parse_and_verify(&source, &module->ir);
    if (!error)
        error = hlo_arena_run(&module->ir->arena, describe_functions, module);
    if (error)
        hloref_module_free(module);
    else
        *out_module = module;
    return error;
}

hloref_error *hloref_module_load(const char *path, hloref_module **out_module)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return hlo_invalid("cannot read %s: %s", path, strerror(errno));
    /* MLIR text holds no NUL. Reading stops after one, and the parser says what the file is. */
    char *text = NULL;
    size_t capacity = 0;
    errno = 0;
    const ssize_t size = getdelim(&text, &capacity, '\0', file);
    hloref_error *error;
    if (errno == ENOMEM)
        error = hlo_out_of_memory();
    else if (ferror(file))
        error = hlo_invalid("cannot read %s: %s", path, strerror(errno));
    else
        error = hloref_module_parse(size > 0 ? text : "", size > 0 ? (size_t)size : 0, path, 1,
                                    out_module);
    free(text);
    fclose(file);
    return error;
}

void hloref_module_free(hloref_module *module)
{
    if (!module)
        return;
    hlo_free_programs(module);
    hlo_module_free(module->ir);
    free(module);
}

size_t hloref_module_function_count(const hloref_module *module)
{
    return (size_t)module->ir->function_count;
}

const hloref_function *hloref_module_function(const hloref_module *module, size_t index)
{
    return index < hloref_module_function_count(module) ? &module->functions[index] : NULL;
}

static hloref_error *find_only_public(const hlo_module *module, const hlo_function **out_function)
{
    *out_function = NULL;
    for (int i = 0; i < module->function_count; i++) {
        const hlo_function *function = module->functions[i];
        if (function->is_public && *out_function)
            return hlo_invalid("%s has no function @main, and several public ones, such as @%.200s "
                               "and @%.200s; name the one to run",
                               module->source.name, (*out_function)->name, function->name);
        if (function->is_public)
            *out_function = function;
    }
    return *out_function ? NULL : hlo_invalid("%s has no public function", module->source.name);
}

hloref_error *hloref_module_find_function(const hloref_module *module, const char *name,
                                          const hloref_function **out_function)
{
    const hlo_names *names = &module->ir->functions_by_name;
    const hlo_function *function = hlo_names_get(names, hlo_span_of(name ? name : "main"));
    if (!function && name && *name == '@')
        function = hlo_names_get(names, hlo_span_of(name + 1));
    if (!function && name)
        return hlo_invalid("%s has no function named '%.200s'", module->ir->source.name, name);
    if (!function)
        HLO_TRY(find_only_public(module->ir, &function));
    *out_function = &module->functions[function->index];
    return NULL;
}

const char *hloref_function_name(const hloref_function *function)
{
    return function->ir->name;
}

bool hloref_function_is_public(const hloref_function *function)
{
    return function->ir->is_public;
}

size_t hloref_function_argument_count(const hloref_function *function)
{
    return (size_t)function->arguments.types.count;
}

size_t hloref_function_result_count(const hloref_function *function)
{
    return (size_t)function->results.types.count;
}

const char *hloref_function_argument_type(const hloref_function *function, size_t index)
{
    return index < hloref_function_argument_count(function) ? function->arguments.texts[index]
                                                            : NULL;
}

const char *hloref_function_result_type(const hloref_function *function, size_t index)
{
    return index < hloref_function_result_count(function) ? function->results.texts[index] : NULL;
}
