/* Reads the strings "0x..." that hold the data of constants. */
#ifndef HLO_FORMATS_MLIR_TEXT_HEXADECIMAL_H
#define HLO_FORMATS_MLIR_TEXT_HEXADECIMAL_H

#include "formats/mlir_text/scanner.h"

/* The data of a resource follows a field that gives its alignment. */
enum { HLO_RESOURCE_HEADER_BYTES = 4 };

/* Replaces the text, which need not end with a NUL, by a copy in `arena` that has gaps. */
void hlo_keep_source(hlo_arena *arena, hlo_source *source);

/* The bytes of a raw string after its header, aligned for any type. They may be those of a gap,
 * and so must not be changed. */
hlo_span hlo_hexadecimal_bytes(hlo_parser *p, hlo_span string, size_t header_bytes);

#endif
