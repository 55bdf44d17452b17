#include "judge/case/renaming.h"

typedef struct {
    hlo_function *function;
    const char *name;
} renaming;

static void rename_function(void *data)
{
    const renaming *self = data;
    hlo_module *module = self->function->module;
    hlo_function *holder = hlo_names_get(&module->functions_by_name, hlo_span_of(self->name));
    if (holder && holder != self->function)
        hlo_function_set_name(holder, hlo_unused_function_name(module, self->name));
    hlo_function_set_name(self->function, self->name);
}

hloref_error *hlo_rename_function(hlo_function *function, const char *name)
{
    return hlo_arena_run(&function->module->arena, rename_function, &(renaming){function, name});
}
