/* Runs a program. The host gives each device its shard of every argument. They are joined, the
 * function runs once on whole tensors, and its results are cut again. */
#include <assert.h>
#include <stdlib.h>

#include "pjrt/buffer.h"
#include "pjrt/element_types.h"
#include "pjrt/program.h"

/* Working in less memory than this saves less than the lending costs. */
enum { LEAST_LENT_BYTES = 4096 };

typedef struct {
    pjrt_header header;
    const pjrt_program *program;
    const struct {
        pjrt_header header;
        const void *send_callbacks, *receive_callbacks;
        size_t send_count, receive_count;
        int launch_id;
        const int64_t *retained; /* the arguments that must not be donated */
        size_t retained_count;
    } * options;
    pjrt_buffer *const *const *arguments; /* by device */
    size_t device_count, argument_count;
    pjrt_buffer **const *results;
    void **events;            /* may be NULL */
    pjrt_device *only_device; /* NULL for the program's own */
} execution;

/* The lists of inputs and outputs leave out tokens. */
typedef struct {
    const execution *request;
    const pjrt_program *program;
    pjrt_storage **held; /* by argument, then by device */
    hloref_tensor **shards, **inputs, **outputs;
    hloref_tensor **joined; /* by argument */
    bool *is_lent;
    size_t input_count;
} run;

static bool is_donated(const run *self, size_t argument)
{
    if (!self->program->arguments.ports[argument].is_donated)
        return false;
    for (size_t i = 0; i < self->request->options->retained_count; i++)
        if (self->request->options->retained[i] == (int64_t)argument)
            return false;
    return true;
}

/* Where every device has the whole, the first stands for all. */
static pjrt_error *hold_arguments(run *self)
{
    const size_t devices = self->program->device_count;
    for (size_t i = 0; i < self->program->arguments.count; i++) {
        const hloref_port *port = &self->program->arguments.ports[i];
        const size_t count = !port->type.element_type ? 0 : port->shard_count > 1 ? devices : 1;
        for (size_t device = 0; device < count; device++)
            PJRT_TRY(pjrt_buffer_hold(self->request->arguments[device][i],
                                      &self->held[i * devices + device]));
    }
    return NULL;
}

static pjrt_error *join_arguments(run *self)
{
    const size_t devices = self->program->device_count;
    for (size_t i = 0; i < self->program->arguments.count; i++) {
        const hloref_port *port = &self->program->arguments.ports[i];
        if (port->shard_count == 1)
            continue;
        for (size_t device = 0; device < devices; device++) {
            const pjrt_storage *shard = self->held[i * devices + device];
            assert(shard);
            self->shards[port->shard_of_device[device]] = shard->tensor;
        }
        PJRT_TRY(pjrt_adopt(
            hloref_tensor_join(port, self->shards, self->program->context, &self->joined[i])));
    }
    return NULL;
}

/* A donated buffer is deleted in any case, but written only if nothing else sees its storage. */
static void choose_inputs(run *self)
{
    const size_t devices = self->program->device_count;
    for (size_t i = 0; i < self->program->arguments.count; i++) {
        const pjrt_storage *storage = self->held[i * devices];
        if (!storage)
            continue;
        const bool donates = is_donated(self, i);
        for (size_t device = 0; donates && device < devices; device++)
            pjrt_buffer_delete(self->request->arguments[device][i]);
        const bool is_own = self->joined[i] || (donates && storage->holders == 1);
        self->is_lent[self->input_count] = is_own && storage->bytes >= LEAST_LENT_BYTES;
        self->inputs[self->input_count++] = self->joined[i]            ? self->joined[i]
                                            : is_own || !storage->kept ? storage->tensor
                                                                       : storage->kept;
    }
}

static pjrt_memory *result_memory(const run *self, size_t result, size_t device)
{
    pjrt_device *only = self->request->only_device;
    return &(only ? only : self->program->devices[device])
                ->memories[self->program->results.memory_kinds[result]];
}

/* Takes over the tensor, and gives it to every device that has this shard. */
static pjrt_error *deliver_shard(const run *self, size_t result, size_t shard, int type,
                                 hloref_tensor *tensor)
{
    const hloref_port *port = &self->program->results.ports[result];
    pjrt_storage *storage = NULL;
    pjrt_error *error = pjrt_storage_create(tensor, type, &storage);
    for (size_t device = 0; !error && device < self->program->device_count; device++)
        if (port->shard_of_device[device] == shard)
            error = pjrt_buffer_create(storage, type, result_memory(self, result, device),
                                       &self->request->results[device][result]);
    pjrt_storage_release(storage);
    return error;
}

static pjrt_error *deliver_results(run *self)
{
    hloref_tensor **output = self->outputs;
    for (size_t i = 0; i < self->program->results.count; i++) {
        const hloref_port *port = &self->program->results.ports[i];
        const int type = self->program->results.types[i];
        hloref_tensor *shard;
        if (type == PJRT_TOKEN) { /* which hosts hold as an empty array */
            PJRT_TRY(pjrt_adopt(hloref_tensor_wrap("i1", 1, (int64_t[]){0}, NULL, NULL, &shard)));
            PJRT_TRY(deliver_shard(self, i, 0, PJRT_BOOL, shard));
        } else if (port->shard_count == 1) {
            shard = *output;
            *output++ = NULL;
            PJRT_TRY(deliver_shard(self, i, 0, type, shard));
        } else {
            for (size_t index = 0; index < port->shard_count; index++) {
                PJRT_TRY(pjrt_adopt(
                    hloref_tensor_cut(port, *output, index, self->program->context, &shard)));
                PJRT_TRY(deliver_shard(self, i, index, type, shard));
            }
            output++;
        }
    }
    return NULL;
}

static pjrt_error *run_program(run *self)
{
    PJRT_TRY(hold_arguments(self));
    PJRT_TRY(join_arguments(self));
    choose_inputs(self);
    PJRT_TRY(pjrt_adopt(
        hloref_function_run_donating(self->program->function, self->program->context, self->inputs,
                                     self->is_lent, self->input_count, self->outputs)));
    return deliver_results(self);
}

static pjrt_error *check_request(const execution *request)
{
    const pjrt_program *program = request->program;
    if (program->is_deleted)
        return pjrt_fail(PJRT_FAILED_PRECONDITION, "the program has been deleted");
    if (request->device_count != program->device_count)
        return pjrt_fail(PJRT_INVALID_ARGUMENT, "the program runs on %zu devices, not on %zu",
                         program->device_count, request->device_count);
    if (request->argument_count != program->arguments.count)
        return pjrt_fail(PJRT_INVALID_ARGUMENT, "the program takes %zu arguments, not %zu",
                         program->arguments.count, request->argument_count);
    if (request->options->send_count || request->options->receive_count)
        return pjrt_fail(PJRT_UNIMPLEMENTED, "callbacks for send and recv are not supported");
    return NULL;
}

static pjrt_error *execute(execution *request)
{
    PJRT_TRY(check_request(request));
    const pjrt_program *program = request->program;
    const size_t devices = program->device_count, arguments = program->arguments.count,
                 results = program->results.count;
    /* One block holds all the lists, since small programs feel each allocation. */
    void **block = calloc(arguments * (devices + 3) + devices + results, sizeof *block);
    if (!block)
        return pjrt_out_of_memory();
    run self = {.request = request, .program = program, .held = (pjrt_storage **)block};
    self.shards = (hloref_tensor **)(self.held + arguments * devices);
    self.inputs = self.shards + devices;
    self.joined = self.inputs + arguments;
    self.outputs = self.joined + arguments;
    self.is_lent = (bool *)(self.outputs + results);

    for (size_t device = 0; device < devices; device++)
        for (size_t i = 0; i < results; i++)
            request->results[device][i] = NULL;
    pjrt_error *error = run_program(&self);
    for (size_t device = 0; device < devices; device++) {
        for (size_t i = 0; error && i < results; i++)
            pjrt_buffer_free(request->results[device][i]);
        if (!error && request->events)
            request->events[device] = pjrt_ready_event();
    }
    for (size_t i = 0; i < arguments * devices; i++)
        pjrt_storage_release(self.held[i]);
    for (size_t i = 0; i < arguments; i++)
        hloref_tensor_free(self.joined[i]);
    for (size_t i = 0; i < results; i++)
        hloref_tensor_free(self.outputs[i]);
    free(block);
    return error;
}

const pjrt_entry pjrt_execution_entries[] = {
    PJRT_ENTRY(PJRT_LOADED_EXECUTE, execute),
    {0},
};
