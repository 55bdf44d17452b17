/* Shapes, as callers see them: those of signatures, and the broadcast rule. */
#include <string.h>

#include "infer/elementwise/broadcast_rule.h"
#include "runtime/handles.h"

_Static_assert((int)HLOREF_MAX_RANK == HLO_MAX_RANK && (int)HLOREF_UNKNOWN == HLO_DYNAMIC &&
                   (int)HLOREF_UNKNOWN == HLO_UNRANKED,
               "shapes pass through the API as they are");

static hloref_shape shape_of(int rank, const int64_t *dims)
{
    hloref_shape shape = {.rank = rank};
    if (rank > 0)
        memcpy(shape.dims, dims, (size_t)rank * sizeof *dims);
    return shape;
}

static hloref_error *require_shape(const hloref_shape *shape, size_t index)
{
    if (shape->rank > HLO_MAX_RANK)
        return hlo_limit("the rank %d is over the limit of %d", shape->rank, HLO_MAX_RANK);
    HLO_REQUIRE(shape->rank >= HLO_UNRANKED, "shape %zu has the negative rank %d", index,
                shape->rank);
    for (int d = 0; d < shape->rank; d++)
        HLO_REQUIRE(shape->dims[d] >= HLO_DYNAMIC, "shape %zu has the negative size %" PRId64,
                    index, shape->dims[d]);
    return NULL;
}

hloref_error *hloref_broadcast_shapes(const hloref_shape shapes[], size_t count,
                                      hloref_shape *out_shape)
{
    hlo_type result = hlo_tensor_type(HLO_INDEX, 0, NULL);
    bool is_ranked = true;
    for (size_t i = 0; i < count; i++) {
        HLO_TRY(require_shape(&shapes[i], i));
        if (shapes[i].rank == HLO_UNRANKED) {
            is_ranked = false;
            continue;
        }
        const hlo_type shape = hlo_tensor_type(HLO_INDEX, shapes[i].rank, shapes[i].dims);
        HLO_REQUIRE(hlo_broadcast_into(&result, &shape),
                    "cannot broadcast %s with %s: the sizes are incompatible",
                    HLO_INTEGERS_TEXT(result.dims, result.rank),
                    HLO_INTEGERS_TEXT(shape.dims, shape.rank));
    }
    *out_shape = shape_of(is_ranked ? result.rank : HLOREF_UNKNOWN, result.dims);
    return NULL;
}

static hloref_tensor_type describe(hlo_types types, size_t index)
{
    if (index >= (size_t)types.count || !hlo_type_is_shaped(types.items[index]))
        return (hloref_tensor_type){.shape.rank = HLOREF_UNKNOWN};
    const hlo_type *type = types.items[index];
    return (hloref_tensor_type){hlo_elements[type->element].name, shape_of(type->rank, type->dims)};
}

hloref_tensor_type hloref_function_argument(const hloref_function *function, size_t index)
{
    return describe(function->arguments.types, index);
}

hloref_tensor_type hloref_function_result(const hloref_function *function, size_t index)
{
    return describe(function->results.types, index);
}
