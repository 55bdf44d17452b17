/* An op's own attributes, its properties, are stored without their names, in the order of those
 * names. Only VHLO promises that an op keeps them. For the other dialects this knows the layouts
 * that an op has had, and tells them apart by their lengths. */
#ifndef HLO_FORMATS_BYTECODE_PROPERTIES_H
#define HLO_FORMATS_BYTECODE_PROPERTIES_H

#include "formats/bytecode/cursor.h"

typedef struct {
    const char *const **items;
    int count;
} hlo_bc_layouts;

hlo_bc_layouts hlo_bc_find_layouts(hlo_arena *arena, const hlo_bc_op_name *name, bool broadcasts);
/* Returns false if no layout fits. */
bool hlo_bc_read_properties(hlo_bc_cursor c, hlo_bc_layouts known, hlo_fields *out_fields);

#endif
