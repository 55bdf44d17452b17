/* Ops whose operands, results or regions have changed, brought into today's form. Each function
 * leaves an op that it does not recognise for the verifier to judge. */
#ifndef HLO_IR_UPGRADE_OLD_FORMS_H
#define HLO_IR_UPGRADE_OLD_FORMS_H

#include "ir/module.h"

/* Tuples that became several results or operands, and branches that took operands. */
void hlo_modernize_hlo_form(hlo_op *op);
/* The dialects beside HLO. */
void hlo_modernize_dialect_form(hlo_op *op);

#endif
