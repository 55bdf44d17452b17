/* Reads a function's inputs from the files and literals of a command line. */
#include <string.h>
#include <unistd.h>

#include "base/environment.h"
#include "exec/context.h"
#include "formats/arrays/npy.h"
#include "formats/arrays/npz.h"
#include "formats/arrays/safetensors.h"
#include "formats/mlir_text/parse.h"
#include "runtime/input_binding.h"
#include "tensor/layout.h"

static bool has_suffix(const char *text, const char *suffix)
{
    const size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

static bool is_archive(const char *path)
{
    return has_suffix(path, ".npz") || hlo_is_safetensors_path(path);
}

/* Returns the ':' of "FILE:PREFIX*", or NULL. */
static const char *start_of_selection(const char *source)
{
    return has_suffix(source, "*") ? strrchr(source, ':') : NULL;
}

/* Returns NULL for a literal. A path may hold '=' or '<' too, as in "lr=0.1/x.npy". */
static const char *path_in(const char *source)
{
    if (*source == '@')
        return source + 1;
    const bool is_path = !strpbrk(source, "=<") || has_suffix(source, ".npy") ||
                         is_archive(source) || access(source, F_OK) == 0;
    return is_path ? source : NULL;
}

/* Returns the '=' of NAME=VALUE, or NULL. What follows it in "2xi32=1,2" is no value. */
static const char *end_of_name(const char *source)
{
    const char *sign = strchr(source, '=');
    if (!sign || sign == source || *source == '@' || strncmp(source, "dense<", 6) == 0 ||
        access(source, F_OK) == 0)
        return NULL;
    const char *value = sign + 1;
    const bool is_path = strchr(value, '/') || has_suffix(value, ".npy") || is_archive(value);
    return strpbrk(value, "=<@") || (is_path && access(value, F_OK) == 0) ? sign : NULL;
}

static hloref_error *read_literal(const hloref_function *function, size_t index, const char *text,
                                  hlo_heap *heap, hlo_value **out_tensor)
{
    hlo_environment environment;
    hlo_environment_enter(&environment);
    hlo_arena arena = {0};
    hlo_value *constant;
    hloref_error *error = hlo_parse_tensor_text(&arena, text, &constant);
    if (error)
        error = hlo_error_prefix(error, "argument %zu: ", index);
    if (!error)
        error = hlo_check_argument(function, index, constant);
    if (!error)
        error = hlo_tensor_copy(heap, constant, out_tensor);
    hlo_arena_free(&arena);
    hlo_environment_leave(&environment);
    return error;
}

hloref_error *hloref_tensor_read_argument(const hloref_function *function, size_t index,
                                          const char *source, hloref_context *context,
                                          hloref_tensor **out_tensor)
{
    const hlo_types *types = &function->arguments.types;
    if (index >= (size_t)types->count)
        return hlo_invalid("@%.200s has no argument left for the input %.200s",
                           hloref_function_name(function), source);
    const char *path = path_in(source);
    if (!path)
        return read_literal(function, index, source, context->heap, out_tensor);
    hloref_error *error = hlo_npy_load(path, types->items[index], context->heap, out_tensor);
    return error ? hlo_error_prefix(error, "argument %zu: ", index) : NULL;
}

/* One of these is open. */
typedef struct {
    hlo_npz *npz;
    hlo_safetensors *weights;
} archive_file;

/* One array that has not been read yet. */
typedef struct {
    const char *name;  /* NULL if it goes by position */
    const char *value; /* unless it is in an archive */
    const archive_file *archive;
    int64_t member;
    bool is_spare; /* it is left out if its name fits nothing */
} input;

typedef struct {
    const hloref_function *function;
    const char *const *sources;
    size_t source_count;
    hlo_arena arena;
    archive_file *archives; /* one for each source */
    input *inputs;
    int input_count;
    size_t *arguments; /* of each input */
} gathering;

static void require(gathering *self, hloref_error *error)
{
    if (error)
        hlo_arena_abandon(&self->arena, error);
}

/* In the order of the call to np.savez: arr_0, arr_1, ..., and then the keywords. `prefix` goes in
 * front of each name. `selected` is what each must start with, and loses. Both may be NULL. */
static void gather_archive(gathering *self, const char *prefix, const char *selected,
                           const archive_file *archive)
{
    hlo_arena *arena = &self->arena;
    const int64_t count =
        archive->weights ? hlo_safetensors_count(archive->weights) : archive->npz->count;
    const size_t skipped = selected ? strlen(selected) : 0;
    input *members = HLO_NEW(arena, input, count);
    hlo_names by_name = {0};
    for (int64_t i = 0; i < count; i++) {
        hlo_span key = archive->weights
                           ? hlo_span_of(hlo_safetensors_name(archive->weights, (int)i))
                           : hlo_npz_name(archive->npz, i);
        if (selected && (key.length < skipped || memcmp(key.text, selected, skipped) != 0))
            continue;
        key = (hlo_span){key.text + skipped, key.length - skipped};
        const char *name = hlo_arena_format(arena, "%s%s%.*s", prefix ? prefix : "",
                                            prefix ? "/" : "", (int)key.length, key.text);
        members[i] = (input){name, .archive = archive, .member = i, .is_spare = selected};
        hlo_names_set(&by_name, arena, key, &members[i]);
    }
    for (int number = 0;; number++) {
        input *member =
            hlo_names_get(&by_name, hlo_span_of(hlo_arena_format(arena, "arr_%d", number)));
        if (!member)
            break;
        member->name = prefix ? hlo_arena_format(arena, "%s/%d", prefix, number) : NULL;
        member->is_spare &= prefix != NULL;
        HLO_APPEND(arena, self->inputs, self->input_count, *member);
        member->archive = NULL;
    }
    for (int64_t i = 0; i < count; i++)
        if (members[i].archive)
            HLO_APPEND(arena, self->inputs, self->input_count, members[i]);
}

static void gather_source(gathering *self, const char *source, archive_file *archive)
{
    hlo_arena *arena = &self->arena;
    const char *colon = start_of_selection(source);
    const char *selected = colon ? hlo_arena_string(arena, colon + 1, strlen(colon) - 2) : NULL;
    if (colon)
        source = hlo_arena_string(arena, source, (size_t)(colon - source));
    const char *sign = end_of_name(source), *value = sign ? sign + 1 : source;
    const char *name = sign ? hlo_arena_string(arena, source, (size_t)(sign - source)) : NULL;
    if (is_archive(value)) {
        require(self, hlo_is_safetensors_path(value)
                          ? hlo_safetensors_open(path_in(value), &archive->weights)
                          : hlo_npz_open(path_in(value), arena, &archive->npz));
        gather_archive(self, name, selected, archive);
    } else if (colon) {
        require(self, hlo_invalid("%s is no archive, so '%s' selects nothing", value, colon));
    } else {
        HLO_APPEND(arena, self->inputs, self->input_count, (input){name, .value = value});
    }
}

/* A selection that gives nothing is a mistake, which `golden` would cover with random inputs. */
static void require_some_selected(gathering *self)
{
    bool *is_used = HLO_NEW(&self->arena, bool, self->source_count), gives = false;
    for (int i = 0; i < self->input_count; i++)
        if (self->inputs[i].archive && self->arguments[i] != SIZE_MAX)
            is_used[self->inputs[i].archive - self->archives] = true;
    const char *last = NULL;
    for (size_t i = 0; i < self->source_count; i++) {
        if (!start_of_selection(self->sources[i]))
            continue;
        last = self->sources[i];
        gives |= is_used[i];
    }
    if (last && !gives)
        require(self, hlo_invalid("no name in %s fits an argument of @%.200s; `hloref inspect` "
                                  "lists them",
                                  last, self->function->ir->name));
}

static void gather_and_bind(void *data)
{
    gathering *self = data;
    hlo_arena *arena = &self->arena;
    self->archives = HLO_NEW(arena, archive_file, self->source_count);
    for (size_t i = 0; i < self->source_count; i++)
        gather_source(self, self->sources[i], &self->archives[i]);
    const char **names = HLO_NEW(arena, const char *, self->input_count);
    bool *is_spare = HLO_NEW(arena, bool, self->input_count), has_archive = false;
    for (int i = 0; i < self->input_count; i++) {
        names[i] = self->inputs[i].name;
        is_spare[i] = self->inputs[i].is_spare;
        has_archive |= self->inputs[i].archive != NULL;
    }
    self->arguments = HLO_NEW(arena, size_t, self->input_count);
    require(self, hlo_bind_inputs(self->function, names, has_archive ? is_spare : NULL,
                                  (size_t)self->input_count, self->arguments));
    require_some_selected(self);
}

static hloref_error *read_input(const hloref_function *function, const input *from, size_t index,
                                hloref_context *context, hlo_value **out_tensor)
{
    const archive_file *archive = from->archive;
    const hlo_type *wanted = function->arguments.types.items[index];
    hloref_error *error;
    if (!archive)
        error = hloref_tensor_read_argument(function, index, from->value, context, out_tensor);
    else if (archive->weights)
        error = hlo_safetensors_read(archive->weights, (int)from->member, wanted, context->heap,
                                     out_tensor);
    else
        error = hlo_npz_read(archive->npz, from->member, wanted, context->heap, out_tensor);
    if (error && from->name && !function->argument_names && error->status == HLOREF_INVALID)
        return hlo_error_prefix(
            error,
            "@%.200s does not name its arguments, so arrays go in order: ", function->ir->name);
    return error;
}

hloref_error *hloref_tensor_read_arguments(const hloref_function *function,
                                           const char *const sources[], size_t source_count,
                                           hloref_context *context, hloref_tensor *out_tensors[],
                                           size_t *out_count)
{
    gathering self = {function, sources, .source_count = source_count};
    hloref_error *error = hlo_arena_run(&self.arena, gather_and_bind, &self);
    size_t count = 0;
    for (int i = 0; i < self.input_count && !error; i++) {
        const size_t index = self.arguments[i];
        if (index == SIZE_MAX)
            continue;
        while (count <= index)
            out_tensors[count++] = NULL;
        error = read_input(function, &self.inputs[i], index, context, &out_tensors[index]);
    }
    if (error)
        hlo_values_release(out_tensors, (int)count);
    else
        *out_count = count;
    for (size_t i = 0; self.archives && i < source_count; i++)
        hlo_safetensors_close(self.archives[i].weights);
    hlo_arena_free(&self.arena);
    return error;
}
