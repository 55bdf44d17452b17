/* Collectives, transfers and async pairs. The first of a pair does all the work. */
#include <string.h>

#include "formats/hlo_text/xla_opcodes.h"

enum { DEVICE_TO_DEVICE = 1, DEVICE_TO_HOST, HOST_TO_DEVICE };
enum { MOST_IDS = 1 << 20, IDS_PER_WORK = 16, PADDING = -1 };

/* {{0,1},{2}}, where short rows are padded. */
static const hlo_attr *parse_listed_ids(const hlo_xla_site *site, int64_t columns)
{
    hlo_parser *p = site->p;
    hlo_integers *rows = NULL;
    int count = 0;
    hlo_expect(p, "{");
    while (hlo_more(p, count, "}")) {
        HLO_APPEND(p->arena, rows, count, hlo_xla_integers(p)->integers);
        columns = rows[count - 1].count > columns ? rows[count - 1].count : columns;
    }
    hlo_xla_spend(site, count * columns / IDS_PER_WORK);
    int64_t *ids = HLO_NEW(p->arena, int64_t, count * columns);
    for (int r = 0; r < count; r++)
        for (int c = 0; c < columns; c++)
            ids[r * columns + c] = c < rows[r].count ? rows[r].items[c] : PADDING;
    return hlo_xla_dense(p->module, HLO_I64, 2, (int64_t[]){count, columns}, ids);
}

/* 0 if a size is not positive, or if there are too many. */
static int64_t count_ids(hlo_integers sizes)
{
    int64_t count = 1;
    for (int i = 0; i < sizes.count && count; i++)
        count =
            sizes.items[i] > 0 && sizes.items[i] <= MOST_IDS / count ? count * sizes.items[i] : 0;
    return count;
}

/* [2,4]<=[4,2]T(1,0) counts through the second shape, transposes it, and takes the first. */
static const hlo_attr *parse_counted_ids(const hlo_xla_site *site)
{
    hlo_parser *p = site->p;
    const char *start = p->at;
    hlo_expect(p, "[");
    const hlo_integers table = hlo_xla_parse_decimals(p, "]");
    hlo_expect(p, "<=");
    hlo_expect(p, "[");
    const hlo_integers sizes = hlo_xla_parse_decimals(p, "]");
    const bool is_transposed = *p->previous_end == 'T' && hlo_accept(p, "T(");
    const hlo_integers order = is_transposed ? hlo_xla_parse_decimals(p, ")") : sizes;
    const int64_t count = count_ids(table);
    bool is_valid = table.count == 2 && count && count == count_ids(sizes) &&
                    sizes.count <= HLO_MAX_RANK && order.count == sizes.count;
    for (int d = 0; is_valid && is_transposed && d < order.count; d++)
        is_valid = order.items[d] >= 0 && order.items[d] < order.count;
    if (!is_valid)
        hlo_fail(p, start, "expected groups such as [2,4]<=[4,2]T(1,0), of at most %d ids",
                 MOST_IDS);

    hlo_xla_spend(site, count / IDS_PER_WORK);
    int64_t strides[HLO_MAX_RANK], *ids = HLO_NEW(p->arena, int64_t, count);
    hlo_row_major_strides(sizes.count, sizes.items, strides);
    for (int64_t i = 0; i < count; i++) {
        int64_t rest = i;
        for (int d = sizes.count - 1; d >= 0; d--) {
            const int64_t from = is_transposed ? order.items[d] : d;
            ids[i] += rest % sizes.items[from] * strides[from];
            rest /= sizes.items[from];
        }
    }
    return hlo_xla_dense(p->module, HLO_I64, 2, table.items, ids);
}

static const hlo_attr *read_groups(hlo_xla_site *site)
{
    const hlo_span text = hlo_xla_seek(site, "replica_groups");
    if (!text.text)
        return hlo_xla_dense(site->p->module, HLO_I64, 2, (int64_t[]){0, 0}, NULL);
    if (*text.text != '[' && *text.text != '{')
        hlo_xla_refuse(site->p, text.text, "groups that a mesh describes are not supported");
    const hlo_attr *groups = hlo_names_get(&site->builder->id_tables, text);
    if (!groups) {
        groups = *text.text == '[' ? parse_counted_ids(site) : parse_listed_ids(site, 0);
        hlo_names_set(&site->builder->id_tables, site->p->arena, text, groups);
    } else {
        hlo_xla_spend(site, groups->tensor->count / IDS_PER_WORK); /* the verifier sorts them */
    }
    return groups;
}

static void set_channel(hlo_op *op, int64_t handle, int type)
{
    hlo_arena *arena = hlo_op_arena(op);
    hlo_attr *channel = hlo_attr_create(arena, HLO_ATTR_DICT);
    hlo_set(arena, &channel->fields, "handle", hlo_attr_integer(arena, handle));
    hlo_set(arena, &channel->fields, "type", hlo_attr_integer(arena, type));
    hlo_xla_set(op, "channel_handle", channel);
}

static void read_channel(hlo_xla_site *site, hlo_op *op)
{
    if (hlo_xla_seek(site, "channel_id").text)
        set_channel(op, hlo_xla_parse_decimal(site->p), DEVICE_TO_DEVICE);
}

static bool read_flag(hlo_xla_site *site, const char *name)
{
    return hlo_xla_seek(site, name).text && hlo_xla_bool(site->p)->integer;
}

void hlo_xla_adjust_collective(hlo_xla_site *site, hlo_op *op)
{
    hlo_xla_set(op, "replica_groups", read_groups(site));
    read_channel(site, op);
    if (read_flag(site, "use_global_device_ids"))
        hlo_xla_set(op, "use_global_device_ids", hlo_attr_create(site->p->arena, HLO_ATTR_UNIT));
}

void hlo_xla_adjust_permute(hlo_xla_site *site, hlo_op *op)
{
    if (site->operand_count > 1)
        hlo_xla_fail(site, HLOREF_UNSUPPORTED, "only one operand is supported");
    hlo_xla_require(site, "source_target_pairs");
    hlo_xla_set(op, "source_target_pairs", parse_listed_ids(site, 2));
    read_channel(site, op);
}

static hlo_op *start_all_to_all(hlo_xla_site *site, hlo_ssas operands, int64_t dimension)
{
    hlo_arena *arena = site->p->arena;
    hlo_op *op = hlo_xla_start_op(site, "stablehlo.all_to_all", operands);
    hlo_xla_adjust_collective(site, op);
    const hlo_value *groups = hlo_get(op->attrs, "replica_groups")->tensor;
    const int64_t everyone = hlo_get(op->attrs, "channel_handle") ? site->builder->partition_count
                                                                  : site->builder->replica_count;
    hlo_xla_set(op, "split_dimension", hlo_attr_integer(arena, dimension));
    hlo_xla_set(op, "concat_dimension", hlo_attr_integer(arena, dimension));
    hlo_xla_set(op, "split_count",
                hlo_attr_integer(arena, groups->count ? groups->dims[1] : everyone));
    return op;
}

/* Without a dimension, each operand goes to one process. They travel as the rows of a matrix. */
static hlo_ssas exchange_operands(hlo_xla_site *site)
{
    hlo_arena *arena = site->p->arena;
    const hlo_type *type = hlo_xla_array_operand(site, 0)->type;
    if (!hlo_type_is_static(type) || hlo_type_count(type) > HLO_MAX_ELEMENTS / site->operand_count)
        hlo_xla_fail(site, HLOREF_UNSUPPORTED, "this shape is not supported");
    const int64_t count = hlo_type_count(type);
    const hlo_type row = hlo_tensor_type(type->element, 2, (int64_t[]){1, count});
    const hlo_type matrix =
        hlo_tensor_type(type->element, 2, (int64_t[]){site->operand_count, count});
    hlo_ssas rows = {0}, results = {0};
    for (int i = 0; i < site->operand_count; i++)
        HLO_APPEND(arena, rows.items, rows.count,
                   hlo_xla_reshape(site, hlo_xla_array_operand(site, i), 2, row.dims));
    hlo_op *op = hlo_xla_start_op(site, "stablehlo.concatenate", rows);
    hlo_xla_set(op, "dimension", hlo_attr_integer(arena, 0));
    hlo_ssa *sent = hlo_xla_finish_step(op, &matrix);
    hlo_ssa *received = hlo_xla_finish_step(start_all_to_all(site, HLO_VALUES(sent), 0), &matrix);
    for (int i = 0; i < site->operand_count; i++) {
        op = hlo_xla_start_op(site, "stablehlo.slice", HLO_VALUES(received));
        hlo_xla_set(op, "start_indices", hlo_attr_integers(arena, (int64_t[]){i, 0}, 2));
        hlo_xla_set(op, "limit_indices", hlo_attr_integers(arena, (int64_t[]){i + 1, count}, 2));
        hlo_xla_set(op, "strides", hlo_attr_integers(arena, (int64_t[]){1, 1}, 2));
        HLO_APPEND(arena, results.items, results.count,
                   hlo_xla_reshape(site, hlo_xla_finish_step(op, &row), type->rank, type->dims));
    }
    return results;
}

hlo_ssas hlo_xla_build_all_to_all(hlo_xla_site *site)
{
    hlo_xla_result_shape(site);
    if (!hlo_xla_seek(site, "dimensions").text)
        return exchange_operands(site);
    const int64_t dimension = hlo_xla_only_integer(site->p)->integer;
    return hlo_xla_finish_op(site, start_all_to_all(site, hlo_xla_operand_leaves(site), dimension));
}

/* Async pairs */

static const hlo_xla_shape *member_shape(const hlo_xla_site *site, int index)
{
    return hlo_xla_member(site, (hlo_xla_value){.shape = hlo_xla_result_shape(site)}, index).shape;
}

/* The context of an op in flight means nothing, so it is zeros. */
static void append_context(const hlo_xla_site *site, hlo_ssas *leaves, int end)
{
    for (int i = leaves->count; i < end; i++) {
        const hlo_type *type = site->shape->leaves.items[i]->type;
        if (!hlo_type_is_static(type))
            hlo_xla_fail(site, HLOREF_INVALID, "its context must have a static shape");
        hlo_value *zeros =
            type->kind == HLO_TOKEN
                ? NULL
                : hlo_tensor_constant(site->p->arena, type->element, type->rank, type->dims, true);
        hlo_xla_append_leaves(site, leaves, HLO_VALUES(hlo_xla_constant(site, type, zeros)));
    }
}

/* Both give (data, context, token). */
static hlo_ssas build_transfer(hlo_xla_site *site, bool sends)
{
    const hlo_xla_shapes data = member_shape(site, 0)->leaves;
    const hlo_type *token = member_shape(site, 2)->type;
    if (!token)
        hlo_xla_fail(site, HLOREF_INVALID, "its shape must end with a token");
    hlo_xla_require_operands(site, 1 + sends);
    hlo_op *op = hlo_xla_start_op(site, sends ? "stablehlo.send" : "stablehlo.recv",
                                  hlo_xla_operand_leaves(site));
    const bool is_host = read_flag(site, "is_host_transfer");
    hlo_xla_set(op, "is_host_transfer", hlo_xla_truth(site->p->arena, is_host));
    set_channel(op, hlo_xla_seek(site, "channel_id").text ? hlo_xla_parse_decimal(site->p) : 0,
                !is_host ? DEVICE_TO_DEVICE
                : sends  ? DEVICE_TO_HOST
                         : HOST_TO_DEVICE);
    for (int i = 0; !sends && i < data.count; i++)
        hlo_op_add_result(op, data.items[i]->type);
    hlo_ssas leaves = {0};
    hlo_xla_append_leaves(site, &leaves, sends ? site->operands[0].leaves : op->results);
    hlo_ssa *done = hlo_xla_finish_step(op, token);
    append_context(site, &leaves, site->shape->leaves.count - 1);
    hlo_xla_append_leaves(site, &leaves, HLO_VALUES(done));
    return leaves;
}

hlo_ssas hlo_xla_build_send(hlo_xla_site *site)
{
    return build_transfer(site, true);
}

hlo_ssas hlo_xla_build_recv(hlo_xla_site *site)
{
    return build_transfer(site, false);
}

hlo_ssas hlo_xla_build_transfer_done(hlo_xla_site *site)
{
    hlo_xla_require_operands(site, 1);
    hlo_xla_seek(site, "channel_id");
    hlo_xla_seek(site, "is_host_transfer");
    hlo_ssas leaves = {0};
    if (!hlo_xla_result_shape(site)->type)
        hlo_xla_append_leaves(site, &leaves, hlo_xla_member(site, site->operands[0], 0).leaves);
    hlo_xla_append_leaves(site, &leaves, hlo_xla_member(site, site->operands[0], 2).leaves);
    return leaves;
}

/* A start gives (operands, results, context), except that all-reduce-start gives its results. */
static hlo_ssas build_start(hlo_xla_site *site, hlo_span work)
{
    const hlo_xla_shape *whole = hlo_xla_result_shape(site);
    hlo_xla_set_opcode(site, hlo_span_is(work, "async") ? hlo_span_of("fusion") : work);
    if (whole->type ||
        (hlo_span_is(work, "all-reduce") && whole->leaves.count == site->operand_count))
        return hlo_xla_build_opcode(site);
    site->shape = member_shape(site, 1);
    hlo_ssas leaves = hlo_xla_operand_leaves(site);
    hlo_xla_append_leaves(site, &leaves, hlo_xla_build_opcode(site));
    site->shape = whole;
    append_context(site, &leaves, whole->leaves.count);
    return leaves;
}

static bool remove_suffix(hlo_span *text, const char *suffix)
{
    const size_t length = strlen(suffix);
    if (text->length <= length || memcmp(text->text + text->length - length, suffix, length) != 0)
        return false;
    text->length -= length;
    return true;
}

bool hlo_xla_build_async(hlo_xla_site *site, hlo_ssas *out_leaves)
{
    hlo_span work = site->instruction->opcode;
    if (remove_suffix(&work, "-start")) {
        *out_leaves = build_start(site, work);
        return true;
    }
    const bool is_done = remove_suffix(&work, "-done");
    if (!is_done && !remove_suffix(&work, "-update"))
        return false;
    hlo_xla_require_operands(site, 1);
    /* Older text repeats the start's attributes. */
    site->attributes_read = UINT64_MAX;
    const hlo_xla_value state = site->operands[0];
    const bool is_whole = !is_done || state.shape->type ||
                          (hlo_span_is(work, "all-reduce") &&
                           hlo_xla_result_shape(site)->leaves.count == state.leaves.count);
    *out_leaves = is_whole ? state.leaves : hlo_xla_member(site, state, 1).leaves;
    return true;
}
