/* The complex functions as Arb defines them, and the error of a result against them. */
#ifndef HLO_TESTS_COMPLEX_TRUTH_H
#define HLO_TESTS_COMPLEX_TRUTH_H

#include <acb.h>

#include "kernels/complex/finite.h"
#include "kernels/kernels.h"

typedef struct {
    hlo_complex z, w;
} sample;

/* How a zero's sign picks the side of a branch cut, which Arb's numbers cannot say. */
typedef enum { NO_CUT, CUT_ON_LEFT, CUTS_ON_AXES } cut_kind;

typedef struct {
    const char *name;
    hlo_kernel kernel;
    cut_kind cuts;
    void (*unary)(acb_t out, const acb_t z, slong precision);
    void (*binary)(acb_t out, const acb_t z, const acb_t w, slong precision);
} complex_function;

enum { FUNCTION_COUNT = 28 };
extern const complex_function complex_functions[FUNCTION_COUNT];

/* NULL for an unknown name. */
const complex_function *function_named(const char *name);

/* Whether the operands are finite and at no pole or branch point where the function is infinite. */
bool is_regular(const complex_function *function, sample in);

typedef struct {
    double ulps; /* of the worse component; infinity counts as the power of two after the largest */
    bool has_wrong_sign;
    bool is_misrounded; /* for f32 only */
} verdict;

verdict judge(const complex_function *function, hlo_element element, sample in, hlo_complex got);

/* Runs the product's kernel on up to BATCH samples. Returns how many of them needed MPFR. */
enum { BATCH = 2 * HLO_KERNEL_PADDING };
uint64_t run_kernel(hlo_isa isa, hlo_kernel kernel, hlo_element element, const sample *in,
                    size_t count, hlo_complex *out);

#endif
