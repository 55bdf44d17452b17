/* Writes elements and tensor literals that read back to the same bits. */
#ifndef HLO_IR_TENSOR_TEXT_H
#define HLO_IR_TENSOR_TEXT_H

#include "ir/type_text.h"

/* A float gets the fewest digits that do; an infinity or a NaN, its bits in hexadecimal. */
hlo_short_text hlo_element_text(hlo_element element, const void *from);

/* Writes "dense<...>", without the type. */
void hlo_print_dense(const hlo_value *tensor, FILE *stream);

#endif
