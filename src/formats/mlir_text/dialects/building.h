/* What syntax hooks and old spellings need in order to build the IR that the text implies. */
#ifndef HLO_FORMATS_MLIR_TEXT_DIALECTS_BUILDING_H
#define HLO_FORMATS_MLIR_TEXT_DIALECTS_BUILDING_H

#include "formats/mlir_text/op_parser.h"

/* Gives the region a block and a terminator, where the text has left them out. */
void hlo_complete_region(hlo_region *region, const char *terminator);
/* Adds a region to the op, reads it and completes it. */
void hlo_parse_body(hlo_parser *p, hlo_op *op, hlo_arguments arguments, const char *terminator);

/* Reads "-> types", if it is there. */
void hlo_parse_optional_results(hlo_parser *p, hlo_op *op);

/* Makes an arith.constant before `user`. */
hlo_ssa *hlo_insert_index(hlo_parser *p, hlo_op *user, int64_t value);

/* Sets "operandSegmentSizes". */
void hlo_set_segments(hlo_parser *p, hlo_op *op, const int64_t *sizes, int count);

#endif
