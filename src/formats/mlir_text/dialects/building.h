/* What syntax hooks need in order to build the IR that the text implies. */
#ifndef HLO_FORMATS_MLIR_TEXT_DIALECTS_BUILDING_H
#define HLO_FORMATS_MLIR_TEXT_DIALECTS_BUILDING_H

#include "formats/mlir_text/op_parser.h"
#include "ir/emit.h"

/* Adds a region to the op, reads it and completes it. */
void hlo_parse_body(hlo_parser *p, hlo_op *op, hlo_arguments arguments, const char *terminator);

/* Reads "-> types", if it is there. */
void hlo_parse_optional_results(hlo_parser *p, hlo_op *op);

/* Sets "operandSegmentSizes". */
void hlo_set_segments(hlo_parser *p, hlo_op *op, const int64_t *sizes, int count);

#endif
