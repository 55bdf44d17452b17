/* Reads numbers and tensor literals into constants. */
#ifndef HLO_FORMATS_MLIR_TEXT_LITERAL_PARSER_H
#define HLO_FORMATS_MLIR_TEXT_LITERAL_PARSER_H

#include "formats/mlir_text/scanner.h"

/* Reads one element: a number, its bits in hexadecimal, true or false, or "(real, imaginary)".
 * A decimal float rounds to f64 and then to its type, as it does in MLIR. */
void hlo_parse_element(hlo_parser *p, hlo_element element, void *to);

/* Each reads what follows its keyword: "<...> : type". */
hlo_attr *hlo_parse_dense(hlo_parser *p);
hlo_attr *hlo_parse_dense_resource(hlo_parser *p);

/* Reads "dense<...>", whose static type the text gave before it. */
hlo_attr *hlo_parse_dense_of(hlo_parser *p, const hlo_type *type);

/* Reads elements to the end of the text, with commas, spaces or brackets between them. */
hlo_value *hlo_parse_flat_elements(hlo_parser *p, const hlo_type *type);

/* Reads what follows "{-#", and later gives each dense_resource its data. */
void hlo_parse_file_metadata(hlo_parser *p);
void hlo_resolve_resources(hlo_parser *p);

#endif
