/* Makes a module that can run from IR, however that was read or built. */
#include <stdlib.h>
#include <string.h>

#include "base/text_stream.h"
#include "ir/type_text.h"
#include "passes/rewrite/lower_quantized.h"
#include "runtime/programs.h"
#include "verify/verify.h"

typedef struct {
    hlo_arena *arena;
    hlo_text_stream stream;
    const char *kept;
} type_text;

static void keep_text(void *data)
{
    type_text *self = data;
    self->kept = hlo_arena_string(self->arena, self->stream.text, self->stream.size);
}

static const char *keep_type_text(hlo_arena *arena, const hlo_type *type)
{
    type_text self = {.arena = arena};
    hloref_error *error = hlo_text_stream_open(&self.stream);
    if (!error) {
        hlo_type_print(type, self.stream.file);
        error = hlo_text_stream_close(&self.stream, NULL);
    }
    if (!error) {
        error = hlo_arena_run(arena, keep_text, &self);
        free(self.stream.text);
    }
    if (error)
        hlo_arena_abandon(arena, error);
    return self.kept;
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
        function->argument_names =
            hlo_name_arguments(&module->ir->arena, function->ir, function->arguments.types.count);
    }
}

static hloref_error *adopt(hlo_module *ir, bool verifies, hloref_module **out_module)
{
    hloref_module *module = calloc(1, sizeof *module);
    if (!module) {
        hlo_module_free(ir);
        return hlo_out_of_memory();
    }
    module->ir = ir;
    hloref_error *error = verifies ? hlo_verify_module(ir) : NULL;
    if (!error)
        error = hlo_arena_run(&ir->arena, describe_functions, module);
    if (error)
        hloref_module_free(module);
    else
        *out_module = module;
    return error;
}

hloref_error *hlo_module_adopt(hlo_module *ir, hloref_module **out_module)
{
    return adopt(ir, true, out_module);
}

hloref_error *hlo_module_adopt_lowered(hlo_module *ir, hloref_module **out_module)
{
    HLO_TRY(adopt(ir, false, out_module));
    (*out_module)->is_quantized = false;
    return NULL;
}

void hloref_module_free(hloref_module *module)
{
    if (!module)
        return;
    hlo_free_programs(module);
    hlo_module_free(module->ir);
    free(module);
}
