/* Calls, fusions, conditionals and custom calls. */
#include <string.h>

#include "formats/hlo_text/xla_opcodes.h"
#include "formats/mlir_text/attribute_parser.h"
#include "formats/mlir_text/hexadecimal.h"

enum { TYPED_FFI = 4 };

static const hlo_xla_computation *require_callee(hlo_xla_site *site, const char *name)
{
    hlo_xla_require(site, name);
    return hlo_xla_parse_callee(site);
}

hlo_ssas hlo_xla_build_call(hlo_xla_site *site)
{
    const hlo_xla_computation *callee = require_callee(site, "to_apply");
    hlo_op *op = hlo_xla_start_op(site, "func.call", hlo_xla_operand_leaves(site));
    hlo_xla_set(op, "callee", hlo_attr_symbol(site->p->arena, hlo_xla_function_of(site, callee)));
    if (!site->shape)
        site->shape = hlo_xla_root_shape(site, callee);
    return hlo_xla_finish_op(site, op);
}

/* Its kind only says which emitter or library runs it. */
hlo_ssas hlo_xla_build_fusion(hlo_xla_site *site)
{
    hlo_xla_seek(site, "kind");
    const hlo_xla_value root = hlo_xla_inline(site, require_callee(site, "calls"), site->block,
                                              hlo_xla_operand_leaves(site));
    if (!site->shape)
        site->shape = root.shape;
    return root.leaves;
}

hlo_ssas hlo_xla_build_conditional(hlo_xla_site *site)
{
    hlo_parser *p = site->p;
    hlo_ssa *selector = hlo_xla_array_operand(site, 0);
    const hlo_xla_computation **branches = NULL;
    int count = 0;
    if (hlo_xla_seek(site, "branch_computations").text) {
        hlo_expect(p, "{");
        while (hlo_more(p, count, "}"))
            HLO_APPEND(p->arena, branches, count, hlo_xla_parse_callee(site));
    } else {
        HLO_APPEND(p->arena, branches, count, require_callee(site, "true_computation"));
        HLO_APPEND(p->arena, branches, count, require_callee(site, "false_computation"));
    }
    hlo_xla_require_operands(site, count + 1);
    hlo_op *op = hlo_xla_start_op(
        site, selector->type->element == HLO_I1 ? "stablehlo.if" : "stablehlo.case",
        HLO_VALUES(selector));
    for (int i = 0; i < count; i++) {
        hlo_xla_add_region(site, op, branches[i], &site->operands[i + 1].leaves);
        if (!site->shape)
            site->shape = hlo_xla_root_shape(site, branches[i]);
    }
    return hlo_xla_finish_op(site, op);
}

/* Custom calls */

static const hlo_attr *read_api_version(hlo_parser *p)
{
    static const char *const versions[] = {
        "API_VERSION_UNSPECIFIED", "API_VERSION_ORIGINAL", "API_VERSION_STATUS_RETURNING",
        "API_VERSION_STATUS_RETURNING_UNIFIED", [TYPED_FFI] = "API_VERSION_TYPED_FFI"};
    for (int i = 0; i <= TYPED_FFI; i++)
        if (hlo_accept(p, versions[i]))
            return hlo_xla_small_integer(p->arena, i);
    hlo_xla_refuse(p, p->at, "this api_version is not supported");
}

typedef struct {
    hlo_arena *arena;
    hlo_source source;
    hlo_attr *dict;
} options_text;

static void parse_options(void *data)
{
    options_text *self = data;
    hlo_parser p;
    hlo_keep_source(self->arena, &self->source);
    hlo_parser_start(&p, self->arena, &self->source);
    hlo_parse_optional_dict(&p, &self->dict->fields);
    if (*p.at)
        hlo_fail_expected(&p, "a dictionary");
}

/* A typed call's options are a dictionary in MLIR's syntax. Any other's are opaque. */
static void read_backend_config(hlo_xla_site *site, hlo_op *op)
{
    hlo_parser *p = site->p;
    const hlo_span written = hlo_xla_seek(site, "backend_config");
    if (!written.text)
        return;
    hlo_attr *config = hlo_attr_create(p->arena, HLO_ATTR_STRING);
    config->text = *written.text == '"'
                       ? hlo_xla_parse_string(p)
                       : hlo_span_of(hlo_arena_string(p->arena, written.text, written.length));
    if (hlo_get_integer(op->attrs, "api_version", 0) == TYPED_FFI) {
        options_text options = {p->arena,
                                {.text = config->text.text, .size = config->text.length},
                                hlo_attr_create(p->arena, HLO_ATTR_DICT)};
        hloref_error *error = hlo_arena_run(p->arena, parse_options, &options);
        if (error)
            hlo_fail_error(p, written.text, hlo_error_prefix(error, "backend_config: "));
        config = options.dict;
    }
    hlo_xla_set(op, "backend_config", config);
}

static void append_layouts(const hlo_xla_site *site, const hlo_xla_shape *shape, hlo_attr *list)
{
    hlo_xla_spend(site, shape->leaves.count);
    for (int i = 0; i < shape->leaves.count; i++) {
        const hlo_xla_shape *leaf = shape->leaves.items[i];
        const int64_t rank = leaf->type->rank;
        int64_t order[HLO_MAX_RANK];
        for (int d = 0; d < rank; d++)
            order[rank - 1 - d] = hlo_xla_major_dimension(leaf, d);
        HLO_APPEND(site->p->arena, list->fields.items, list->fields.count,
                   (hlo_field){"", hlo_xla_dense(site->p->module, HLO_INDEX, 1, &rank, order)});
    }
}

static void read_layouts(hlo_xla_site *site, hlo_op *op)
{
    hlo_parser *p = site->p;
    if (!hlo_xla_seek(site, "operand_layout_constraints").text)
        return;
    hlo_attr *operands = hlo_attr_create(p->arena, HLO_ATTR_ARRAY);
    hlo_attr *results = hlo_attr_create(p->arena, HLO_ATTR_ARRAY);
    hlo_expect(p, "{");
    for (int i = 0; hlo_more(p, i, "}"); i = 1)
        append_layouts(site, hlo_xla_parse_shape(p), operands);
    append_layouts(site, site->shape, results);
    hlo_xla_set(op, "operand_layouts", operands);
    hlo_xla_set(op, "result_layouts", results);
}

static void read_called_computations(hlo_xla_site *site, hlo_op *op)
{
    hlo_parser *p = site->p;
    const hlo_xla_computation **callees = NULL;
    int count = 0;
    if (hlo_xla_seek(site, "to_apply").text)
        HLO_APPEND(p->arena, callees, count, hlo_xla_parse_callee(site));
    if (hlo_xla_seek(site, "called_computations").text) {
        hlo_expect(p, "{");
        for (int i = 0; hlo_more(p, i, "}"); i = 1)
            HLO_APPEND(p->arena, callees, count, hlo_xla_parse_callee(site));
    }
    hlo_attr *symbols = hlo_attr_create(p->arena, HLO_ATTR_ARRAY);
    for (int i = 0; i < count; i++)
        HLO_APPEND(
            p->arena, symbols->fields.items, symbols->fields.count,
            (hlo_field){"", hlo_attr_symbol(p->arena, hlo_xla_function_of(site, callees[i]))});
    if (count)
        hlo_xla_set(op, "called_computations", symbols);
}

/* XLA makes this of a descending sort and a slice. It does not call the comparator. */
static bool is_top_k(const hlo_xla_site *site, hlo_span target)
{
    const hlo_xla_shapes results = site->shape->leaves;
    return hlo_span_is(target, "TopK") && site->operand_count == 1 && results.count == 2 &&
           results.items[0]->type->rank > 0;
}

static hlo_ssas build_top_k(hlo_xla_site *site)
{
    const hlo_type *values = site->shape->leaves.items[0]->type;
    hlo_op *op = hlo_xla_start_op(site, "chlo.top_k", HLO_VALUES(hlo_xla_array_operand(site, 0)));
    hlo_xla_set(op, "k", hlo_attr_integer(site->p->arena, values->dims[values->rank - 1]));
    return hlo_xla_finish_op(site, op);
}

hlo_ssas hlo_xla_build_custom_call(hlo_xla_site *site)
{
    static const hlo_xla_mapping mappings[] = {
        {"custom_call_target", "call_target_name", hlo_xla_string, NULL, NULL},
        {"custom_call_has_side_effect", "has_side_effect", hlo_xla_bool, HLO_XLA_OPTIONAL, NULL},
        {"api_version", NULL, read_api_version, HLO_XLA_OPTIONAL, NULL},
        {0},
    };
    hlo_xla_result_shape(site);
    /* The other attributes are the target's business, and no target that runs has any. */
    site->attributes_read = UINT64_MAX;
    hlo_xla_require(site, "custom_call_target");
    if (is_top_k(site, hlo_xla_parse_string(site->p)))
        return build_top_k(site);
    hlo_op *op = hlo_xla_start_op(site, "stablehlo.custom_call", hlo_xla_operand_leaves(site));
    hlo_xla_map_attributes(site, op, mappings);
    read_backend_config(site, op);
    read_layouts(site, op);
    read_called_computations(site, op);
    return hlo_xla_finish_op(site, op);
}
