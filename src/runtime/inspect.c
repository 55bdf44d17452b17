/* A module at a glance: its signatures, how often it uses each op, and what cannot run. */
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "exec/handlers.h"
#include "ir/type_text.h"
#include "runtime/handles.h"

typedef struct {
    const char *name;
    size_t uses;
} tally;

typedef struct {
    const hloref_module *module;
    const hlo_module *module_to_run;
    const hloref_context *context;
    FILE *stream;
    hlo_arena arena;
    hlo_names tallies_by_name;
    tally **tallies;
    int tally_count;
    size_t unsupported_count;
} inspection;

/* A quoted name may hold anything, and must not steer the terminal. */
static void print_name(const char *name, FILE *stream)
{
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        fprintf(stream, *c < ' ' || *c == 0x7F ? "\\%02X" : "%c", *c);
}

static void print_types(hlo_types types, FILE *stream)
{
    fputc('(', stream);
    for (int i = 0; i < types.count; i++) {
        fputs(i ? ", " : "", stream);
        hlo_type_print(types.items[i], stream);
    }
    fputc(')', stream);
}

/* As inputs count them, and with the names that inputs can have. */
static void print_named_arguments(const hloref_function *function, FILE *stream)
{
    fputs("(\n", stream);
    for (size_t i = 0; i < hloref_function_argument_count(function); i++) {
        const char *name = hloref_function_argument_name(function, i);
        fprintf(stream, "  %6zu ", i);
        if (name)
            print_name(name, stream);
        else
            fprintf(stream, "arr_%zu", i);
        fprintf(stream, ": %s\n", hloref_function_argument_type(function, i));
    }
    fputs("  )", stream);
}

static void print_signature(const hloref_function *function, FILE *stream)
{
    fprintf(stream, "  %s @", function->ir->is_public ? "public" : "private");
    print_name(function->ir->name, stream);
    if (function->argument_names)
        print_named_arguments(function, stream);
    else
        print_types(function->ir->arguments, stream);
    fputs(" -> ", stream);
    print_types(function->ir->results, stream);
    fputc('\n', stream);
}

static hloref_error *count_op(hlo_op *op, void *data)
{
    inspection *job = data;
    tally *entry = hlo_names_get(&job->tallies_by_name, hlo_span_of(op->name));
    if (!entry) {
        entry = HLO_NEW(&job->arena, tally, 1);
        entry->name = op->name;
        hlo_names_set(&job->tallies_by_name, &job->arena, hlo_span_of(op->name), entry);
        HLO_APPEND(&job->arena, job->tallies, job->tally_count, entry);
    }
    entry->uses++;
    return NULL;
}

static hloref_error *check_op(const hlo_op *op, const hloref_context *context)
{
    HLO_TRY(hlo_check_support(op, &context->kernels));
    HLO_TRY(hlo_require_handler(context, op));
    for (const hlo_attr_schema *entry = op->def->attrs; entry && entry->name; entry++) {
        const hlo_attr *attr = hlo_get(op->attrs, entry->name);
        if (attr && attr->function && !attr->function->body.block_count)
            return hlo_unsupported("the function @%s has no body", attr->function->name);
    }
    return NULL;
}

static hloref_error *print_if_unsupported(hlo_op *op, void *data)
{
    inspection *job = data;
    hloref_error *error = check_op(op, job->context);
    if (!error || error == hlo_out_of_memory())
        return error;
    job->unsupported_count++;
    fprintf(job->stream, "  line %d: ", op->place.line);
    print_name(op->name, job->stream);
    fprintf(job->stream, ": %s\n", error->message);
    hloref_error_free(error);
    return NULL;
}

static void visit_ops(inspection *job, const hlo_module *module,
                      hloref_error *(*visit)(hlo_op *op, void *data))
{
    for (int i = 0; i < module->function_count; i++) {
        hloref_error *error = hlo_walk(&module->functions[i]->body, visit, job);
        if (error)
            hlo_arena_abandon(&job->arena, error);
    }
}

static int most_used_first(const void *a, const void *b)
{
    const tally *x = *(tally *const *)a, *y = *(tally *const *)b;
    return x->uses == y->uses ? strcmp(x->name, y->name) : x->uses < y->uses ? 1 : -1;
}

static void print_tallies(tally *tallies[], int count, FILE *stream)
{
    if (!tallies)
        return;
    qsort(tallies, (size_t)count, sizeof *tallies, most_used_first);
    for (int i = 0; i < count; i++) {
        fprintf(stream, "  %6zu ", tallies[i]->uses);
        print_name(tallies[i]->name, stream);
        fputc('\n', stream);
    }
}

static void inspect(void *data)
{
    inspection *job = data;
    fputs("Functions:\n", job->stream);
    for (int i = 0; i < job->module->ir->function_count; i++)
        print_signature(&job->module->functions[i], job->stream);

    fputs("Ops:\n", job->stream);
    visit_ops(job, job->module->ir, count_op);
    print_tallies(job->tallies, job->tally_count, job->stream);

    fputs("Unsupported:\n", job->stream);
    visit_ops(job, job->module_to_run, print_if_unsupported);
    if (!job->unsupported_count)
        fputs("  none\n", job->stream);
}

hloref_error *hloref_module_inspect(const hloref_module *module, const hloref_context *context,
                                    FILE *stream)
{
    inspection job = {.module = module, .context = context, .stream = stream};
    hlo_environment environment;
    hlo_environment_enter(&environment);
    hloref_error *error = hlo_module_to_run((hloref_module *)module, false, &job.module_to_run);
    if (!error)
        error = hlo_arena_run(&job.arena, inspect, &job);
    hlo_environment_leave(&environment);
    hlo_arena_free(&job.arena);
    return error;
}
