/* The one place that tells a program's format, by its content. */
#ifndef HLO_RUNTIME_PROGRAM_FORMATS_H
#define HLO_RUNTIME_PROGRAM_FORMATS_H

#include "ir/module.h"

/* A binary format is known by this many bytes. */
enum { HLO_FORMAT_SIGNATURE_BYTES = 1024 };

/* It has one of the two readers. Neither verifies the module. */
typedef struct {
    bool (*matches)(hlo_span content); /* which need not end with a NUL */
    /* As hlo_parse_module. */
    hloref_error *(*read_text)(const hlo_source *source, hlo_op_table table,
                               hlo_module **out_module);
    /* Fills an empty module, under its arena. The bytes lie in that arena, and may be changed. */
    void (*read_binary)(hlo_module *module, char *bytes, size_t size);
} hlo_program_format;

/* What nothing else matches is taken for MLIR text. */
const hlo_program_format *hlo_program_format_of(hlo_span content);

#endif
