#include "infer/linear/lapack_rules.h"

#include <string.h>

#include "infer/linear/solve_rules.h"
#include "infer/size_formula.h"
#include "ir/custom_call.h"

static bool is_ffi(const hlo_op *op)
{
    return hlo_op_has(op, HLO_TYPED_FFI);
}

static hloref_error *require_arguments(const hlo_op *op, int count)
{
    HLO_REQUIRE(hlo_call_argument_count(op) == count, "@%s takes %d operands, not %" PRId64,
                op->target->name, count, hlo_call_argument_count(op));
    return NULL;
}

/* An old target's operand `index` is a position among the `letters`. */
static hloref_error *read_option(const hlo_op *op, hlo_value *const values[], const char *key,
                                 int index, const char *letters, char *out_letter)
{
    const int64_t count = (int64_t)strlen(letters);
    if (is_ffi(op)) {
        const hlo_attr *code = hlo_get(hlo_call_config(op), key);
        HLO_REQUIRE(code && code->integer == (char)code->integer &&
                        memchr(letters, (int)code->integer, (size_t)count),
                    "backend_config must give %s as the code of one of the letters %s", key,
                    letters);
        *out_letter = (char)code->integer;
        return NULL;
    }
    const hlo_type *type = hlo_operand_type(op, index);
    HLO_REQUIRE(type->rank == 0 && hlo_element_is(type->element, HLO_INTEGER),
                "operand %d must be an integer of rank 0, not %s", index, HLO_TYPE_TEXT(type));
    if (!values[index])
        return NULL;
    const int64_t choice = hlo_load_integer(values[index]->element, values[index]->data);
    HLO_REQUIRE(choice >= 0 && choice < count,
                "operand %d, for %s, must be from 0 to %" PRId64 ", not %" PRId64, index, key,
                count - 1, choice);
    *out_letter = letters[choice];
    return NULL;
}

hloref_error *hlo_read_potrf(const hlo_op *op, hlo_value *const values[], hlo_lapack_call *out_call)
{
    *out_call = (hlo_lapack_call){.a = is_ffi(op) ? 0 : 3};
    HLO_TRY(require_arguments(op, out_call->a + 1));
    const hlo_attr *is_lower = hlo_get(hlo_call_config(op), "lower"); /* as the GPUs have it */
    out_call->uplo = !is_lower ? '\0' : is_lower->integer ? 'L' : 'U';
    return is_lower ? NULL : read_option(op, values, "uplo", 0, "UL", &out_call->uplo);
}

hloref_error *hlo_read_getrf(const hlo_op *op, hlo_lapack_call *out_call)
{
    *out_call = (hlo_lapack_call){.a = is_ffi(op) || hlo_call_argument_count(op) == 1 ? 0 : 3};
    return require_arguments(op, out_call->a + 1);
}

hloref_error *hlo_read_trsm(const hlo_op *op, hlo_value *const values[], hlo_lapack_call *out_call)
{
    *out_call = is_ffi(op)
                    ? (hlo_lapack_call){.a = 0, .alpha = hlo_call_argument_count(op) == 3 ? 2 : -1}
                    : (hlo_lapack_call){.a = 8, .alpha = 7};
    HLO_TRY(require_arguments(op, out_call->alpha == 2 ? 3 : out_call->a + 2));
    HLO_TRY(read_option(op, values, "side", 0, "RL", &out_call->side));
    HLO_TRY(read_option(op, values, "uplo", 1, "UL", &out_call->uplo));
    HLO_TRY(read_option(op, values, "trans_x", 2, "NTC", &out_call->trans));
    return read_option(op, values, "diag", 3, "NU", &out_call->diag);
}

/* An i32 tensor with all the dimensions of `a` but the last few. */
static hlo_type integers_for(const hlo_type *a, int dropped)
{
    hlo_type integers = hlo_tensor_type(HLO_I32, a->rank == HLO_UNRANKED ? HLO_UNRANKED : 0, NULL);
    for (int d = 0; d < a->rank - dropped; d++)
        hlo_copy_dimension(&integers, integers.rank++, a, d);
    return integers;
}

hloref_error *hlo_infer_potrf(hlo_inference *in)
{
    hlo_lapack_call call;
    HLO_TRY(hlo_read_potrf(in->op, in->values, &call));
    const hlo_type *a = in->operands[call.a];
    HLO_TRY(hlo_require_matrices(a, in->op->target->types, true));
    in->results[0] = *a;
    in->results[1] = integers_for(a, 2);
    return NULL;
}

hloref_error *hlo_infer_getrf(hlo_inference *in)
{
    hlo_lapack_call call;
    HLO_TRY(hlo_read_getrf(in->op, &call));
    const hlo_type *a = in->operands[call.a];
    HLO_TRY(hlo_require_matrices(a, in->op->target->types, false));
    in->results[0] = *a;
    in->results[1] = integers_for(a, 1);
    in->results[2] = integers_for(a, 2);
    if (a->rank == HLO_UNRANKED)
        return NULL;
    const int64_t rows = a->dims[a->rank - 2], columns = a->dims[a->rank - 1];
    HLO_REQUIRE(rows <= INT32_MAX, "i32 pivots cannot name the rows of %s", HLO_TYPE_TEXT(a));
    /* HLO_DYNAMIC is below every size. */
    in->results[1].dims[a->rank - 2] = rows < columns ? rows : columns;
    hlo_type_set_bound(&in->results[1], a->rank - 2, HLO_DYNAMIC);
    return NULL;
}

hloref_error *hlo_infer_trsm(hlo_inference *in)
{
    hlo_lapack_call call;
    HLO_TRY(hlo_read_trsm(in->op, in->values, &call));
    const hlo_type *a = in->operands[call.a], *b = in->operands[call.a + 1];
    HLO_TRY(hlo_require_system(a, b, in->op->target->types));
    if (call.alpha >= 0) {
        HLO_TRY(hlo_require_rank("alpha", in->operands[call.alpha], 0));
        HLO_TRY(hlo_require_same_element("alpha and b", in->operands[call.alpha], b));
    }
    in->results[0] = *b;
    return call.side ? hlo_require_shared_size(a, b, call.side == 'L') : NULL;
}

/* Only the number of pivots is no copy. */
hlo_size *hlo_getrf_size(const hlo_sizing *in, int d)
{
    int a = 0;
    while (!in->operands[a]->rank)
        a++;
    return d + 2 == in->operands[a]->rank && d + 1 == in->result->rank
               ? hlo_size_apply(in, HLO_SIZE_LESSER, hlo_operand_size(in, a, d),
                                hlo_operand_size(in, a, d + 1))
               : NULL;
}
