/* The tokens in which HLO text differs from MLIR's, whose scanner reads the others. */
#ifndef HLO_FORMATS_HLO_TEXT_XLA_TOKENS_H
#define HLO_FORMATS_HLO_TEXT_XLA_TOKENS_H

#include "formats/mlir_text/scanner.h"

#define hlo_xla_refuse(p, place, ...) hlo_fail_with(p, HLOREF_UNSUPPORTED, place, __VA_ARGS__)

bool hlo_xla_is_in_name(char c);
/* Empty if the next token is no name. */
hlo_span hlo_xla_peek_name(const hlo_parser *p);
/* Without its '%', if it has one. */
hlo_span hlo_xla_parse_name(hlo_parser *p);
bool hlo_xla_accept_keyword(hlo_parser *p, const char *keyword);

/* Never hexadecimal, since "0x1" is two sizes. */
int64_t hlo_xla_parse_decimal(hlo_parser *p);
/* Decimals with commas between them, after an opening bracket and up to `close`. */
hlo_integers hlo_xla_parse_decimals(hlo_parser *p, const char *close);
/* Decodes C's escapes, and gives text that ends with a NUL. */
hlo_span hlo_xla_parse_string(hlo_parser *p);
/* Passes over an attribute's value: text without spaces, but for those in brackets or quotes. */
hlo_span hlo_xla_skip_value(hlo_parser *p);

#endif
