/* Reads locations. An alias of one may be defined after its uses. */
#ifndef HLO_FORMATS_MLIR_TEXT_LOCATION_PARSER_H
#define HLO_FORMATS_MLIR_TEXT_LOCATION_PARSER_H

#include "formats/mlir_text/scanner.h"

/* Reads "loc(...)", or else gives NULL. */
const hlo_location *hlo_parse_optional_location(hlo_parser *p);
/* Reads the "loc(...)" that defines the alias `name`. */
void hlo_parse_location_alias(hlo_parser *p, hlo_span name);
/* At the end of the file. An alias that was never defined shows that the file was cut. */
void hlo_require_location_aliases(hlo_parser *p);

#endif
