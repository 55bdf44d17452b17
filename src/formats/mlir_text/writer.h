/* The printer's state, and its tokens. The printer runs under hlo_arena_run. */
#ifndef HLO_FORMATS_MLIR_TEXT_WRITER_H
#define HLO_FORMATS_MLIR_TEXT_WRITER_H

#include "base/text_stream.h"
#include "ir/module.h"

enum { HLO_MOST_SHORT_ATTRIBUTES = 16 };

/* What the pretty form of one op has written so far. */
typedef struct {
    int operand_count;
    const char *attributes[HLO_MOST_SHORT_ATTRIBUTES]; /* those with a short form */
    int attribute_count;
    bool has_dict;
} hlo_printed_parts;

typedef struct {
    hlo_arena arena;
    const hlo_module *module;
    FILE *stream; /* NULL during a trial, which only finds out whether a pretty form fits */
    int indent;

    /* Only where the text is to become the module's source. */
    hlo_text_stream *source;
    hlo_place written;
    hlo_gap *gaps;
    int gap_count;

    const char **value_names; /* by slot */
    int result_count, argument_count;

    const hlo_op *op; /* whose dialect spells the attributes of a schema */
    hlo_printed_parts parts;
    int attribute_depth;
    hlo_names surveyed; /* attributes, by address */
    int alias_count;
} hlo_writer;

HLO_PRINTF(2, 3) void hlo_write(hlo_writer *w, const char *format, ...);
/* The end of the source so far. */
hlo_place hlo_written_place(hlo_writer *w);
void hlo_write_span(hlo_writer *w, hlo_span text);
/* With quotes and escapes. */
void hlo_write_string(hlo_writer *w, hlo_span text);
/* Bare if it is an identifier, and as a string if not. */
void hlo_write_name(hlo_writer *w, hlo_span name);

void hlo_write_type(hlo_writer *w, const hlo_type *type);
void hlo_write_value(hlo_writer *w, const hlo_ssa *value);
/* These write a list with commas, and no brackets. */
void hlo_write_values(hlo_writer *w, hlo_ssas values);
void hlo_write_types_of(hlo_writer *w, hlo_ssas values);
/* "T", or else "(T, U)". */
void hlo_write_result_types(hlo_writer *w, hlo_ssas results);
/* "(operands) -> results". */
void hlo_write_op_signature(hlo_writer *w, const hlo_op *op);

#endif
