/* The rule of fft. */
#ifndef HLO_INFER_FOURIER_FFT_RULES_H
#define HLO_INFER_FOURIER_FFT_RULES_H

#include "infer/infer.h"

/* In the order of the attribute's choices. */
typedef enum { HLO_FFT, HLO_IFFT, HLO_RFFT, HLO_IRFFT } hlo_fft_type;

static inline hlo_fft_type hlo_fft_type_of(const hlo_op *op)
{
    return (hlo_fft_type)hlo_get_integer(op->attrs, "fft_type", HLO_FFT);
}

hloref_error *hlo_infer_fft(hlo_inference *in);

#endif
