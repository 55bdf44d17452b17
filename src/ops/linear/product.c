#include "ops/linear/product.h"

#include <string.h>

#include "ir/schema.h"
#include "ops/linear/operands.h"
#include "ops/reduce/arrange.h"
#include "tensor/reader.h"

/* Whether f32, or complex<f32>, holds every value. */
static bool fits_f32(hlo_element element)
{
    return hlo_elements[hlo_element_part(element)].bits <=
           (hlo_element_is(element, HLO_FLOAT | HLO_COMPLEX) ? 32 : 16);
}

/* Returns the element type that the arithmetic takes. */
static hlo_element choose_arithmetic(hlo_product *product, hlo_element lhs, hlo_element rhs)
{
    const hloref_context *context = product->context;
    const hlo_element result = product->rounded_element;
    if (hlo_element_is(result, HLO_BOOL | HLO_INTEGER)) {
        /* Sums wrap alike in any wider type. A bool is a count of true products, which must not. */
        const bool is_wide = hlo_elements[result].bits > 32 || result == HLO_I1;
        product->kind = is_wide ? HLO_MATMUL_U64 : HLO_MATMUL_U32;
        if (hlo_element_is(result, HLO_SIGNED))
            return is_wide ? HLO_I64 : HLO_I32;
        return is_wide ? HLO_U64 : HLO_U32;
    }
    if (context->accumulate == HLO_ACCUMULATE_ORDERED) {
        product->folds = context->flushes_denormals || (result != HLO_F32 && result != HLO_F64);
        product->kind = result == HLO_F64 ? HLO_MATMUL_F64 : HLO_MATMUL_F32;
        return result;
    }
    const bool is_f32 = fits_f32(lhs) && fits_f32(rhs) && fits_f32(result);
    if (context->accumulate == HLO_ACCUMULATE_BLAS)
        product->kind = is_f32 ? HLO_MATMUL_FUSED_F32 : HLO_MATMUL_FUSED_F64;
    else
        product->kind = is_f32 ? HLO_MATMUL_WIDE : HLO_MATMUL_SPLIT;
    if (hlo_element_is(result, HLO_COMPLEX))
        return is_f32 ? HLO_C64 : HLO_C128;
    return is_f32 ? HLO_F32 : HLO_F64;
}

/* With these, a complex product is a real one of twice the depth and twice the columns. */
static hloref_error *make_rhs_triples(hlo_product *product)
{
    hlo_heap *heap = product->context->heap;
    HLO_TRY(hlo_make_row_major(heap, &product->tensors[HLO_RHS]));
    const hlo_value *rhs = product->tensors[HLO_RHS];
    const int64_t bytes = hlo_elements[rhs->element].bytes, part = bytes / 2;
    HLO_TRY(hlo_heap_alloc(heap, (size_t)rhs->count, 3 * (size_t)part, &product->rhs_triples));
    unsigned char *to = product->rhs_triples;
    hlo_copy_strided(to, 3 * part, rhs->data + part, bytes, rhs->count, (size_t)part);
    hlo_copy_strided(to + part, 3 * part, rhs->data, bytes, rhs->count, (size_t)bytes);
    for (int64_t i = 0; i < rhs->count; i++)
        to[(3 * i + 1) * part - 1] ^= 0x80;
    return NULL;
}

static void make_real(const hlo_product *product, hlo_contraction *contraction)
{
    hlo_axes *const all[] = {&contraction->batch, &contraction->depth, &contraction->lines[HLO_LHS],
                             &contraction->lines[HLO_RHS]};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        for (int d = 0; d < all[i]->rank; d++)
            for (hlo_party party = 0; party < HLO_PARTY_COUNT; party++)
                all[i]->items[d].strides[party] *= party == HLO_RHS ? 3 : 2;
    hlo_axes_add(&contraction->depth, (hlo_axis){2, {1, -1, 0}});
    hlo_axes_add(&contraction->lines[HLO_RHS], (hlo_axis){2, {0, 1, 1}});
    const hlo_value *rhs = product->tensors[HLO_RHS];
    contraction->forms[HLO_RHS] = NULL;
    contraction->data[HLO_RHS] = (char *)product->rhs_triples +
                                 (contraction->data[HLO_RHS] - rhs->data) / 2 * 3 +
                                 hlo_element_bytes(rhs->element) / 2;
}

static hlo_storage storage_of(const hlo_product *product, hlo_element element)
{
    if (element == product->element)
        return HLO_STORED_PLAIN;
    return element == HLO_BF16 ? HLO_STORED_BF16 : HLO_STORED_F16;
}

/* Whether the kernels widen such an operand as they read it. */
static bool is_read_as_stored(const hlo_product *product, hlo_element element)
{
    const hloref_context *context = product->context;
    if ((element != HLO_BF16 && element != HLO_F16) || product->element != HLO_F32 ||
        context->flushes_denormals)
        return false;
    return product->kind == HLO_MATMUL_WIDE || (product->kind == HLO_MATMUL_FUSED_F32 &&
                                                hlo_matmul_kernels_for(context->isa)->outruns_blas);
}

void hlo_contraction_start(const hlo_product *product, hlo_contraction *out_contraction)
{
    for (hlo_party party = 0; party < HLO_PARTY_COUNT; party++) {
        const hlo_value *tensor = product->tensors[party];
        out_contraction->data[party] = tensor->data;
        out_contraction->bytes[party] = hlo_elements[hlo_element_part(tensor->element)].bytes;
        if (party == HLO_RESULT)
            continue;
        out_contraction->storage[party] = storage_of(product, tensor->element);
        out_contraction->forms[party] = (tensor->base ? tensor->base : tensor)->forms;
    }
    out_contraction->kernels = hlo_matmul_kernels_for(product->context->isa);
    out_contraction->pool = product->context->pool;
    hlo_axes_clear(&out_contraction->batch);
    hlo_axes_clear(&out_contraction->depth);
    hlo_axes_clear(&out_contraction->lines[HLO_LHS]);
    hlo_axes_clear(&out_contraction->lines[HLO_RHS]);
}

/* A deeper sum leaves more results in doubt. With fewer lines, reading them again for those results
 * costs more than is saved. Results of f16 would leave eight times as many. */
static bool suits_short_sums(const hlo_product *product, const hlo_contraction *contraction,
                             int64_t fewer_lines)
{
    enum { LEAST_LINES = 48, LEAST_DEPTH = 256, MOST_DEPTH = 4096 };
    return product->rounded_element == HLO_BF16 &&
           contraction->kernels->of[HLO_MATMUL_SHORT].lanes &&
           contraction->storage[HLO_LHS] != HLO_STORED_PLAIN &&
           contraction->storage[HLO_RHS] != HLO_STORED_PLAIN && fewer_lines >= LEAST_LINES &&
           contraction->depth.count >= LEAST_DEPTH && contraction->depth.count <= MOST_DEPTH;
}

hloref_error *hlo_contract(const hlo_product *product, hlo_contraction *contraction)
{
    const hloref_context *context = product->context;
    hlo_matmul_kind kind = product->kind;
    const double work = hlo_contraction_work(contraction);
    if (work == 0)
        return NULL;
    const int64_t fewer_lines =
        hlo_lesser(contraction->lines[HLO_LHS].count, contraction->lines[HLO_RHS].count);
    HLO_TRY(hlo_check_work(context, work / (double)fewer_lines, work));
    if (hlo_should_stop(context->pool, 0))
        return hlo_check_interrupt(context->pool);
    if (product->rhs_triples)
        make_real(product, contraction);
    /* Memory sets the pace of these, so exact results cost nothing. */
    if (kind == HLO_MATMUL_FUSED_F32 && hlo_streams_large_operand(contraction))
        kind = HLO_MATMUL_WIDE;
    if (kind == HLO_MATMUL_WIDE && suits_short_sums(product, contraction, fewer_lines))
        kind = HLO_MATMUL_SHORT;

    const hlo_element element = product->tensors[HLO_RESULT]->element;
    const bool to_odd = kind == HLO_MATMUL_SPLIT
                            ? hlo_element_part(product->rounded_element) != HLO_F64
                            : hlo_element_is_narrow(product->rounded_element);
    const bool has_single_lines =
        contraction->lines[HLO_LHS].count == 1 && contraction->lines[HLO_RHS].count == 1;
    if (product->folds)
        hlo_contract_by_folding(context, contraction, element, context->flushes_denormals);
    else if (has_single_lines &&
             (kind == HLO_MATMUL_WIDE || kind == HLO_MATMUL_SPLIT || kind == HLO_MATMUL_FUSED_F32))
        hlo_contract_vectors(context, contraction, to_odd);
    else if (has_single_lines && contraction->batch.count >= HLO_MOST_LANES)
        hlo_contract_by_folding(context, contraction, element, false);
    else if ((kind != HLO_MATMUL_FUSED_F32 && kind != HLO_MATMUL_FUSED_F64) ||
             !hlo_contract_with_blas(context, contraction, kind == HLO_MATMUL_FUSED_F64))
        return hlo_contract_in_blocks(context, contraction, kind, to_odd);
    return NULL;
}

void hlo_product_clear(const hlo_product *product)
{
    memset(product->tensors[HLO_RESULT]->data, 0, hlo_tensor_bytes(product->tensors[HLO_RESULT]));
}

/* An algorithm names the types that the operands and the sums are rounded to. One that splits its
 * operands only imitates the type of the sums, and how it splits them is left open. */
static hloref_error *apply_algorithm(hlo_fields algorithm, hlo_product *product)
{
    if (!algorithm.count || product->context->computes_in_f64)
        return NULL;
    product->rounded_element = hlo_get(algorithm, "accumulation_type")->type->element;
    const bool splits = hlo_get_integer(algorithm, "num_primitive_operations", 1) > 1;
    for (hlo_party party = HLO_LHS; party <= HLO_RHS; party++) {
        const char *name = party == HLO_LHS ? "lhs_precision_type" : "rhs_precision_type";
        HLO_TRY(hlo_convert_in_place(product->context, &product->tensors[party],
                                     splits ? product->rounded_element
                                            : hlo_get(algorithm, name)->type->element));
    }
    return NULL;
}

static hloref_error *prepare_operands(hlo_product *product)
{
    hlo_value **tensors = product->tensors;
    const hlo_element result = product->rounded_element;
    const hlo_element element = product->element =
        choose_arithmetic(product, tensors[HLO_LHS]->element, tensors[HLO_RHS]->element);
    for (hlo_party party = HLO_LHS; party <= HLO_RHS; party++) {
        /* These two conversions are no mere wrapping, so they cannot wait for the sum. */
        if (result == HLO_I1 || (hlo_element_is(result, HLO_INTEGER) &&
                                 hlo_element_is(tensors[party]->element, HLO_FLOAT | HLO_COMPLEX)))
            HLO_TRY(hlo_convert_in_place(product->context, &tensors[party], result));
        if (!is_read_as_stored(product, tensors[party]->element))
            HLO_TRY(hlo_convert_in_place(product->context, &tensors[party], element));
    }
    return hlo_element_is(element, HLO_COMPLEX) && !product->folds ? make_rhs_triples(product)
                                                                   : NULL;
}

static hloref_error *compute(hlo_step *step, hlo_product_fn *contract, hlo_product *product)
{
    static const uint8_t one = 1;
    const hloref_context *context = step->context;
    const hlo_type *type = step->types[0];
    hlo_value **tensors = product->tensors;
    if (!tensors[HLO_RHS])
        HLO_TRY(hlo_tensor_wrap(HLO_U8, 0, NULL, NULL, &one, &tensors[HLO_RHS]));
    if (hlo_schema_entry(step->op->def->attrs, hlo_span_of("algorithm")))
        HLO_TRY(apply_algorithm(hlo_get_fields(step->op->attrs, "algorithm"), product));
    HLO_TRY(prepare_operands(product));
    HLO_TRY(hlo_tensor_create(context->heap, product->element, type->rank, type->dims,
                              &tensors[HLO_RESULT]));
    if (!tensors[HLO_LHS]->count || !tensors[HLO_RHS]->count)
        hlo_product_clear(product);
    HLO_TRY(contract(step, product));
    HLO_TRY(hlo_convert_in_place(context, &tensors[HLO_RESULT], product->rounded_element));
    if (product->rounded_element != type->element)
        HLO_TRY(hlo_convert_in_place(context, &tensors[HLO_RESULT], type->element));
    step->results[0] = hlo_value_retain(tensors[HLO_RESULT]);
    return NULL;
}

hloref_error *hlo_eval_product(hlo_step *step, hlo_product_fn *contract)
{
    if (hlo_type_count(step->types[0]) <= 0)
        return hlo_step_create_result(step, 0);
    hlo_product product = {.context = step->context, .rounded_element = step->types[0]->element};
    for (int i = 0; i < step->op->operands.count && i <= HLO_RHS; i++)
        product.tensors[i] = hlo_value_retain(step->operands[i]);
    hloref_error *error = compute(step, contract, &product);
    hlo_values_release(product.tensors, HLO_PARTY_COUNT);
    hlo_heap_free(product.rhs_triples);
    return error;
}
