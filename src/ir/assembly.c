#include "ir/assembly.h"

#include <stdlib.h>

hloref_error *hlo_assemble_value(const hlo_type *type, hlo_value *const **next,
                                 hlo_value **out_value)
{
    if (type->kind != HLO_TUPLE) {
        *out_value = hlo_value_retain(type->kind == HLO_TOKEN ? hlo_token() : *(*next)++);
        return NULL;
    }
    const int count = type->members.count;
    hlo_value **members = calloc((size_t)count + 1, sizeof *members);
    if (!members)
        return hlo_out_of_memory();
    hloref_error *error = NULL;
    for (int i = 0; i < count && !error; i++)
        error = hlo_assemble_value(type->members.items[i], next, &members[i]);
    if (!error)
        error = hlo_tuple_create(count, members, out_value);
    hlo_values_release(members, count);
    free(members);
    return error;
}
