/* An export for several platforms takes the index of one, and branches on it. */
#ifndef HLO_FORMATS_JAX_EXPORT_PLATFORM_CHOICE_H
#define HLO_FORMATS_JAX_EXPORT_PLATFORM_CHOICE_H

#include "ir/module.h"

/* Puts a constant in place of the first argument of `main`, and removes the branches that other
 * platforms take, since those may hold ops that only such a platform has. */
void hlo_choose_platform(hlo_function *main, int index);

#endif
