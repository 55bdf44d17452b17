/* Reads what jax.export's Exported.serialize() writes: a portable artifact, and how to call it. */
#ifndef HLO_FORMATS_JAX_EXPORT_READ_EXPORT_H
#define HLO_FORMATS_JAX_EXPORT_READ_EXPORT_H

#include "ir/module.h"

bool hlo_is_export(hlo_span content);

/* As hlo_read_bytecode. @main then takes what the exported function took: the arguments that it
 * does not use too, and no platform index. */
void hlo_read_export(hlo_module *module, char *bytes, size_t size);

/* The pytree of the arguments or the results, or NULL if the module is no export. A node's text is
 * its kind, and its fields are its children, under their keys. A custom node has its registered
 * name in `name`, and its auxiliary data in `mnemonic`. */
const hlo_attr *hlo_export_pytree(const hlo_module *module, bool of_results);

#endif
