/* Decides which argument each input is for. */
#ifndef HLO_RUNTIME_INPUT_BINDING_H
#define HLO_RUNTIME_INPUT_BINDING_H

#include "runtime/handles.h"

/* As hloref_function_bind. An input that `is_spare` marks gets SIZE_MAX if the function names its
 * arguments and none has its name. That list is NULL unless the inputs come from files. */
hloref_error *hlo_bind_inputs(const hloref_function *function, const char *const names[],
                              const bool is_spare[], size_t count, size_t out_arguments[]);

#endif
