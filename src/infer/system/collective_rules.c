#include "infer/system/collective_rules.h"

#include <stdlib.h>

#include "infer/reduce/reducer_rule.h"
#include "infer/size_formula.h"

/* A splat could otherwise ask for any amount of memory. */
enum { MOST_IDS = 1 << 20, PADDING = -1 };

hlo_id_table hlo_get_id_table(const hlo_op *op, const char *name)
{
    const hlo_attr *attr = hlo_get(op->attrs, name);
    if (!attr || attr->kind != HLO_ATTR_CONSTANT)
        return (hlo_id_table){0};
    const hlo_value *ids = attr->tensor;
    return (hlo_id_table){ids, ids->count ? ids->dims[0] : 0, ids->count ? ids->dims[1] : 0};
}

int64_t hlo_id_at(hlo_id_table table, int64_t row, int64_t column)
{
    return hlo_load_integer(table.ids->element,
                            hlo_tensor_element(table.ids, row * table.columns + column));
}

int64_t hlo_channel_field(const hlo_op *op, const char *name)
{
    const char *key = hlo_get(op->attrs, "channel_handle") ? "channel_handle" : "channel_id";
    return hlo_get_integer(hlo_get_fields(op->attrs, key), name, 0);
}

bool hlo_has_flag(const hlo_op *op, const char *name)
{
    const hlo_attr *flag = hlo_get(op->attrs, name);
    return flag && (flag->kind == HLO_ATTR_UNIT || flag->integer);
}

/* Tables of ids */

static hloref_error *require_table(const hlo_attr *attr, const char *name)
{
    HLO_REQUIRE(attr->kind == HLO_ATTR_CONSTANT && attr->tensor && attr->tensor->rank == 2 &&
                    hlo_element_is(attr->tensor->element, HLO_INTEGER),
                "%s must be a tensor of integers of rank 2", name);
    if (attr->tensor->count > MOST_IDS)
        return hlo_limit("%s has over %d ids", name, MOST_IDS);
    return NULL;
}

enum { MAY_BE_PADDED = 1 << 0, MAY_SKIP_IDS = 1 << 1 };

static int compare_ids(const void *a, const void *b)
{
    const int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

static hloref_error *check_sorted_ids(const char *what, const int64_t ids[], int64_t count,
                                      unsigned freedoms)
{
    for (int64_t i = 0, next = 0; i < count; i++) {
        if (ids[i] == PADDING && (freedoms & MAY_BE_PADDED))
            continue;
        HLO_REQUIRE(ids[i] >= 0, "%s has the negative id %" PRId64, what, ids[i]);
        HLO_REQUIRE(i == 0 || ids[i] != ids[i - 1], "%s has the id %" PRId64 " twice", what,
                    ids[i]);
        HLO_REQUIRE(ids[i] == next || (freedoms & MAY_SKIP_IDS), "%s lacks the id %" PRId64, what,
                    next);
        next++;
    }
    return NULL;
}

/* Of `width` columns from `first_column` on. */
static hloref_error *require_unique_ids(const char *what, hlo_id_table table, int64_t first_column,
                                        int64_t width, unsigned freedoms)
{
    const int64_t count = table.rows * width;
    int64_t *ids = malloc((size_t)(count + 1) * sizeof *ids);
    if (!ids)
        return hlo_out_of_memory();
    for (int64_t i = 0; i < count; i++)
        ids[i] = hlo_id_at(table, i / width, first_column + i % width);
    qsort(ids, (size_t)count, sizeof *ids, compare_ids);
    hloref_error *error = check_sorted_ids(what, ids, count, freedoms);
    free(ids);
    return error;
}

static hloref_error *require_groups(const hlo_op *op, unsigned freedoms)
{
    const bool is_global = hlo_has_flag(op, "use_global_device_ids");
    HLO_REQUIRE(!is_global || hlo_channel_field(op, "handle") > 0,
                "use_global_device_ids needs a positive channel id");
    const hlo_attr *attr = hlo_get(op->attrs, "replica_groups");
    if (attr->kind == HLO_ATTR_DICT && hlo_get(attr->fields, "mesh"))
        return NULL;
    HLO_TRY(require_table(attr, "replica_groups"));
    const hlo_id_table groups = hlo_get_id_table(op, "replica_groups");
    HLO_REQUIRE(!is_global || groups.rows, "use_global_device_ids needs replica_groups");
    return require_unique_ids("replica_groups", groups, 0, groups.columns, freedoms);
}

hloref_error *hlo_require_pairs(const hlo_op *op)
{
    const hlo_attr *attr = hlo_get(op->attrs, "source_target_pairs");
    if (!attr || (attr->tensor && attr->tensor->count == 0))
        return NULL;
    HLO_TRY(require_table(attr, "source_target_pairs"));
    const hlo_id_table pairs = hlo_get_id_table(op, "source_target_pairs");
    HLO_REQUIRE(pairs.columns == 2, "(C1) source_target_pairs must have 2 columns, not %" PRId64,
                pairs.columns);
    HLO_TRY(require_unique_ids("(C2) the column of sources", pairs, 0, 1, MAY_SKIP_IDS));
    return require_unique_ids("(C3) the column of targets", pairs, 1, 1, MAY_SKIP_IDS);
}

/* Operands and results */

/* Gives each result its operand's type. A last operand may hold the root for each. */
static hloref_error *pass_operands(hlo_inference *in)
{
    const hlo_op *op = in->op;
    const bool has_roots = hlo_has_flag(op, "has_dynamic_root");
    const int count = op->operands.count - has_roots;
    HLO_REQUIRE(op->results.count == count, "the number of results is %d, but must be %d",
                op->results.count, count);
    if (has_roots) {
        const hlo_type roots = hlo_tensor_type(HLO_I32, 1, (int64_t[]){count});
        HLO_REQUIRE(hlo_types_compatible(in->operands[count], &roots),
                    "the roots must be %s, not %s", HLO_TYPE_TEXT(&roots),
                    HLO_TYPE_TEXT(in->operands[count]));
    }
    for (int i = 0; i < count; i++)
        in->results[i] = *in->operands[i];
    return NULL;
}

static hloref_error *promote_results(hlo_inference *in)
{
    const hlo_region *computation = in->op->regions[0];
    for (int i = 0; i < in->op->results.count; i++) {
        HLO_TRY(hlo_require_reducer("the computation", computation, &in->operands[i], 1));
        hlo_type_copy_element(&in->results[i], hlo_reducer_type(computation, 0));
    }
    return NULL;
}

static hloref_error *get_dimension(const hlo_op *op, const char *name, const hlo_type *operand,
                                   int *out_dimension)
{
    int64_t dimension = hlo_get_integer(op->attrs, name, 0);
    HLO_TRY(hlo_require_dimensions(name, (hlo_integers){&dimension, 1}, operand->rank));
    *out_dimension = (int)dimension;
    return NULL;
}

static void forget_size(hlo_type *type, int d)
{
    type->dims[d] = HLO_DYNAMIC;
    hlo_type_set_bound(type, d, HLO_DYNAMIC);
}

/* Along the named dimension, the operand is a whole number of results, or the other way round. */
static hloref_error *resize_by_group(hlo_inference *in, int index, const char *name, bool gathers)
{
    const hlo_type *operand = in->operands[index], *declared = hlo_result_type(in->op, index);
    int d;
    HLO_TRY(get_dimension(in->op, name, operand, &d));
    if (operand->rank == HLO_UNRANKED)
        return NULL;
    const int64_t from = operand->dims[d],
                  to = d < declared->rank ? declared->dims[d] : HLO_DYNAMIC;
    const int64_t part = gathers ? from : to, whole = gathers ? to : from;
    HLO_REQUIRE(part != 0 && whole != 0, "the size of %s cannot be 0", name);
    HLO_REQUIRE(part == HLO_DYNAMIC || whole == HLO_DYNAMIC || whole % part == 0,
                "along %s, the size %" PRId64 " must be a multiple of %" PRId64, name, whole, part);
    forget_size(&in->results[index], d);
    return NULL;
}

hloref_error *hlo_infer_process_id(hlo_inference *in)
{
    in->results[0] = hlo_tensor_type(HLO_U32, 0, NULL);
    return NULL;
}

hloref_error *hlo_infer_all_gather(hlo_inference *in)
{
    HLO_TRY(require_groups(in->op, 0));
    HLO_TRY(pass_operands(in));
    for (int i = 0; i < in->op->results.count; i++)
        HLO_TRY(resize_by_group(in, i, "all_gather_dim", true));
    return NULL;
}

hloref_error *hlo_infer_all_reduce(hlo_inference *in)
{
    HLO_TRY(require_groups(in->op, MAY_BE_PADDED));
    HLO_TRY(pass_operands(in));
    return promote_results(in);
}

hloref_error *hlo_infer_cross_replica_sum(hlo_inference *in)
{
    HLO_TRY(require_groups(in->op, MAY_BE_PADDED));
    return pass_operands(in);
}

hloref_error *hlo_infer_reduce_scatter(hlo_inference *in)
{
    HLO_TRY(require_groups(in->op, 0));
    HLO_TRY(pass_operands(in));
    HLO_TRY(promote_results(in));
    return resize_by_group(in, 0, "scatter_dimension", false);
}

static hloref_error *split_and_join(hlo_type *type, const hlo_op *op, int64_t count)
{
    int split, concat;
    HLO_TRY(get_dimension(op, "split_dimension", type, &split));
    HLO_TRY(get_dimension(op, "concat_dimension", type, &concat));
    if (type->rank == HLO_UNRANKED)
        return NULL;
    HLO_REQUIRE(type->dims[split] == HLO_DYNAMIC || type->dims[split] % count == 0,
                "(C2) along split_dimension, the size %" PRId64 " must be a multiple of %" PRId64,
                type->dims[split], count);
    if (type->dims[split] == HLO_DYNAMIC)
        forget_size(type, split);
    else
        type->dims[split] /= count;
    int64_t most = hlo_type_bound(type, concat);
    HLO_REQUIRE(most == HLO_DYNAMIC || !__builtin_mul_overflow(most, count, &most),
                "the size of concat_dimension overflows");
    if (type->dims[concat] == HLO_DYNAMIC)
        hlo_type_set_bound(type, concat, most);
    else
        type->dims[concat] = most;
    return NULL;
}

hloref_error *hlo_infer_all_to_all(hlo_inference *in)
{
    const int64_t count = hlo_get_integer(in->op->attrs, "split_count", 0);
    HLO_REQUIRE(count > 0, "(C4) split_count must be positive");
    HLO_TRY(require_groups(in->op, 0));
    const hlo_id_table groups = hlo_get_id_table(in->op, "replica_groups");
    HLO_REQUIRE(!groups.ids || groups.ids->dims[1] == count || groups.ids->dims[1] == 0,
                "(C8) each of replica_groups must have %" PRId64 " ids", count);
    HLO_TRY(pass_operands(in));
    for (int i = 0; i < in->op->results.count; i++)
        HLO_TRY(split_and_join(&in->results[i], in->op, count));
    return NULL;
}

hloref_error *hlo_infer_collective_permute(hlo_inference *in)
{
    HLO_TRY(hlo_require_pairs(in->op));
    return pass_operands(in);
}

hloref_error *hlo_infer_collective_broadcast(hlo_inference *in)
{
    HLO_TRY(require_groups(in->op, MAY_SKIP_IDS));
    return pass_operands(in);
}

hlo_size *hlo_all_to_all_size(const hlo_sizing *in, int d)
{
    hlo_size *size = hlo_operand_size(in, in->index, d);
    hlo_size *count = hlo_size_constant(in, hlo_get_integer(in->op->attrs, "split_count", 1));
    if (d == hlo_get_integer(in->op->attrs, "split_dimension", 0))
        size = hlo_size_apply(in, HLO_SIZE_QUOTIENT, size, count);
    return d == hlo_get_integer(in->op->attrs, "concat_dimension", 0)
               ? hlo_size_apply(in, HLO_SIZE_PRODUCT, size, count)
               : size;
}
