#include "formats/bytecode/op_encoding.h"

#include <string.h>

#include "formats/bytecode/vhlo.h"
#include "ir/roles.h"
#include "ir/schema.h"

/* What is to be written. For a function, or an op within a wrapper, it is not the op's own. */
typedef struct {
    const char *name; /* without the dialect */
    const hlo_attr_schema *schema;
    hlo_fields attrs;
} source;

static int window_rank(hlo_bc_encoder *e, hlo_fields attrs)
{
    const hlo_attr *numbers = hlo_get(attrs, "dimension_numbers");
    const hlo_attr *window = numbers ? hlo_get(numbers->fields, "input_spatial_dimensions")
                                     : hlo_get(attrs, "window_dimensions");
    const int rank = window    ? window->integers.count
                     : numbers ? 0
                               : hlo_operand_type(e->op, 0)->rank;
    if (rank == HLO_UNRANKED)
        hlo_bc_cannot_write(e, hlo_unsupported("a portable artifact needs the rank of the window"));
    return rank;
}

/* A list, or else a matrix of pairs. */
static hlo_attr *filled(hlo_arena *arena, hlo_element element, int count, bool of_pairs,
                        uint64_t value)
{
    hlo_value *tensor =
        hlo_tensor_constant(arena, element, 1 + of_pairs, (int64_t[]){count, 2}, true);
    hlo_store_bits(element, tensor->data, value);
    return hlo_attr_constant(arena, NULL, tensor);
}

static hlo_attr *choice(hlo_arena *arena, const char *mnemonic, const char *text)
{
    hlo_attr *attr = hlo_attr_text(arena, HLO_ATTR_ENUM, text);
    attr->mnemonic = mnemonic;
    return attr;
}

static const hlo_attr *default_of(hlo_bc_encoder *e, const hlo_vhlo_field *field, hlo_fields attrs)
{
    static const hlo_type none = {.kind = HLO_OPAQUE, .name = "none"};
    static const hlo_attr no_type = {.kind = HLO_ATTR_TYPE, .type = &none};
    static const hlo_attr accuracy = {.kind = HLO_ATTR_DICT, .name = "stablehlo.result_accuracy"};
    hlo_arena *arena = &e->arena;
    switch (field->absent) {
    case HLO_VHLO_FALSE:
    case HLO_VHLO_FLAG:
        return hlo_attr_create(arena, HLO_ATTR_BOOL);
    case HLO_VHLO_ZERO:
    case HLO_VHLO_KEPT_ZERO:
        return hlo_attr_integer(arena, 0);
    case HLO_VHLO_LAST_DIMENSION:
        return hlo_attr_integer(arena, -1);
    case HLO_VHLO_FIRST_API:
        return hlo_attr_integer(arena, 1);
    case HLO_VHLO_NO_TEXT:
        return hlo_attr_text(arena, HLO_ATTR_STRING, "");
    case HLO_VHLO_NO_ITEMS:
    case HLO_VHLO_NO_SYMBOLS:
    case HLO_VHLO_NO_LAYOUTS:
        return hlo_attr_create(arena, HLO_ATTR_ARRAY);
    case HLO_VHLO_NO_FIELDS:
        return hlo_attr_create(arena, HLO_ATTR_DICT);
    case HLO_VHLO_NO_INTEGERS:
    case HLO_VHLO_NO_PAIRS:
        return filled(arena, HLO_I64, 0, false, 0);
    case HLO_VHLO_NO_TYPE:
        return &no_type;
    case HLO_VHLO_NO_COMPARISON_TYPE:
        return choice(arena, "comparison_type", "NOTYPE");
    case HLO_VHLO_DEFAULT_PRECISIONS: {
        hlo_attr *both = hlo_attr_create(arena, HLO_ATTR_ARRAY);
        for (int i = 0; i < 2; i++)
            HLO_APPEND(arena, both->fields.items, both->fields.count,
                       (hlo_field){"", choice(arena, "precision", "DEFAULT")});
        return both;
    }
    case HLO_VHLO_DEFAULT_ACCURACY:
        return &accuracy;
    case HLO_VHLO_ONES:
    case HLO_VHLO_KEPT_ONES:
        return filled(arena, HLO_I64, window_rank(e, attrs), false, 1);
    case HLO_VHLO_NO_PADDING:
        return filled(arena, HLO_I64, window_rank(e, attrs), true, 0);
    case HLO_VHLO_NO_REVERSAL:
        return filled(arena, HLO_I1, window_rank(e, attrs), false, 0);
    default:
        hlo_bc_cannot_write(
            e, hlo_unsupported("a portable artifact needs the attribute '%s'", field->name));
    }
}

static int encode_api_version(hlo_bc_encoder *e, const hlo_attr *attr, hlo_fields attrs)
{
    enum { TYPED_FFI = 4 };
    if (attr->kind != HLO_ATTR_INTEGER || attr->integer < 0 || attr->integer > TYPED_FFI)
        hlo_bc_cannot_write(e, hlo_unsupported("a portable artifact cannot hold this api_version"));
    if (attr->integer == TYPED_FFI || hlo_get_fields(attrs, "backend_config").count)
        hlo_bc_require_version(e, HLO_VHLO(1, 3), "the", "api_version 4");
    hlo_bc_buffer b = hlo_bc_start(e, HLO_VHLO_API_VERSION_ATTR);
    hlo_bc_put(&b, (uint64_t)attr->integer);
    return hlo_bc_add(&e->attrs, HLO_BC_VHLO, &b);
}

static void add_field(hlo_bc_encoder *e, const source *from, const hlo_vhlo_op *op, int version,
                      const hlo_vhlo_field *field, hlo_bc_names *own)
{
    const char *outer = field->group ? field->group : field->name;
    const hlo_attr_schema *entry = hlo_schema_entry(from->schema, hlo_span_of(outer));
    const hlo_attr *attr = hlo_get(from->attrs, outer);
    if (field->group) {
        const char *member = field->member ? field->member : field->name;
        entry = hlo_schema_entry(entry ? entry->fields : NULL, hlo_span_of(member));
        attr = attr ? hlo_get(attr->fields, member) : NULL;
    }
    if (field->only_in && attr && !hlo_vhlo_is_default(field->absent, attr)) {
        if (field->only_in == 1)
            hlo_bc_cannot_write(e, hlo_unsupported("a portable artifact cannot hold '%s'", outer));
        hlo_bc_require_version(e, op->second_since, "the attribute",
                               field->absent == HLO_VHLO_NO_TYPE ? outer : field->name);
    }
    if (field->only_in && field->only_in != version)
        return;
    if (!attr && field->absent == HLO_VHLO_NO_TYPE)
        entry = NULL;
    attr = attr ? attr : default_of(e, field, from->attrs);
    HLO_APPEND(&e->arena, own->items, own->count,
               (hlo_bc_named){field->name, field->absent == HLO_VHLO_FIRST_API
                                               ? encode_api_version(e, attr, from->attrs)
                                               : hlo_bc_encode_attr(e, outer, entry, attr)});
}

static bool holds(const hlo_vhlo_op *op, const char *name)
{
    for (const hlo_vhlo_field *field = op->fields; field && field->name; field++)
        if (strcmp(field->group ? field->group : field->name, name) == 0)
            return true;
    return false;
}

static hlo_bc_encoded_op encode(hlo_bc_encoder *e, const source *from, const hlo_vhlo_op *op)
{
    hlo_bc_require_version(e, op->since, "the op", op->name);
    const int version = op->second_since && e->target >= op->second_since ? 2 : 1;
    const char *name = hlo_arena_format(&e->arena, "%s_v%d", op->name, version);
    hlo_bc_encoded_op out = {.name =
                                 hlo_bc_add_text(e, &e->op_names, HLO_BC_VHLO, hlo_span_of(name))};
    for (const hlo_vhlo_field *field = op->fields; field && field->name; field++)
        add_field(e, from, op, version, field, &out.own);
    for (int i = 0; i < from->attrs.count; i++) {
        const hlo_field field = from->attrs.items[i];
        if (holds(op, field.name))
            continue;
        if (hlo_schema_entry(from->schema, hlo_span_of(field.name)))
            hlo_bc_cannot_write(
                e, hlo_unsupported("a portable artifact cannot hold '%s'", field.name));
        HLO_APPEND(
            &e->arena, out.others.items, out.others.count,
            (hlo_bc_named){field.name, hlo_bc_encode_attr(e, field.name, NULL, field.value)});
    }
    return out;
}

static bool have_types(hlo_ssas values, hlo_types types)
{
    for (int i = 0; i < values.count && i < types.count; i++)
        if (!hlo_types_equal(values.items[i]->type, types.items[i]))
            return false;
    return values.count == types.count;
}

/* An export keeps a CHLO op as a composite, which the reader turns back into the op. Its
 * decomposition is still there, as @chlo.erf.impl or @chlo.erf.impl_0. */
static const hlo_function *find_decomposition(hlo_bc_encoder *e, const hlo_op *op)
{
    const char *prefix = hlo_arena_format(&e->arena, "%s.impl", op->name);
    const hlo_module *module = hlo_op_module(op);
    for (int i = 0; i < module->function_count; i++) {
        const hlo_function *function = module->functions[i];
        if (strncmp(function->name, prefix, strlen(prefix)) == 0 && function != e->function &&
            have_types(op->operands, function->arguments) &&
            have_types(op->results, function->results))
            return function;
    }
    return NULL;
}

/* The reverse of the unwrapping in ir/upgrade.h. The name stays NULL if there is no wrapper. */
static source wrap(hlo_bc_encoder *e, const hlo_op *op)
{
    hlo_arena *arena = &e->arena;
    const hlo_function *decomposition = op->dialect == HLO_CHLO ? find_decomposition(e, op) : NULL;
    source wrapper = {.name = decomposition ? "composite" : "custom_call"};
    if (!hlo_row_can_be_wrapped(op->def) || (!decomposition && op->dialect != HLO_MHLO))
        return (source){0};
    wrapper.schema =
        hlo_op_table_find(hlo_op_module(op)->table, HLO_STABLEHLO, hlo_span_of(wrapper.name))
            ->attrs;
    hlo_attr *attrs = hlo_attr_create(arena, HLO_ATTR_DICT);
    attrs->fields = op->attrs;
    hlo_set(arena, &wrapper.attrs, decomposition ? "name" : "call_target_name",
            hlo_attr_text(arena, HLO_ATTR_STRING, op->name));
    hlo_set(arena, &wrapper.attrs, decomposition ? "composite_attributes" : "mhlo.attributes",
            attrs);
    hlo_set(arena, &wrapper.attrs, decomposition ? "version" : "mhlo.version",
            hlo_attr_integer(arena, 1));
    if (decomposition)
        hlo_set(arena, &wrapper.attrs, "decomposition", hlo_attr_symbol(arena, decomposition));
    return wrapper;
}

/* What an op has been allowed to do since it came. */
static void check_later_freedoms(hlo_bc_encoder *e, const hlo_op *op, const hlo_vhlo_op *versioned)
{
    if (versioned->first_is_unary && op->operands.count > 1)
        hlo_bc_require_version(e, versioned->second_since, "several operands of", versioned->name);
    if (versioned->first_has_no_regions && op->region_count)
        hlo_bc_require_version(e, versioned->second_since, "regions of", versioned->name);
    for (int i = 0; i < op->operands.count; i++) {
        if (hlo_role_folds(hlo_role_of(op)) && i < op->results.count &&
            !hlo_elements_equal(hlo_operand_type(op, i), hlo_result_type(op, i)))
            hlo_bc_require_version(e, HLO_VHLO(0, 17), "wider results of", versioned->name);
        if (hlo_operand_type(op, i)->kind == HLO_ASYNC && hlo_get(op->attrs, "call_target_name"))
            hlo_bc_require_version(e, HLO_VHLO(1, 17), "futures as operands of", versioned->name);
    }
}

hlo_bc_encoded_op hlo_bc_encode_op(hlo_bc_encoder *e, const hlo_op *op)
{
    e->op = op;
    source from = {0};
    if (op->def && !op->broadcasts && (op->dialect & (HLO_ANY_HLO | HLO_FUNC)))
        from = op->def->dialects & (HLO_STABLEHLO | HLO_FUNC)
                   ? (source){op->def->name, op->def->attrs, op->attrs}
                   : wrap(e, op);
    const hlo_vhlo_op *versioned = from.name ? hlo_vhlo_find_op(hlo_span_of(from.name)) : NULL;
    if (!versioned)
        hlo_bc_cannot_write(
            e, hlo_unsupported("a portable artifact holds only StableHLO, which lacks this op%s",
                               op->broadcasts ? "; try --expand-broadcasts" : ""));
    check_later_freedoms(e, op, versioned);
    return encode(e, &from, versioned);
}

hlo_bc_encoded_op hlo_bc_encode_function(hlo_bc_encoder *e, const hlo_function *function)
{
    hlo_arena *arena = &e->arena;
    e->op = NULL;
    e->function = function;
    const hlo_type type = {
        .kind = HLO_FUNCTION, .members = function->arguments, .results = function->results};
    hlo_attr *signature = hlo_attr_create(arena, HLO_ATTR_TYPE);
    signature->type = hlo_arena_copy(arena, &type, sizeof type);
    source from = {"func", .attrs = hlo_fields_copy(arena, function->attrs)};
    hlo_set(arena, &from.attrs, "function_type", signature);
    hlo_set(arena, &from.attrs, "sym_name", hlo_attr_text(arena, HLO_ATTR_STRING, function->name));
    if (!function->is_public || !function->body.block_count)
        hlo_set(arena, &from.attrs, "sym_visibility",
                hlo_attr_text(arena, HLO_ATTR_STRING, "private"));
    return encode(e, &from, hlo_vhlo_find_op(hlo_span_of(from.name)));
}
