/* The rewrite behind --precision f64. */
#ifndef HLO_PASSES_REWRITE_WIDEN_H
#define HLO_PASSES_REWRITE_WIDEN_H

#include "ir/module.h"

/* Makes every float in a verified module f64, in signatures too. An op with HLO_EXACT_TYPE keeps
 * its types, with converts around it. The module is then fit to run, though not to print. */
hloref_error *hlo_widen_floats(hlo_module *module);

#endif
