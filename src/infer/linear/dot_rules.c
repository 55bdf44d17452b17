#include "infer/linear/dot_rules.h"

#include "infer/linear/labels.h"
#include "infer/movement/indexing.h"

hloref_error *hlo_require_precision_config(const hlo_op *op)
{
    const int count = hlo_get_fields(op->attrs, "precision_config").count;
    HLO_REQUIRE(count <= 2, "precision_config has %d entries, but there are 2 operands", count);
    return NULL;
}

/* Gives the result the sizes of its labels. One that no operand has gets the last size of
 * `others`, which may be NULL if there is none. */
static hloref_error *infer_from_labels(hlo_inference *in, hlo_labels_fn *label,
                                       const hlo_type *others)
{
    const bool is_unary = in->op->operands.count == 1;
    const int ranks[] = {in->operands[0]->rank, is_unary ? 0 : in->operands[1]->rank};
    if (ranks[0] == HLO_UNRANKED || ranks[1] == HLO_UNRANKED)
        return NULL;
    hlo_labels labels;
    HLO_TRY(label(in->op, ranks[0], ranks[1], &labels));

    /* Of the dimensions with each label, the one that is best known. */
    struct {
        const hlo_type *type;
        int d;
    } found[HLO_MAX_LABELS] = {0};
    for (int i = 0; i < 2; i++) {
        const hlo_type *type = in->operands[is_unary ? 0 : i];
        for (int d = 0; d < ranks[i]; d++) {
            __typeof__(&found[0]) known = &found[labels.of[i][d]];
            HLO_REQUIRE(!known->type || hlo_sizes_agree(known->type->dims[known->d], type->dims[d]),
                        "dimension %d of %s must have size %" PRId64
                        ", to match the one that it is contracted or batched with",
                        d, HLO_TYPE_TEXT(type), known->type->dims[known->d]);
            if (!known->type || hlo_is_better_known(type, d, known->type, known->d)) {
                known->type = type;
                known->d = d;
            }
        }
    }
    hlo_type *result = &in->results[0];
    hlo_type_set_shape(result, 0, NULL);
    for (int d = 0; d < labels.ranks[2]; d++) {
        const int kept = labels.of[2][d];
        result->dims[result->rank++] = others ? HLO_DYNAMIC : 0;
        if (found[kept].type)
            hlo_copy_dimension(result, d, found[kept].type, found[kept].d);
        else if (others && others->rank > 0)
            hlo_copy_dimension(result, d, others, others->rank - 1);
    }
    return NULL;
}

hloref_error *hlo_infer_dot(hlo_inference *in)
{
    HLO_TRY(hlo_require_precision_config(in->op));
    for (int i = 0; i < 2; i++)
        HLO_REQUIRE(in->operands[i]->rank != 0 && in->operands[i]->rank <= 2,
                    "an operand must have rank 1 or 2, but is %s", HLO_TYPE_TEXT(in->operands[i]));
    return infer_from_labels(in, hlo_dot_labels, NULL);
}

hloref_error *hlo_infer_einsum(hlo_inference *in)
{
    return infer_from_labels(in, hlo_einsum_labels, NULL);
}

static hloref_error *require_disjoint(const char *what, hlo_integers a, hlo_integers b)
{
    for (int i = 0; i < a.count; i++)
        HLO_REQUIRE(hlo_find_dimension(b, a.items[i]) < 0, "%s both have dimension %" PRId64, what,
                    a.items[i]);
    return NULL;
}

static hloref_error *require_dimension_numbers(const hlo_inference *in)
{
    static const struct {
        const char *batching, *contracting, *both;
    } sides[] = {
        {"(C5) lhs_batching_dimensions", "(C6) lhs_contracting_dimensions",
         "(C3) lhs_batching_dimensions and lhs_contracting_dimensions"},
        {"(C7) rhs_batching_dimensions", "(C8) rhs_contracting_dimensions",
         "(C4) rhs_batching_dimensions and rhs_contracting_dimensions"},
    };
    const hlo_fields numbers = hlo_dot_dimension_numbers(in->op);
    const hlo_integers batching[] = {hlo_get_integers(numbers, "lhs_batching_dimensions"),
                                     hlo_get_integers(numbers, "rhs_batching_dimensions")};
    const hlo_integers contracting[] = {hlo_get_integers(numbers, "lhs_contracting_dimensions"),
                                        hlo_get_integers(numbers, "rhs_contracting_dimensions")};
    HLO_REQUIRE(batching[0].count == batching[1].count,
                "(C1) the lhs and the rhs must have as many batching dimensions");
    HLO_REQUIRE(contracting[0].count == contracting[1].count,
                "(C2) the lhs and the rhs must have as many contracting dimensions");
    for (int i = 0; i < 2; i++) {
        HLO_TRY(hlo_require_dimensions(sides[i].batching, batching[i], in->operands[i]->rank));
        HLO_TRY(
            hlo_require_dimensions(sides[i].contracting, contracting[i], in->operands[i]->rank));
        HLO_TRY(require_disjoint(sides[i].both, batching[i], contracting[i]));
    }
    return hlo_require_precision_config(in->op);
}

static bool is_f8(hlo_element element)
{
    return hlo_elements[element].bits == 8 && element != HLO_F8E8M0FNU;
}

/* The specification lets a verifier refuse an algorithm that no hardware has. */
static bool is_known_algorithm(const hlo_element types[3], int64_t operations, bool is_imprecise)
{
    if (is_f8(types[0]) && is_f8(types[1]))
        return types[2] == HLO_F32 && operations == 1;
    if (is_imprecise || types[0] != types[1])
        return false;
    const hlo_element operand = types[0], sum = types[2];
    if (operations == 1)
        return sum == HLO_F32 ? hlo_elements[operand].bits >= 16 && operand != HLO_F64
                              : sum == operand && sum != HLO_TF32 && hlo_elements[sum].bits >= 16;
    return sum == HLO_F32 &&
           (operations == 3 ? operand == HLO_BF16 || operand == HLO_TF32
                            : operand == HLO_BF16 && (operations == 6 || operations == 9));
}

static hloref_error *require_algorithm(const hlo_op *op)
{
    static const char *const type_names[] = {"lhs_precision_type", "rhs_precision_type",
                                             "accumulation_type"};
    static const char *const count_names[] = {"lhs_component_count", "rhs_component_count",
                                              "num_primitive_operations"};
    const hlo_fields algorithm = hlo_get_fields(op->attrs, "algorithm");
    if (!algorithm.count)
        return NULL;
    const hlo_fields precisions = hlo_get_fields(op->attrs, "precision_config");
    for (int i = 0; i < precisions.count; i++)
        HLO_REQUIRE(precisions.items[i].value->integer == 0,
                    "(C21) precision_config must be DEFAULT if there is an algorithm");
    hlo_element types[3];
    int64_t counts[3];
    for (int i = 0; i < 3; i++) {
        const hlo_type *type = hlo_get(algorithm, type_names[i])->type;
        HLO_REQUIRE(type->kind == HLO_SCALAR && hlo_element_is(type->element, HLO_FLOAT),
                    "%s must be a float type", type_names[i]);
        types[i] = type->element;
        counts[i] = hlo_get_integer(algorithm, count_names[i], 0);
        HLO_REQUIRE(counts[i] > 0, "(C%d) %s must be positive", 22 + i, count_names[i]);
    }
    HLO_REQUIRE(
        counts[0] == 1 && counts[1] == 1 &&
            is_known_algorithm(types, counts[2],
                               hlo_get_integer(algorithm, "allow_imprecise_accumulation", 0)),
        "no hardware is known to have this algorithm");
    return NULL;
}

hloref_error *hlo_infer_dot_general(hlo_inference *in)
{
    HLO_TRY(require_dimension_numbers(in));
    HLO_TRY(require_algorithm(in->op));
    return infer_from_labels(in, hlo_dot_general_labels, NULL);
}

int hlo_ragged_prefix(const hlo_op *op, int64_t out_dimensions[HLO_MAX_RANK])
{
    const hlo_fields numbers = hlo_dot_dimension_numbers(op);
    const int64_t ragged = hlo_ragged_dimensions(op).items[0];
    const hlo_integers batching = hlo_get_integers(numbers, "lhs_batching_dimensions");
    const hlo_integers contracting = hlo_get_integers(numbers, "lhs_contracting_dimensions");
    int count = 0;
    for (int i = 0; i < batching.count; i++) {
        if (batching.items[i] == ragged)
            return count;
        out_dimensions[count++] = batching.items[i];
    }
    const int position = hlo_find_dimension(contracting, ragged);
    for (int i = 0; i < position; i++)
        out_dimensions[count++] = contracting.items[i];
    for (int d = 0; position < 0 && d < ragged; d++)
        if (hlo_find_dimension(batching, d) < 0 && hlo_find_dimension(contracting, d) < 0)
            out_dimensions[count++] = d;
    return count;
}

static hloref_error *require_group_sizes(const hlo_inference *in)
{
    const hlo_type *lhs = in->operands[0], *sizes = in->operands[2];
    HLO_TRY(hlo_require_class("group_sizes", sizes, HLO_INTEGER));
    if (sizes->rank == 1 || sizes->rank == HLO_UNRANKED)
        return NULL;
    int64_t prefix[HLO_MAX_RANK];
    const int count = hlo_ragged_prefix(in->op, prefix);
    HLO_TRY(hlo_require_rank("group_sizes", sizes, count + 1));
    for (int i = 0; i < count && lhs->rank != HLO_UNRANKED; i++)
        HLO_REQUIRE(hlo_sizes_agree(sizes->dims[i], lhs->dims[prefix[i]]),
                    "dimension %d of group_sizes must match dimension %" PRId64 " of the lhs", i,
                    prefix[i]);
    return NULL;
}

hloref_error *hlo_infer_ragged_dot(hlo_inference *in)
{
    const hlo_type *rhs = in->operands[1], *sizes = in->operands[2];
    const hlo_fields numbers = hlo_dot_dimension_numbers(in->op);
    const hlo_integers ragged = hlo_ragged_dimensions(in->op);
    const hlo_integers group = hlo_group_dimensions(in->op);
    HLO_TRY(require_dimension_numbers(in));
    HLO_REQUIRE(ragged.count == 1, "the lhs must have exactly one ragged dimension");
    HLO_TRY(hlo_require_dimensions("lhs_ragged_dimensions", ragged, in->operands[0]->rank));
    HLO_TRY(hlo_require_dimensions("rhs_group_dimensions", group, rhs->rank));
    HLO_TRY(require_disjoint("rhs_group_dimensions and rhs_batching_dimensions", group,
                             hlo_get_integers(numbers, "rhs_batching_dimensions")));
    HLO_TRY(require_disjoint("rhs_group_dimensions and rhs_contracting_dimensions", group,
                             hlo_get_integers(numbers, "rhs_contracting_dimensions")));
    HLO_TRY(require_group_sizes(in));

    const bool is_free = hlo_find_dimension(hlo_get_integers(numbers, "lhs_batching_dimensions"),
                                            *ragged.items) < 0 &&
                         hlo_find_dimension(hlo_get_integers(numbers, "lhs_contracting_dimensions"),
                                            *ragged.items) < 0;
    HLO_REQUIRE(group.count == is_free, "the rhs must have one group dimension if the ragged "
                                        "dimension is neither batching nor contracting, else none");
    const int64_t group_count = sizes->rank > 0 ? sizes->dims[sizes->rank - 1] : HLO_DYNAMIC;
    HLO_REQUIRE(!is_free || rhs->rank == HLO_UNRANKED ||
                    hlo_sizes_agree(rhs->dims[group.items[0]], group_count),
                "the group dimension of the rhs must have size %" PRId64, group_count);
    return infer_from_labels(in, hlo_dot_general_labels, sizes);
}
