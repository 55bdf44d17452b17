/* Other spellings of ops, old and current, and what they mean today. */
#ifndef HLO_FORMATS_MLIR_TEXT_SPELLINGS_H
#define HLO_FORMATS_MLIR_TEXT_SPELLINGS_H

#include "formats/mlir_text/scanner.h"

hlo_span hlo_modern_dialect(hlo_span written);

/* Today's name of an op or a type, which ends with a NUL. */
const char *hlo_modern_name(hlo_parser *p, hlo_span written);

/* Rewrites a known op that was just read under the name `written`, before its schema applies. */
void hlo_modernize_op(hlo_parser *p, hlo_op *op, hlo_span written);

#endif
