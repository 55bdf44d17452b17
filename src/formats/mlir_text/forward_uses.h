/* Values that the text uses before it defines them, as it may in a region of several blocks. */
#ifndef HLO_FORMATS_MLIR_TEXT_FORWARD_USES_H
#define HLO_FORMATS_MLIR_TEXT_FORWARD_USES_H

#include "formats/mlir_text/scanner.h"

/* Stands for result `index` of the name until that is defined. */
hlo_ssa *hlo_use_forward(hlo_parser *p, hlo_span name, uint64_t index);
/* Such a value has the type that its first use gives it. Any other is left as it is. */
void hlo_assume_type(hlo_ssa *value, const hlo_type *type);

/* Gives the uses of the stand-in, if there is one, to a value that was just defined. */
void hlo_resolve_forward_use(hlo_parser *p, hlo_span name, int index, hlo_ssa *value);
/* At the end of a function. */
void hlo_require_forward_uses_resolved(hlo_parser *p);

#endif
