/* Decides which argument each input is for, from its name or its position. It sees no array and no
 * file. "Inputs by name" in docs/commands.md has the rules. */
#include "runtime/input_binding.h"

#include <string.h>

enum { MOST_PARTS_LEFT_OUT = 32, EXACT = -1 };

/* An argument that a name fits, and how many leading parts of its own name that leaves out. */
typedef struct fit {
    int argument, distance;
    const struct fit *next;
} fit;

typedef struct {
    const hloref_function *function;
    const char *const *names;
    const bool *is_spare;
    size_t count, *arguments;
    hlo_arena arena;
    hlo_names fits_by_text, fits_by_path, fits_by_words;
    const char **holders; /* of each argument: the name of the input that has it */
} binder;

#define REFUSE(self, ...) hlo_arena_abandon(&(self)->arena, hlo_invalid(__VA_ARGS__))

static const char between_parts[] = "[]'\"./", between_words[] = "[]'\"./_";

/* p['layer'][0].w and p/layer/0/w both give "p.layer.0.w". TensorFlow's ":0" is dropped. */
static const char *path_of(hlo_arena *arena, const char *name, const char *separators)
{
    char *const path = hlo_arena_alloc(arena, strlen(name) + 1, 1), *end = path;
    while (*(name += strspn(name, separators))) {
        if (end > path)
            *end++ = '.';
        const size_t length = strcspn(name, separators);
        end = mempcpy(end, name, length);
        name += length;
    }
    if (end - path > 2 && strcmp(end - 2, ":0") == 0)
        end[-2] = '\0';
    return path;
}

static void add_fit(binder *self, hlo_names *table, const char *key, int argument, int distance)
{
    fit *added = HLO_NEW(&self->arena, fit, 1);
    *added = (fit){argument, distance, hlo_names_get(table, hlo_span_of(key))};
    hlo_names_set(table, &self->arena, hlo_span_of(key), added);
}

static void add_endings(binder *self, const char *name, int argument)
{
    /* HLO text without metadata spells p['w_1'] as p__w_1__. */
    const bool is_flattened = *name && name[strlen(name) - 1] == '_';
    hlo_names *table = is_flattened ? &self->fits_by_words : &self->fits_by_path;
    const char *ending = path_of(&self->arena, name, is_flattened ? between_words : between_parts);
    for (int distance = 0; ending && distance <= MOST_PARTS_LEFT_OUT; distance++) {
        add_fit(self, table, ending, argument, distance);
        ending = strchr(ending, '.');
        ending = ending ? ending + 1 : NULL;
    }
}

static void index_arguments(binder *self)
{
    const hloref_function *function = self->function;
    for (int i = 0; i < function->arguments.types.count; i++) {
        add_fit(self, &self->fits_by_text, hlo_arena_format(&self->arena, "arr_%d", i), i, EXACT);
        for (int k = 0; function->argument_names && k < function->argument_names[i].count; k++) {
            const char *name = function->argument_names[i].items[k];
            add_fit(self, &self->fits_by_text, name, i, EXACT);
            add_endings(self, name, i);
            /* Flax's NNX keeps each array in a variable, which checkpoints do not mention. */
            const char *last = strrchr(name, '.');
            if (last && strcmp(last, ".value") == 0)
                add_endings(self, hlo_arena_string(&self->arena, name, (size_t)(last - name)), i);
        }
    }
}

static const char *shown(binder *self, int argument)
{
    const char *name = hloref_function_argument_name(self->function, (size_t)argument);
    return name ? hlo_arena_format(&self->arena, "argument %d (%.200s)", argument, name)
                : hlo_arena_format(&self->arena, "argument %d", argument);
}

static _Noreturn void refuse_two_fits(binder *self, const char *name, int a, int b)
{
    const int first = a < b ? a : b, second = a < b ? b : a;
    REFUSE(self,
           "the name '%.200s' fits both %s and %s; give more of the name, or a position such as "
           "arr_%d",
           name, shown(self, first), shown(self, second), first);
}

static const fit *fits_by_path(binder *self, const char *name)
{
    hlo_arena *arena = &self->arena;
    const fit *fits =
        hlo_names_get(&self->fits_by_path, hlo_span_of(path_of(arena, name, between_parts)));
    return fits ? fits
                : hlo_names_get(&self->fits_by_words,
                                hlo_span_of(path_of(arena, name, between_words)));
}

/* Returns NULL if the name fits no argument. */
static const fit *closest_fit(binder *self, const char *name)
{
    const fit *exact = hlo_names_get(&self->fits_by_text, hlo_span_of(name));
    const fit *const fits = exact ? exact : fits_by_path(self, name), *closest = fits;
    for (const fit *other = fits; other; other = other->next)
        if (other->distance < closest->distance)
            closest = other;
    for (const fit *other = fits; other; other = other->next)
        if (other->distance == closest->distance && other->argument != closest->argument)
            refuse_two_fits(self, name, closest->argument, other->argument);
    return closest;
}

/* The fewest leading parts without which some name fits, as "model.", or else NULL. */
static const char *find_extra_prefix(binder *self)
{
    enum { MOST_PARTS = 3 };
    for (int parts = 0; parts <= MOST_PARTS; parts++) {
        for (size_t i = 0; i < self->count; i++) {
            const char *name = self->names[i], *rest = name;
            for (int k = 0; k < parts && rest; k++)
                rest = (rest = strpbrk(rest, "./")) ? rest + 1 : NULL;
            if (rest && strpbrk(name, "./") && fits_by_path(self, rest))
                return hlo_arena_string(&self->arena, name, (size_t)(rest - name));
        }
    }
    return NULL;
}

static _Noreturn void refuse_no_fit(binder *self, const char *name)
{
    const char *prefix = find_extra_prefix(self), *advice = "";
    if (prefix && *prefix)
        advice = hlo_arena_format(&self->arena, ". Names would fit without '%.200s'", prefix);
    if (self->is_spare)
        advice = hlo_arena_format(
            &self->arena,
            "%s. To take only what the program needs from a file, give 'FILE:%.200s*'", advice,
            prefix ? prefix : "");
    REFUSE(self,
           "the name '%.200s' fits no argument of @%.200s; `hloref inspect` lists them. JAX "
           "leaves out an unused argument unless jit has keep_unused=True%s",
           name, self->function->ir->name, advice);
}

static bool may_be_left(const binder *self, size_t input)
{
    return self->is_spare && self->is_spare[input] && self->function->argument_names;
}

static void bind_by_name(binder *self, size_t input)
{
    const char *name = self->names[input];
    const fit *closest = closest_fit(self, name);
    if (!closest && self->function->argument_names && !may_be_left(self, input))
        refuse_no_fit(self, name);
    if (!closest)
        return;
    if (self->holders[closest->argument])
        REFUSE(self, "both '%.200s' and '%.200s' are inputs for %s",
               self->holders[closest->argument], name, shown(self, closest->argument));
    self->holders[closest->argument] = name;
    self->arguments[input] = (size_t)closest->argument;
}

/* A name may fit further arguments only if other names have taken them. */
static void check_farther_fits(binder *self, size_t input)
{
    const char *name = self->names[input];
    for (const fit *other = fits_by_path(self, name); other; other = other->next)
        if (!self->holders[other->argument])
            refuse_two_fits(self, name, (int)self->arguments[input], other->argument);
}

/* The element type as far as an array shows it: NumPy's files cannot name the narrow ones. */
static hlo_element stored_as(hlo_element element)
{
    const hlo_element_info *info = &hlo_elements[element];
    if (info->bytes == 1 && element != HLO_I1 && !(info->class & HLO_INTEGER && info->bits == 8))
        return HLO_NO_ELEMENT;
    return element == HLO_INDEX ? HLO_I64 : element == HLO_TF32 ? HLO_F32 : element;
}

/* An input with a name that says nothing to the program must be unable to go anywhere else. */
static void check_only_place(binder *self, size_t input, const bool is_settled[])
{
    const hlo_types types = self->function->arguments.types;
    const int own = (int)self->arguments[input];
    for (int other = 0; other < types.count; other++)
        if (other != own && !is_settled[other] &&
            hlo_shapes_compatible(types.items[own], types.items[other]) &&
            stored_as(types.items[own]->element) == stored_as(types.items[other]->element))
            REFUSE(self,
                   "@%.200s does not name its arguments, and '%.200s' could be for argument %d or "
                   "%d. Give the arrays by position, as np.savez(file, *arrays) does, or print the "
                   "program with names, as JAX's as_text(debug_info=True) does",
                   self->function->ir->name, self->names[input], own, other);
}

static void bind(void *data)
{
    binder *self = data;
    const size_t argument_count = hloref_function_argument_count(self->function);
    self->holders = HLO_NEW(&self->arena, const char *, argument_count);
    index_arguments(self);
    for (size_t i = 0; i < self->count; i++) {
        self->arguments[i] = SIZE_MAX;
        if (self->names[i])
            bind_by_name(self, i);
    }
    for (size_t i = 0; i < self->count; i++)
        if (self->arguments[i] != SIZE_MAX)
            check_farther_fits(self, i);

    bool *is_settled = HLO_NEW(&self->arena, bool, argument_count);
    for (size_t i = 0, next = 0; i < self->count; i++) {
        const bool goes_in_order = self->arguments[i] == SIZE_MAX;
        if (goes_in_order && may_be_left(self, i))
            continue;
        while (next < argument_count && self->holders[next])
            next++;
        if (goes_in_order && next == argument_count)
            REFUSE(self,
                   "@%.200s has no argument left: it takes %zu, and there are more arrays (%zu)",
                   self->function->ir->name, argument_count, self->count);
        if (goes_in_order)
            self->arguments[i] = next++;
        is_settled[self->arguments[i]] = !goes_in_order || !self->names[i];
    }
    for (size_t i = 0; i < self->count; i++)
        if (self->arguments[i] != SIZE_MAX && !is_settled[self->arguments[i]])
            check_only_place(self, i, is_settled);
}

hloref_error *hlo_bind_inputs(const hloref_function *function, const char *const names[],
                              const bool is_spare[], size_t count, size_t out_arguments[])
{
    binder self = {function, names, is_spare, count, .arguments = out_arguments};
    hloref_error *error = hlo_arena_run(&self.arena, bind, &self);
    hlo_arena_free(&self.arena);
    return error;
}

hloref_error *hloref_function_bind(const hloref_function *function, const char *const names[],
                                   size_t count, size_t out_arguments[])
{
    return hlo_bind_inputs(function, names, NULL, count, out_arguments);
}

const char *hloref_function_argument_name(const hloref_function *function, size_t index)
{
    const hlo_argument_names *names = function->argument_names;
    return names && index < hloref_function_argument_count(function) && names[index].count
               ? names[index].items[0]
               : NULL;
}
