/* Reads XLA's HLO text, before or after optimisation, as StableHLO.
 *
 * The text is first parsed into computations (xla_syntax.h), which are then built into IR
 * (xla_builder.h). Tuples, fusions, layouts and async pairs end here. */
#ifndef HLO_FORMATS_HLO_TEXT_HLO_TEXT_H
#define HLO_FORMATS_HLO_TEXT_HLO_TEXT_H

#include "ir/module.h"

/* Whether the text starts as HLO text does. It need not end with a NUL. */
bool hlo_is_hlo_text(hlo_span content);

/* Copies the source, whose text need not end with a NUL. The module is not yet verified. */
hloref_error *hlo_read_hlo_text(const hlo_source *source, hlo_op_table table,
                                hlo_module **out_module);

#endif
