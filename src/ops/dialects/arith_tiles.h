/* The `tile` functions of arith and math, whose integers take their sign from the op. */
#ifndef HLO_OPS_DIALECTS_ARITH_TILES_H
#define HLO_OPS_DIALECTS_ARITH_TILES_H

#include "exec/op_tiles.h"

int hlo_tile_signed(hlo_tiler *tiler, const hlo_op *op, const int operands[]);
int hlo_tile_unsigned(hlo_tiler *tiler, const hlo_op *op, const int operands[]);
int hlo_tile_signed_cast(hlo_tiler *tiler, const hlo_op *op, const int operands[]);
int hlo_tile_unsigned_cast(hlo_tiler *tiler, const hlo_op *op, const int operands[]);
int hlo_tile_cmpi(hlo_tiler *tiler, const hlo_op *op, const int operands[]);
int hlo_tile_cmpf(hlo_tiler *tiler, const hlo_op *op, const int operands[]);
int hlo_tile_is_nan(hlo_tiler *tiler, const hlo_op *op, const int operands[]);
int hlo_tile_number_extreme(hlo_tiler *tiler, const hlo_op *op, const int operands[]);
int hlo_tile_same_bits(hlo_tiler *tiler, const hlo_op *op, const int operands[]);

typedef enum {
    HLO_TO_NEAREST_EVEN,
    HLO_DOWNWARD,
    HLO_UPWARD,
    HLO_TOWARD_ZERO,
    HLO_TO_NEAREST_AWAY,
} hlo_rounding;

hlo_rounding hlo_rounding_mode(const hlo_op *op);
int hlo_tile_truncf(hlo_tiler *tiler, const hlo_op *op, const int operands[]);

#endif
