/* Where an op came from, in words. */
#ifndef HLO_FORMATS_MLIR_TEXT_LOCATION_H
#define HLO_FORMATS_MLIR_TEXT_LOCATION_H

#include "ir/module.h"

/* Printable ASCII, cut to fit. All zeros is empty. */
typedef struct {
    char text[512];
    size_t length;
} hlo_label;

/* Writes any other byte as MLIR does, as \1B. */
HLO_PRINTF(2, 3) void hlo_label_add(hlo_label *label, const char *format, ...);

/* The first name and the first file position in the op's loc(...), through any aliases. */
void hlo_label_location(hlo_label *label, const hlo_op *op);

#endif
