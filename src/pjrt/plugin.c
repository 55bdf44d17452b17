/* The plugin's one exported function, and its table. */
#include "pjrt/plugin.h"

#include <pthread.h>
#include <string.h>

pjrt_error *pjrt_answer_list(pjrt_list_query *query, const void *items, size_t count)
{
    query->items = items;
    query->count = count;
    return NULL;
}

pjrt_error *pjrt_answer_text(pjrt_list_query *query, const char *text)
{
    return pjrt_answer_list(query, text, strlen(text));
}

pjrt_error *pjrt_answer_true(pjrt_bool_query *query)
{
    query->answer = true;
    return NULL;
}

pjrt_error *pjrt_answer_zero(pjrt_int_query *query)
{
    query->answer = 0;
    return NULL;
}

pjrt_error *pjrt_do_nothing(pjrt_request *request)
{
    (void)request;
    return NULL;
}

static pjrt_error *refuse(pjrt_request *request)
{
    (void)request;
    return pjrt_fail(PJRT_UNIMPLEMENTED, "hloref's plugin does not have this function of PJRT");
}

void *pjrt_ready_event(void)
{
    static char event;
    return &event;
}

typedef struct {
    pjrt_header header;
    void *event;
    void (*callback)(pjrt_error *error, void *data);
    void *data;
} event_callback;

static pjrt_error *call_at_once(event_callback *request)
{
    request->callback(NULL, request->data);
    return NULL;
}

typedef struct {
    pjrt_header header;
    const pjrt_named_value *items;
    size_t count;
} attribute_query;

#define VERSION_ATTRIBUTE(text, major, minor)                                    \
    {                                                                            \
        {sizeof(pjrt_named_value), NULL}, text, sizeof(text) - 1, PJRT_INTEGERS, \
            .integers = (const int64_t[]){major, minor, 0}, .count = 3           \
    }

/* The host writes each program in a version of StableHLO between these. */
static const pjrt_named_value attributes[] = {
    VERSION_ATTRIBUTE("stablehlo_minimum_version", 0, 9),
    VERSION_ATTRIBUTE("stablehlo_current_version", 1, 20),
};

static pjrt_error *get_attributes(attribute_query *query)
{
    query->items = attributes;
    query->count = sizeof attributes / sizeof *attributes;
    return NULL;
}

static const pjrt_entry own_entries[] = {
    PJRT_ENTRY(PJRT_PLUGIN_START, pjrt_do_nothing),
    PJRT_ENTRY(PJRT_PLUGIN_ATTRIBUTES, get_attributes),
    PJRT_ENTRY(PJRT_EVENT_FREE, pjrt_do_nothing),
    PJRT_ENTRY(PJRT_EVENT_IS_READY, pjrt_answer_true),
    PJRT_ENTRY(PJRT_EVENT_ERROR, pjrt_do_nothing),
    PJRT_ENTRY(PJRT_EVENT_WAIT, pjrt_do_nothing),
    PJRT_ENTRY(PJRT_EVENT_WHEN_READY, call_at_once),
    {0},
};

typedef struct {
    pjrt_header header;
    struct version {
        pjrt_header header;
        int major, minor;
    } version;
    pjrt_function *functions[PJRT_SLOTS_WITH_PADDING];
} function_table;

static function_table table;

static void fill_table(void)
{
    static const pjrt_entry *const parts[] = {
        own_entries,           pjrt_error_entries,   pjrt_client_entries,    pjrt_buffer_entries,
        pjrt_transfer_entries, pjrt_program_entries, pjrt_execution_entries,
    };
    table.header = (pjrt_header){offsetof(function_table, functions[PJRT_SLOTS_IN_VERSION]),
                                 &pjrt_sharding_extension};
    table.version =
        (struct version){{sizeof table.version, NULL}, PJRT_MAJOR_VERSION, PJRT_MINOR_VERSION};
    for (int slot = 0; slot < PJRT_SLOTS_IN_VERSION; slot++)
        table.functions[slot] = (pjrt_function *)refuse;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        for (const pjrt_entry *entry = parts[i]; entry->function; entry++)
            table.functions[entry->slot] = entry->function;
}

HLOREF_API const void *GetPjrtApi(void);

const void *GetPjrtApi(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
    return &table;
}
