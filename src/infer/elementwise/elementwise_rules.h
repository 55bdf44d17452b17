/* The rules of element-wise ops. Each also serves the op's chlo.broadcast_* form. */
#ifndef HLO_INFER_ELEMENTWISE_ELEMENTWISE_RULES_H
#define HLO_INFER_ELEMENTWISE_ELEMENTWISE_RULES_H

#include "infer/infer.h"

/* The choices of "comparison_direction" and "compare_type", in order. */
typedef enum { HLO_EQ, HLO_NE, HLO_GE, HLO_GT, HLO_LE, HLO_LT } hlo_direction;
typedef enum {
    HLO_COMPARE_NOTYPE,
    HLO_COMPARE_FLOAT,
    HLO_COMPARE_TOTALORDER,
    HLO_COMPARE_SIGNED,
    HLO_COMPARE_UNSIGNED,
} hlo_compare_type;

/* The choices of result_accuracy's "mode". */
typedef enum { HLO_MODE_DEFAULT, HLO_MODE_HIGHEST, HLO_MODE_TOLERANCE } hlo_accuracy_mode;

/* The operands have one element type, of the row's classes. The result has the same type, ... */
hloref_error *hlo_infer_elementwise(hlo_inference *in);
/* ... or i1, the type of a complex operand's parts, or the complex type of such parts. */
hloref_error *hlo_infer_predicate(hlo_inference *in);
hloref_error *hlo_infer_part(hlo_inference *in);
hloref_error *hlo_infer_complex(hlo_inference *in);

/* The operands' shape, and the declared element type. */
hloref_error *hlo_infer_convert(hlo_inference *in);

hloref_error *hlo_infer_maths(hlo_inference *in);
hloref_error *hlo_infer_reduce_precision(hlo_inference *in);
hloref_error *hlo_infer_select(hlo_inference *in);
hloref_error *hlo_infer_clamp(hlo_inference *in);

#endif
