/* Inference, rewrites and printing. Each works on a private copy of the module. */
#include <stdlib.h>

#include "base/environment.h"
#include "formats/bytecode/write_artifact.h"
#include "formats/mlir_text/parse.h"
#include "formats/mlir_text/printer.h"
#include "infer/infer.h"
#include "ir/clone.h"
#include "passes/rewrite/passes.h"
#include "runtime/handles.h"

/* In the order that they run. */
static const struct {
    unsigned flag;
    void (*run)(const hlo_usage *usage);
} passes[] = {
    {HLOREF_REFINE, hlo_refine},
    {HLOREF_EXPAND_BROADCASTS, hlo_expand_broadcasts},
    {HLOREF_FOLD, hlo_fold_shapes},
    {HLOREF_REIFY_SHAPES, hlo_reify_shapes},
    {HLOREF_LOWER_SHAPES, hlo_lower_shapes},
};

typedef struct {
    const hloref_entry *entry;
    hlo_usage usage;
    unsigned rewrites;

    const hlo_function_facts *facts;
    FILE *stream;
} job;

static hloref_error *find_entry(const hloref_module *module, job *self)
{
    const hloref_function *function;
    hloref_error *error = hloref_module_find_function(module, self->entry->function, &function);
    if (!error) {
        self->usage.entry = self->usage.module->functions[function->ir->index];
    } else if (!self->entry->function && !self->entry->input_type_count) {
        hloref_error_free(error);
        return NULL;
    }
    return error;
}

static hloref_error *read_input_type(const hlo_function *function, int index, const char *text,
                                     const hlo_type **out_type)
{
    const hlo_type *declared = function->arguments.items[index];
    HLO_TRY(hlo_parse_type_text(&function->module->arena, text, out_type));
    HLO_REQUIRE(hlo_types_compatible(*out_type, declared),
                "argument %d of @%.200s is %s, so its input type cannot be %s", index,
                function->name, HLO_TYPE_TEXT(declared), HLO_TYPE_TEXT(*out_type));
    return NULL;
}

static void read_input_types(void *data)
{
    job *self = data;
    hlo_arena *arena = &self->usage.module->arena;
    const hlo_function *function = self->usage.entry;
    const size_t count = self->entry->input_type_count;
    if (count && count != (size_t)function->arguments.count)
        hlo_arena_abandon(arena, hlo_invalid("@%.200s has %d arguments, but the number of input "
                                             "types is %zu",
                                             function->name, function->arguments.count, count));
    hlo_types *types = &self->usage.input_types;
    *types = (hlo_types){HLO_NEW(arena, const hlo_type *, count), (int)count};
    for (int i = 0; i < types->count; i++) {
        hloref_error *error =
            read_input_type(function, i, self->entry->input_types[i], &types->items[i]);
        if (error)
            hlo_arena_abandon(arena, error);
    }
}

/* The limits are for one shape computation. One that needs more is left to run time. */
static hloref_error *work_on_copy(const hloref_module *module, hloref_context *context, job *self,
                                  void (*work)(void *data))
{
    HLO_TRY(hloref_context_set(context, "threads", "1"));
    HLO_TRY(hloref_context_set(context, "max-steps", "10000"));
    HLO_TRY(hloref_context_set(context, "max-memory", "16M"));
    self->usage.context = context;
    HLO_TRY(hlo_module_clone(module->ir, &self->usage.module));
    HLO_TRY(find_entry(module, self));
    HLO_TRY(hlo_arena_run(&self->usage.module->arena, read_input_types, self));
    return hlo_arena_run(&self->usage.module->arena, work, self);
}

static hloref_error *run_job(const hloref_module *module, job *self, void (*work)(void *data))
{
    static const hloref_entry default_entry = {0};
    if (!self->entry)
        self->entry = &default_entry;
    hloref_context *context;
    HLO_TRY(hloref_context_create(&context));
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = work_on_copy(module, context, self, work);
    hlo_environment_leave(&saved);
    hloref_context_free(context);
    return error;
}

static hloref_error *print_result_types(hlo_op *op, void *data)
{
    const job *self = data;
    for (int i = 0; i < op->results.count; i++) {
        fprintf(self->stream, "%d\t", op->place.line);
        hlo_type_print(hlo_fact_of(self->facts, op->results.items[i]).type, self->stream);
        fputc('\n', self->stream);
    }
    return NULL;
}

static void infer(void *data)
{
    job *self = data;
    const hlo_module *module = self->usage.module;
    const hlo_function_facts *facts = hlo_analyze(&self->usage);
    self->facts = &(hlo_function_facts){0};
    hlo_walk(&module->globals.body, print_result_types, self);
    for (int i = 0; i < module->function_count; i++) {
        self->facts = &facts[i];
        hlo_walk(&module->functions[i]->body, print_result_types, self);
    }
    self->facts = NULL;
}

hloref_error *hloref_module_infer(const hloref_module *module, const hloref_entry *entry,
                                  FILE *stream)
{
    job self = {.entry = entry, .stream = stream};
    hloref_error *error = run_job(module, &self, infer);
    hlo_module_free(self.usage.module);
    return error;
}

static void rewrite(void *data)
{
    job *self = data;
    if (self->usage.input_types.count)
        self->rewrites |= HLOREF_REFINE;
    hlo_inline_clusters(&self->usage);
    for (size_t i = 0; i < sizeof passes / sizeof *passes; i++)
        if (self->rewrites & passes[i].flag)
            passes[i].run(&self->usage);
    hlo_module *module = self->usage.module;
    module->source.name = hlo_arena_format(&module->arena, "%s (rewritten)", module->source.name);
}

hloref_error *hloref_module_rewrite(const hloref_module *module, const hloref_entry *entry,
                                    unsigned rewrites, hloref_module **out_module)
{
    job self = {.entry = entry, .rewrites = rewrites};
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = run_job(module, &self, rewrite);
    if (!error)
        error = hlo_print_as_source(self.usage.module);
    if (error)
        hlo_module_free(self.usage.module);
    else
        error = hlo_module_adopt(self.usage.module, out_module);
    hlo_environment_leave(&saved);
    return error;
}

hloref_error *hloref_module_print(const hloref_module *module, FILE *stream)
{
    char *text;
    size_t size;
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = hlo_module_text(module->ir, &text, &size);
    hlo_environment_leave(&saved);
    if (error)
        return error;
    fwrite(text, 1, size, stream);
    free(text);
    return NULL;
}

hloref_error *hloref_module_print_source(const hloref_module *module, FILE *stream)
{
    if (!module->ir->has_own_text)
        return hloref_module_print(module, stream);
    hlo_source_print(&module->ir->source, stream);
    return NULL;
}

hloref_error *hloref_module_write_portable(const hloref_module *module, const char *version,
                                           FILE *stream)
{
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = hlo_write_artifact(module->ir, version, stream);
    hlo_environment_leave(&saved);
    return error;
}
