/* Reads MLIR bytecode, and with it VHLO's portable artifacts. */
#ifndef HLO_FORMATS_BYTECODE_READ_BYTECODE_H
#define HLO_FORMATS_BYTECODE_READ_BYTECODE_H

#include "ir/module.h"

bool hlo_is_bytecode(hlo_span content);

/* Fills an empty module, under its arena. Strings and constants stay within the bytes, which must
 * last as long as the module, and are changed. Places are offsets in the file, without lines. */
void hlo_read_bytecode(hlo_module *module, char *bytes, size_t size);
/* The same for bytecode that starts `offset` bytes into a file. */
void hlo_read_bytecode_within(hlo_module *module, char *file, size_t offset, size_t size);

#endif
