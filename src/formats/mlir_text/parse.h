/* Reads MLIR text. Old spellings end here: the IR only ever holds today's. */
#ifndef HLO_FORMATS_MLIR_TEXT_PARSE_H
#define HLO_FORMATS_MLIR_TEXT_PARSE_H

#include "ir/module.h"

/* Copies the source, whose text need not end with a NUL. The module is not yet verified. */
hloref_error *hlo_parse_module(const hlo_source *source, hlo_op_table table,
                               hlo_module **out_module);

/* These read a whole string, as a command line gives it, into `arena`. */
hloref_error *hlo_parse_type_text(hlo_arena *arena, const char *text, const hlo_type **out_type);
/* "dense<[1, 2]> : tensor<2xi32>", or IREE's "2xi32=1,2". */
hloref_error *hlo_parse_tensor_text(hlo_arena *arena, const char *text, hlo_value **out_tensor);

#endif
