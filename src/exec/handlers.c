#include "exec/handlers.h"

#include <stdlib.h>
#include <string.h>

typedef struct entry {
    struct entry *next;
    hlo_handler handler;
    char target[];
} entry;

struct hlo_handlers {
    pthread_mutex_t mutex;
    entry *first;
    hlo_handlers *parent;
};

hloref_error *hlo_handlers_create(hlo_handlers **out_table)
{
    if (!(*out_table = malloc(sizeof **out_table)))
        return hlo_out_of_memory();
    **out_table = (hlo_handlers){.mutex = PTHREAD_MUTEX_INITIALIZER};
    return NULL;
}

void hlo_handlers_free(hlo_handlers *table)
{
    for (entry *next; table && table->first; table->first = next) {
        next = table->first->next;
        free(table->first);
    }
    free(table);
}

static entry *find_entry(const hlo_handlers *table, const char *target)
{
    entry *found = table->first;
    while (found && strcmp(found->target, target) != 0)
        found = found->next;
    return found;
}

hloref_error *hlo_handlers_set(hlo_handlers *table, const char *target, hlo_handler handler)
{
    const size_t size = strlen(target) + 1;
    pthread_mutex_lock(&table->mutex);
    entry *own = find_entry(table, target);
    if (!own && (own = malloc(sizeof *own + size))) {
        memcpy(own->target, target, size);
        own->next = table->first;
        table->first = own;
    }
    if (own)
        own->handler = handler;
    pthread_mutex_unlock(&table->mutex);
    return own ? NULL : hlo_out_of_memory();
}

void hloref_context_inherit_calls(hloref_context *context, const hloref_context *parent)
{
    context->handlers->parent = parent ? parent->handlers : NULL;
}

const char *hlo_call_target(const hlo_op *op)
{
    return hlo_get_text(op->attrs, "call_target_name", "");
}

hlo_handler hlo_find_handler(const hloref_context *context, const hlo_op *op)
{
    hlo_handler handler = {0};
    for (hlo_handlers *table = context->handlers; table && !handler.function;
         table = table->parent) {
        pthread_mutex_lock(&table->mutex);
        const entry *found = find_entry(table, hlo_call_target(op));
        if (found)
            handler = found->handler;
        pthread_mutex_unlock(&table->mutex);
    }
    return handler;
}

bool hlo_needs_handler(const hlo_op *op)
{
    return !op->target && hlo_op_has(op, HLO_CALLS_HOST);
}

hloref_error *hlo_require_handler(const hloref_context *context, const hlo_op *op)
{
    if (!hlo_needs_handler(op) || hlo_find_handler(context, op).function)
        return NULL;
    return hlo_unsupported("the target @%s is not supported, and no handler is registered for it",
                           hlo_call_target(op));
}
