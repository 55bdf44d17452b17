#include "infer/linear/matrix_calls.h"

#include <string.h>

#include "base/integers.h"
#include "infer/reduce/reduce_rules.h"
#include "infer/size_formula.h"
#include "ir/custom_call.h"

/* The sizes up to SIDES come from the operands, and the others from those. */
typedef enum { NONE, M, N, GIVEN, TARGET_ROWS, SIDES, K, N_LESS_1, U_WIDTH, V_WIDTH, SIZES } size;

static const struct {
    enum { SAME, REAL, COMPLEX, INTEGER } kind;
    size dims[2];
} parts[HLO_PART_COUNT] = {
    [HLO_MATRIX] = {SAME, {M, N}},
    [HLO_SCRATCH] = {SAME, {M, N}},
    [HLO_INFO] = {INTEGER, {NONE}},
    [HLO_SCALES] = {SAME, {K}},
    [HLO_GIVEN_SCALES] = {SAME, {GIVEN}},
    [HLO_INNER_SCALES] = {SAME, {N_LESS_1}},
    [HLO_COLUMN_ORDER] = {INTEGER, {N}},
    [HLO_TARGET] = {SAME, {TARGET_ROWS, SIDES}},
    [HLO_PIVOTS] = {INTEGER, {K}},
    [HLO_GIVEN_PIVOTS] = {INTEGER, {GIVEN}},
    [HLO_ROW_ORDER] = {INTEGER, {M}},
    [HLO_REAL_VALUES] = {REAL, {N}},
    [HLO_IMAGINARY_VALUES] = {REAL, {N}},
    [HLO_COMPLEX_VALUES] = {COMPLEX, {N}},
    [HLO_OFF_DIAGONAL] = {REAL, {N_LESS_1}},
    [HLO_LEFT_VECTORS] = {COMPLEX, {N, N}},
    [HLO_RIGHT_VECTORS] = {COMPLEX, {N, N}},
    [HLO_PACKED_LEFT_VECTORS] = {SAME, {N, N}},
    [HLO_PACKED_RIGHT_VECTORS] = {SAME, {N, N}},
    [HLO_SCHUR_VECTORS] = {SAME, {N, N}},
    [HLO_SORTED_COUNT] = {INTEGER, {NONE}},
    [HLO_SINGULAR_VALUES] = {REAL, {K}},
    [HLO_U] = {SAME, {M, U_WIDTH}},
    [HLO_V] = {SAME, {N, V_WIDTH}},
    [HLO_V_ADJOINT] = {SAME, {V_WIDTH, N}},
    [HLO_LOWER_BAND] = {SAME, {M}},
    [HLO_MAIN_BAND] = {SAME, {M}},
    [HLO_UPPER_BAND] = {SAME, {M}},
    [HLO_RIGHT_SIDES] = {SAME, {M, SIDES}},
};

int hlo_part_rank(hlo_part part)
{
    return (parts[part].dims[0] != NONE) + (parts[part].dims[1] != NONE);
}

hlo_type hlo_part_type(const hlo_matrix_call *call, hlo_part part)
{
    const hlo_element real = hlo_element_part(call->element);
    const hlo_element elements[] = {[SAME] = call->element,
                                    [REAL] = real,
                                    [COMPLEX] = real == HLO_F64 ? HLO_C128 : HLO_C64,
                                    [INTEGER] = HLO_I32};
    hlo_type type = hlo_tensor_type(elements[parts[part].kind], 0, NULL);
    for (int d = 0; d < hlo_part_rank(part); d++)
        hlo_copy_dimension(&type, type.rank++, &call->sizes, (int)parts[part].dims[d]);
    return type;
}

bool hlo_part_is_open(const hlo_matrix_call *call, hlo_part part)
{
    if (part == HLO_LEFT_VECTORS || part == HLO_PACKED_LEFT_VECTORS)
        return !call->is_left;
    if (part == HLO_RIGHT_VECTORS || part == HLO_PACKED_RIGHT_VECTORS)
        return !call->is_right;
    if (part == HLO_SCHUR_VECTORS || part == HLO_U || part == HLO_V || part == HLO_V_ADJOINT)
        return !call->wants_vectors;
    return part == HLO_SCRATCH;
}

/* The CPU's targets have the codes of LAPACK's letters, and the others have flags. */
static hloref_error *check_option(hlo_fields config, const char *name)
{
    static const char *const letters[][2] = {{"uplo", "LU"},
                                             {"mode", "NVAS"},
                                             {"compute_left", "NV"},
                                             {"compute_right", "NV"},
                                             {"sort", "N"}};
    const hlo_attr *value = hlo_get(config, name);
    HLO_REQUIRE(value && (value->kind == HLO_ATTR_INTEGER || value->kind == HLO_ATTR_BOOL),
                "backend_config must give %s as a number or a flag", name);
    for (size_t i = 0; i < sizeof letters / sizeof *letters; i++)
        if (strcmp(name, letters[i][0]) == 0)
            HLO_REQUIRE_MEANING(value->integer > 0 && value->integer < 128 &&
                                    strchr(letters[i][1], (int)value->integer),
                                "%s is supported only as the code of one of the letters %s", name,
                                letters[i][1]);
    return NULL;
}

static hloref_error *read_options(const hlo_op *op, hlo_matrix_call *call)
{
    const hlo_signature *signature = op->target->signature;
    const hlo_fields config = hlo_call_config(op);
    for (const char *const *name = signature->options; *name; name++)
        HLO_TRY(check_option(config, *name));
    const int64_t mode = hlo_get_integer(config, "mode", 'V');
    *call = (hlo_matrix_call){
        /* @Eigh has a string, which starts with the flag. */
        .is_lower = hlo_get_integer(config, "lower", hlo_get_integer(config, "uplo", 0) == 'L') ||
                    (!config.count && *hlo_get_text(op->attrs, "backend_config", "1") != '0'),
        .is_full = hlo_get_integer(config, "full_matrices", mode == 'A'),
        .is_left =
            hlo_get_integer(config, "left", hlo_get_integer(config, "compute_left", 0) == 'V'),
        .is_right =
            hlo_get_integer(config, "right", hlo_get_integer(config, "compute_right", 0) == 'V'),
        .wants_vectors = hlo_get_integer(config, "compute_uv", mode != 'N'),
        .transposes = hlo_get_integer(config, "transpose", false),
        .is_row_major = hlo_get_integer(config, "transposed", false),
        .low = hlo_get_integer(config, "low", 1),
        .high = hlo_get_integer(config, "high", HLO_DYNAMIC)};
    /* The library then sees the transpose, whose U and V have changed places. */
    for (int i = 0; i <= HLO_MOST_PARTS; i++) {
        const hlo_part part = signature->results[i];
        const bool swaps = call->is_row_major && (part == HLO_U || part == HLO_V_ADJOINT);
        call->results[i] = swaps ? HLO_U + HLO_V_ADJOINT - part : part;
    }
    return NULL;
}

static hloref_error *bind_size(hlo_matrix_call *call, size name, const hlo_type *type, int d)
{
    HLO_REQUIRE(hlo_sizes_agree(call->sizes.dims[name], type->dims[d]),
                "dimension %d of %s must have the size %" PRId64, d, HLO_TYPE_TEXT(type),
                call->sizes.dims[name]);
    if (hlo_is_better_known(type, d, &call->sizes, (int)name))
        hlo_copy_dimension(&call->sizes, (int)name, type, d);
    return NULL;
}

static hloref_error *bind_operand(hlo_matrix_call *call, hlo_part part, const hlo_type *type,
                                  const hlo_type *first)
{
    HLO_REQUIRE(type->element == hlo_part_type(call, part).element && !type->quantization,
                "the operand %s must have the element type %s", HLO_TYPE_TEXT(type),
                hlo_elements[hlo_part_type(call, part).element].name);
    if (type->rank == HLO_UNRANKED || first->rank == HLO_UNRANKED)
        return NULL;
    HLO_TRY(hlo_require_rank("an operand", type, call->batch_rank + hlo_part_rank(part)));
    for (int d = 0; d < type->rank; d++) {
        if (d >= call->batch_rank)
            HLO_TRY(bind_size(call, parts[part].dims[d - call->batch_rank], type, d));
        else
            HLO_REQUIRE(hlo_sizes_agree(type->dims[d], first->dims[d]),
                        "%s and %s differ in batch dimension %d", HLO_TYPE_TEXT(first),
                        HLO_TYPE_TEXT(type), d);
    }
    return NULL;
}

static bool may_be_at_most(int64_t a, int64_t b)
{
    return a <= b || b == HLO_DYNAMIC;
}

static hloref_error *derive_sizes(const hlo_signature *signature, hlo_matrix_call *call)
{
    hlo_type *sizes = &call->sizes;
    int64_t *of = sizes->dims;
    if (signature->is_square) {
        HLO_REQUIRE(hlo_sizes_agree(of[M], of[N]), "the matrices must be square");
        HLO_TRY(bind_size(call, N, sizes, M));
    }
    HLO_REQUIRE(!signature->is_tall || may_be_at_most(of[N], of[M]),
                "the matrices must have at least as many rows as columns");
    of[K] = hlo_lesser(of[M], of[N]); /* HLO_DYNAMIC is below every size */
    of[N_LESS_1] = of[N] > 0 ? of[N] - 1 : of[N];
    hlo_copy_dimension(sizes, U_WIDTH, sizes, call->is_full ? M : K);
    hlo_copy_dimension(sizes, V_WIDTH, sizes, call->is_full ? N : K);
    HLO_REQUIRE(may_be_at_most(of[GIVEN], of[K]), "there are more scales than reflectors");
    HLO_REQUIRE(signature->operands[2] != HLO_TARGET ||
                    hlo_sizes_agree(of[call->is_left ? TARGET_ROWS : SIDES], of[M]),
                "the reflectors do not fit the matrices that they are applied to");
    call->high = call->high == HLO_DYNAMIC ? of[N] : call->high;
    HLO_REQUIRE(of[N] <= 0 || (1 <= call->low && call->low <= call->high && call->high <= of[N]),
                "low and high must name rows, from 1");
    return NULL;
}

hloref_error *hlo_read_matrix_call(const hlo_op *op, const hlo_type *const operands[],
                                   hlo_matrix_call *out_call)
{
    const hlo_signature *signature = op->target->signature;
    HLO_TRY(read_options(op, out_call));
    if (!operands)
        return NULL;
    int count = 0;
    while (signature->operands[count])
        count++;
    HLO_REQUIRE(hlo_call_argument_count(op) == count, "@%s takes %d operands, not %" PRId64,
                op->target->name, count, hlo_call_argument_count(op));
    const hlo_type *first = operands[0];
    const int least_rank = hlo_part_rank(signature->operands[0]);
    HLO_TRY(hlo_require_class("the first operand", first, op->target->types));
    HLO_REQUIRE(first->rank == HLO_UNRANKED || first->rank >= least_rank,
                "the first operand must have rank %d or more, but is %s", least_rank,
                HLO_TYPE_TEXT(first));
    out_call->element = first->element;
    out_call->batch_rank = first->rank == HLO_UNRANKED ? HLO_UNRANKED : first->rank - least_rank;
    out_call->sizes = (hlo_type){.rank = SIZES};
    for (int d = 0; d < SIZES; d++)
        out_call->sizes.dims[d] = HLO_DYNAMIC;
    for (int i = 0; i < count; i++)
        HLO_TRY(bind_operand(out_call, signature->operands[i], operands[i], first));
    return derive_sizes(signature, out_call);
}

/* Only the result's type, or the operand that repeats its shape, says how many rows there are. */
static void take_stated_row_count(const hlo_inference *in, hlo_matrix_call *call)
{
    const hlo_value *shape = in->op->operands.count > 1 ? in->values[1] : NULL;
    if (shape && shape->count && hlo_element_is(shape->element, HLO_INTEGER))
        call->sizes.dims[M] = hlo_greater(
            hlo_load_integer(shape->element, hlo_tensor_element(shape, shape->count - 1)), 0);
}

hloref_error *hlo_infer_matrix_call(hlo_inference *in)
{
    hlo_matrix_call call;
    HLO_TRY(hlo_require_tensors(in->op));
    HLO_TRY(hlo_read_matrix_call(in->op, in->operands, &call));
    if (call.results[0] == HLO_ROW_ORDER)
        take_stated_row_count(in, &call);
    for (int i = 0; i < in->op->results.count; i++) {
        hlo_type *result = &in->results[i];
        const hlo_type part = hlo_part_type(&call, call.results[i]);
        const bool is_open = hlo_part_is_open(&call, call.results[i]);
        if (is_open && result->rank != call.batch_rank + part.rank)
            continue;
        HLO_REQUIRE(call.batch_rank + part.rank <= HLO_MAX_RANK, "result %d has too high a rank",
                    i);
        hlo_type type = hlo_tensor_type(part.element, call.batch_rank, in->operands[0]->dims);
        for (int d = 0; d < call.batch_rank; d++)
            hlo_copy_dimension(&type, d, in->operands[0], d);
        for (int d = 0; call.batch_rank != HLO_UNRANKED && d < part.rank; d++, type.rank++) {
            const bool is_stated = is_open && result->dims[type.rank] != HLO_DYNAMIC;
            hlo_copy_dimension(&type, type.rank, is_stated ? result : &part,
                               is_stated ? type.rank : d);
        }
        *result = type;
    }
    return NULL;
}

hlo_size *hlo_matrix_call_size(const hlo_sizing *in, int d)
{
    hlo_matrix_call call;
    hloref_error *error = hlo_read_matrix_call(in->op, in->operands, &call);
    const bool is_read = !error && in->op->target->signature->operands[0] == HLO_MATRIX;
    hloref_error_free(error);
    if (!is_read || d < call.batch_rank)
        return NULL;
    if (hlo_part_is_open(&call, call.results[in->index]) && in->result->dims[d] != HLO_DYNAMIC)
        return hlo_size_constant(in, in->result->dims[d]);
    hlo_size *rows = hlo_operand_size(in, 0, call.batch_rank);
    hlo_size *columns = hlo_operand_size(in, 0, call.batch_rank + 1);
    if (parts[call.results[in->index]].dims[d - call.batch_rank] != N_LESS_1)
        return hlo_size_apply(in, HLO_SIZE_LESSER, rows, columns);
    return hlo_size_apply(
        in, HLO_SIZE_GREATER, hlo_size_constant(in, 0),
        hlo_size_apply(in, HLO_SIZE_DIFFERENCE, columns, hlo_size_constant(in, 1)));
}
