/* Recognises files that people mistake for MLIR text. */
#ifndef HLO_FORMATS_MLIR_TEXT_FILE_KIND_H
#define HLO_FORMATS_MLIR_TEXT_FILE_KIND_H

#include <stddef.h>

/* Says what the file is and what to do about it, or returns NULL if it may be MLIR text. */
const char *hlo_complain_of_file_kind(const char *text, size_t size);

#endif
