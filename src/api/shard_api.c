/* Whole tensors and their shards. */
#include <string.h>

#include "exec/context.h"
#include "hloref/devices.h"
#include "ir/type_text.h"
#include "tensor/layout.h"

hloref_error *hloref_tensor_copy(const hloref_tensor *tensor, hloref_context *context,
                                 hloref_tensor **out_copy)
{
    HLO_TRY(
        hlo_tensor_create(context->heap, tensor->element, tensor->rank, tensor->dims, out_copy));
    hlo_tensor_write(context->pool, *out_copy, 0, tensor);
    return NULL;
}

static hloref_error *check_tensor(const hloref_port *port, const hlo_value *tensor, bool is_shard)
{
    const hloref_shape *shape = &port->type.shape;
    bool fits = port->type.element_type && tensor->rank == shape->rank &&
                strcmp(hloref_tensor_element_type(tensor), port->type.element_type) == 0;
    for (int d = 0; fits && d < shape->rank; d++)
        fits = tensor->dims[d] == shape->dims[d] / (is_shard ? port->parts[d] : 1);
    return fits ? NULL
                : hlo_invalid("%s is not the type of %s", HLO_VALUE_TYPE_TEXT(tensor),
                              is_shard ? "a shard" : "the whole");
}

/* In elements, from the start of the whole. */
static int64_t offset_of_shard(const hloref_port *port, const hlo_value *whole, size_t shard)
{
    int64_t offset = 0, rest = (int64_t)shard;
    for (int d = whole->rank - 1; d >= 0; rest /= port->parts[d--])
        offset += rest % port->parts[d] * (whole->dims[d] / port->parts[d]) * whole->strides[d];
    return offset;
}

hloref_error *hloref_tensor_join(const hloref_port *port, hloref_tensor *const shards[],
                                 hloref_context *context, hloref_tensor **out_whole)
{
    for (size_t shard = 0; shard < port->shard_count; shard++)
        HLO_TRY(check_tensor(port, shards[shard], true));
    hlo_value *whole;
    HLO_TRY(hlo_tensor_create(context->heap, shards[0]->element, shards[0]->rank,
                              port->type.shape.dims, &whole));
    for (size_t shard = 0; shard < port->shard_count; shard++)
        hlo_tensor_write(context->pool, whole, offset_of_shard(port, whole, shard), shards[shard]);
    *out_whole = whole;
    return NULL;
}

hloref_error *hloref_tensor_cut(const hloref_port *port, const hloref_tensor *whole, size_t shard,
                                hloref_context *context, hloref_tensor **out_shard)
{
    HLO_TRY(check_tensor(port, whole, false));
    if (shard >= port->shard_count)
        return hlo_invalid("there is no shard %zu among %zu", shard, port->shard_count);
    int64_t dims[HLO_MAX_RANK];
    for (int d = 0; d < whole->rank; d++)
        dims[d] = whole->dims[d] / port->parts[d];
    hlo_value *view;
    HLO_TRY(hlo_tensor_view((hlo_value *)whole, offset_of_shard(port, whole, shard), whole->rank,
                            dims, whole->strides, &view));
    hloref_error *error = hloref_tensor_copy(view, context, out_shard);
    hlo_value_release(view);
    return error;
}
