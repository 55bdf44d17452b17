/* Attributes about meshes of devices: Shardy's, and StableHLO's groups of replicas. They become
 * what the parser of text makes of them, which is mostly their text. */
#ifndef HLO_FORMATS_BYTECODE_MESH_ENTRIES_H
#define HLO_FORMATS_BYTECODE_MESH_ENTRIES_H

#include "formats/bytecode/entries.h"

/* Of StableHLO or of VHLO. NULL for an unknown code. */
const hlo_attr *hlo_bc_mesh_attr(hlo_bc_cursor *c, uint64_t code, bool is_versioned);

#endif
