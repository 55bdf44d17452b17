#include <string.h>

#include "ir/roles.h"
#include "passes/rewrite/editing.h"
#include "passes/rewrite/passes.h"

/* Gives an op a region of one block, whose argument is an index. Returns its terminator. */
static hlo_op *add_body(hlo_op *op, const char *terminator)
{
    hlo_block *block = hlo_region_add_block(hlo_op_add_region(op));
    hlo_block_add_argument(block, &hlo_index_type);
    hlo_op *exit = hlo_op_insert(block, NULL);
    hlo_op_set_name(exit, terminator);
    return exit;
}

static hlo_ssa *counter_of(const hlo_op *exit)
{
    return exit->block->arguments.items[0];
}

/* Counts from 0 up to `count`. Returns the terminator of the body. */
static hlo_op *emit_loop(hlo_op *next, hlo_ssa *count)
{
    hlo_emit(next, "scf.for", HLO_VALUES(hlo_emit_index(next, 0), count, hlo_emit_index(next, 1)),
             NULL);
    return add_body(next->previous, "scf.yield");
}

static void lower_shape_of(hlo_op *op)
{
    hlo_module *module = hlo_op_module(op);
    hlo_ssa *tensor = op->operands.items[0];
    const hlo_type *extents_type = hlo_extents_type(module, HLO_UNRANKED);
    hlo_type buffer_type = *extents_type;
    buffer_type.kind = HLO_MEMREF;

    hlo_ssa *rank = hlo_emit(op, "tensor.rank", HLO_VALUES(tensor), &hlo_index_type);
    hlo_ssa *buffer =
        hlo_emit(op, "memref.alloca", HLO_VALUES(rank), hlo_type_keep(module, &buffer_type));
    hlo_attr *segments = hlo_attr_integers(&module->arena, (int64_t[]){1, 0}, 2);
    hlo_set(&module->arena, &buffer->op->attrs, "operandSegmentSizes", segments);
    hlo_op *exit = emit_loop(op, rank);
    hlo_ssa *size =
        hlo_emit(exit, "tensor.dim", HLO_VALUES(tensor, counter_of(exit)), &hlo_index_type);
    hlo_emit(exit, "memref.store", HLO_VALUES(size, buffer, counter_of(exit)), NULL);

    /* jaxlib lacks the dialect of bufferization.to_tensor. */
    hlo_ssa *shape = hlo_emit(op, "tensor.generate", HLO_VALUES(rank), extents_type);
    exit = add_body(shape->op, "tensor.yield");
    hlo_op_add_operand(
        exit, hlo_emit(exit, "memref.load", HLO_VALUES(buffer, counter_of(exit)), &hlo_index_type));
    if (hlo_result_type(op, 0)->kind == HLO_SHAPE)
        shape = hlo_emit(op, "shape.from_extent_tensor", HLO_VALUES(shape), hlo_result_type(op, 0));
    hlo_replace_result(op, 0, shape);
}

/* The op becomes the loop, and the block's argument for the extent a result within it. */
static void lower_reduce(hlo_op *op)
{
    hlo_block *block = op->regions[0]->blocks[0];
    hlo_ssa *shape = op->operands.items[0], *extent = block->arguments.items[1];
    hlo_ssa *rank = hlo_emit(op, "shape.rank", HLO_VALUES(shape), extent->type);
    if (rank->type->kind == HLO_SIZE)
        rank = hlo_emit(op, "shape.size_to_index", HLO_VALUES(rank), &hlo_index_type);

    hlo_op *read = hlo_emit(block->first, "shape.get_extent",
                            HLO_VALUES(shape, block->arguments.items[0]), extent->type)
                       ->op;
    read->results.items[0] = extent;
    extent->op = read;
    extent->block = NULL;
    hlo_block_remove_argument(block, 1);

    const hlo_ssas old_operands = op->operands;
    hlo_op_set_operands(op, (hlo_ssas){0});
    hlo_op_add_operand(op, hlo_emit_index(op, 0));
    hlo_op_add_operand(op, rank);
    hlo_op_add_operand(op, hlo_emit_index(op, 1));
    for (int i = 1; i < old_operands.count; i++)
        hlo_op_add_operand(op, old_operands.items[i]);
    hlo_op_set_name(op, "scf.for");
    hlo_op_set_name(block->last, "scf.yield");
}

static bool lower(hlo_op *op, const void *data)
{
    (void)data;
    if (op->dialect == HLO_SHAPE_DIALECT && hlo_role_loops(hlo_role_of(op)))
        lower_reduce(op);
    else if (hlo_role_of(op) == HLO_READS_SHAPE && hlo_operand_type(op, 0)->kind == HLO_TENSOR &&
             hlo_operand_type(op, 0)->rank == HLO_UNRANKED)
        lower_shape_of(op);
    else
        return false;
    return true;
}

void hlo_lower_shapes(const hlo_usage *usage)
{
    hlo_edit_ops(usage->module, lower, NULL);
}
