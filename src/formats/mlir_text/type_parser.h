/* Reads types. */
#ifndef HLO_FORMATS_MLIR_TEXT_TYPE_PARSER_H
#define HLO_FORMATS_MLIR_TEXT_TYPE_PARSER_H

#include "formats/mlir_text/scanner.h"

bool hlo_peek_type(const hlo_parser *p);
const hlo_type *hlo_parse_type(hlo_parser *p);
/* "2x?xf32", as between the brackets of a tensor type. */
const hlo_type *hlo_parse_bare_tensor_type(hlo_parser *p);

/* One or more, with commas between. */
hlo_types hlo_parse_types(hlo_parser *p);
/* What follows an arrow: one type, or any number in parentheses. */
hlo_types hlo_parse_result_types(hlo_parser *p);

const hlo_type *hlo_scalar_type(hlo_parser *p, hlo_element element);

#endif
