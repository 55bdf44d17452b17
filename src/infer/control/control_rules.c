#include "infer/control/control_rules.h"

#include "infer/movement/movement_checks.h"
#include "infer/reduce/reducer_rule.h"

/* Leaves in the shape of `type` only what holds for a compatible one too. */
static void generalise(hlo_type *type, const hlo_type *other)
{
    if (!hlo_type_is_shaped(type))
        return;
    if (type->rank != other->rank)
        hlo_type_set_shape(type, HLO_UNRANKED, NULL);
    for (int d = 0; d < type->rank; d++) {
        const int64_t own = hlo_type_bound(type, d), bound = hlo_type_bound(other, d);
        if (type->dims[d] != other->dims[d])
            type->dims[d] = HLO_DYNAMIC;
        hlo_type_set_bound(type, d,
                           own == HLO_DYNAMIC || bound == HLO_DYNAMIC ? HLO_DYNAMIC
                           : own > bound                              ? own
                                                                      : bound);
    }
}

static hloref_error *require_like(const char *what, hlo_ssas values, hlo_ssas like)
{
    HLO_REQUIRE(values.count == like.count, "%s: the number of values is %d, but must be %d", what,
                values.count, like.count);
    for (int i = 0; i < like.count; i++)
        HLO_REQUIRE(hlo_types_compatible(values.items[i]->type, like.items[i]->type),
                    "%s: type mismatch: #%d is %s, but must be %s", what, i,
                    HLO_TYPE_TEXT(values.items[i]->type), HLO_TYPE_TEXT(like.items[i]->type));
    return NULL;
}

hloref_error *hlo_infer_while(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const hlo_ssas next = hlo_region_exit(op->regions[1])->operands;
    HLO_TRY(require_like("(C1) the condition's arguments", hlo_region_arguments(op->regions[0]),
                         op->operands));
    HLO_TRY(hlo_require_predicate_result("(C1) the condition", op->regions[0]));
    HLO_TRY(require_like("(C2) the body's arguments", hlo_region_arguments(op->regions[1]),
                         op->operands));
    HLO_TRY(require_like("(C2) the body's results", next, op->operands));
    HLO_TRY(require_like("(C3) the results", op->results, op->operands));
    for (int i = 0; i < op->results.count; i++) {
        if (hlo_type_is_shaped(in->operands[i]))
            hlo_type_copy_shape(&in->results[i], in->operands[i]);
        generalise(&in->results[i], next.items[i]->type);
    }
    return NULL;
}

static hloref_error *infer_branches(hlo_inference *in, const char *what, hlo_element element)
{
    const hlo_op *op = in->op;
    const hlo_type scalar = hlo_tensor_type(element, 0, NULL);
    HLO_REQUIRE(hlo_types_compatible(in->operands[0], &scalar), "%s must be %s, but is %s", what,
                HLO_TYPE_TEXT(&scalar), HLO_TYPE_TEXT(in->operands[0]));
    const hlo_ssas first = hlo_region_exit(op->regions[0])->operands;
    HLO_TRY(require_like("the results", op->results, first));
    for (int i = 0; i < first.count; i++)
        if (hlo_type_is_shaped(&in->results[i]))
            hlo_type_copy_shape(&in->results[i], first.items[i]->type);
    for (int r = 0; r < op->region_count; r++) {
        const hlo_ssas returned = hlo_region_exit(op->regions[r])->operands;
        HLO_REQUIRE(hlo_region_arguments(op->regions[r]).count == 0,
                    "branch %d must take no arguments", r);
        HLO_TRY(require_like("every branch must return the same types", returned, first));
        for (int i = 0; i < first.count; i++)
            generalise(&in->results[i], returned.items[i]->type);
    }
    return NULL;
}

hloref_error *hlo_infer_if(hlo_inference *in)
{
    return infer_branches(in, "pred", HLO_I1);
}

hloref_error *hlo_infer_case(hlo_inference *in)
{
    return infer_branches(in, "index", HLO_I32);
}

int hlo_scan_carry_count(const hlo_op *op)
{
    return (int)hlo_get_integers(op->attrs, "operandSegmentSizes").items[1];
}

static hloref_error *check_scan_counts(const hlo_op *op)
{
    const hlo_integers sizes = hlo_get_integers(op->attrs, "operandSegmentSizes");
    HLO_REQUIRE(sizes.count == 2 && sizes.items[1] >= 0 && sizes.items[1] <= op->operands.count &&
                    sizes.items[0] == op->operands.count - sizes.items[1],
                "operandSegmentSizes must count the inputs and the inits");
    const int carries = hlo_scan_carry_count(op);
    const int returned = hlo_region_exit(op->regions[0])->operands.count;
    HLO_REQUIRE(returned >= carries && returned == op->results.count,
                "the body returns %d values, but there are %d results and %d inits", returned,
                op->results.count, carries);
    HLO_REQUIRE(op->operands.count > carries || returned > carries,
                "there must be an input or an output");
    HLO_REQUIRE(hlo_region_arguments(op->regions[0]).count == op->operands.count,
                "the body must take %d arguments, not %d", op->operands.count,
                hlo_region_arguments(op->regions[0]).count);
    return NULL;
}

/* Checks an input against the body's argument, and learns the number of steps from it. */
static hloref_error *check_scan_input(const hlo_type *input, const hlo_type *argument,
                                      int dimension, hlo_type *steps)
{
    hlo_type slice = *input;
    if (input->rank != HLO_UNRANKED) {
        HLO_REQUIRE(dimension < input->rank, "dimension %d is out of range for %s", dimension,
                    HLO_TYPE_TEXT(input));
        HLO_REQUIRE(hlo_sizes_agree(steps->dims[0], input->dims[dimension]),
                    "%s must have %" PRId64 " steps along dimension %d", HLO_TYPE_TEXT(input),
                    steps->dims[0], dimension);
        if (hlo_is_better_known(input, dimension, steps, 0))
            hlo_copy_dimension(steps, 0, input, dimension);
        slice.rank--;
        for (int d = dimension; d < slice.rank; d++)
            hlo_copy_dimension(&slice, d, input, d + 1);
    }
    HLO_REQUIRE(hlo_types_compatible(&slice, argument), "the body takes %s, but a step gives %s",
                HLO_TYPE_TEXT(argument), HLO_TYPE_TEXT(&slice));
    return NULL;
}

static hloref_error *stack_type(const hlo_type *slice, int dimension, const hlo_type *steps,
                                hlo_type *out_type)
{
    HLO_REQUIRE(slice->kind == HLO_TENSOR && slice->rank >= dimension && slice->rank < HLO_MAX_RANK,
                "the body's result %s cannot be stacked along dimension %d", HLO_TYPE_TEXT(slice),
                dimension);
    *out_type = *slice;
    out_type->rank++;
    for (int d = dimension; d < slice->rank; d++)
        hlo_copy_dimension(out_type, d + 1, slice, d);
    hlo_copy_dimension(out_type, dimension, steps, 0);
    return NULL;
}

hloref_error *hlo_infer_scan(hlo_inference *in)
{
    const hlo_op *op = in->op;
    HLO_TRY(check_scan_counts(op));
    const int64_t dimension = hlo_get_integer(op->attrs, "dimension", 0);
    HLO_REQUIRE(dimension >= 0 && dimension < HLO_MAX_RANK, "dimension %" PRId64 " is out of range",
                dimension);
    HLO_REQUIRE(hlo_get_integer(op->attrs, "scan_dim_size", 0) >= 0,
                "scan_dim_size must not be negative");
    hlo_type steps = {.rank = 1,
                      .dims = {hlo_get_integer(op->attrs, "scan_dim_size", HLO_DYNAMIC)}};

    const hlo_ssas arguments = hlo_region_arguments(op->regions[0]);
    const hlo_ssas returned = hlo_region_exit(op->regions[0])->operands;
    const int carries = hlo_scan_carry_count(op);
    const int inputs = op->operands.count - carries, outputs = op->results.count - carries;
    for (int i = 0; i < inputs; i++)
        HLO_TRY(
            check_scan_input(in->operands[i], arguments.items[i]->type, (int)dimension, &steps));
    for (int i = 0; i < outputs; i++)
        HLO_TRY(stack_type(returned.items[i]->type, (int)dimension, &steps, &in->results[i]));
    if (!carries)
        return NULL;
    const hlo_ssas inits = {op->operands.items + inputs, carries};
    HLO_TRY(require_like("the body's carried arguments",
                         (hlo_ssas){arguments.items + inputs, carries}, inits));
    HLO_TRY(require_like("the body's carried results",
                         (hlo_ssas){returned.items + outputs, carries}, inits));
    for (int i = 0; i < carries; i++) {
        in->results[outputs + i] = *in->operands[inputs + i];
        generalise(&in->results[outputs + i], returned.items[outputs + i]->type);
    }
    return NULL;
}
