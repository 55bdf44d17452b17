#include "infer/fourier/fft_rules.h"

static hloref_error *infer_element(const hlo_inference *in, hlo_fft_type type)
{
    const hlo_type *operand = in->operands[0];
    const hlo_element element = operand->element;
    if (type == HLO_RFFT) {
        HLO_REQUIRE(element == HLO_F32 || element == HLO_F64,
                    "(C2) RFFT takes f32 or f64, but the operand is %s", HLO_TYPE_TEXT(operand));
        in->results[0].element = element == HLO_F32 ? HLO_C64 : HLO_C128;
        return NULL;
    }
    HLO_REQUIRE(hlo_element_is(element, HLO_COMPLEX),
                "(C2) %s takes complex numbers, but the operand is %s",
                hlo_get_text(in->op->attrs, "fft_type", ""), HLO_TYPE_TEXT(operand));
    in->results[0].element = type == HLO_IRFFT ? hlo_element_part(element) : element;
    return NULL;
}

static int64_t spectrum_size(int64_t length)
{
    return length ? length / 2 + 1 : 0;
}

/* For an empty IRFFT, JAX gives the spectrum one element, and the specification none. */
static bool has_size(const hlo_type *operand, int d, int64_t length, bool is_spectrum)
{
    return hlo_sizes_agree(operand->dims[d], is_spectrum ? spectrum_size(length) : length) ||
           (is_spectrum && length == 0 && operand->dims[d] == 1);
}

static hloref_error *infer_real_shape(hlo_inference *in, hlo_fft_type type, hlo_integers lengths)
{
    const hlo_type *operand = in->operands[0];
    const int last = operand->rank - 1;
    for (int i = 0, d = operand->rank - lengths.count; d <= last; i++, d++) {
        const bool is_spectrum = type == HLO_IRFFT && d == last;
        HLO_REQUIRE(has_size(operand, d, lengths.items[i], is_spectrum),
                    "(C%d) dimension %d of %s does not suit the fft_length %" PRId64,
                    is_spectrum ? 5 : 4, d, HLO_TYPE_TEXT(operand), lengths.items[i]);
    }
    const int64_t length = lengths.items[lengths.count - 1];
    in->results[0].dims[last] = type == HLO_RFFT ? spectrum_size(length) : length;
    hlo_type_set_bound(&in->results[0], last, HLO_DYNAMIC);
    return NULL;
}

hloref_error *hlo_infer_fft(hlo_inference *in)
{
    const hlo_type *operand = in->operands[0];
    const hlo_fft_type type = hlo_fft_type_of(in->op);
    const hlo_integers lengths = hlo_get_integers(in->op->attrs, "fft_length");
    HLO_REQUIRE(lengths.count >= 1 && lengths.count <= 3,
                "(C3) fft_length must have 1 to 3 sizes, but has %d", lengths.count);
    for (int i = 0; i < lengths.count; i++)
        HLO_REQUIRE(lengths.items[i] >= 0, "fft_length has the negative size %" PRId64,
                    lengths.items[i]);
    HLO_TRY(infer_element(in, type));
    if (operand->rank == HLO_UNRANKED)
        return NULL;
    HLO_REQUIRE(lengths.count <= operand->rank, "(C1) fft_length has %d sizes, too many for %s",
                lengths.count, HLO_TYPE_TEXT(operand));
    hlo_type_copy_shape(&in->results[0], operand);
    return type == HLO_RFFT || type == HLO_IRFFT ? infer_real_shape(in, type, lengths) : NULL;
}
