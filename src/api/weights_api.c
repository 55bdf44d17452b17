/* Safetensors files, for callers who bind the arrays themselves. */
#include "exec/context.h"
#include "formats/arrays/safetensors.h"
#include "hloref/weights.h"

hloref_error *hloref_weights_open(const char *path, hloref_weights **out_weights)
{
    return hlo_safetensors_open(path, out_weights);
}

size_t hloref_weights_count(const hloref_weights *weights)
{
    return (size_t)hlo_safetensors_count(weights);
}

const char *hloref_weights_name(const hloref_weights *weights, size_t index)
{
    return index < hloref_weights_count(weights) ? hlo_safetensors_name(weights, (int)index) : NULL;
}

hloref_error *hloref_weights_tensor(const hloref_weights *weights, size_t index,
                                    hloref_context *context, hloref_tensor **out_tensor)
{
    if (index >= hloref_weights_count(weights))
        return hlo_invalid("there is no array %zu among %zu", index, hloref_weights_count(weights));
    return hlo_safetensors_read(weights, (int)index, NULL, context->heap, out_tensor);
}

void hloref_weights_free(hloref_weights *weights)
{
    hlo_safetensors_close(weights);
}
