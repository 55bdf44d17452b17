/* Other spellings and forms of ops, old and current, and what they mean today. They end in the
 * reader, whatever its format: the IR only ever holds today's. */
#ifndef HLO_IR_UPGRADE_H
#define HLO_IR_UPGRADE_H

#include "ir/module.h"

hlo_span hlo_modern_dialect(hlo_span written);

/* Today's name of an op, or else of a type, for which `table` is NULL. It ends with a NUL. */
const char *hlo_modern_name(hlo_arena *arena, hlo_op_table table, hlo_span written);

/* Completes a known op that was read under the name `written`, and is still the last in its block.
 * Brings it into today's form, finds a custom call's target and applies the schema. Runs under the
 * module's arena. `properties` are those of its attributes that the file marks as the op's own. */
void hlo_upgrade_op(hlo_op *op, hlo_span written, hlo_fields properties);

#endif
