/* PJRT's numbers for element types. */
#ifndef HLO_PJRT_ELEMENT_TYPES_H
#define HLO_PJRT_ELEMENT_TYPES_H

#include "pjrt/plugin.h"

enum { PJRT_BOOL = 1, PJRT_TOKEN = 23 };

typedef struct {
    const char *name; /* as in MLIR */
    int bits;
} pjrt_element_type;

pjrt_error *pjrt_type_by_number(int number, pjrt_element_type *out_type);
pjrt_error *pjrt_number_of_type(const char *name, int *out_number);
/* An element narrower than a byte takes one, on the host too. */
size_t pjrt_element_bytes(int number);

#endif
