/* The names that a program's maker gave to a function's arguments. */
#ifndef HLO_RUNTIME_ARGUMENT_NAMES_H
#define HLO_RUNTIME_ARGUMENT_NAMES_H

#include "ir/module.h"

/* Of one tensor. The first is the one to show. */
typedef struct {
    const char **items;
    int count;
} hlo_argument_names;

/* One for each of the `tensor_count` tensors among the arguments, or NULL if none has a name. The
 * members of a tuple `t` are t[0], t[1], ... Call under hlo_arena_run. */
const hlo_argument_names *hlo_name_arguments(hlo_arena *arena, const hlo_function *function,
                                             int tensor_count);

#endif
