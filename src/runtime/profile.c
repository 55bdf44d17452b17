/* Times each op of a function, as the optimiser left it. */
#include <stdlib.h>
#include <time.h>

#include "base/environment.h"
#include "ir/type_text.h"
#include "ops/reduce/fused_reduce.h"
#include "runtime/handles.h"

typedef struct entry {
    const hlo_op *op;
    struct entry *outer; /* the op that was running when this one last started */
    double seconds;      /* without the ops in its regions and callees */
    long count;
} entry;

typedef struct {
    hlo_arena arena;
    hlo_names by_op;
    entry **entries;
    int entry_count;
    entry *running;
    const hlo_op *new_op;
    double last_time;
} profile;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static hlo_span key_of(const hlo_op *const *op)
{
    return (hlo_span){(const char *)op, sizeof *op};
}

static void add_entry(void *data)
{
    profile *self = data;
    entry *added = HLO_NEW(&self->arena, entry, 1);
    added->op = self->new_op;
    hlo_names_set(&self->by_op, &self->arena, key_of(&added->op), added);
    HLO_APPEND(&self->arena, self->entries, self->entry_count, added);
}

static hloref_error *start_op(void *data, const hlo_step *step)
{
    profile *self = data;
    if (self->running)
        self->running->seconds += now() - self->last_time;
    self->new_op = step->op;
    if (!hlo_names_get(&self->by_op, key_of(&step->op)))
        HLO_TRY(hlo_arena_run(&self->arena, add_entry, self));
    entry *started = hlo_names_get(&self->by_op, key_of(&step->op));
    started->outer = self->running;
    started->count++;
    self->running = started;
    self->last_time = now();
    return NULL;
}

static hloref_error *finish_op(void *data, const hlo_step *step)
{
    profile *self = data;
    const double time = now();
    entry *finished = hlo_names_get(&self->by_op, key_of(&step->op));
    finished->seconds += time - self->last_time;
    self->running = finished->outer;
    self->last_time = now();
    return NULL;
}

static int slowest_first(const void *a, const void *b)
{
    const double x = (*(entry *const *)a)->seconds, y = (*(entry *const *)b)->seconds;
    return (x < y) - (x > y);
}

/* The ops that the optimiser has fused into this one. */
static void print_members(const hlo_op *op, FILE *stream)
{
    const hlo_op *fused = op->def == &hlo_fused_reduce_op ? op->regions[1]->blocks[0]->first : op;
    if (!fused->def->tile || !fused->region_count)
        return;
    for (const hlo_op *member = fused->regions[0]->blocks[0]->first; member; member = member->next)
        if (member->next || fused != op)
            fprintf(stream, "%s (%d), ", member->def->name, member->place.line);
}

static void print_op(const hlo_op *op, FILE *stream)
{
    print_members(op, stream);
    fputs(op->name, stream);
    if (op->results.count)
        fprintf(stream, " -> %s", HLO_TYPE_TEXT(hlo_result_type(op, 0)));
}

static void print_profile(profile *self, int runs, FILE *stream)
{
    double total = 0;
    for (int i = 0; i < self->entry_count; i++)
        total += self->entries[i]->seconds;
    qsort(self->entries, (size_t)self->entry_count, sizeof *self->entries, slowest_first);
    fprintf(stream, "%7s %12s %8s %6s  %s\n", "share", "us per run", "times", "line", "op");
    for (int i = 0; i < self->entry_count; i++) {
        const entry *row = self->entries[i];
        fprintf(stream, "%6.1f%% %12.2f %8ld %6d  ", total > 0 ? 100 * row->seconds / total : 0,
                1e6 * row->seconds / runs, row->count / runs, row->op->place.line);
        print_op(row->op, stream);
        fputc('\n', stream);
    }
}

hloref_error *hloref_function_profile(const hloref_function *function, hloref_context *context,
                                      hloref_tensor *const inputs[], size_t input_count, int runs,
                                      FILE *stream)
{
    if (runs < 1)
        return hlo_invalid("a profile needs at least one run");
    const int result_count = function->results.types.count;
    hlo_value **results = calloc((size_t)result_count + 1, sizeof *results);
    if (!results)
        return hlo_out_of_memory();
    profile self = {0};
    const hlo_observer observer = {start_op, finish_op, .data = &self};
    hloref_error *error = NULL;
    for (int run = 0; run < runs && !error; run++) {
        self.running = NULL;
        error = hlo_run_watched(function, context, hlo_default_run_mode(context), &observer, inputs,
                                input_count, results);
        hlo_values_release(results, result_count);
    }
    if (!error) {
        hlo_environment saved;
        hlo_environment_enter(&saved);
        print_profile(&self, runs, stream);
        hlo_environment_leave(&saved);
    }
    hlo_arena_free(&self.arena);
    free(results);
    return error;
}
