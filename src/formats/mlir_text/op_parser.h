/* Reads ops, blocks and regions, and keeps the names of values. */
#ifndef HLO_FORMATS_MLIR_TEXT_OP_PARSER_H
#define HLO_FORMATS_MLIR_TEXT_OP_PARSER_H

#include "formats/mlir_text/scanner.h"

/* A block argument that an op's syntax names before the region starts. */
typedef struct {
    hlo_span name;
    const hlo_type *type;
    const hlo_location *location;
} hlo_argument;

typedef struct {
    hlo_argument *items;
    int count;
} hlo_arguments;

hlo_op *hlo_parse_op(hlo_parser *p, hlo_block *block);

/* Reads "{...}". If `arguments` is empty, the first block's label may give some. */
void hlo_parse_region(hlo_parser *p, hlo_region *region, hlo_arguments arguments);
/* "%name: type", and perhaps a location. */
hlo_argument hlo_parse_argument(hlo_parser *p);

/* A use of a value: "%name" or "%name#1". */
hlo_ssa *hlo_parse_use(hlo_parser *p);
/* Adds any number of operands. A comma that no value follows is left unread. */
void hlo_parse_operands(hlo_parser *p, hlo_op *op);
/* Adds a successor: "^name", or "^name(%a : T)", whose values become operands. */
void hlo_parse_successor(hlo_parser *p, hlo_op *op);

/* Refuses a written type that differs from the operand's own. */
void hlo_match_operand_type(hlo_parser *p, const hlo_op *op, int index, const hlo_type *type);
/* The same for every operand from `first` on. */
void hlo_match_operand_types(hlo_parser *p, const hlo_op *op, int first, hlo_types types);
void hlo_add_results(hlo_op *op, hlo_types types);
/* Reads "(operands) -> results". */
void hlo_parse_op_signature(hlo_parser *p, hlo_op *op);

/* Fails at the op, and names it. */
_Noreturn HLO_PRINTF(3, 4) void hlo_fail_in_op(hlo_parser *p, const hlo_op *op, const char *format,
                                               ...);

#endif
