#include "ir/type_checks.h"

#include <math.h>

#include "ir/type_text.h"

void hlo_set_full_storage_range(hlo_element storage, hlo_quantization *quantization)
{
    const int bits = hlo_elements[storage].bits;
    quantization->storage_min = hlo_element_is(storage, HLO_SIGNED) ? -(1LL << (bits - 1)) : 0;
    quantization->storage_max = quantization->storage_min + (1LL << bits) - 1;
}

hloref_error *hlo_check_storage_range(hlo_element storage, const hlo_quantization *quantization)
{
    hlo_quantization full;
    hlo_set_full_storage_range(storage, &full);
    if (quantization->storage_min < full.storage_min ||
        quantization->storage_max > full.storage_max ||
        quantization->storage_min >= quantization->storage_max)
        return hlo_invalid("the storage range is empty, or does not fit the storage type");
    return NULL;
}

hloref_error *hlo_check_scale(const hlo_quantization *quantization, double scale,
                              int64_t zero_point)
{
    if (!(scale > 0) || isinf(scale))
        return hlo_invalid("a scale must be positive and finite");
    uint64_t rounded;
    hlo_store_float(quantization->expressed, &rounded, scale);
    const double expressed = hlo_load_float(quantization->expressed, &rounded);
    if (expressed == 0 || !isfinite(expressed))
        return hlo_invalid("the scale is out of range for the expressed type");
    if (zero_point < quantization->storage_min || zero_point > quantization->storage_max)
        return hlo_invalid("the zero point is outside the storage range");
    return NULL;
}

hloref_error *hlo_check_quantized_axis(const hlo_type *type)
{
    const hlo_quantization *quantization = type->quantization;
    if (quantization && quantization->axis >= 0 && type->rank != HLO_UNRANKED &&
        (quantization->axis >= type->rank ||
         !hlo_sizes_agree(type->dims[quantization->axis], quantization->count)))
        return hlo_invalid("the quantisation dimension must exist, and have one scale per index");
    return NULL;
}

hloref_error *hlo_apply_encoding(hlo_type *type, const hlo_attr *encoding)
{
    const hlo_attr *bounds = encoding->kind == HLO_ATTR_DICT && encoding->name
                                 ? hlo_get(encoding->fields, "bounds")
                                 : NULL;
    if (!bounds)
        return NULL;
    if (bounds->fields.count != type->rank)
        return hlo_invalid("there must be one bound per dimension");
    for (int d = 0; d < type->rank; d++) {
        const int64_t bound = bounds->fields.items[d].value->integer;
        if (bound >= 0 && type->dims[d] != HLO_DYNAMIC)
            return hlo_invalid("the static dimension %d cannot have a bound", d);
        hlo_type_set_bound(type, d, bound < 0 ? HLO_DYNAMIC : bound);
    }
    return NULL;
}

hloref_error *hlo_check_literal_type(const hlo_type *type)
{
    if (!hlo_type_is_shaped(type) || type->kind == HLO_SCALAR || !hlo_type_is_static(type))
        return hlo_invalid("a literal needs a type with a static shape, not %s",
                           HLO_TYPE_TEXT(type));
    return NULL;
}
