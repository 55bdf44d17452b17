#include "pjrt/program.h"

#include <stdlib.h>
#include <string.h>

#include "pjrt/element_types.h"
#include "pjrt/messages.h"

static void free_port_list(pjrt_port_list *list)
{
    for (size_t i = 0; list->shardings && i < list->count; i++)
        free(list->shardings[i]);
    free(list->types);
    free(list->ranks);
    free(list->shard_dims);
    free(list->memory_kinds);
    free(list->memory_names);
    free(list->memory_name_lengths);
    free(list->shardings);
    free(list->sharding_sizes);
}

static void release_program(pjrt_program *program)
{
    if (!program || atomic_fetch_sub(&program->handles, 1) > 1)
        return;
    free_port_list(&program->arguments);
    free_port_list(&program->results);
    hloref_placement_free(program->placement);
    hloref_module_free(program->module);
    free(program->devices);
    free(program);
}

static pjrt_error *find_memory_kind(const char *name, int *out_kind)
{
    for (*out_kind = 0; *out_kind < PJRT_MEMORY_KINDS; ++*out_kind)
        if (!name || strcmp(name, pjrt_memory_kinds[*out_kind]) == 0)
            return NULL;
    return pjrt_fail(PJRT_UNIMPLEMENTED, "there is no memory of the kind '%.100s'", name);
}

static pjrt_error *list_ports(const hloref_port ports[], size_t count, size_t device_count,
                              pjrt_port_list *list)
{
    size_t dim_count = 0;
    for (size_t i = 0; i < count; i++)
        dim_count += (size_t)ports[i].type.shape.rank;
    *list = (pjrt_port_list){
        .count = count,
        .ports = ports,
        .types = calloc(count + 1, sizeof(int)),
        .ranks = calloc(count + 1, sizeof(size_t)),
        .shard_dims = calloc(dim_count + 1, sizeof(int64_t)),
        .memory_kinds = calloc(count + 1, sizeof(int)),
        .memory_names = calloc(count + 1, sizeof(char *)),
        .memory_name_lengths = calloc(count + 1, sizeof(size_t)),
        .shardings = calloc(count + 1, sizeof(char *)),
        .sharding_sizes = calloc(count + 1, sizeof(size_t)),
    };
    if (!list->types || !list->ranks || !list->shard_dims || !list->memory_kinds ||
        !list->memory_names || !list->memory_name_lengths || !list->shardings ||
        !list->sharding_sizes)
        return pjrt_out_of_memory();
    int64_t *next_dim = list->shard_dims;
    for (size_t i = 0; i < count; i++) {
        const hloref_port *port = &ports[i];
        list->types[i] = PJRT_TOKEN;
        if (port->type.element_type)
            PJRT_TRY(pjrt_number_of_type(port->type.element_type, &list->types[i]));
        list->ranks[i] = (size_t)port->type.shape.rank;
        for (int d = 0; d < port->type.shape.rank; d++)
            *next_dim++ = port->type.shape.dims[d] / port->parts[d];
        PJRT_TRY(find_memory_kind(port->memory_kind, &list->memory_kinds[i]));
        list->memory_names[i] = pjrt_memory_kinds[list->memory_kinds[i]];
        list->memory_name_lengths[i] = strlen(list->memory_names[i]);
        PJRT_TRY(
            pjrt_write_sharding(port, device_count, &list->shardings[i], &list->sharding_sizes[i]));
    }
    return NULL;
}

typedef struct {
    pjrt_header header;
    const pjrt_client *client;
    const struct {
        pjrt_header header;
        const char *bytes;
        size_t size;
        const char *format;
        size_t format_length;
    } * code;
    const char *options;
    size_t options_size;
    pjrt_program *program;
} compilation;

static pjrt_error *read_program(const compilation *request, pjrt_program *program)
{
    const int format_length = (int)request->code->format_length;
    if (format_length != strlen("mlir") ||
        memcmp(request->code->format, "mlir", format_length) != 0)
        return pjrt_fail(PJRT_UNIMPLEMENTED, "programs in the format '%.*s' are not supported",
                         format_length, request->code->format);
    PJRT_TRY(pjrt_read_devices(request->client, request->options, request->options_size,
                               &program->devices, &program->device_count));
    PJRT_TRY(pjrt_adopt(hloref_module_parse(request->code->bytes, request->code->size, "<program>",
                                            1, &program->module)));
    PJRT_TRY(pjrt_adopt(hloref_module_find_function(program->module, NULL, &program->function)));
    PJRT_TRY(pjrt_adopt(hloref_function_prepare(program->function, program->context)));
    PJRT_TRY(pjrt_adopt(
        hloref_function_place(program->function, program->device_count, &program->placement)));
    const hloref_placement *placement = program->placement;
    PJRT_TRY(list_ports(placement->arguments, placement->argument_count, program->device_count,
                        &program->arguments));
    return list_ports(placement->results, placement->result_count, program->device_count,
                      &program->results);
}

static pjrt_error *compile(compilation *request)
{
    pjrt_program *program = calloc(1, sizeof *program);
    if (!program)
        return pjrt_out_of_memory();
    program->handles = 1;
    program->context = request->client->context;
    pjrt_error *error = read_program(request, program);
    if (error)
        release_program(program);
    else
        request->program = program;
    return error;
}

static pjrt_error *free_handle(pjrt_request *request)
{
    release_program(request->self);
    return NULL;
}

static pjrt_error *get_another_handle(pjrt_pointer_query *query)
{
    ((pjrt_program *)query->self)->handles++;
    query->answer = query->self;
    return NULL;
}

static pjrt_error *delete_program(pjrt_request *request)
{
    ((pjrt_program *)request->self)->is_deleted = true;
    return NULL;
}

static pjrt_error *is_deleted(pjrt_bool_query *query)
{
    query->answer = ((const pjrt_program *)query->self)->is_deleted;
    return NULL;
}

static pjrt_error *get_name(pjrt_list_query *query)
{
    return pjrt_answer_text(query, ((const pjrt_program *)query->self)->placement->name);
}

static pjrt_error *get_replica_count(pjrt_size_query *query)
{
    query->answer = 1;
    return NULL;
}

static pjrt_error *get_partition_count(pjrt_size_query *query)
{
    query->answer = ((const pjrt_program *)query->self)->device_count;
    return NULL;
}

static pjrt_error *get_code_bytes(pjrt_size_query *query)
{
    query->answer = 0;
    return NULL;
}

static pjrt_error *get_devices(pjrt_list_query *query)
{
    const pjrt_program *program = query->self;
    return pjrt_answer_list(query, program->devices, program->device_count);
}

typedef struct {
    pjrt_header header;
    const pjrt_program *program;
    char *bytes;
    size_t size;
    void *owner;
    void (*free_owner)(void *owner);
} assignment_query;

static pjrt_error *get_assignment(assignment_query *query)
{
    PJRT_TRY(pjrt_write_assignment(query->program->devices, query->program->device_count,
                                   &query->bytes, &query->size));
    query->owner = query->bytes;
    query->free_owner = free;
    return NULL;
}

static const pjrt_port_list *results_of(const void *program)
{
    return &((const pjrt_program *)program)->results;
}

static pjrt_error *get_result_count(pjrt_size_query *query)
{
    query->answer = results_of(query->self)->count;
    return NULL;
}

static pjrt_error *get_result_types(pjrt_list_query *query)
{
    return pjrt_answer_list(query, results_of(query->self)->types, results_of(query->self)->count);
}

static pjrt_error *answer_lists(pjrt_lists_query *query, size_t count, const void *items,
                                const size_t *lengths)
{
    query->count = count;
    query->items = items;
    query->lengths = lengths;
    return NULL;
}

static pjrt_error *get_result_dims(pjrt_lists_query *query)
{
    const pjrt_port_list *list = results_of(query->self);
    return answer_lists(query, list->count, list->shard_dims, list->ranks);
}

static pjrt_error *get_result_memory_kinds(pjrt_lists_query *query)
{
    const pjrt_port_list *list = results_of(query->self);
    return answer_lists(query, list->count, list->memory_names, list->memory_name_lengths);
}

/* On one device, or for an empty list, a host expects no shardings. */
static pjrt_error *answer_shardings(pjrt_lists_query *query, const pjrt_port_list *list)
{
    const bool is_sharded = ((const pjrt_program *)query->self)->device_count > 1 && list->count;
    return answer_lists(query, list->count, is_sharded ? list->shardings : NULL,
                        is_sharded ? list->sharding_sizes : NULL);
}

static pjrt_error *get_argument_shardings(pjrt_lists_query *query)
{
    return answer_shardings(query, &((const pjrt_program *)query->self)->arguments);
}

static pjrt_error *get_result_shardings(pjrt_lists_query *query)
{
    return answer_shardings(query, results_of(query->self));
}

enum { SHARDING_EXTENSION = 19 };

const struct pjrt_sharding_extension {
    size_t bytes;
    int kind;
    const void *next;
    pjrt_error *(*of_arguments)(pjrt_lists_query *query);
    pjrt_error *(*of_results)(pjrt_lists_query *query);
} pjrt_sharding_extension = {sizeof pjrt_sharding_extension, SHARDING_EXTENSION, NULL,
                             get_argument_shardings, get_result_shardings};

const pjrt_entry pjrt_program_entries[] = {
    PJRT_ENTRY(PJRT_CLIENT_COMPILE, compile),
    PJRT_ENTRY(PJRT_LOADED_FREE, free_handle),
    PJRT_ENTRY(PJRT_LOADED_PROGRAM, get_another_handle),
    PJRT_ENTRY(PJRT_LOADED_DELETE, delete_program),
    PJRT_ENTRY(PJRT_LOADED_IS_DELETED, is_deleted),
    PJRT_ENTRY(PJRT_LOADED_DEVICES, get_devices),
    PJRT_ENTRY(PJRT_LOADED_ASSIGNMENT, get_assignment),
    PJRT_ENTRY(PJRT_PROGRAM_FREE, free_handle),
    PJRT_ENTRY(PJRT_PROGRAM_NAME, get_name),
    PJRT_ENTRY(PJRT_PROGRAM_REPLICA_COUNT, get_replica_count),
    PJRT_ENTRY(PJRT_PROGRAM_PARTITION_COUNT, get_partition_count),
    PJRT_ENTRY(PJRT_PROGRAM_CODE_BYTES, get_code_bytes),
    PJRT_ENTRY(PJRT_PROGRAM_RESULT_COUNT, get_result_count),
    PJRT_ENTRY(PJRT_PROGRAM_RESULT_TYPES, get_result_types),
    PJRT_ENTRY(PJRT_PROGRAM_RESULT_DIMS, get_result_dims),
    PJRT_ENTRY(PJRT_PROGRAM_RESULT_MEMORY_KINDS, get_result_memory_kinds),
    {0},
};
