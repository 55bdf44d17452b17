/* Brings an op's attributes, in whichever spelling, into the kinds that its schema names. */
#ifndef HLO_IR_SCHEMA_H
#define HLO_IR_SCHEMA_H

#include "ir/module.h"

/* Returns NULL if the schema, which may itself be NULL, has no such entry. */
const hlo_attr_schema *hlo_schema_entry(const hlo_attr_schema *schema, hlo_span name);

/* The index of an enum's choice, or -1. */
int hlo_schema_choice(const hlo_attr_schema *entry, hlo_span text);

/* For a known op, under its module's arena. Attributes that the schema does not name stay as they
 * are. */
void hlo_apply_schema(hlo_op *op);

/* An attribute that belongs to an op's definition may change its values, so the row must name it.
 * Those are the properties and the attributes of HLO's own kinds. MLIR lets anyone add others as
 * notes, which have no bearing on values. */
void hlo_refuse_unknown_attributes(const hlo_op *op, hlo_fields properties);

#endif
