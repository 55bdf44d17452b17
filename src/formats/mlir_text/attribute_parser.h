/* Reads attributes as they are written. See ir/schema.h for what an op makes of
 * them. */
#ifndef HLO_FORMATS_MLIR_TEXT_ATTRIBUTE_PARSER_H
#define HLO_FORMATS_MLIR_TEXT_ATTRIBUTE_PARSER_H

#include "formats/mlir_text/scanner.h"

const hlo_attr *hlo_parse_attribute(hlo_parser *p);

/* Reads "name = value, name, ..." up to `close`, and adds them to `fields`. */
void hlo_parse_fields(hlo_parser *p, hlo_fields *fields, const char *close);
/* Reads "{...}", if it is there. As in MLIR, it overrides what an op's own syntax has given. */
void hlo_parse_optional_dict(hlo_parser *p, hlo_fields *fields);

/* Forms without a type, as they stand in an op's own syntax. */
const hlo_attr *hlo_parse_bare_enum(hlo_parser *p);
const hlo_attr *hlo_parse_bare_string(hlo_parser *p);
const hlo_attr *hlo_parse_bare_integers(hlo_parser *p);
const hlo_attr *hlo_parse_bare_scalar(hlo_parser *p, hlo_element element);

#endif
