#include "judge/generate/op_words.h"

#include <string.h>

#include "hloref/generate.h"
#include "runtime/handles.h"

bool hlo_has_word(hlo_words words, const char *word)
{
    for (int i = 0; i < words.count; i++)
        if (strcmp(words.items[i], word) == 0)
            return true;
    return false;
}

bool hlo_has_words(hlo_words words, hlo_words wanted)
{
    for (int i = 0; i < wanted.count; i++)
        if (!hlo_has_word(words, wanted.items[i]))
            return false;
    return true;
}

static void add(hlo_arena *arena, hlo_words *words, const char *word)
{
    if (!hlo_has_word(*words, word))
        HLO_APPEND(arena, words->items, words->count, word);
}

hlo_words hlo_split_words(hlo_arena *arena, const char *text)
{
    hlo_words words = {0};
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        const size_t length = strcspn(text, " ");
        add(arena, &words, hlo_arena_string(arena, text, length));
        text += length;
    }
    return words;
}

/* Returns whether one of the values is empty. */
static bool add_types(hlo_arena *arena, hlo_words *words, hlo_ssas values)
{
    bool has_empty = false;
    for (int i = 0; i < values.count; i++) {
        const hlo_type *type = values.items[i]->type;
        if (!hlo_type_is_shaped(type) || !type->element)
            continue;
        add(arena, words, hlo_elements[type->element].name);
        has_empty |= hlo_type_count(type) == 0;
    }
    return has_empty;
}

static void add_attribute(hlo_arena *arena, hlo_words *words, const hlo_attr_schema *entry,
                          const hlo_attr *attr)
{
    if (!entry->required)
        add(arena, words, entry->name);
    if (entry->kind == HLO_ATTR_ENUM)
        add(arena, words, hlo_arena_format(arena, "%s=%s", entry->name, attr->text.text));
    for (int i = 0; entry->kind == HLO_ATTR_INTEGERS && i < attr->integers.count; i++)
        if (attr->integers.items[i] < 0)
            add(arena, words, hlo_arena_format(arena, "negative:%s", entry->name));
}

hlo_words hlo_op_words(hlo_arena *arena, const hlo_op *op)
{
    hlo_words words = {0};
    add(arena, &words, op->name);
    const bool takes_empty = add_types(arena, &words, op->operands);
    const bool gives_empty = add_types(arena, &words, op->results);
    for (const hlo_attr_schema *entry = op->def ? op->def->attrs : NULL; entry && entry->name;
         entry++)
        if (hlo_get(op->attrs, entry->name))
            add_attribute(arena, &words, entry, hlo_get(op->attrs, entry->name));
    if (takes_empty || gives_empty)
        add(arena, &words, "empty");
    return words;
}

typedef struct {
    hlo_arena arena;
    const hlo_module *module;
    FILE *stream;
} description;

static hloref_error *describe_op(hlo_op *op, void *data)
{
    description *self = data;
    if (hlo_op_has(op, HLO_TERMINATOR))
        return NULL;
    const hlo_words words = hlo_op_words(&self->arena, op);
    for (int i = 0; i < words.count; i++)
        fprintf(self->stream, "%s%c", words.items[i], i + 1 < words.count ? ' ' : '\n');
    return NULL;
}

static void describe_ops(void *data)
{
    description *self = data;
    for (int i = 0; i < self->module->function_count; i++) {
        hloref_error *error = hlo_walk(&self->module->functions[i]->body, describe_op, self);
        if (error)
            hlo_arena_abandon(&self->arena, error);
    }
}

hloref_error *hloref_module_describe_ops(const hloref_module *module, FILE *stream)
{
    description self = {.module = module->ir, .stream = stream};
    hloref_error *error = hlo_arena_run(&self.arena, describe_ops, &self);
    hlo_arena_free(&self.arena);
    return error;
}
