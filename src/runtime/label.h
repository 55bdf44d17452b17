/* A line of text for users, which may quote a program. It is UTF-8 without control characters,
 * cut to fit. */
#ifndef HLO_RUNTIME_LABEL_H
#define HLO_RUNTIME_LABEL_H

#include "ir/location.h"

/* All zeros is empty. */
typedef struct {
    char text[512];
    size_t length;
} hlo_label;

/* Writes a byte that may not be shown as \1B. */
HLO_PRINTF(2, 3) void hlo_label_add(hlo_label *label, const char *format, ...);
/* Adds the location's first name and first position, as "jit(f)/mul at model.py:12:4". */
void hlo_label_location(hlo_label *label, const hlo_location *location);

#endif
