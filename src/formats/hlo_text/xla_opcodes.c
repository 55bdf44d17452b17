#include "formats/hlo_text/xla_opcodes.h"

#include <string.h>

void hlo_xla_map_attributes(hlo_xla_site *site, hlo_op *op, const hlo_xla_mapping *mappings)
{
    hlo_parser *p = site->p;
    for (const hlo_xla_mapping *m = mappings; m && m->name; m++) {
        hlo_fields *fields = &op->attrs;
        if (m->dict) {
            if (!hlo_get(op->attrs, m->dict))
                hlo_xla_set(op, m->dict, hlo_attr_create(p->arena, HLO_ATTR_DICT));
            fields = &((hlo_attr *)hlo_get(op->attrs, m->dict))->fields;
        }
        const hlo_span text =
            m->fallback ? hlo_xla_seek(site, m->name) : hlo_xla_require(site, m->name);
        if (!text.text && (!m->fallback || !*m->fallback))
            continue;
        hlo_parser fallback = {.arena = p->arena, .at = m->fallback};
        const hlo_attr *value = m->read(text.text ? p : &fallback);
        if (text.text && p->previous_end != text.text + text.length)
            hlo_fail_expected(p, "the end of the value");
        hlo_set(p->arena, fields, m->new_name ? m->new_name : m->name, value);
    }
}

hlo_ssas hlo_xla_build_op(hlo_xla_site *site)
{
    const hlo_xla_opcode *opcode = site->opcode;
    for (int i = 0; !opcode->takes_tuples && i < site->operand_count; i++)
        hlo_xla_array_operand(site, i);
    hlo_op *op = hlo_xla_start_op(site, opcode->op, hlo_xla_operand_leaves(site));
    hlo_xla_map_attributes(site, op, opcode->attributes);
    if (opcode->adjust)
        opcode->adjust(site, op);
    for (int r = 0; r < 2 && opcode->regions[r]; r++) {
        hlo_xla_require(site, opcode->regions[r]);
        hlo_xla_add_region(site, op, hlo_xla_parse_callee(site), NULL);
    }
    return hlo_xla_finish_op(site, op);
}

/* Opcodes that need no op */

static hlo_ssas take_value(hlo_xla_site *site, hlo_xla_value value)
{
    if (!site->shape)
        site->shape = value.shape;
    return value.leaves;
}

static hlo_ssas build_identity(hlo_xla_site *site)
{
    hlo_xla_require_operands(site, 1);
    return take_value(site, site->operands[0]);
}

/* Instructions run in the order of the text, so the dependency holds anyway. */
static hlo_ssas build_add_dependency(hlo_xla_site *site)
{
    hlo_xla_require_operands(site, 2);
    return take_value(site, site->operands[0]);
}

static hlo_ssas build_tuple(hlo_xla_site *site)
{
    const hlo_ssas leaves = hlo_xla_operand_leaves(site);
    hlo_xla_shapes members = {0};
    for (int i = 0; !site->shape && i < site->operand_count; i++)
        HLO_APPEND(site->p->arena, members.items, members.count, site->operands[i].shape);
    if (!site->shape)
        site->shape = hlo_xla_tuple_shape(site->p, members);
    if (site->shape->type || site->shape->members.count != site->operand_count)
        hlo_xla_fail(site, HLOREF_INVALID, "its shape must be a tuple of %d members",
                     site->operand_count);
    return leaves;
}

static hlo_ssas build_get_tuple_element(hlo_xla_site *site)
{
    hlo_xla_require_operands(site, 1);
    hlo_xla_require(site, "index");
    return take_value(site,
                      hlo_xla_member(site, site->operands[0], hlo_xla_parse_decimal(site->p)));
}

static hlo_ssas build_constant(hlo_xla_site *site)
{
    hlo_ssas leaves = {0};
    if (!site->instruction->literal)
        hlo_xla_fail(site, HLOREF_INVALID, "a constant cannot be asynchronous");
    for (int i = 0; i < site->shape->leaves.count; i++)
        HLO_APPEND(site->p->arena, leaves.items, leaves.count,
                   hlo_xla_constant(site, site->shape->leaves.items[i]->type,
                                    site->instruction->literal[i]));
    return leaves;
}

/* Adjustments */

static void keep_shape(hlo_xla_site *site, hlo_op *op)
{
    (void)op;
    if (!site->shape && site->operand_count)
        site->shape = site->operands[0].shape;
}

static void adjust_map(hlo_xla_site *site, hlo_op *op)
{
    const int rank = hlo_xla_array_operand(site, 0)->type->rank;
    int64_t all[HLO_MAX_RANK];
    for (int d = 0; d < rank; d++)
        all[d] = d;
    if (!hlo_get_integers(op->attrs, "dimensions").count)
        hlo_xla_set(op, "dimensions", hlo_attr_integers(site->p->arena, all, rank));
}

/* StableHLO's op takes the shape as an operand. */
static void adjust_rng(hlo_xla_site *site, hlo_op *op)
{
    const hlo_type *type = hlo_xla_result_shape(site)->type;
    if (!type || type->kind != HLO_TENSOR || !hlo_type_is_static(type))
        hlo_xla_fail(site, HLOREF_UNSUPPORTED, "only an array of a static shape is supported");
    const hlo_attr *sizes =
        hlo_xla_dense(site->p->module, HLO_I64, 1, (int64_t[]){type->rank}, type->dims);
    hlo_op_add_operand(op, hlo_emit_constant(op, HLO_STABLEHLO, sizes->type, sizes->tensor));
}

/* With an array for its shape, it gives no new state. */
static hlo_ssas build_rng_bits(hlo_xla_site *site)
{
    const hlo_xla_shape *shape = hlo_xla_result_shape(site);
    if (!shape->type)
        return hlo_xla_build_op(site);
    hlo_xla_require_operands(site, 1);
    const hlo_xla_shape *pair[] = {site->operands[0].shape, shape};
    site->shape = hlo_xla_tuple_shape(site->p, (hlo_xla_shapes){pair, 2});
    const hlo_xla_value both = {site->shape, hlo_xla_build_op(site)};
    site->shape = shape;
    return hlo_xla_member(site, both, 1).leaves;
}

/* StableHLO's operands have one type, and XLA computes in that of the result. */
static void adjust_convolution(hlo_xla_site *site, hlo_op *op)
{
    hlo_xla_require_operands(site, 2);
    const hlo_type *result = site->shape ? site->shape->type : NULL;
    const bool is_mixed = hlo_operand_type(op, 0)->element != hlo_operand_type(op, 1)->element;
    for (int i = 0; is_mixed && result && result->element && i < 2; i++) {
        hlo_type type = *hlo_operand_type(op, i);
        if (hlo_elements[type.element].bits > hlo_elements[result->element].bits)
            hlo_xla_fail(site, HLOREF_UNSUPPORTED, "this mix of types is not supported");
        type.element = result->element;
        hlo_op_set_operand(op, i,
                           hlo_emit(op, "stablehlo.convert", HLO_VALUES(op->operands.items[i]),
                                    hlo_type_keep(site->p->module, &type)));
    }
    hlo_xla_adjust_convolution(site, op);
}

/* CHLO has only the largest. */
static void adjust_top_k(hlo_xla_site *site, hlo_op *op)
{
    if (!hlo_xla_seek(site, "largest").text || hlo_xla_bool(site->p)->integer)
        return;
    hlo_op_set_name(op, "mhlo.topk");
    hlo_remove(&op->attrs, "is_stable");
    hlo_xla_set(op, "largest", hlo_xla_truth(site->p->arena, false));
}

static const hlo_attr *scalar_type(hlo_parser *p, hlo_element element)
{
    hlo_attr *attr = hlo_attr_create(p->arena, HLO_ATTR_TYPE);
    attr->type = hlo_type_keep(p->module, &(hlo_type){.kind = HLO_SCALAR, .element = element});
    return attr;
}

/* An algorithm's name is "dot_", three types, and maybe "_x3" or "_fast_accum". */
static void adjust_dot(hlo_xla_site *site, hlo_op *op)
{
    static const char *const types[] = {"lhs_precision_type", "rhs_precision_type",
                                        "accumulation_type"};
    hlo_parser *p = site->p;
    const hlo_span name = hlo_xla_seek(site, "algorithm");
    if (!name.text || hlo_span_is(name, "unset"))
        return;
    hlo_attr *algorithm = hlo_attr_create(p->arena, HLO_ATTR_DICT);
    hlo_fields *fields = &algorithm->fields;
    const char *rest = hlo_arena_string(p->arena, name.text, name.length);
    bool is_known = strncmp(rest, "dot_", 4) == 0;
    rest += is_known ? 3 : 0;
    for (int i = 0; i < 3 && is_known; i++) {
        const bool is_f8 = i < 2 && strncmp(rest, "_any_f8", 7) == 0;
        const size_t length = is_f8 ? 6 : *rest ? strcspn(rest + 1, "_") : 0;
        hlo_element element = hlo_xla_element_named((hlo_span){rest + 1, length});
        if (is_f8) {
            element = hlo_xla_array_operand(site, i)->type->element;
            element = hlo_elements[element].bits == 8 ? element : HLO_F8E5M2;
        }
        is_known = element != HLO_NO_ELEMENT;
        rest += is_known ? length + 1 : 0;
        hlo_set(p->arena, fields, types[i], scalar_type(p, element));
    }
    const bool is_fast = strcmp(rest, "_fast_accum") == 0;
    const bool has_steps = strncmp(rest, "_x", 2) == 0 && hlo_is_digit(rest[2]) && !rest[3];
    if (!is_known || (*rest && !is_fast && !has_steps))
        hlo_xla_refuse(p, name.text, "the algorithm '%.*s' is not supported", HLO_SPAN(name));
    hlo_set(p->arena, fields, "lhs_component_count", hlo_attr_integer(p->arena, 1));
    hlo_set(p->arena, fields, "rhs_component_count", hlo_attr_integer(p->arena, 1));
    hlo_set(p->arena, fields, "num_primitive_operations",
            hlo_attr_integer(p->arena, has_steps ? rest[2] - '0' : 1));
    hlo_set(p->arena, fields, "allow_imprecise_accumulation", hlo_xla_truth(p->arena, is_fast));
    hlo_xla_set(op, "algorithm", algorithm);
    hlo_remove(&op->attrs, "precision_config");
}

/* The table */

/* clang-format off */
#define ATTRIBUTES(...) .attributes = ((const hlo_xla_mapping[]){__VA_ARGS__, {0}})
#define MUST(key, new_key, reader) {key, new_key, hlo_xla_##reader, NULL, NULL}
#define MAY(key, new_key, reader) {key, new_key, hlo_xla_##reader, HLO_XLA_OPTIONAL, NULL}
#define DEFAULT(key, reader, text) {key, NULL, hlo_xla_##reader, text, NULL}
#define FIELD(dict, key, new_key) {key, new_key, hlo_xla_integers, HLO_XLA_OPTIONAL, dict}
#define INDEX_VECTOR(dict) {"index_vector_dim", NULL, hlo_xla_integer, NULL, dict}
#define DIMENSIONS(new_key) MUST("dimensions", new_key, integers)
#define DIMENSION(new_key) MUST("dimensions", new_key, only_integer)
#define PRECISION MAY("operand_precision", "precision_config", choices)
#define DOT_FIELDS(dict) \
    FIELD(dict, "lhs_batch_dims", "lhs_batching_dimensions"), \
    FIELD(dict, "rhs_batch_dims", "rhs_batching_dimensions"), \
    FIELD(dict, "lhs_contracting_dims", "lhs_contracting_dimensions"), \
    FIELD(dict, "rhs_contracting_dims", "rhs_contracting_dimensions")
#define GATHER(key) FIELD("dimension_numbers", key, NULL)
#define SCATTER(key) FIELD("scatter_dimension_numbers", key, NULL)
#define BATCH_NORM ATTRIBUTES(MUST("epsilon", NULL, float), MUST("feature_index", NULL, integer))
#define AS(opcode, op_name) .name = (opcode), .op = "stablehlo." op_name
#define SAME(opcode) AS(opcode, opcode)
#define CHLO(opcode) .name = (opcode), .op = "chlo." opcode
#define APPLIES .regions = {"to_apply"}
#define COLLECTIVE .adjust = hlo_xla_adjust_collective

static const hlo_xla_opcode opcodes[] = {
    {SAME("abs")}, {SAME("add")}, {SAME("and")}, {SAME("atan2")}, {SAME("cbrt")}, {SAME("ceil")},
    {SAME("clamp")}, {SAME("complex")}, {SAME("convert")}, {SAME("cosine")}, {SAME("divide")},
    {SAME("exponential")}, {SAME("floor")}, {SAME("imag")}, {SAME("log")}, {SAME("logistic")},
    {SAME("maximum")}, {SAME("minimum")}, {SAME("multiply")}, {SAME("negate")}, {SAME("not")},
    {SAME("or")}, {SAME("popcnt")}, {SAME("power")}, {SAME("real")}, {SAME("remainder")},
    {SAME("reshape")}, {SAME("rsqrt")}, {SAME("select")}, {SAME("sign")}, {SAME("sine")},
    {SAME("sqrt")}, {SAME("subtract")}, {SAME("tan")}, {SAME("tanh")}, {SAME("xor")},
    {CHLO("acos")}, {CHLO("acosh")}, {CHLO("asin")}, {CHLO("asinh")}, {CHLO("atanh")},
    {CHLO("cosh")}, {CHLO("erf")}, {CHLO("mulhi")}, {CHLO("sinh")},
    {AS("bitcast-convert", "bitcast_convert")},
    {AS("count-leading-zeros", "count_leading_zeros")},
    {AS("exponential-minus-one", "exponential_minus_one")},
    {AS("is-finite", "is_finite")},
    {AS("log-plus-one", "log_plus_one")},
    {AS("round-nearest-afz", "round_nearest_afz")},
    {AS("round-nearest-even", "round_nearest_even")},
    {AS("shift-left", "shift_left")},
    {AS("shift-right-arithmetic", "shift_right_arithmetic")},
    {AS("shift-right-logical", "shift_right_logical")},
    {"stochastic-convert", .op = "mhlo.stochastic_convert"},
    {SAME("compare"), ATTRIBUTES(MUST("direction", "comparison_direction", choice),
                                 MAY("type", "compare_type", choice))},
    {AS("reduce-precision", "reduce_precision"),
     ATTRIBUTES(MUST("exponent_bits", NULL, integer), MUST("mantissa_bits", NULL, integer))},

    {"constant", .build = build_constant},
    {"tuple", .build = build_tuple},
    {"get-tuple-element", .build = build_get_tuple_element},
    {"copy", .build = build_identity},
    {"domain", .build = build_identity},
    {"add-dependency", .build = build_add_dependency},
    {AS("opt-barrier", "optimization_barrier"), .adjust = keep_shape, .takes_tuples = true},

    {"bitcast", .build = hlo_xla_build_bitcast},
    {AS("broadcast", "broadcast_in_dim"), ATTRIBUTES({"dimensions", "broadcast_dimensions",
                                                      hlo_xla_integers, "{}", NULL})},
    {SAME("concatenate"), ATTRIBUTES(DIMENSION("dimension"))},
    {AS("dynamic-slice", "dynamic_slice"),
     ATTRIBUTES(MUST("dynamic_slice_sizes", "slice_sizes", integers))},
    {AS("dynamic-update-slice", "dynamic_update_slice")},
    {SAME("gather"),
     ATTRIBUTES(GATHER("offset_dims"), GATHER("collapsed_slice_dims"),
                GATHER("operand_batching_dims"), GATHER("start_indices_batching_dims"),
                GATHER("start_index_map"), INDEX_VECTOR("dimension_numbers"),
                MUST("slice_sizes", NULL, integers), MAY("indices_are_sorted", NULL, bool))},
    {AS("get-dimension-size", "get_dimension_size"), ATTRIBUTES(DIMENSION("dimension"))},
    {AS("set-dimension-size", "set_dimension_size"), ATTRIBUTES(DIMENSION("dimension"))},
    {SAME("iota"), ATTRIBUTES(MUST("iota_dimension", NULL, integer))},
    {SAME("pad"), .adjust = hlo_xla_adjust_pad},
    {SAME("reverse"), ATTRIBUTES(DIMENSIONS(NULL))},
    {SAME("scatter"), APPLIES,
     ATTRIBUTES(SCATTER("update_window_dims"), SCATTER("inserted_window_dims"),
                SCATTER("input_batching_dims"), SCATTER("scatter_indices_batching_dims"),
                SCATTER("scatter_dims_to_operand_dims"), INDEX_VECTOR("scatter_dimension_numbers"),
                MAY("indices_are_sorted", NULL, bool), MAY("unique_indices", NULL, bool))},
    {SAME("slice"), .adjust = hlo_xla_adjust_slice},
    {SAME("transpose"), ATTRIBUTES(DIMENSIONS("permutation"))},

    {AS("batch-norm-grad", "batch_norm_grad"), BATCH_NORM},
    {AS("batch-norm-inference", "batch_norm_inference"), BATCH_NORM},
    {AS("batch-norm-training", "batch_norm_training"), BATCH_NORM},
    {SAME("map"), APPLIES, ATTRIBUTES(MAY("dimensions", NULL, integers)), .adjust = adjust_map},
    {SAME("reduce"), APPLIES, ATTRIBUTES(DIMENSIONS(NULL))},
    {AS("reduce-window", "reduce_window"), APPLIES, .adjust = hlo_xla_adjust_window},
    {AS("select-and-scatter", "select_and_scatter"), .regions = {"select", "scatter"},
     .adjust = hlo_xla_adjust_window},
    {SAME("sort"), APPLIES, ATTRIBUTES(DIMENSION("dimension"), MAY("is_stable", NULL, bool))},
    {"topk", "chlo.top_k", ATTRIBUTES(MUST("k", NULL, integer), MAY("is_stable", NULL, bool)),
     .adjust = adjust_top_k},

    {SAME("cholesky"), ATTRIBUTES(DEFAULT("lower", bool, "false"))},
    {SAME("convolution"), .adjust = adjust_convolution,
     ATTRIBUTES(DEFAULT("feature_group_count", integer, "1"),
                DEFAULT("batch_group_count", integer, "1"), PRECISION)},
    {AS("dot", "dot_general"), ATTRIBUTES(DOT_FIELDS("dot_dimension_numbers"), PRECISION),
     .adjust = adjust_dot},
    {SAME("fft"), ATTRIBUTES(MUST("fft_type", NULL, choice), MUST("fft_length", NULL, integers))},
    {"ragged-dot", "chlo.ragged_dot",
     ATTRIBUTES(DOT_FIELDS("ragged_dot_dimension_numbers"),
                FIELD("ragged_dot_dimension_numbers", "lhs_ragged_dims", "lhs_ragged_dimensions"),
                FIELD("ragged_dot_dimension_numbers", "rhs_group_dims", "rhs_group_dimensions"),
                PRECISION)},
    {AS("triangular-solve", "triangular_solve"),
     ATTRIBUTES(DEFAULT("left_side", bool, "false"), DEFAULT("lower", bool, "false"),
                DEFAULT("unit_diagonal", bool, "false"),
                DEFAULT("transpose_a", choice, "NO_TRANSPOSE"))},

    {SAME("rng"), ATTRIBUTES(MUST("distribution", "rng_distribution", choice)),
     .adjust = adjust_rng},
    {AS("rng-bit-generator", "rng_bit_generator"), .build = build_rng_bits,
     ATTRIBUTES(MUST("algorithm", "rng_algorithm", choice))},
    {"rng-get-and-update-state", "mhlo.xla.rng_get_and_update_state",
     ATTRIBUTES(MUST("delta", NULL, integer))},

    {"call", .build = hlo_xla_build_call},
    {"conditional", .build = hlo_xla_build_conditional},
    {"custom-call", .build = hlo_xla_build_custom_call},
    {"fusion", .build = hlo_xla_build_fusion},
    {SAME("while"), .regions = {"condition", "body"}, .adjust = keep_shape, .takes_tuples = true},

    {AS("after-all", "after_all"), .takes_tuples = true},
    {SAME("infeed"), ATTRIBUTES(MAY("infeed_config", NULL, string)), .takes_tuples = true},
    {SAME("outfeed"), ATTRIBUTES(MAY("outfeed_config", NULL, string)), .takes_tuples = true},
    {"send", .build = hlo_xla_build_send},
    {"recv", .build = hlo_xla_build_recv},
    {"send-done", .build = hlo_xla_build_transfer_done},
    {"recv-done", .build = hlo_xla_build_transfer_done},
    {AS("partition-id", "partition_id")},
    {AS("replica-id", "replica_id")},
    {AS("all-gather", "all_gather"), COLLECTIVE, ATTRIBUTES(DIMENSION("all_gather_dim"))},
    {AS("all-reduce", "all_reduce"), COLLECTIVE, APPLIES},
    {"all-to-all", .build = hlo_xla_build_all_to_all},
    {AS("collective-broadcast", "collective_broadcast"), COLLECTIVE},
    {AS("collective-permute", "collective_permute"), .adjust = hlo_xla_adjust_permute},
    {AS("reduce-scatter", "reduce_scatter"), COLLECTIVE, APPLIES,
     ATTRIBUTES(DIMENSION("scatter_dimension"))},
};
/* clang-format on */

static const hlo_xla_opcode *find_opcode(hlo_span name)
{
    for (size_t i = 0; name.length && i < sizeof opcodes / sizeof *opcodes; i++)
        if (*opcodes[i].name == *name.text && hlo_span_is(name, opcodes[i].name))
            return &opcodes[i];
    return NULL;
}

void hlo_xla_set_opcode(hlo_xla_site *site, hlo_span name)
{
    site->opcode = find_opcode(name);
    if (!site->opcode)
        hlo_xla_fail(site, HLOREF_UNSUPPORTED, "this opcode is not supported");
}

hlo_ssas hlo_xla_build_opcode(hlo_xla_site *site)
{
    return site->opcode->build ? site->opcode->build(site) : hlo_xla_build_op(site);
}

hlo_ssas hlo_xla_build_instruction(hlo_xla_site *site)
{
    hlo_ssas leaves;
    if (find_opcode(site->instruction->opcode) || !hlo_xla_build_async(site, &leaves)) {
        hlo_xla_set_opcode(site, site->instruction->opcode);
        leaves = hlo_xla_build_opcode(site);
    }
    hlo_xla_refuse_unread(site);
    return leaves;
}
