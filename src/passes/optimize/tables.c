#include "passes/optimize/tables.h"

#include "exec/map.h"
#include "exec/op_tiles.h"

enum {
    LEAST_USES_OF_AN_ENTRY = 4, /* on average, so that even a single run gains */
    LEAST_COST = 8,             /* of the chain; a look-up is not vectorised */
};

bool hlo_is_constant_splat(const hlo_ssa *value)
{
    const hlo_value *constant = hlo_ssa_constant(value);
    for (int d = 0; constant && d < constant->rank; d++)
        if (constant->dims[d] != 1 && constant->strides[d])
            return false;
    return constant;
}

bool hlo_types_suit_table(const hlo_type *key, const hlo_type *result)
{
    const int bits = hlo_elements[key->element].bits;
    return (bits == 8 || bits == 16) && hlo_elements[result->element].bits == bits &&
           hlo_type_count(key) >= (int64_t)LEAST_USES_OF_AN_ENTRY << bits &&
           hlo_type_count(result) > 0;
}

/* The one operand that is no constant splat, or -1. */
static int find_key(const hlo_op *op)
{
    int key = -1;
    for (int i = 0; i < op->operands.count; i++) {
        if (hlo_is_constant_splat(op->operands.items[i]))
            continue;
        if (key >= 0)
            return -1;
        key = i;
    }
    return key;
}

/* Runs the op's own program on every bit pattern, in place. */
static void fill(const hlo_constants *constants, const hlo_op *op, int key,
                 const hlo_tile_program *program, hlo_value *table)
{
    for (int64_t i = 0; i < table->count; i++) {
        if (table->element == HLO_U8)
            ((uint8_t *)table->data)[i] = (uint8_t)i;
        else
            ((uint16_t *)table->data)[i] = (uint16_t)i;
    }
    hlo_reader inputs[HLO_MAX_ELEMENTWISE_OPERANDS];
    for (int i = 0; i < op->operands.count; i++) {
        const hlo_value *source = i == key ? table : hlo_ssa_constant(op->operands.items[i]);
        hlo_reader_init(&inputs[i], source->data, hlo_element_bytes(source->element), 1,
                        &table->count, &(int64_t){i == key});
    }
    hlo_map(&constants->evaluator.context, program, inputs, (void *[]){table->data}, table->count);
}

static hloref_error *tabulate_op(hlo_op *op, void *data)
{
    hlo_constants *constants = data;
    const int key = op->def == &hlo_fused_op ? find_key(op) : -1;
    if (key < 0 || !hlo_types_suit_table(hlo_operand_type(op, key), hlo_result_type(op, 0)))
        return NULL;
    const int bits = hlo_elements[hlo_result_type(op, 0)->element].bits;
    const int64_t count = INT64_C(1) << bits;
    const size_t bytes = (size_t)(count * bits / 8);
    if (bytes > constants->bytes_left)
        return NULL;
    hlo_tiler tiler;
    const hlo_tile_program *program =
        hlo_tile_op(&tiler, op, constants->evaluator.context.flushes_denormals);
    if (!program || program->cost < LEAST_COST)
        return NULL;

    constants->bytes_left -= bytes;
    hlo_arena *arena = &hlo_op_module(op)->arena;
    hlo_value *table = hlo_tensor_constant(arena, bits == 8 ? HLO_U8 : HLO_U16, 1, &count, false);
    fill(constants, op, key, program, table);
    hlo_set(arena, &op->attrs, "table", hlo_attr_constant(arena, NULL, table));
    hlo_set(arena, &op->attrs, "key", hlo_attr_integer(arena, key));
    return NULL;
}

void hlo_tabulate(hlo_constants *constants, hlo_function *function)
{
    hlo_walk(&function->body, tabulate_op, constants);
}
