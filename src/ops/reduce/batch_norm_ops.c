/* Batch normalisation, by the specification's formulas. They are computed in f64 and rounded once,
 * unless --accumulate is ordered: then each step rounds to the operand's type. */
#include "exec/map.h"
#include "infer/reduce/batch_norm_rule.h"
#include "ops/reduce/arrange.h"
#include "ops/reduce/reducer.h"
#include "ops/registry.h"
#include "tensor/layout.h"

enum { MOST_TEMPORARIES = 24, MOST_INPUTS = 12 };

/* One op's work, as formulas that are built and then run. After an error nothing runs, and every
 * tensor that should have been made is NULL. */
typedef struct {
    hlo_step *step;
    hlo_element working;
    int64_t feature;
    hloref_error *error;
    hlo_value *temporaries[MOST_TEMPORARIES];
    int temporary_count;

    hlo_tiler tiler;
    const hlo_value *inputs[MOST_INPUTS];
    int input_count;
} formulas;

static void start_formula(formulas *f)
{
    hlo_tiler_start(&f->tiler, f->step->context->flushes_denormals);
    f->input_count = 0;
}

/* Takes a scalar, a tensor with an element for each feature, or one of the operand's shape. */
static int load(formulas *f, const hlo_value *tensor)
{
    const hlo_element element = tensor ? tensor->element : f->working;
    f->inputs[f->input_count++] = tensor;
    return hlo_tile_convert(&f->tiler, hlo_tiler_add_input(&f->tiler, element), element,
                            f->working);
}

static int apply(formulas *f, hlo_kernel kernel, int a, int b)
{
    hlo_tiler *tiler = &f->tiler;
    a = hlo_tile_operand(tiler, a, f->working);
    b = b == HLO_NO_REGISTER ? b : hlo_tile_operand(tiler, b, f->working);
    return hlo_tile_result(tiler, hlo_tile_kernel(tiler, kernel, f->working, a, b), f->working);
}

static hlo_value *create(formulas *f, hlo_element element, int rank, const int64_t *dims)
{
    hlo_value **place = &f->temporaries[f->temporary_count++];
    if (!f->error)
        f->error = hlo_tensor_create(f->step->context->heap, element, rank, dims, place);
    return *place;
}

/* Computes the formula that ends at `source`, in the shape of `like`, and starts the next. */
static hlo_value *run_as(formulas *f, int source, const hlo_value *like, hlo_element element)
{
    hlo_value *result = create(f, element, like->rank, like->dims);
    if (result) {
        hlo_reader readers[MOST_INPUTS];
        for (int i = 0; i < f->input_count; i++) {
            const hlo_value *input = f->inputs[i];
            int64_t strides[HLO_MAX_RANK];
            hlo_broadcast_strides(input, input->rank < like->rank ? &f->feature : NULL, like->rank,
                                  strides);
            hlo_reader_init(&readers[i], input->data, hlo_element_bytes(input->element), like->rank,
                            like->dims, strides);
        }
        hlo_tiler_add_output(&f->tiler, hlo_tile_convert(&f->tiler, source, f->working, element),
                             element);
        hlo_map(f->step->context, hlo_tiler_finish(&f->tiler), readers, (void *[]){result->data},
                result->count);
    }
    start_formula(f);
    return result;
}

static hlo_value *run_by_feature(formulas *f, int source)
{
    return run_as(f, source, f->step->operands[1], f->working);
}

static void give_result(formulas *f, int index, int source)
{
    hlo_value *result =
        run_as(f, source, f->step->operands[index != 0], f->step->types[index]->element);
    f->step->results[index] = result ? hlo_value_retain(result) : NULL;
}

static hlo_value *constant(formulas *f, double value)
{
    hlo_value *scalar = create(f, f->working, 0, NULL);
    if (scalar)
        hlo_store_float(f->working, scalar->data, value);
    return scalar;
}

/* Sums a formula over every dimension but the features'. */
static hlo_value *sum(formulas *f, int source)
{
    const hlo_value *operand = f->step->operands[0];
    run_as(f, source, operand, f->working);
    hlo_value **terms = &f->temporaries[f->temporary_count - 1];
    hlo_value *zero = constant(f, 0), *total = create(f, f->working, 1, &operand->dims[f->feature]);
    const uint32_t others = (uint32_t)((UINT64_C(1) << operand->rank) - 1) & ~(1U << f->feature);
    if (!f->error)
        f->error = hlo_reduce(&(hlo_reducer){f->step, NULL, 1, terms, &zero, &total}, others);
    hlo_values_release(terms, 1);
    return total;
}

static hlo_value *elements_per_feature(formulas *f)
{
    const hlo_value *operand = f->step->operands[0];
    const int64_t count = operand->count ? operand->count / operand->dims[f->feature] : 0;
    return constant(f, (double)count);
}

static int load_with_epsilon(formulas *f, const hlo_value *variance)
{
    const float epsilon = (float)hlo_get_float(f->step->op->attrs, "epsilon", 0);
    const int loaded = load(f, variance);
    return apply(f, HLO_K_ADD, loaded, load(f, constant(f, epsilon)));
}

static hlo_value *deviation(formulas *f, const hlo_value *variance)
{
    return run_by_feature(f, apply(f, HLO_K_SQRT, load_with_epsilon(f, variance), HLO_NO_REGISTER));
}

/* Applies a kernel to a formula and a tensor. */
static int then(formulas *f, int source, hlo_kernel kernel, const hlo_value *tensor)
{
    return apply(f, kernel, source, load(f, tensor));
}

static int centred(formulas *f, const hlo_value *mean)
{
    return then(f, load(f, f->step->operands[0]), HLO_K_SUBTRACT, mean);
}

static void normalise(formulas *f, const hlo_value *mean, const hlo_value *variance)
{
    const hlo_value *scale = f->step->operands[1], *offset = f->step->operands[2];
    const hlo_value *stddev = deviation(f, variance);
    const int normalised = then(f, centred(f, mean), HLO_K_DIVIDE, stddev);
    give_result(f, 0, then(f, then(f, normalised, HLO_K_MULTIPLY, scale), HLO_K_ADD, offset));
}

static void compute_inference(formulas *f)
{
    normalise(f, f->step->operands[3], f->step->operands[4]);
}

static hlo_value *average(formulas *f, int source, const hlo_value *count)
{
    const hlo_value *total = sum(f, source);
    return run_by_feature(f, then(f, load(f, total), HLO_K_DIVIDE, count));
}

static void compute_training(formulas *f)
{
    const hlo_value *count = elements_per_feature(f);
    const hlo_value *mean = average(f, load(f, f->step->operands[0]), count);
    const hlo_value *variance =
        average(f, apply(f, HLO_K_SQUARE, centred(f, mean), HLO_NO_REGISTER), count);
    normalise(f, mean, variance);
    give_result(f, 1, load(f, mean));
    give_result(f, 2, load(f, variance));
}

static void compute_grad(formulas *f)
{
    hlo_value *const *operands = f->step->operands;
    const hlo_value *scale = operands[1], *mean = operands[2], *variance = operands[3];
    const hlo_value *grad = operands[4], *count = elements_per_feature(f);
    const hlo_value *stddev = deviation(f, variance);
    const hlo_value *grad_sum = sum(f, load(f, grad));
    const hlo_value *moment = sum(f, then(f, centred(f, mean), HLO_K_MULTIPLY, grad));
    const hlo_value *factor = run_by_feature(
        f, then(f, then(f, load(f, scale), HLO_K_DIVIDE, stddev), HLO_K_DIVIDE, count));

    const int direct =
        then(f, then(f, load(f, grad), HLO_K_MULTIPLY, count), HLO_K_SUBTRACT, grad_sum);
    const int weighted = then(f, centred(f, mean), HLO_K_MULTIPLY, moment);
    const int through_variance = apply(f, HLO_K_DIVIDE, weighted, load_with_epsilon(f, variance));
    give_result(
        f, 0, then(f, apply(f, HLO_K_SUBTRACT, direct, through_variance), HLO_K_MULTIPLY, factor));

    const int normalised = then(f, centred(f, mean), HLO_K_DIVIDE, stddev);
    give_result(f, 1, load(f, sum(f, then(f, normalised, HLO_K_MULTIPLY, grad))));
    give_result(f, 2, load(f, grad_sum));
}

static hloref_error *evaluate(hlo_step *step, void (*compute)(formulas *f))
{
    const bool is_ordered = step->context->accumulate == HLO_ACCUMULATE_ORDERED;
    formulas f = {.step = step,
                  .working = is_ordered ? step->operands[0]->element : HLO_F64,
                  .feature = hlo_get_integer(step->op->attrs, "feature_index", 0)};
    start_formula(&f);
    compute(&f);
    hlo_values_release(f.temporaries, f.temporary_count);
    return f.error;
}

static hloref_error *eval_inference(hlo_step *step)
{
    return evaluate(step, compute_inference);
}

static hloref_error *eval_training(hlo_step *step)
{
    return evaluate(step, compute_training);
}

static hloref_error *eval_grad(hlo_step *step)
{
    return evaluate(step, compute_grad);
}

static const hlo_attr_schema batch_norm_attrs[] = {
    {.name = "epsilon", .kind = HLO_ATTR_FLOAT, .required = true, .element = HLO_F32},
    HLO_REQUIRED("feature_index", HLO_ATTR_INTEGER),
    {0},
};

#define BATCH_NORM(op_name, operand_count, result_count)                                          \
    .name = (op_name), .role = HLO_NORMALIZES, .dialects = HLO_CORE, .operands = (operand_count), \
    .results = (result_count), .types = HLO_FLOAT, .attrs = batch_norm_attrs,                     \
    .infer = hlo_infer_batch_norm, .accuracy = HLO_REPRODUCIBLE

const hlo_op_def hlo_batch_norm_ops[] = {
    {BATCH_NORM("batch_norm_inference", 5, 1), .eval = eval_inference,
     .summary = "Normalises by a given mean and variance"},
    {BATCH_NORM("batch_norm_training", 3, 3), .eval = eval_training,
     .summary = "Normalises by the batch's mean and variance"},
    {BATCH_NORM("batch_norm_grad", 5, 3), .eval = eval_grad,
     .summary = "The gradients of batch_norm_training"},
    {0},
};
