/* Custom calls that the host's code runs: the user's own targets, and JAX's callbacks. */
#include "ops/control/host_calls.h"

#include <string.h>

#include "exec/handlers.h"
#include "exec/world.h"
#include "infer/infer.h"
#include "ir/assembly.h"
#include "ops/control/call_options.h"
#include "ops/registry.h"
#include "tensor/layout.h"

typedef struct {
    hloref_call call; /* comes first, since a handler's pointer to it stands for the whole */
    hlo_step *step;
    hlo_arena arena;
    hlo_types result_types;
    hlo_value **operands, **results;
    int operand_count;
} host_call;

static void add_operands(host_call *self, hlo_value *const values[], int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        if (values[i]->kind == HLO_TUPLE_VALUE)
            add_operands(self, values[i]->members, values[i]->count);
        if (values[i]->kind != HLO_TENSOR_VALUE)
            continue;
        HLO_APPEND(&self->arena, self->operands, self->operand_count, NULL);
        hloref_error *error = hlo_tensor_row_major(self->step->context->heap, values[i],
                                                   &self->operands[self->operand_count - 1]);
        if (error)
            hlo_arena_abandon(&self->arena, error);
    }
}

static void add_result_types(host_call *self, const hlo_type *const types[], int count)
{
    for (int i = 0; i < count; i++) {
        if (types[i]->kind == HLO_TUPLE)
            add_result_types(self, types[i]->members.items, types[i]->members.count);
        else if (types[i]->kind == HLO_TENSOR)
            HLO_APPEND(&self->arena, self->result_types.items, self->result_types.count, types[i]);
        else if (types[i]->kind != HLO_TOKEN)
            hlo_arena_abandon(&self->arena, hlo_unsupported("a handler cannot give a %s",
                                                            HLO_TYPE_TEXT(types[i])));
    }
}

static void describe_call(void *data)
{
    host_call *self = data;
    const hlo_op *op = self->step->op;
    add_operands(self, self->step->operands, op->operands.count);
    add_result_types(self, self->step->types, op->results.count);
    const int count = self->result_types.count;
    self->results = HLO_NEW(&self->arena, hlo_value *, count);
    hloref_tensor_type *types = HLO_NEW(&self->arena, hloref_tensor_type, count);
    for (int i = 0; i < count; i++) {
        const hlo_type *type = self->result_types.items[i];
        types[i] = (hloref_tensor_type){hlo_elements[type->element].name, {.rank = type->rank}};
        memcpy(types[i].shape.dims, type->dims, sizeof type->dims);
    }
    self->call = (hloref_call){.target = hlo_call_target(op),
                               .line = op->place.line,
                               .process = self->step->run->process,
                               .operands = (const hloref_tensor *const *)self->operands,
                               .operand_count = (size_t)self->operand_count,
                               .result_types = types,
                               .result_count = (size_t)count,
                               .options = hlo_call_options(&self->arena, op)};
}

static hloref_error *replace_result(const host_call *self, size_t index, int rank,
                                    const int64_t *dims)
{
    hlo_values_release(&self->results[index], 1);
    return hlo_tensor_create(self->step->context->heap, self->result_types.items[index]->element,
                             rank, dims, &self->results[index]);
}

hloref_error *hloref_call_create_result(const hloref_call *call, size_t index, void **out_data)
{
    const host_call *self = (const host_call *)call;
    HLO_REQUIRE(index < call->result_count, "there is no result %zu", index);
    const hlo_type *type = self->result_types.items[index];
    HLO_REQUIRE(hlo_type_is_static(type), "result %zu is a %s, whose shape is not static", index,
                HLO_TYPE_TEXT(type));
    HLO_TRY(replace_result(self, index, type->rank, type->dims));
    *out_data = memset(self->results[index]->data, 0, hlo_tensor_bytes(self->results[index]));
    return NULL;
}

hloref_error *hloref_call_set_result(const hloref_call *call, size_t index,
                                     const hloref_tensor *tensor)
{
    const host_call *self = (const host_call *)call;
    HLO_REQUIRE(index < call->result_count, "there is no result %zu", index);
    const hlo_type *type = self->result_types.items[index];
    HLO_REQUIRE(hlo_type_admits(type, tensor), "result %zu is %s, but must be %s", index,
                HLO_VALUE_TYPE_TEXT(tensor), HLO_TYPE_TEXT(type));
    HLO_TRY(replace_result(self, index, tensor->rank, tensor->dims));
    hlo_tensor_read(tensor, self->results[index]->data);
    return NULL;
}

hloref_error *hloref_error_create(hloref_status status, const char *message)
{
    const bool is_failure = status > HLOREF_OK && status <= HLOREF_LIMIT;
    return hlo_error(is_failure ? status : HLOREF_INVALID, "%s", message);
}

/* An error from a run that the handler has started is about another program's lines. */
static hloref_error *adopt_error(const host_call *self, hloref_error *error)
{
    if (!error || error == hlo_out_of_memory())
        return error;
    hloref_error *own = hlo_error(error->status, "@%s: %s", self->call.target, error->message);
    hloref_error_free(error);
    return own;
}

static hloref_error *call_handler(host_call *self, hlo_handler handler)
{
    hlo_environment *suspended = hlo_callback_begin();
    hloref_error *error = handler.function(handler.data, &self->call);
    hlo_callback_end(suspended);
    for (size_t i = 0; i < self->call.result_count && !error; i++)
        if (!self->results[i])
            error = hlo_invalid("the handler gave no result %zu", i);
    return adopt_error(self, error);
}

/* A callback that gives nothing, such as a print, changes no value. */
static hloref_error *go_without_handler(const host_call *self)
{
    const hlo_op *op = self->step->op;
    HLO_TRY(hlo_require_handler(self->step->context, op));
    if (self->call.result_count)
        return hlo_unsupported("the host callback @%s was reached, and its results come from code "
                               "that is not in the program",
                               self->call.target);
    return hlo_note_once(self->step->run, op, "skipped a host callback, which has no results");
}

/* The conversions that --precision adds around the op do not reach into tuples. */
static hloref_error *check_declared_types(const hlo_step *step)
{
    const hlo_op *op = step->op;
    bool has_tuple = false;
    for (int i = 0; i < op->operands.count; i++)
        has_tuple |= hlo_operand_type(op, i)->kind == HLO_TUPLE;
    for (int i = 0; i < op->results.count; i++)
        has_tuple |= hlo_result_type(op, i)->kind == HLO_TUPLE;
    HLO_REQUIRE_MEANING(!has_tuple || !step->context->computes_in_f64,
                        "a handler cannot take or give tuples with precision f64");
    return NULL;
}

static hloref_error *run_call(host_call *self)
{
    hlo_step *step = self->step;
    HLO_TRY(hlo_arena_run(&self->arena, describe_call, self));
    const hlo_handler handler = hlo_find_handler(step->context, step->op);
    if (handler.function)
        HLO_TRY(check_declared_types(step));
    HLO_TRY(handler.function ? call_handler(self, handler) : go_without_handler(self));
    hlo_value *const *next_leaf = self->results;
    for (int i = 0; i < step->op->results.count; i++)
        HLO_TRY(hlo_assemble_value(step->types[i], &next_leaf, &step->results[i]));
    return NULL;
}

hloref_error *hlo_eval_host_call(hlo_step *step)
{
    host_call self = {.step = step};
    hloref_error *error = run_call(&self);
    hlo_values_release(self.operands, self.operand_count);
    hlo_values_release(self.results, (int)self.call.result_count);
    hlo_arena_free(&self.arena);
    return error;
}

#define HOST_CALLBACK(target)                                                                  \
    HLO_OP(target, HLO_CALL_TARGET, HLO_AT_LEAST(0), HLO_AT_LEAST(0)),                         \
        .traits =                                                                              \
            HLO_ANY_TYPES | HLO_QUANTIZED | HLO_SIDE_EFFECT | HLO_EXACT_TYPE | HLO_CALLS_HOST, \
        .infer = hlo_infer_declared, .eval = hlo_eval_host_call,                               \
        .summary = "A host callback: skipped if it has no results"

const hlo_op_def hlo_host_call_ops[] = {
    {HOST_CALLBACK("xla_python_cpu_callback")},
    {HOST_CALLBACK("xla_python_gpu_callback")},
    {HOST_CALLBACK("xla_ffi_python_cpu_callback")},
    {HOST_CALLBACK("xla_ffi_python_gpu_callback")},
    {HOST_CALLBACK("xla_ffi_partitioned_python_cpu_callback")},
    {HOST_CALLBACK("xla_ffi_partitioned_python_gpu_callback")},
    {HOST_CALLBACK("xla_buffer_python_cpu_callback")},
    {HOST_CALLBACK("xla_buffer_python_gpu_callback")},
    {0},
};
