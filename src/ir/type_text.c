#include "ir/type_text.h"

#include <inttypes.h>
#include <string.h>

#include "ir/tensor_text.h"

static void print_size(int64_t size, FILE *stream)
{
    if (size == HLO_DYNAMIC)
        fputc('?', stream);
    else
        fprintf(stream, "%" PRId64, size);
}

static void print_quantized(hlo_element storage, const hlo_quantization *quantization, FILE *stream)
{
    const int bits = hlo_elements[storage].bits;
    const bool is_signed = hlo_element_is(storage, HLO_SIGNED), per_axis = quantization->axis >= 0;
    fprintf(stream, "!quant.uniform<%c%d", is_signed ? 'i' : 'u', bits);
    if (quantization->storage_max - quantization->storage_min != (INT64_C(1) << bits) - 1)
        fprintf(stream, "<%" PRId64 ":%" PRId64 ">", quantization->storage_min,
                quantization->storage_max);
    fprintf(stream, ":%s", hlo_elements[quantization->expressed].name);
    if (per_axis)
        fprintf(stream, ":%d", quantization->axis);
    for (int i = 0; i < quantization->count; i++) {
        fputs(i ? "," : per_axis ? ", {" : ", ", stream);
        fputs(hlo_element_text(HLO_F64, &quantization->scales[i]).text, stream);
        if (quantization->zero_points[i])
            fprintf(stream, ":%" PRId64, quantization->zero_points[i]);
    }
    fputs(per_axis ? "}>" : ">", stream);
}

static void print_element(const hlo_type *type, FILE *stream)
{
    if (type->quantization)
        print_quantized(type->element, type->quantization, stream);
    else
        fputs(hlo_elements[type->element].name, stream);
}

static int64_t written_bound(const hlo_type *type, int d)
{
    return type->dims[d] == HLO_DYNAMIC ? hlo_type_bound(type, d) : HLO_DYNAMIC;
}

static void print_bounds(const hlo_type *type, FILE *stream)
{
    bool any = false;
    for (int d = 0; d < type->rank; d++)
        any |= written_bound(type, d) != HLO_DYNAMIC;
    if (!any)
        return;
    for (int d = 0; d < type->rank; d++) {
        fputs(d ? ", " : ", #stablehlo.bounds<", stream);
        print_size(written_bound(type, d), stream);
    }
    fputc('>', stream);
}

static void print_shaped(const char *keyword, const hlo_type *type, FILE *stream)
{
    fprintf(stream, "%s<%s", keyword, type->rank == HLO_UNRANKED ? "*x" : "");
    for (int d = 0; d < type->rank; d++) {
        print_size(type->dims[d], stream);
        fputc('x', stream);
    }
    print_element(type, stream);
    print_bounds(type, stream);
    fputc('>', stream);
}

static void print_list(const char *open, hlo_types types, const char *close, FILE *stream)
{
    fputs(open, stream);
    for (int i = 0; i < types.count; i++) {
        fputs(i ? ", " : "", stream);
        hlo_type_print(types.items[i], stream);
    }
    fputs(close, stream);
}

void hlo_type_print(const hlo_type *type, FILE *stream)
{
    static const char *const keywords[] = {
        [HLO_TENSOR] = "tensor",      [HLO_VECTOR] = "vector",    [HLO_MEMREF] = "memref",
        [HLO_SHAPE] = "!shape.shape", [HLO_SIZE] = "!shape.size", [HLO_WITNESS] = "!shape.witness",
    };
    if (type->kind == HLO_SCALAR) {
        print_element(type, stream);
    } else if (hlo_type_is_shaped(type)) {
        print_shaped(keywords[type->kind], type, stream);
    } else if (type->kind == HLO_TUPLE) {
        print_list("tuple<", type->members, ">", stream);
    } else if (type->kind == HLO_ASYNC) {
        fputs(type->name, stream);
        print_list("<", type->members, ">", stream);
    } else if (type->kind == HLO_FUNCTION) {
        print_list("(", type->members, ") -> ", stream);
        print_list("(", type->results, ")", stream);
    } else if (type->kind == HLO_TOKEN || type->kind == HLO_OPAQUE) {
        fputs(type->name, stream);
    } else {
        fputs(keywords[type->kind], stream);
    }
}

/* Leaves the last byte alone, so that the text always ends. */
static FILE *open_text(hlo_short_text *text)
{
    *text = (hlo_short_text){"?"};
    return fmemopen(text->text, sizeof text->text - 1, "w");
}

hlo_short_text hlo_type_text(const hlo_type *type)
{
    hlo_short_text text;
    FILE *stream = open_text(&text);
    if (stream) {
        hlo_type_print(type, stream);
        fclose(stream);
    }
    return text;
}

hlo_short_text hlo_value_type_text(const hlo_value *value)
{
    if (value->kind == HLO_TUPLE_VALUE)
        return (hlo_short_text){"a tuple"};
    if (value->kind == HLO_TOKEN_VALUE)
        return (hlo_short_text){"a token"};
    const hlo_type type = hlo_tensor_type(value->element, value->rank, value->dims);
    return hlo_type_text(&type);
}

hlo_tensor_text hlo_whole_type_text(const hlo_value *tensor)
{
    hlo_tensor_text text = {"tensor<"};
    char *end = strchr(text.text, '\0');
    for (int d = 0; d < tensor->rank; d++)
        end += sprintf(end, "%" PRId64 "x", tensor->dims[d]);
    sprintf(end, "%s>", hlo_elements[tensor->element].name);
    return text;
}

hlo_short_text hlo_integers_text(const int64_t *items, int count)
{
    hlo_short_text text;
    FILE *stream = open_text(&text);
    if (stream) {
        fputc('[', stream);
        for (int i = 0; i < count; i++)
            fprintf(stream, "%s%" PRId64, i ? ", " : "", items[i]);
        fputc(']', stream);
        fclose(stream);
    }
    return text;
}
