/* HLO text as it is written: computations of instructions. The values of attributes stay text,
 * since only the opcode says how to read them. */
#ifndef HLO_FORMATS_HLO_TEXT_XLA_SYNTAX_H
#define HLO_FORMATS_HLO_TEXT_XLA_SYNTAX_H

#include "formats/hlo_text/xla_shapes.h"

enum { HLO_XLA_MOST_ATTRIBUTES = 64 };

typedef struct {
    hlo_span name, value;
} hlo_xla_attribute;

typedef struct {
    hlo_xla_attribute *items;
    int count;
} hlo_xla_attributes;

typedef struct hlo_xla_instruction {
    hlo_span name, opcode;
    int index;                  /* within its computation */
    const hlo_xla_shape *shape; /* NULL if it is left to be inferred */
    const struct hlo_xla_instruction **operands;
    int operand_count;
    int64_t number;      /* of a parameter; or else -1 */
    hlo_value **literal; /* of a constant: one for each leaf */
    hlo_xla_attributes attributes;
    hlo_place place;
} hlo_xla_instruction;

typedef struct {
    hlo_span name;
    int index;
    const hlo_xla_instruction **instructions, **parameters, *root;
    int instruction_count, parameter_count;
    hlo_place place;
} hlo_xla_computation;

typedef struct {
    hlo_span name;
    hlo_xla_attributes attributes;
    const hlo_xla_computation **computations, *entry;
    int computation_count;
    hlo_names computations_by_name;
} hlo_xla_module;

const hlo_xla_module *hlo_xla_parse_module(hlo_parser *p);
/* Its index in the list, or -1. */
int hlo_xla_find_attribute(hlo_xla_attributes attributes, hlo_span name);

#endif
