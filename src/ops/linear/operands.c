#include "ops/linear/operands.h"

#include "exec/map.h"
#include "ops/reduce/arrange.h"
#include "tensor/layout.h"

hloref_error *hlo_convert_in_place(const hloref_context *context, hlo_value **tensor,
                                   hlo_element to)
{
    hlo_value *old = *tensor;
    const hlo_element from = old->element;
    if (from == to && !(context->flushes_denormals && hlo_element_is(to, HLO_FLOAT | HLO_COMPLEX)))
        return NULL;
    hlo_value *converted;
    HLO_TRY(hlo_tensor_create(context->heap, to, old->rank, old->dims, &converted));
    hlo_tiler tiler;
    hlo_tiler_start(&tiler, context->flushes_denormals);
    const int input = hlo_tiler_add_input(&tiler, from);
    hlo_tiler_add_output(&tiler,
                         from == to
                             ? hlo_tile_narrow(&tiler, hlo_tile_operand(&tiler, input, to), to)
                             : hlo_tile_convert(&tiler, input, from, to),
                         to);
    hlo_reader reader;
    hlo_reader_of(&reader, old);
    if (old->count)
        hlo_map(context, hlo_tiler_finish(&tiler), &reader, (void *[]){converted->data},
                old->count);
    hlo_value_release(old);
    *tensor = converted;
    return NULL;
}

hlo_element hlo_working_element(hlo_element element)
{
    return hlo_element_is(element, HLO_COMPLEX) ? HLO_C128
           : hlo_element_is(element, HLO_FLOAT) ? HLO_F64
                                                : element;
}

hloref_error *hlo_transpose_matrices(hlo_value **tensor)
{
    return hlo_move_dimension(tensor, (*tensor)->rank - 1, (*tensor)->rank - 2);
}

hloref_error *hlo_working_copy(const hloref_context *context, hlo_value *tensor, bool transposes,
                               hlo_value **out_copy)
{
    *out_copy = hlo_value_retain(tensor);
    if (transposes)
        HLO_TRY(hlo_transpose_matrices(out_copy));
    HLO_TRY(hlo_convert_in_place(context, out_copy, hlo_working_element(tensor->element)));
    hlo_value *copy;
    HLO_TRY(hlo_tensor_unshared(context->heap, *out_copy, &copy));
    hlo_value_release(*out_copy);
    *out_copy = copy;
    return NULL;
}
