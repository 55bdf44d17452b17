/* Finds the sections of a file, and lists what its ops refer to by number. */
#ifndef HLO_FORMATS_BYTECODE_TABLES_H
#define HLO_FORMATS_BYTECODE_TABLES_H

#include "formats/bytecode/cursor.h"

/* Takes the whole file, fills the reader's tables and returns the section that holds the ops. */
hlo_bc_cursor hlo_bc_read_tables(hlo_bc_cursor file);

#endif
