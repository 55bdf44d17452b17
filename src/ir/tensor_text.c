#include "ir/tensor_text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"

enum { MOST_DIGITS = 17, NUMBER_BYTES = 40 };

static bool reads_back(hlo_element element, uint64_t bits, double value, int digits)
{
    char text[NUMBER_BYTES];
    snprintf(text, sizeof text, "%.*e", digits - 1, value);
    return hlo_float_encode(&hlo_elements[element].format, strtod(text, NULL)) == bits;
}

static int fewest_digits(hlo_element element, uint64_t bits, double value)
{
    /* Narrow formats would read back from digits that mislead: 450.0 for the f8 value 448. */
    if (hlo_element_is_narrow(element)) {
        element = HLO_F32;
        bits = hlo_float_encode(&hlo_elements[element].format, value);
    }
    /* %g drops trailing zeros, so a normal number that needs fewer digits still gets fewer. */
    int digits = element == HLO_F64 ? 15 : 6;
    while (digits < MOST_DIGITS && !reads_back(element, bits, value, digits))
        digits++;
    return digits;
}

static void format_float(hlo_element element, const void *from, char *out_text)
{
    const uint64_t bits = hlo_load_bits(element, from);
    const double value = hlo_load_float(element, from);
    if (!isfinite(value)) {
        sprintf(out_text, "0x%0*" PRIX64, (hlo_elements[element].bits + 3) / 4, bits);
        return;
    }
    char text[NUMBER_BYTES - 2];
    snprintf(text, sizeof text, "%.*g", fewest_digits(element, bits, value), value);
    /* MLIR wants a point in every float. */
    const int whole = (int)strcspn(text, ".e");
    sprintf(out_text, "%.*s%s%s", whole, text, text[whole] == '.' ? "" : ".0", text + whole);
}

hlo_short_text hlo_element_text(hlo_element element, const void *from)
{
    hlo_short_text out;
    if (hlo_element_is(element, HLO_COMPLEX)) {
        const hlo_element part = hlo_element_part(element);
        char real[NUMBER_BYTES], imaginary[NUMBER_BYTES];
        format_float(part, from, real);
        format_float(part, (const char *)from + hlo_element_bytes(part), imaginary);
        sprintf(out.text, "(%s, %s)", real, imaginary);
    } else if (hlo_element_is(element, HLO_FLOAT)) {
        format_float(element, from, out.text);
    } else if (element == HLO_I1) {
        sprintf(out.text, "%s", hlo_load_bits(element, from) ? "true" : "false");
    } else if (hlo_element_is(element, HLO_SIGNED)) {
        sprintf(out.text, "%" PRId64, hlo_load_integer(element, from));
    } else {
        sprintf(out.text, "%" PRIu64, hlo_load_bits(element, from));
    }
    return out;
}

static void print_lists(const hlo_value *tensor, int d, const char *from, FILE *stream)
{
    if (d == tensor->rank) {
        fputs(hlo_element_text(tensor->element, from).text, stream);
        return;
    }
    const int64_t stride = tensor->strides[d] * hlo_elements[tensor->element].bytes;
    fputc('[', stream);
    for (int64_t i = 0; i < tensor->dims[d] && !ferror(stream); i++) {
        fputs(i ? ", " : "", stream);
        print_lists(tensor, d + 1, from + i * stride, stream);
    }
    fputc(']', stream);
}

static bool is_stored_as_splat(const hlo_value *tensor)
{
    for (int d = 0; d < tensor->rank; d++)
        if (tensor->strides[d] != 0)
            return false;
    return true;
}

void hlo_print_dense(const hlo_value *tensor, FILE *stream)
{
    fputs("dense<", stream);
    if (tensor->count)
        print_lists(tensor, is_stored_as_splat(tensor) ? tensor->rank : 0, tensor->data, stream);
    fputc('>', stream);
}

void hloref_tensor_print(const hloref_tensor *tensor, FILE *stream)
{
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hlo_print_dense(tensor, stream);
    fputs(" : ", stream);
    const hlo_type type = hlo_tensor_type(tensor->element, tensor->rank, tensor->dims);
    hlo_type_print(&type, stream);
    hlo_environment_leave(&saved);
}
