/* Writes elements and tensor literals that read back to the same bits. */
#ifndef HLO_FORMATS_MLIR_TEXT_LITERAL_PRINTER_H
#define HLO_FORMATS_MLIR_TEXT_LITERAL_PRINTER_H

#include "ir/type_text.h"

/* A float gets the fewest digits that do; an infinity or a NaN, its bits in hexadecimal. */
hlo_short_text hlo_element_text(hlo_element element, const void *from);

/* Writes "dense<...>", without the type. */
void hlo_print_dense(const hlo_value *tensor, FILE *stream);

#endif
