/* How the fold kernels and those of sums read their operand. */
#ifndef HLO_KERNELS_REDUCE_FOLD_OPERAND_H
#define HLO_KERNELS_REDUCE_FOLD_OPERAND_H

#include "kernels/lanes.h"
#include "kernels/reduce/fold.h"

/* The first `bytes` bytes of `first`, and the rest of `rest`. */
V_INLINE vu8 splice(size_t bytes, vu8 first, vu8 rest)
{
    static const int64_t masks[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    const char *mask = (const char *)&masks[8] - (bytes < V_BYTES ? bytes : V_BYTES);
    return v_select_u8(v_load_i8(mask), first, rest);
}

V_INLINE const char *group_of(const hlo_fold_args *args, size_t element_bytes, size_t group)
{
    const int64_t stride = args->layout ? args->layout->group_stride
                                        : (int64_t)(args->length * args->width * element_bytes);
    return (const char *)args->operand + (int64_t)group * stride;
}

V_INLINE const char *row_of(const hlo_fold_args *args, size_t element_bytes, const char *first,
                            size_t row)
{
    return args->layout ? first + args->layout->row_offsets[row]
                        : first + row * args->width * element_bytes;
}

/* Gives `from` if a whole vector can be read there, and else a copy of what can. */
V_INLINE const char *whole_vector(const hlo_fold_args *args, const char *from, vu8 *copy)
{
    if (!args->layout || __builtin_expect(args->layout->end - from >= V_BYTES, true))
        return from;
    *copy = (vu8){0};
    memcpy(copy, from, (size_t)(args->layout->end - from));
    return (const char *)copy;
}

#endif
