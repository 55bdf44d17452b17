#include "judge/case/renaming.h"

#include <string.h>

typedef struct {
    hlo_function *function;
    const char *name;
} renaming;

static void respell(hlo_fields fields)
{
    for (int i = 0; i < fields.count; i++) {
        hlo_attr *attr = (hlo_attr *)fields.items[i].value;
        respell(attr->fields);
        if (attr->function)
            attr->text = hlo_span_of(attr->function->name);
        if (attr->function || attr->kind == HLO_ATTR_ARRAY)
            attr->spelling = (hlo_span){0};
    }
}

static hloref_error *respell_op(hlo_op *op, void *data)
{
    (void)data;
    respell(op->attrs);
    return NULL;
}

static void rename_function(void *data)
{
    const renaming *self = data;
    hlo_module *module = self->function->module;
    hlo_function *holder = hlo_names_get(&module->functions_by_name, hlo_span_of(self->name));
    if (holder && holder != self->function && strcmp(holder->name, self->name) == 0) {
        const char *spare;
        int number = 1;
        do
            spare = hlo_arena_format(&module->arena, "%s_%d", self->name, number++);
        while (hlo_names_get(&module->functions_by_name, hlo_span_of(spare)));
        hlo_function_set_name(holder, spare);
    }
    hlo_function_set_name(self->function, self->name);
    for (int i = 0; i < module->function_count; i++)
        hlo_walk(&module->functions[i]->body, respell_op, NULL);
}

hloref_error *hlo_rename_function(hlo_function *function, const char *name)
{
    return hlo_arena_run(&function->module->arena, rename_function, &(renaming){function, name});
}
