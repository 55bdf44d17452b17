/* sort and top_k. Both find where each result element comes from, and then fetch it. */
#include "infer/reduce/reduce_rules.h"
#include "ir/custom_call.h"
#include "ops/reduce/arrange.h"
#include "ops/registry.h"
#include "ops/sort/key_order.h"
#include "ops/sort/merge_order.h"

static hloref_error *order_rows(const hlo_step *step, int64_t *out_places)
{
    const hlo_value *first = step->operands[0];
    const int64_t length = first->dims[first->rank - 1];
    hlo_sort_keys keys = {0};
    hloref_error *error = step->op->target ? NULL : hlo_comparator_keys(step, &keys);
    if (!error)
        error = keys.count ? hlo_order_by_keys(step->context, &keys, first->count / length, length,
                                               length, out_places)
                           : hlo_order_by_comparator(step, length, out_places);
    hlo_sort_keys_free(&keys);
    return error;
}

/* Fills the result with the elements of the operand of that index that lie at `places`. */
static void fetch(const hlo_step *step, int index, const int64_t *places)
{
    enum { STRETCH = 1 << 16 };
    const hlo_value *result = step->results[index];
    const size_t bytes = hlo_element_bytes(result->element);
    for (int64_t i = 0; i < result->count && !hlo_should_stop(step->context->pool, 0); i += STRETCH)
        hlo_pick(result->data + (size_t)i * bytes, step->operands[index]->data, places + i,
                 hlo_lesser(STRETCH, result->count - i), bytes);
}

static hloref_error *sort_rows(hlo_step *step, int64_t *places)
{
    HLO_TRY(order_rows(step, places));
    for (int i = 0; i < step->op->results.count; i++) {
        const hlo_value *operand = step->operands[i];
        HLO_TRY(hlo_tensor_create(step->context->heap, operand->element, operand->rank,
                                  operand->dims, &step->results[i]));
        fetch(step, i, places);
    }
    return NULL;
}

/* Runs `work` with room for `count` places. */
static hloref_error *with_places(hlo_step *step, int64_t count,
                                 hloref_error *(*work)(hlo_step *step, int64_t *places))
{
    int64_t *places;
    HLO_TRY(hlo_heap_alloc(step->context->heap, (size_t)count, sizeof *places, (void **)&places));
    hloref_error *error = work(step, places);
    hlo_heap_free(places);
    return error;
}

static hloref_error *sort_along(hlo_step *step, int dimension)
{
    const int last = step->operands[0]->rank - 1;
    if (step->operands[0]->count == 0 || step->operands[0]->dims[dimension] == 1)
        return hlo_eval_identity(step);
    for (int i = 0; i < step->op->results.count; i++) {
        HLO_TRY(hlo_move_dimension(&step->operands[i], dimension, last));
        HLO_TRY(hlo_make_row_major(step->context->heap, &step->operands[i]));
    }
    HLO_TRY(with_places(step, step->operands[0]->count, sort_rows));
    for (int i = 0; i < step->op->results.count; i++)
        HLO_TRY(hlo_move_dimension(&step->results[i], last, dimension));
    return NULL;
}

static hloref_error *eval_sort(hlo_step *step)
{
    const int written = (int)hlo_get_integer(step->op->attrs, "dimension", -1);
    return sort_along(step, written < 0 ? written + step->operands[0]->rank : written);
}

/* The exact answer is one that every recall allows. A variant takes ties in the other order, and
 * misses the first element if the call may miss any. */
static hloref_error *eval_approx_top_k(hlo_step *step)
{
    const hlo_fields config = hlo_call_config(step->op);
    const int dimension = (int)hlo_get_integer(config, "reduction_dim", 0);
    HLO_REQUIRE_MEANING(hlo_type_is_static(step->types[0]),
                        "without aggregate_to_topk, the results must have static sizes");
    const int64_t kept = step->types[0]->dims[dimension];
    const bool may_miss = hlo_get_float(config, "recall_target", 1) < 1 &&
                          !hlo_get_integer(config, "is_fallback", false) &&
                          kept < step->operands[0]->dims[dimension];
    for (int i = 0; step->variant && step->operands[i]->count && i < step->op->results.count; i++)
        HLO_TRY(hlo_flip(&step->operands[i], dimension));
    HLO_TRY(sort_along(step, dimension));
    for (int i = 0; i < step->op->results.count; i++) {
        const hlo_value *sorted = step->results[i];
        const bool skips = step->variant && may_miss && sorted->count;
        HLO_TRY(hlo_restride(&step->results[i], skips ? sorted->strides[dimension] : 0,
                             sorted->rank, step->types[i]->dims, sorted->strides));
    }
    return NULL;
}

static hloref_error *select_from_rows(hlo_step *step, int64_t *places)
{
    const hlo_value *operand = step->operands[0], *values = step->results[0];
    const int64_t length = operand->dims[operand->rank - 1], k = values->dims[values->rank - 1];
    const int64_t rows = values->count / k;
    hlo_sort_keys keys = {.count = 1};
    HLO_TRY(hlo_total_order_key(step->context, operand, &keys.items[0]));
    if (step->op->dialect != HLO_MHLO || hlo_get_integer(step->op->attrs, "largest", true))
        keys.items[0].flip = ~keys.items[0].flip;
    hloref_error *error = hlo_order_by_keys(step->context, &keys, rows, length, k, places);
    hlo_sort_keys_free(&keys);
    HLO_TRY(error);
    fetch(step, 0, places);
    int32_t *indices = (int32_t *)step->results[1]->data;
    for (int64_t row = 0; row < rows; row++)
        for (int64_t i = row * k; i < (row + 1) * k; i++)
            indices[i] = (int32_t)(places[i] - row * length);
    return NULL;
}

static hloref_error *eval_top_k(hlo_step *step)
{
    for (int i = 0; i < 2; i++)
        HLO_TRY(hlo_step_create_result(step, i));
    if (step->results[0]->count == 0)
        return NULL;
    HLO_TRY(hlo_make_row_major(step->context->heap, &step->operands[0]));
    return with_places(step, step->results[0]->count, select_from_rows);
}

#define TOP_K .results = 2, .role = HLO_SORTS, .infer = hlo_infer_top_k, .eval = eval_top_k
#define APPROX_TOP_K(target)                                           \
    HLO_OP(target, HLO_CALL_TARGET, HLO_AT_LEAST(2), HLO_AT_LEAST(1)), \
        .role = HLO_COMPUTES, .infer = hlo_infer_approx_top_k, .eval = eval_approx_top_k
#define K_AND(flag) \
    HLO_SCHEMA(HLO_REQUIRED("k", HLO_ATTR_INTEGER), {.name = (flag), .kind = HLO_ATTR_BOOL})

const hlo_op_def hlo_sort_ops[] = {
    {HLO_OP("sort", HLO_CORE, HLO_AT_LEAST(1), HLO_AT_LEAST(1)), .role = HLO_SORTS, .regions = 1,
     .traits = HLO_QUANTIZED,
     .attrs = HLO_SCHEMA(HLO_OPTIONAL("dimension", HLO_ATTR_INTEGER),
                         HLO_OPTIONAL("is_stable", HLO_ATTR_BOOL)),
     .infer = hlo_infer_sort, .eval = eval_sort,
     .summary = "Sorts tensors together along one dimension, stably"},
    {TOP_K, .name = "top_k", .dialects = HLO_CHLO, .operands = 1, .attrs = K_AND("is_stable"),
     .syntax = "( % , k = $k [? , is_stable = $is_stable ?] ) attrs :arrow",
     .summary = "The k largest elements of each row, and their indices"},
    {TOP_K, .name = "topk", .dialects = HLO_MHLO, .operands = 1, .attrs = K_AND("largest"),
     .syntax = "( % , k = $k [? , largest = $largest ?] ) attrs :arrow",
     .summary = "The k largest or smallest elements of each row, and their indices"},
    {TOP_K, .name = "stablehlo.dynamic_top_k", .dialects = HLO_CALL_TARGET, .operands = 2,
     .traits = HLO_READS_VALUES, .summary = "top_k, with an operand for k"},
    {TOP_K, .name = "TopK", .dialects = HLO_CALL_TARGET, .operands = 1,
     .summary = "top_k, as XLA's passes write it"},
    {APPROX_TOP_K("ApproxTopK"), .traits = HLO_HAS_VARIANTS,
     .summary = "The first k elements in the comparator's order, with full recall"},
    {APPROX_TOP_K("stablehlo.dynamic_approx_top_k"), .traits = HLO_HAS_VARIANTS | HLO_READS_VALUES,
     .summary = "ApproxTopK, with an operand for k"},
    {0},
};
