#include "exec/execute.h"

#include <stdlib.h>
#include <string.h>

#include "base/stack.h"
#include "exec/map.h"
#include "exec/op_tiles.h"
#include "exec/sequence.h"
#include "exec/world.h"
#include "infer/infer.h"
#include "ir/roles.h"

static void store(hlo_value **slot, hlo_value **from)
{
    if (*slot)
        hlo_value_release(*slot);
    *slot = *from;
    *from = NULL;
}

/* Stores values under their SSA names, once they are seen to have the declared types. */
static hloref_error *define(hlo_value **slots, const char *what, hlo_ssas names, hlo_value **values)
{
    for (int i = 0; i < names.count; i++) {
        HLO_REQUIRE(hlo_type_admits(names.items[i]->type, values[i]),
                    "%s %d is %s, whose shape is incompatible with the declared %s", what, i,
                    HLO_VALUE_TYPE_TEXT(values[i]), HLO_TYPE_TEXT(names.items[i]->type));
        store(&slots[names.items[i]->slot], &values[i]);
    }
    return NULL;
}

static hloref_error *fetch_operands(hlo_step *step)
{
    const hlo_ssas operands = step->op->operands;
    for (int i = 0; i < operands.count; i++) {
        hlo_value **slot = &step->slots[operands.items[i]->slot];
        HLO_REQUIRE(*slot, "operand %d is used on a path that does not define it", i);
        step->operands[i] = step->plan->is_last_use[i] ? *slot : hlo_value_retain(*slot);
        if (step->plan->is_last_use[i])
            *slot = NULL;
    }
    return NULL;
}

static hloref_error *evaluate(hlo_step *step)
{
    hloref_error *error = step->plan->tiles     ? hlo_eval_elementwise(step)
                          : step->op->def->eval ? step->op->def->eval(step)
                                                : NULL;
    /* An op that gave up has no results, and any fault that it found may come of that. */
    if (!step->context->pool->is_interrupted || hloref_error_status(error) == HLOREF_LIMIT)
        return error;
    hloref_error_free(error);
    return hlo_check_interrupt(step->context->pool);
}

/* Infers the results' types from the operands' actual shapes first. */
static hloref_error *evaluate_dynamic(hlo_step *step)
{
    const hlo_op *op = step->op;
    const size_t count = (size_t)op->operands.count + (size_t)op->results.count;
    hlo_type *types = malloc((count + 1) * (sizeof *types + sizeof(hlo_type *)));
    if (!types)
        return hlo_out_of_memory();
    const hlo_type **pointers = (const hlo_type **)(types + count);
    for (size_t i = 0; i < count; i++)
        pointers[i] = &types[i];
    for (int i = 0; i < op->operands.count; i++) {
        types[i] = *hlo_operand_type(op, i);
        if (hlo_type_is_shaped(&types[i]))
            hlo_type_set_shape(&types[i], step->operands[i]->rank, step->operands[i]->dims);
    }
    step->types = pointers + op->operands.count;
    hloref_error *error = hlo_infer(op, pointers, step->operands, types + op->operands.count);
    if (!error)
        error = evaluate(step);
    free(types);
    return error;
}

hloref_error *hlo_evaluate_again(const hlo_step *step, hlo_value *operands[], hlo_value *results[])
{
    hlo_step again = *step;
    again.operands = operands;
    again.results = results;
    return evaluate_dynamic(&again);
}

hloref_error *hlo_evaluate_alone(const hloref_context *context, const hlo_op *op,
                                 hlo_value *operands[], hlo_value *results[])
{
    if (hlo_should_stop(context->pool, 0))
        return hlo_check_interrupt(context->pool);
    hlo_tiler tiler;
    const int64_t *mappings[HLO_MAX_ELEMENTWISE_OPERANDS];
    hlo_planned_op planned = {.op = op, .mappings = mappings};
    if (op->def->tile) {
        planned.tiles = hlo_tile_op(&tiler, op, context->flushes_denormals);
        for (int i = 0; i < op->operands.count; i++)
            mappings[i] = hlo_operand_mapping(op, i);
    }
    return evaluate_dynamic(&(hlo_step){.op = op,
                                        .context = context,
                                        .operands = operands,
                                        .results = results,
                                        .run = &(hlo_run){.context = context},
                                        .plan = &planned});
}

enum { LARGE_COUNT = 4096 }; /* an op on so many elements is no short turn of a loop */

/* Leaves a terminator's operands in place, for the caller to pass on. */
static hloref_error *run_op(hlo_step *step, const hlo_planned_op *planned)
{
    const hlo_op *op = step->op = planned->op;
    step->plan = planned;
    step->types = planned->result_types;
    step->operands = step->scratch + planned->scratch;
    step->results = step->operands + op->operands.count;
    if (++step->run->steps > step->context->max_steps)
        return hlo_limit("the run has reached its limit of %" PRIu64 " steps (--max-steps)",
                         step->context->max_steps);

    HLO_TRY(fetch_operands(step));
    const bool is_large = op->operands.count && step->operands[0]->count >= LARGE_COUNT;
    if (hlo_should_stop(step->context->pool, is_large ? 0 : (int64_t)step->run->steps))
        return hlo_check_interrupt(step->context->pool);
    const hlo_observer *observer = step->run->observer;
    if (observer)
        HLO_TRY(observer->before(observer->data, step));
    HLO_TRY(planned->is_static ? evaluate(step) : evaluate_dynamic(step));
    step->types = planned->result_types;
    if (observer)
        HLO_TRY(observer->after(observer->data, step));
    if (op->next)
        hlo_values_release(step->operands, op->operands.count);
    HLO_TRY(define(step->slots, "result", op->results, step->results));
    for (int i = 0; i < planned->dead_slot_count; i++)
        hlo_values_release(&step->slots[planned->dead_slots[i].slot], 1);
    return NULL;
}

/* Ops run one by one where they are observed, or where one of them would be the last allowed. */
static bool may_run_whole(const hlo_step *step, const hlo_sequence *sequence)
{
    return sequence && !step->run->observer &&
           step->run->steps + (uint64_t)sequence->op_count <= step->context->max_steps;
}

static hloref_error *run_sequence(const hlo_step *step, const hlo_sequence *sequence)
{
    step->run->steps += (uint64_t)sequence->op_count;
    /* It asks if any of its ops would have. */
    const bool asks = step->run->steps % HLO_SHORT_TURNS < (uint64_t)sequence->op_count;
    if (hlo_should_stop(step->context->pool, !asks))
        return hlo_check_interrupt(step->context->pool);
    return hlo_run_sequence(sequence, step->context, step->slots);
}

static hloref_error *branch(hlo_step *step)
{
    const hlo_op *op = step->op;
    int first = op->operands.count;
    for (int s = op->successor_count - 1; s >= step->successor; s--)
        first -= op->successors[s]->arguments.count;
    HLO_TRY(define(step->slots, "argument", op->successors[step->successor]->arguments,
                   step->operands + first));
    hlo_values_release(step->operands, op->operands.count);
    return NULL;
}

/* After a failure, values stay in the frame until the function releases all of it. */
static hloref_error *run_blocks(hlo_step *step, const hlo_planned_region *region,
                                hlo_value *out_results[])
{
    for (const hlo_planned_op *planned = region->blocks[0].ops;;) {
        const hlo_op *op = planned->op;
        if (may_run_whole(step, planned->sequence)) {
            hloref_error *error = run_sequence(step, planned->sequence);
            if (error)
                return hlo_error_in_op(error, op);
            planned += planned->sequence->op_count;
            continue;
        }
        step->successor = 0;
        hloref_error *error = run_op(step, planned++);
        if (!error && op->successor_count) {
            error = branch(step);
            planned = region->blocks[op->successors[step->successor]->index].ops;
        }
        if (error)
            return hlo_error_in_op(error, op);
        if (!op->next && !op->successor_count)
            break;
    }
    for (int i = 0; i < step->op->operands.count; i++) {
        out_results[i] = step->operands[i];
        step->operands[i] = NULL;
    }
    return NULL;
}

static hloref_error *enter_region(hlo_step step, const hlo_planned_region *region,
                                  hlo_value *arguments[], hlo_value *out_results[])
{
    const hlo_ssas names = region->blocks[0].block->arguments;
    hloref_error *error = hlo_check_stack();
    if (!error)
        error = define(step.slots, "argument", names, arguments);
    if (error) {
        hlo_values_release(arguments, names.count);
        return error;
    }
    return run_blocks(&step, region, out_results);
}

hloref_error *hlo_run_region(const hlo_step *step, int index, hlo_value *arguments[],
                             hlo_value *out_results[])
{
    const hlo_planned_op *planned = step->plan;
    for (int i = 0; i < planned->dead_slot_count && hlo_runs_one_region_once(step->op); i++)
        if (!(planned->dead_slots[i].users >> index % 64 & 1))
            hlo_values_release(&step->slots[planned->dead_slots[i].slot], 1);
    return enter_region(*step, &planned->regions[index], arguments, out_results);
}

static hloref_error *run_in_new_frame(hlo_run *run, const hlo_plan *plan,
                                      const hlo_planned_region *region, hlo_value *arguments[],
                                      hlo_value *out_results[])
{
    const int count = plan->slot_count + plan->scratch_count;
    const bool is_too_deep = run->call_depth == HLO_MAX_CALL_DEPTH;
    hlo_value **frame = is_too_deep ? NULL : calloc((size_t)count + 1, sizeof *frame);
    if (!frame) {
        hlo_values_release(arguments, region->blocks[0].block->arguments.count);
        return is_too_deep ? hlo_limit("the call depth is over the limit of %d", HLO_MAX_CALL_DEPTH)
                           : hlo_out_of_memory();
    }
    if (plan->first_slots)
        memcpy(frame, plan->first_slots, (size_t)plan->slot_count * sizeof *frame);
    const hlo_step step = {
        .context = run->context, .run = run, .slots = frame, .scratch = frame + plan->slot_count};
    run->call_depth++;
    hloref_error *error = enter_region(step, region, arguments, out_results);
    if (--run->call_depth == 0) {
        hlo_world_free(run->world);
        run->world = NULL;
    }
    hlo_values_release(frame, count);
    free(frame);
    return error;
}

hloref_error *hlo_run_function(hlo_run *run, const hlo_function *function, hlo_value *arguments[],
                               hlo_value *out_results[])
{
    const hlo_plan *plan = hlo_program_plan(run->program, function);
    return run_in_new_frame(run, plan, run->keeps_written_order ? &plan->written_body : &plan->body,
                            arguments, out_results);
}

hloref_error *hlo_run_region_apart(hlo_run *run, const hlo_step *step, int index,
                                   hlo_value *arguments[], hlo_value *out_results[])
{
    return run_in_new_frame(run, hlo_program_plan(run->program, step->op->block->region->function),
                            &step->plan->regions[index], arguments, out_results);
}

hloref_error *hlo_check_work(const hloref_context *context, double reads, double multiplications)
{
    const bool is_stated = context->max_work && context->max_work < HLO_MAX_WORK;
    const double most_reads = is_stated ? context->max_work : HLO_MAX_WORK;
    const double most_multiplications = most_reads * HLO_MULTIPLICATIONS_PER_WORK;
    const char *cause = is_stated ? " (--max-steps)" : "";
    if (reads > most_reads)
        return hlo_limit("it would read %.3g elements, and the limit for one op is %.3g%s", reads,
                         most_reads, cause);
    if (multiplications > most_multiplications)
        return hlo_limit("it would take %.3g multiplications, and the limit for one op is %.3g%s",
                         multiplications, most_multiplications, cause);
    return NULL;
}

hloref_error *hlo_step_create_result(hlo_step *step, int index)
{
    const hlo_type *type = step->types[index];
    HLO_REQUIRE(hlo_type_is_static(type), "the shape of the result %s cannot be determined",
                HLO_TYPE_TEXT(type));
    return hlo_tensor_create(step->context->heap, type->element, type->rank, type->dims,
                             &step->results[index]);
}

hloref_error *hlo_step_create_open_result(hlo_step *step, int index)
{
    HLO_TRY(hlo_step_create_result(step, index));
    const hlo_value *result = step->results[index];
    const hlo_element part = hlo_element_part(result->element);
    memset(result->data, 0, hlo_tensor_bytes(result));
    for (size_t at = 0; step->variant && at < hlo_tensor_bytes(result);
         at += hlo_element_bytes(part))
        hlo_store_bits(part, result->data + at, UINT64_MAX);
    return NULL;
}

hloref_error *hlo_eval_identity(hlo_step *step)
{
    for (int i = 0; i < step->op->results.count; i++)
        store(&step->results[i], &step->operands[i]);
    return NULL;
}
