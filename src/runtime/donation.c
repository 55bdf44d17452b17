#include "runtime/donation.h"

#include "tensor/layout.h"

typedef struct {
    uintptr_t start, end;
} extent;

static extent extent_of(const hlo_value *tensor)
{
    const size_t size = hlo_element_bytes(tensor->element);
    extent memory = {(uintptr_t)tensor->data, (uintptr_t)tensor->data + size};
    for (int d = 0; d < tensor->rank; d++)
        *(tensor->strides[d] < 0 ? &memory.start : &memory.end) +=
            (uintptr_t)((tensor->dims[d] - 1) * tensor->strides[d]) * size;
    return memory;
}

static bool overlap(const hlo_value *a, const hlo_value *b)
{
    if (!a->count || !b->count)
        return false;
    const extent first = extent_of(a), second = extent_of(b);
    return first.start < second.end && second.start < first.end;
}

static bool can_be_lent(hlo_value *const inputs[], size_t count, size_t index)
{
    const hlo_value *input = inputs[index], *owner = input->base ? input->base : input;
    if (!input->count || !owner->references || owner->forms || !hlo_tensor_is_row_major(input))
        return false;
    for (size_t i = 0; i < count; i++)
        if (i != index && overlap(input, inputs[i]))
            return false;
    return true;
}

hloref_error *hlo_lend_inputs(hlo_value *const inputs[], const bool donated[], size_t count,
                              hlo_value *out_values[])
{
    for (size_t i = 0; i < count; i++) {
        hlo_value *input = inputs[i];
        if (donated && donated[i] && can_be_lent(inputs, count, i)) {
            HLO_TRY(hlo_tensor_wrap(input->element, input->rank, input->dims, NULL, input->data,
                                    &out_values[i]));
            out_values[i]->owns_data = true;
        } else {
            out_values[i] = hlo_value_retain(input);
        }
    }
    return NULL;
}

hloref_error *hlo_settle_loan(hlo_heap *heap, hlo_value *const inputs[], const bool donated[],
                              size_t count, hlo_value **result)
{
    hlo_value *lent = *result, *settled;
    for (size_t i = 0; donated && i < count; i++) {
        if (!donated[i] || !overlap(lent, inputs[i]))
            continue;
        if (hlo_tensor_bytes(lent) == hlo_tensor_bytes(inputs[i])) {
            HLO_TRY(hlo_tensor_view(inputs[i], 0, lent->rank, lent->dims, NULL, &settled));
            settled->element = lent->element;
        } else {
            HLO_TRY(hlo_tensor_copy(heap, lent, &settled));
        }
        hlo_value_release(lent);
        *result = settled;
        break;
    }
    return NULL;
}
