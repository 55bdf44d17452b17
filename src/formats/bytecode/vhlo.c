#include "formats/bytecode/vhlo.h"

#include <string.h>

bool hlo_vhlo_parse_version(const char *text, int *out_version)
{
    int parts[3] = {0};
    for (int i = 0; i < 3; i++, text++) {
        const size_t length = strspn(text, "0123456789");
        if (!length || length > 3 || text[length] != (i < 2 ? '.' : '\0'))
            return false;
        for (size_t k = 0; k < length; k++)
            parts[i] = 10 * parts[i] + *text++ - '0';
    }
    *out_version = HLO_VHLO(parts[0], parts[1]);
    return true;
}

hlo_vhlo_text hlo_vhlo_version_text(int version)
{
    hlo_vhlo_text out;
    snprintf(out.text, sizeof out.text, "%d.%d.0", version / HLO_VHLO(1, 0),
             version % HLO_VHLO(1, 0));
    return out;
}

const hlo_vhlo_element hlo_vhlo_elements[] = {
    {HLO_I1, 0, 0},
    {HLO_BF16, 2, 0},
    {HLO_F16, 3, 0},
    {HLO_F32, 4, 0},
    {HLO_F64, 5, 0},
    {HLO_F8E4M3FN, 6, 0},
    {HLO_F8E5M2, 7, 0},
    {HLO_INDEX, 9, 0},
    {HLO_I4, 10, 0},
    {HLO_I8, 11, 0},
    {HLO_I16, 12, 0},
    {HLO_I32, 13, 0},
    {HLO_I64, 14, 0},
    {HLO_U4, 15, 0},
    {HLO_U8, 16, 0},
    {HLO_U16, 17, 0},
    {HLO_U32, 18, 0},
    {HLO_U64, 19, 0},
    {HLO_F8E4M3FNUZ, 27, HLO_VHLO(0, 10)},
    {HLO_F8E5M2FNUZ, 28, HLO_VHLO(0, 10)},
    {HLO_F8E4M3B11FNUZ, 29, HLO_VHLO(0, 11)},
    {HLO_I2, 31, HLO_VHLO(1, 2)},
    {HLO_U2, 32, HLO_VHLO(1, 2)},
    {HLO_TF32, 34, HLO_VHLO(1, 6)},
    {HLO_F8E4M3, 35, HLO_VHLO(1, 7)},
    {HLO_F8E3M4, 36, HLO_VHLO(1, 7)},
    {HLO_F4E2M1FN, 37, HLO_VHLO(1, 8)},
    {HLO_F6E2M3FN, 38, HLO_VHLO(1, 8)},
    {HLO_F6E3M2FN, 39, HLO_VHLO(1, 8)},
    {HLO_F8E8M0FNU, 40, HLO_VHLO(1, 8)},
    {HLO_NO_ELEMENT, 0, 0},
};

static bool is_filled_with(const hlo_attr *attr, int64_t value)
{
    for (int i = 0; attr->kind == HLO_ATTR_INTEGERS && i < attr->integers.count; i++)
        if (attr->integers.items[i] != value)
            return false;
    const hlo_value *tensor = attr->kind == HLO_ATTR_CONSTANT ? attr->tensor : NULL;
    if (!tensor || tensor->count > 2 * HLO_MAX_RANK ||
        !hlo_element_is(tensor->element, HLO_BOOL | HLO_INTEGER))
        return attr->kind == HLO_ATTR_INTEGERS;
    for (int64_t i = 0; i < tensor->count; i++)
        if (hlo_load_integer(tensor->element, hlo_tensor_element(tensor, i)) != value)
            return false;
    return true;
}

static bool is_choice(const hlo_attr *attr, const char *choice)
{
    return attr->kind == HLO_ATTR_ENUM && hlo_span_is(attr->text, choice);
}

static bool is_default_accuracy(const hlo_attr *attr)
{
    const hlo_attr *mode = hlo_get(attr->fields, "mode");
    return attr->kind == HLO_ATTR_DICT && (!mode || is_choice(mode, "DEFAULT")) &&
           hlo_get_float(attr->fields, "atol", 0) == 0 &&
           hlo_get_float(attr->fields, "rtol", 0) == 0 && !hlo_get_integer(attr->fields, "ulps", 0);
}

bool hlo_vhlo_is_default(hlo_vhlo_default absent, const hlo_attr *attr)
{
    const bool is_integer = attr->kind == HLO_ATTR_INTEGER;
    switch (absent) {
    case HLO_VHLO_FALSE:
    case HLO_VHLO_FLAG:
        return attr->kind == HLO_ATTR_BOOL && !attr->integer;
    case HLO_VHLO_ZERO:
        return is_integer && attr->integer == 0;
    case HLO_VHLO_LAST_DIMENSION:
        return is_integer && attr->integer == -1;
    case HLO_VHLO_FIRST_API:
        return is_integer && attr->integer == 1;
    case HLO_VHLO_NO_TEXT:
        return (attr->kind == HLO_ATTR_STRING && !attr->text.length) ||
               (attr->kind == HLO_ATTR_DICT && !attr->fields.count);
    case HLO_VHLO_NO_ITEMS:
    case HLO_VHLO_NO_SYMBOLS:
    case HLO_VHLO_NO_LAYOUTS:
        return attr->kind == HLO_ATTR_ARRAY && !attr->fields.count;
    case HLO_VHLO_NO_FIELDS:
        return attr->kind == HLO_ATTR_DICT && !attr->fields.count;
    case HLO_VHLO_NO_INTEGERS:
    case HLO_VHLO_NO_PAIRS:
        return is_filled_with(attr, 0) && is_filled_with(attr, 1);
    case HLO_VHLO_NO_TYPE:
        return attr->kind == HLO_ATTR_TYPE && attr->type->kind == HLO_OPAQUE &&
               strcmp(attr->type->name, "none") == 0;
    case HLO_VHLO_NO_COMPARISON_TYPE:
        return is_choice(attr, "NOTYPE");
    case HLO_VHLO_DEFAULT_PRECISIONS:
        for (int i = 0; i < attr->fields.count; i++)
            if (!is_choice(attr->fields.items[i].value, "DEFAULT"))
                return false;
        return attr->kind == HLO_ATTR_ARRAY;
    case HLO_VHLO_DEFAULT_ACCURACY:
        return is_default_accuracy(attr);
    case HLO_VHLO_ONES:
        return is_filled_with(attr, 1);
    case HLO_VHLO_NO_PADDING:
    case HLO_VHLO_NO_REVERSAL:
        return is_filled_with(attr, 0);
    default:
        return false;
    }
}
