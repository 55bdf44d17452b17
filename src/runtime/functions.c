/* The functions of a module, and their signatures. */
#include <string.h>

#include "runtime/handles.h"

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

static hloref_error *refuse_name(const hlo_module *module, const char *name)
{
    for (int i = 0; i < module->function_count; i++) {
        const char *full = module->functions[i]->name, *colon = strrchr(full, ':');
        if (colon && strcmp(colon + 1, name) == 0)
            return hlo_invalid(
                "several modules in %s have a function '%.200s'; name one, such as '%.200s'",
                module->source.name, name, full);
    }
    return hlo_invalid("%s has no function named '%.200s'", module->source.name, name);
}

hloref_error *hloref_module_find_function(const hloref_module *module, const char *name,
                                          const hloref_function **out_function)
{
    const hlo_names *names = &module->ir->functions_by_name;
    const hlo_function *function = hlo_names_get(names, hlo_span_of(name ? name : "main"));
    if (!function && name && *name == '@')
        function = hlo_names_get(names, hlo_span_of(name + 1));
    if (!function && name)
        return refuse_name(module->ir, name);
    if (!function)
        HLO_TRY(find_only_public(module->ir, &function));
    *out_function = &module->functions[function->index];
    return NULL;
}

const char *hloref_function_name(const hloref_function *function)
{
    return function->ir->name;
}

size_t hloref_function_scope(const hloref_function *function)
{
    return (size_t)function->ir->scope;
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
