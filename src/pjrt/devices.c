#include "pjrt/devices.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEVICES = 1024 };

const char *const pjrt_memory_kinds[] = {"device", "pinned_host", "unpinned_host"};

static pjrt_error *read_device_count(size_t *out_count)
{
    const char *text = getenv("HLOREF_DEVICES");
    char *end = "";
    const long count = text && *text ? strtol(text, &end, 10) : 1;
    if (*end || count < 1 || count > MOST_DEVICES)
        return pjrt_fail(PJRT_INVALID_ARGUMENT,
                         "HLOREF_DEVICES: expected a whole number from 1 to %d, not '%.100s'",
                         MOST_DEVICES, text);
    *out_count = (size_t)count;
    return NULL;
}

static pjrt_error *set_option(hloref_context *context, char *option)
{
    char *value = strchr(option, '=');
    if (!value)
        return pjrt_fail(PJRT_INVALID_ARGUMENT, "HLOREF_OPTIONS: expected NAME=VALUE, not '%.100s'",
                         option);
    *value++ = '\0';
    hloref_error *cause = hloref_context_set(context, option, value);
    if (!cause)
        return NULL;
    pjrt_error *error =
        pjrt_fail(PJRT_INVALID_ARGUMENT, "HLOREF_OPTIONS: %s", hloref_error_message(cause));
    hloref_error_free(cause);
    return error;
}

static pjrt_error *set_options(hloref_context *context)
{
    const char *text = getenv("HLOREF_OPTIONS");
    char *options = strdup(text ? text : ""), *rest;
    if (!options)
        return pjrt_out_of_memory();
    pjrt_error *error = NULL;
    for (char *option = strtok_r(options, ", ", &rest); option && !error;
         option = strtok_r(NULL, ", ", &rest))
        error = set_option(context, option);
    free(options);
    return error;
}

static pjrt_error *add_devices(pjrt_client *client)
{
    PJRT_TRY(read_device_count(&client->device_count));
    assert(client->device_count);
    client->devices = calloc(client->device_count, sizeof *client->devices);
    client->device_list = calloc(client->device_count, sizeof(pjrt_device *));
    client->memory_list = calloc(client->device_count, PJRT_MEMORY_KINDS * sizeof(pjrt_memory *));
    if (!client->devices || !client->device_list || !client->memory_list)
        return pjrt_out_of_memory();
    for (int id = 0; id < (int)client->device_count; id++) {
        pjrt_device *device = client->device_list[id] = &client->devices[id];
        device->client = client;
        device->id = id;
        snprintf(device->name, sizeof device->name, "hloref:%d", id);
        snprintf(device->text, sizeof device->text, "HlorefDevice(id=%d)", id);
        for (int kind = 0; kind < PJRT_MEMORY_KINDS; kind++) {
            pjrt_memory *memory = &device->memories[kind];
            *memory = (pjrt_memory){.device = device, .kind = kind};
            snprintf(memory->text, sizeof memory->text, "hloref:%d:%s", id,
                     pjrt_memory_kinds[kind]);
            client->memory_list[id * PJRT_MEMORY_KINDS + kind] = memory;
        }
    }
    return NULL;
}

static void free_client(pjrt_client *client)
{
    if (!client)
        return;
    if (client->owns_context)
        hloref_context_free(client->context);
    free(client->devices);
    free(client->device_list);
    free(client->memory_list);
    free(client);
}

typedef struct {
    pjrt_header header;
    const pjrt_named_value *options;
    size_t option_count;
    void *key_value_store[4];
    pjrt_client *client;
} creation;

/* A host with custom calls of its own lends a context. Other options are for other plugins. */
static hloref_context *lent_context(const creation *request)
{
    static const char name[] = "hloref_context";
    for (size_t i = 0; i < request->option_count; i++) {
        const pjrt_named_value *option = &request->options[i];
        if (option->kind == PJRT_INTEGER && option->name_length == strlen(name) &&
            memcmp(option->name, name, option->name_length) == 0)
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): an option cannot be an address */
            return (hloref_context *)(intptr_t)option->integer;
    }
    return NULL;
}

static pjrt_error *create_client(creation *request)
{
    pjrt_client *client = calloc(1, sizeof *client);
    if (!client)
        return pjrt_out_of_memory();
    client->context = lent_context(request);
    client->owns_context = !client->context;
    pjrt_error *error = add_devices(client);
    if (!error && client->owns_context)
        error = pjrt_adopt(hloref_context_create(&client->context));
    if (!error)
        error = set_options(client->context);
    if (error)
        free_client(client);
    else
        request->client = client;
    return error;
}

static pjrt_error *destroy_client(pjrt_request *request)
{
    free_client(request->self);
    return NULL;
}

static pjrt_error *get_platform(pjrt_list_query *query)
{
    return pjrt_answer_text(query, "hloref");
}

static pjrt_error *get_version(pjrt_list_query *query)
{
    return pjrt_answer_text(query, hloref_version());
}

static pjrt_error *get_devices(pjrt_list_query *query)
{
    const pjrt_client *client = query->self;
    return pjrt_answer_list(query, client->device_list, client->device_count);
}

static pjrt_error *get_memories(pjrt_list_query *query)
{
    const pjrt_client *client = query->self;
    return pjrt_answer_list(query, client->memory_list, client->device_count * PJRT_MEMORY_KINDS);
}

pjrt_error *pjrt_find_device(const pjrt_client *client, int64_t id, pjrt_device **out_device)
{
    if (id < 0 || (size_t)id >= client->device_count)
        return pjrt_fail(PJRT_INVALID_ARGUMENT,
                         "there is no device %" PRId64 ", since HLOREF_DEVICES is %zu", id,
                         client->device_count);
    *out_device = &client->devices[id];
    return NULL;
}

typedef struct {
    pjrt_header header;
    const pjrt_client *client;
    int id;
    pjrt_device *device;
} device_search;

static pjrt_error *find_device(device_search *search)
{
    return pjrt_find_device(search->client, search->id, &search->device);
}

typedef struct {
    pjrt_header header;
    const pjrt_client *client;
    int replica_count, partition_count;
    size_t room;
    int *ids;
} assignment_query;

static pjrt_error *assign_devices(assignment_query *query)
{
    const int64_t count = (int64_t)query->replica_count * query->partition_count;
    PJRT_TRY(pjrt_find_device(query->client, count - 1, &(pjrt_device *){NULL}));
    for (int id = 0; id < count && (size_t)id < query->room; id++)
        query->ids[id] = id;
    return NULL;
}

/* Devices */

static pjrt_error *get_description(pjrt_pointer_query *query)
{
    query->answer = query->self;
    return NULL;
}

static pjrt_error *get_device_id(pjrt_int_query *query)
{
    query->answer = ((const pjrt_device *)query->self)->id;
    return NULL;
}

static pjrt_error *get_device_attributes(pjrt_lists_query *query)
{
    query->count = 0;
    query->items = NULL;
    return NULL;
}

static pjrt_error *get_device_name(pjrt_list_query *query)
{
    return pjrt_answer_text(query, ((const pjrt_device *)query->self)->name);
}

static pjrt_error *get_device_text(pjrt_list_query *query)
{
    return pjrt_answer_text(query, ((const pjrt_device *)query->self)->text);
}

static pjrt_error *get_device_memories(pjrt_list_query *query)
{
    const pjrt_device *device = query->self;
    return pjrt_answer_list(query,
                            &device->client->memory_list[(size_t)device->id * PJRT_MEMORY_KINDS],
                            PJRT_MEMORY_KINDS);
}

static pjrt_error *get_default_memory(pjrt_pointer_query *query)
{
    query->answer = ((const pjrt_device *)query->self)->memories;
    return NULL;
}

/* Memories */

static pjrt_error *get_memory_id(pjrt_int_query *query)
{
    const pjrt_memory *memory = query->self;
    query->answer = memory->device->id * PJRT_MEMORY_KINDS + memory->kind;
    return NULL;
}

static pjrt_error *get_memory_kind(pjrt_list_query *query)
{
    return pjrt_answer_text(query, pjrt_memory_kinds[((const pjrt_memory *)query->self)->kind]);
}

static pjrt_error *get_memory_kind_id(pjrt_int_query *query)
{
    query->answer = ((const pjrt_memory *)query->self)->kind;
    return NULL;
}

static pjrt_error *get_memory_text(pjrt_list_query *query)
{
    return pjrt_answer_text(query, ((const pjrt_memory *)query->self)->text);
}

static pjrt_error *get_memory_devices(pjrt_list_query *query)
{
    return pjrt_answer_list(query, &((const pjrt_memory *)query->self)->device, 1);
}

const pjrt_entry pjrt_client_entries[] = {
    PJRT_ENTRY(PJRT_CLIENT_CREATE, create_client),
    PJRT_ENTRY(PJRT_CLIENT_FREE, destroy_client),
    PJRT_ENTRY(PJRT_CLIENT_PLATFORM, get_platform),
    PJRT_ENTRY(PJRT_CLIENT_PROCESS, pjrt_answer_zero),
    PJRT_ENTRY(PJRT_CLIENT_VERSION, get_version),
    PJRT_ENTRY(PJRT_CLIENT_DEVICES, get_devices),
    PJRT_ENTRY(PJRT_CLIENT_LOCAL_DEVICES, get_devices),
    PJRT_ENTRY(PJRT_CLIENT_FIND_DEVICE, find_device),
    PJRT_ENTRY(PJRT_CLIENT_FIND_LOCAL_DEVICE, find_device),
    PJRT_ENTRY(PJRT_CLIENT_MEMORIES, get_memories),
    PJRT_ENTRY(PJRT_CLIENT_DEFAULT_ASSIGNMENT, assign_devices),
    PJRT_ENTRY(PJRT_DESCRIPTION_ID, get_device_id),
    PJRT_ENTRY(PJRT_DESCRIPTION_PROCESS, pjrt_answer_zero),
    PJRT_ENTRY(PJRT_DESCRIPTION_ATTRIBUTES, get_device_attributes),
    PJRT_ENTRY(PJRT_DESCRIPTION_KIND, get_platform),
    PJRT_ENTRY(PJRT_DESCRIPTION_DEBUG_TEXT, get_device_name),
    PJRT_ENTRY(PJRT_DESCRIPTION_TEXT, get_device_text),
    PJRT_ENTRY(PJRT_DEVICE_DESCRIPTION, get_description),
    PJRT_ENTRY(PJRT_DEVICE_IS_LOCAL, pjrt_answer_true),
    PJRT_ENTRY(PJRT_DEVICE_HARDWARE_ID, get_device_id),
    PJRT_ENTRY(PJRT_DEVICE_MEMORIES, get_device_memories),
    PJRT_ENTRY(PJRT_DEVICE_DEFAULT_MEMORY, get_default_memory),
    PJRT_ENTRY(PJRT_MEMORY_ID, get_memory_id),
    PJRT_ENTRY(PJRT_MEMORY_KIND, get_memory_kind),
    PJRT_ENTRY(PJRT_MEMORY_KIND_ID, get_memory_kind_id),
    PJRT_ENTRY(PJRT_MEMORY_DEBUG_TEXT, get_memory_text),
    PJRT_ENTRY(PJRT_MEMORY_TEXT, get_memory_text),
    PJRT_ENTRY(PJRT_MEMORY_DEVICES, get_memory_devices),
    {0},
};
