/* What the rows of element-wise ops have in common. */
#ifndef HLO_OPS_ELEMENTWISE_ELEMENTWISE_ROWS_H
#define HLO_OPS_ELEMENTWISE_ELEMENTWISE_ROWS_H

#include "exec/op_tiles.h"
#include "infer/elementwise/elementwise_rules.h"
#include "ops/registry.h"

#define HLO_ELEMENTWISE(op_name, op_dialects, operand_count, classes) \
    HLO_OP(op_name, op_dialects, operand_count, 1), .types = (classes), .syntax = "%* attrs :same"

/* The op is one kernel, and its result has its operands' type. */
#define HLO_BY_KERNEL(id) .infer = hlo_infer_elementwise, .tile = hlo_tile_by_row, .kernel = (id)

#define HLO_MAPPING_ATTR HLO_OPTIONAL("broadcast_dimensions", HLO_ATTR_INTEGERS)

/* The op is also chlo.broadcast_<suffix>. */
#define HLO_BROADCASTS(suffix) \
    .broadcast_name = "broadcast_" suffix, .attrs = HLO_SCHEMA(HLO_MAPPING_ATTR)

#endif
