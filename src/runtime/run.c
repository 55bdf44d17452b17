/* Runs a function on the caller's tensors. */
#include <mpfr.h>
#include <stdlib.h>

#include "base/environment.h"
#include "exec/map.h"
#include "infer/dialects/shape_values.h"
#include "ir/type_text.h"
#include "runtime/donation.h"
#include "runtime/programs.h"
#include "tensor/layout.h"

hloref_error *hloref_function_prepare(const hloref_function *function, hloref_context *context)
{
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hlo_entry_point entry;
    hloref_error *error = hlo_literal_entry(function, context, &entry);
    hlo_environment_leave(&saved);
    return error;
}

hloref_error *hlo_check_argument(const hloref_function *function, size_t index,
                                 const hlo_value *tensor)
{
    const hlo_type *type = function->arguments.types.items[index];
    const char *name = hloref_function_argument_name(function, index);
    if (!tensor)
        return hlo_invalid("argument %zu, %.200s%sa %s, has no input", index, name ? name : "",
                           name ? ", " : "", HLO_TYPE_TEXT(type));
    if (!hlo_type_is_shaped(type))
        return hlo_unsupported("argument %zu has the type %s, which is not supported", index,
                               HLO_TYPE_TEXT(type));
    if (hlo_type_admits(type, tensor))
        return NULL;
    return hlo_invalid("the input for argument %zu has the wrong %s: it is %s, but must be %s",
                       index, tensor->element == type->element ? "shape" : "element type",
                       HLO_VALUE_TYPE_TEXT(tensor), HLO_TYPE_TEXT(type));
}

/* Builds a value of each type from the next inputs. What it made stays in `values` on failure. */
static hloref_error *assemble(const hloref_context *context, hlo_types types,
                              hlo_value *const **next_input, hlo_value *values[]);

static hloref_error *assemble_tuple(const hloref_context *context, hlo_types members,
                                    hlo_value *const **next_input, hlo_value **out_tuple)
{
    hlo_value **values = calloc((size_t)members.count + 1, sizeof *values);
    if (!values)
        return hlo_out_of_memory();
    hloref_error *error = assemble(context, members, next_input, values);
    if (!error)
        error = hlo_tuple_create(members.count, values, out_tuple);
    hlo_values_release(values, members.count);
    free(values);
    return error;
}

static hloref_error *assemble(const hloref_context *context, hlo_types types,
                              hlo_value *const **next_input, hlo_value *values[])
{
    for (int i = 0; i < types.count; i++) {
        const hlo_type *type = types.items[i];
        if (type->kind == HLO_TOKEN) {
            values[i] = hlo_token();
        } else if (type->kind == HLO_TUPLE) {
            HLO_TRY(assemble_tuple(context, type->members, next_input, &values[i]));
        } else {
            hlo_value *input = *(*next_input)++;
            const hlo_element element = hlo_type_is_shaped(type) ? type->element : input->element;
            /* A memref is written in place, and the caller's memory must not be. */
            if (type->kind == HLO_MEMREF && element == input->element)
                HLO_TRY(hlo_tensor_copy(context->heap, input, &values[i]));
            else
                HLO_TRY(hlo_tensor_convert(context, input, element, &values[i]));
        }
    }
    return NULL;
}

/* A return may give a more dynamic type than the function declares. */
static hloref_error *check_results(hlo_types types, hlo_value *const values[])
{
    for (int i = 0; i < types.count; i++) {
        if (types.items[i]->kind == HLO_TUPLE)
            HLO_TRY(check_results(types.items[i]->members, values[i]->members));
        else if (hlo_may_hold_error(types.items[i]) && hlo_is_error_value(values[i]))
            return hlo_invalid("result %d is the error value, from a shape op that failed", i);
        else if (!hlo_type_admits(types.items[i], values[i]))
            return hlo_invalid("result %d is %s, whose shape is incompatible with the declared %s",
                               i, HLO_VALUE_TYPE_TEXT(values[i]), HLO_TYPE_TEXT(types.items[i]));
    }
    return NULL;
}

static void collect_leaves(hlo_value *const values[], int64_t count, hlo_value ***next_leaf)
{
    for (int64_t i = 0; i < count; i++) {
        if (values[i]->kind == HLO_TUPLE_VALUE)
            collect_leaves(values[i]->members, values[i]->count, next_leaf);
        else if (values[i]->kind != HLO_TOKEN_VALUE)
            *(*next_leaf)++ = hlo_value_retain(values[i]);
    }
}

/* Makes a result the caller's own, in its declared type. */
static hloref_error *detach(const hloref_context *context, const hlo_type *type, hlo_value **result)
{
    hlo_value *own;
    if ((*result)->element != type->element) {
        HLO_TRY(hlo_tensor_convert(context, *result, type->element, &own));
    } else if (hlo_tensor_is_unshared(*result)) {
        return NULL;
    } else {
        HLO_TRY(hlo_tensor_create(context->heap, type->element, (*result)->rank, (*result)->dims,
                                  &own));
        hlo_tensor_write(context->pool, own, 0, *result);
    }
    hlo_value_release(*result);
    *result = own;
    return NULL;
}

static hloref_error *check_inputs(const hloref_function *function, hlo_value *const inputs[],
                                  size_t count)
{
    if (count != hloref_function_argument_count(function))
        return hlo_invalid("@%.200s takes %d arguments, but the number of inputs is %zu",
                           function->ir->name, function->arguments.types.count, count);
    for (size_t i = 0; i < count; i++)
        HLO_TRY(hlo_check_argument(function, i, inputs[i]));
    return NULL;
}

static hloref_error *run(const hloref_function *function, hlo_run *state, hlo_run_mode mode,
                         hlo_value *const inputs[], const bool donated[], size_t input_count,
                         hlo_value *out_results[])
{
    const hloref_context *context = state->context;
    hlo_entry_point entry;
    HLO_TRY(hlo_literal_entry(function, context, &entry));
    const hlo_function *ir = entry.function;
    HLO_TRY(check_inputs(function, inputs, input_count));

    const hlo_types leaf_types = function->results.types;
    const int value_count = ir->arguments.count + ir->results.count;
    hlo_value **arguments =
        calloc((size_t)value_count + (size_t)leaf_types.count + input_count + 1, sizeof *arguments);
    if (!arguments)
        return hlo_out_of_memory();
    hlo_value **results = arguments + ir->arguments.count, **leaves = arguments + value_count;
    hlo_value **lent = leaves + leaf_types.count;

    hloref_error *error = hlo_lend_inputs(inputs, donated, input_count, lent);
    if (!error)
        error = assemble(context, ir->arguments, &(hlo_value *const *){lent}, arguments);
    hlo_values_release(lent, (int)input_count);
    if (!error && mode == HLO_RUN_OPTIMIZED)
        error = hlo_optimize_entry(function, context, arguments, &entry);
    state->program = entry.program;
    state->keeps_written_order = mode == HLO_RUN_IN_WRITTEN_ORDER;
    if (!error)
        error = hlo_run_function(state, entry.function, arguments, results);
    if (!error)
        error = check_results(ir->results, results);
    if (!error)
        collect_leaves(results, ir->results.count, &(hlo_value **){leaves});
    hlo_values_release(arguments, value_count);
    for (int i = 0; i < leaf_types.count && !error; i++)
        error = detach(context, leaf_types.items[i], &leaves[i]);
    for (int i = 0; i < leaf_types.count && !error; i++)
        error = hlo_settle_loan(context->heap, inputs, donated, input_count, &leaves[i]);
    if (!error)
        error = hlo_check_interrupt(context->pool);
    for (int i = 0; i < leaf_types.count; i++) {
        if (error)
            hlo_value_release(leaves[i]);
        else
            out_results[i] = leaves[i];
    }
    free(arguments);
    return error;
}

static hloref_error *enter_run(const hloref_function *function, const hloref_context *context,
                               hlo_run_mode mode, const hlo_observer *observer,
                               hlo_value *const inputs[], const bool donated[], size_t input_count,
                               hlo_value *out_results[])
{
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hlo_pool pool =
        hlo_pool_interruptible(context->pool, context->interrupter, context->interrupter_data);
    hloref_context interruptible;
    if (context->interrupter) {
        interruptible = *context;
        interruptible.pool = &pool;
        interruptible.interrupter = NULL; /* a run within this one shares its pool */
        context = &interruptible;
    }
    hloref_error *error = run(function, &(hlo_run){.context = context, .observer = observer}, mode,
                              inputs, donated, input_count, out_results);
    /* The caller's thread may end without our knowing. */
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    hlo_environment_leave(&saved);
    return error;
}

hloref_error *hlo_run_watched(const hloref_function *function, const hloref_context *context,
                              hlo_run_mode mode, const hlo_observer *observer,
                              hlo_value *const inputs[], size_t input_count,
                              hlo_value *out_results[])
{
    return enter_run(function, context, mode, observer, inputs, NULL, input_count, out_results);
}

hloref_error *hloref_function_run_donating(const hloref_function *function, hloref_context *context,
                                           hloref_tensor *const inputs[], const bool donated[],
                                           size_t input_count, hloref_tensor *out_results[])
{
    return enter_run(function, context, hlo_default_run_mode(context), NULL, inputs, donated,
                     input_count, out_results);
}

hloref_error *hloref_function_run(const hloref_function *function, hloref_context *context,
                                  hloref_tensor *const inputs[], size_t input_count,
                                  hloref_tensor *out_results[])
{
    return hlo_run_watched(function, context, hlo_default_run_mode(context), NULL, inputs,
                           input_count, out_results);
}
