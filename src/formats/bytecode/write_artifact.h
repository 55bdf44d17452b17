/* Writes a module as a portable artifact: VHLO of a chosen version, in bytecode. */
#ifndef HLO_FORMATS_BYTECODE_WRITE_ARTIFACT_H
#define HLO_FORMATS_BYTECODE_WRITE_ARTIFACT_H

#include "ir/module.h"

/* The module must be verified. `version` is as "1.8.0". Writes nothing if it fails, and leaves
 * write errors for the caller to find. Call within hlo_environment_enter. */
hloref_error *hlo_write_artifact(const hlo_module *module, const char *version, FILE *stream);

#endif
