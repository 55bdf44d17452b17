#include "formats/mlir_text/printer.h"

#include <stdlib.h>
#include <string.h>

#include "base/text_stream.h"
#include "formats/mlir_text/attribute_printer.h"
#include "formats/mlir_text/syntax_printer.h"

static void write_op(hlo_writer *w, const hlo_op *op);

static void start_line(hlo_writer *w)
{
    hlo_write(w, "%*s", 2 * w->indent, "");
}

static void start_at(hlo_writer *w, const hlo_place *place)
{
    start_line(w);
    if (!w->source)
        return;
    w->written.location = place->location;
    *(hlo_place *)place = hlo_written_place(w);
}

static void define_argument(hlo_writer *w, const hlo_ssa *argument)
{
    hlo_write_value(w, argument);
    hlo_write(w, ": ");
    hlo_write_type(w, argument->type);
}

static void define_results(hlo_writer *w, hlo_ssas results)
{
    if (!results.count)
        return;
    const char *name = w->value_names[results.items[0]->slot];
    if (results.count == 1)
        hlo_write(w, "%s = ", name);
    else
        hlo_write(w, "%.*s:%d = ", (int)strcspn(name, "#"), name, results.count);
}

static void write_label(hlo_writer *w, const hlo_block *block)
{
    start_line(w);
    hlo_write(w, "^bb%d", block->index);
    for (int i = 0; i < block->arguments.count; i++) {
        hlo_write(w, i ? ", " : "(");
        define_argument(w, block->arguments.items[i]);
    }
    hlo_write(w, "%s:\n", block->arguments.count ? ")" : "");
}

static void write_ops(hlo_writer *w, const hlo_block *block)
{
    w->indent++;
    for (const hlo_op *op = block->first; op; op = op->next)
        write_op(w, op);
    w->indent--;
}

static void write_region(hlo_writer *w, const hlo_region *region)
{
    hlo_write(w, "{\n");
    for (int b = 0; b < region->block_count; b++) {
        const hlo_block *block = region->blocks[b];
        /* A function's signature names the arguments of its first block. */
        if (b || (region->op && (block->arguments.count || !block->first)))
            write_label(w, block);
        write_ops(w, block);
    }
    start_line(w);
    hlo_write(w, "}");
}

static void write_generic_form(hlo_writer *w, const hlo_op *op)
{
    hlo_write(w, "\"%s\"(", op->name);
    hlo_write_values(w, op->operands);
    hlo_write(w, ")");
    for (int s = 0; s < op->successor_count; s++)
        hlo_write(w, "%s^bb%d", s ? ", " : "[", op->successors[s]->index);
    hlo_write(w, "%s", op->successor_count ? "]" : "");
    for (int r = 0; r < op->region_count; r++) {
        hlo_write(w, r ? ", " : " (");
        write_region(w, op->regions[r]);
    }
    hlo_write(w, "%s", op->region_count ? ")" : "");
    w->op = op;
    hlo_write_dict(w, " ", op->def ? op->def->attrs : NULL, op->attrs);
    hlo_write(w, " : ");
    hlo_write_op_signature(w, op);
}

static void write_op(hlo_writer *w, const hlo_op *op)
{
    w->op = op;
    start_at(w, &op->place);
    define_results(w, op->results);
    if (!hlo_write_pretty_form(w, op))
        write_generic_form(w, op);
    hlo_write(w, "\n");
}

/* Writes a function's arguments or results, each with its dictionary from `attrs`. */
static void write_parameters(hlo_writer *w, hlo_types types, const hlo_ssas *named,
                             hlo_fields dicts)
{
    hlo_write(w, "(");
    for (int i = 0; i < types.count; i++) {
        hlo_write(w, "%s", i ? ", " : "");
        if (named)
            define_argument(w, named->items[i]);
        else
            hlo_write_type(w, types.items[i]);
        if (i < dicts.count)
            hlo_write_dict(w, " ", NULL, dicts.items[i].value->fields);
        const char *name = named ? hlo_argument_label(named->items[i]) : NULL;
        if (name) {
            hlo_write(w, " loc(");
            hlo_write_string(w, hlo_span_of(name));
            hlo_write(w, ")");
        }
    }
    hlo_write(w, ")");
}

static void write_signature(hlo_writer *w, const hlo_function *function)
{
    const hlo_types results = function->results;
    const hlo_fields result_dicts = hlo_get_fields(function->attrs, "res_attrs");
    write_parameters(w, function->arguments,
                     function->body.block_count ? &function->body.blocks[0]->arguments : NULL,
                     hlo_get_fields(function->attrs, "arg_attrs"));
    if (!results.count)
        return;
    hlo_write(w, " -> ");
    if (results.count == 1 && results.items[0]->kind != HLO_FUNCTION &&
        (!result_dicts.count || !result_dicts.items[0].value->fields.count))
        hlo_write_type(w, results.items[0]);
    else
        write_parameters(w, results, NULL, result_dicts);
}

static void name_values(hlo_writer *w, const hlo_region *region)
{
    for (int b = 0; b < region->block_count; b++) {
        const hlo_block *block = region->blocks[b];
        for (int i = 0; i < block->arguments.count; i++)
            w->value_names[block->arguments.items[i]->slot] =
                hlo_arena_format(&w->arena, "%%arg%d", w->argument_count++);
        for (const hlo_op *op = block->first; op; op = op->next) {
            for (int i = 0; i < op->results.count; i++)
                w->value_names[op->results.items[i]->slot] = hlo_arena_format(
                    &w->arena, op->results.count == 1 ? "%%%d" : "%%%d#%d", w->result_count, i);
            w->result_count += op->results.count > 0;
            for (int r = 0; r < op->region_count; r++)
                name_values(w, op->regions[r]);
        }
    }
}

/* All at once, since a block may use a value that a later one defines. */
static void start_names(hlo_writer *w, const hlo_function *function)
{
    w->value_names = HLO_NEW(&w->arena, const char *, function->slot_count);
    w->result_count = w->argument_count = 0;
    name_values(w, &function->body);
}

static void write_function(hlo_writer *w, const hlo_function *function)
{
    start_names(w, function);
    start_at(w, &function->place);
    /* MLIR no longer allows a public declaration. */
    hlo_write(w, "func.func %s@",
              function->is_public && function->body.block_count ? "" : "private ");
    hlo_write_name(w, hlo_span_of(function->name));
    write_signature(w, function);

    hlo_fields attrs = hlo_fields_copy(&w->arena, function->attrs);
    hlo_remove(&attrs, "arg_attrs");
    hlo_remove(&attrs, "res_attrs");
    hlo_write_dict(w, " attributes ", NULL, attrs);
    if (function->body.block_count) {
        hlo_write(w, " ");
        write_region(w, &function->body);
    }
    hlo_write(w, "\n");
}

static hloref_error *define_aliases_of_op(hlo_op *op, void *w)
{
    hlo_define_aliases(w, op->attrs);
    return NULL;
}

static void define_aliases(hlo_writer *w)
{
    const hlo_module *module = w->module;
    hlo_define_aliases(w, module->attrs);
    for (int i = -1; i < module->function_count; i++) {
        const hlo_function *function = i < 0 ? &module->globals : module->functions[i];
        hlo_define_aliases(w, function->attrs);
        hlo_walk(&function->body, define_aliases_of_op, w);
    }
}

static void write_module(void *data)
{
    hlo_writer *w = data;
    const hlo_module *module = w->module;
    define_aliases(w);
    hlo_write(w, "module");
    if (module->name) {
        hlo_write(w, " @");
        hlo_write_name(w, hlo_span_of(module->name));
    }
    hlo_write_dict(w, " attributes ", NULL, module->attrs);
    hlo_write(w, " {\n");
    start_names(w, &module->globals);
    write_ops(w, module->globals.body.blocks[0]);
    w->indent++;
    for (int i = 0; i < module->function_count; i++)
        write_function(w, module->functions[i]);
    hlo_write(w, "}\n");
}

hloref_error *hlo_print_module(const hlo_module *module, FILE *stream)
{
    hlo_writer writer = {.module = module, .stream = stream};
    hloref_error *error = hlo_arena_run(&writer.arena, write_module, &writer);
    hlo_arena_free(&writer.arena);
    return error;
}

hloref_error *hlo_print_as_given(const hlo_module *module, FILE *stream)
{
    if (!module->has_own_text)
        return hlo_print_module(module, stream);
    hlo_source_print(&module->source, stream);
    return NULL;
}

static void keep_source(void *data)
{
    const hlo_writer *w = data;
    hlo_module *module = (hlo_module *)w->module;
    hlo_arena *arena = &module->arena;
    module->source =
        (hlo_source){module->source.name,
                     hlo_arena_string(arena, w->source->text, w->source->size),
                     w->source->size,
                     .first_line = 1,
                     hlo_arena_copy(arena, w->gaps, (size_t)w->gap_count * sizeof *w->gaps),
                     w->gap_count,
                     module->source.stands_for_binary};
    module->has_own_text = true;
}

hloref_error *hlo_print_as_source(hlo_module *module)
{
    hlo_text_stream stream;
    HLO_TRY(hlo_text_stream_open(&stream));
    hlo_writer w = {.module = module, .stream = stream.file, .source = &stream, .written.line = 1};
    hloref_error *error = hlo_text_stream_close(&stream, hlo_arena_run(&w.arena, write_module, &w));
    if (!error) {
        error = hlo_arena_run(&module->arena, keep_source, &w);
        free(stream.text);
    }
    hlo_arena_free(&w.arena);
    return error;
}

hloref_error *hlo_module_text(const hlo_module *module, char **out_text, size_t *out_size)
{
    hlo_text_stream stream;
    HLO_TRY(hlo_text_stream_open(&stream));
    HLO_TRY(hlo_text_stream_close(&stream, hlo_print_module(module, stream.file)));
    *out_text = stream.text;
    *out_size = stream.size;
    return NULL;
}
