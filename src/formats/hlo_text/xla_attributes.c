#include "formats/hlo_text/xla_attributes.h"

#include <string.h>

#include "formats/mlir_text/literal_parser.h"

enum { BYTES_PER_WORK = 8 };

/* They steer placement, scheduling or speed. Correct rounding meets any result_accuracy. */
static const char *const hints[] = {
    "async_execution_thread",
    "backend_config",
    "constrain_layout",
    "control-predecessors",
    "cross_program_prefetch_index",
    "domain",
    "frontend_attributes",
    "inferred_dimension",
    "is_composite",
    "origin",
    "outfeed_shape",
    "output_to_operand_aliasing",
    "parameter_replication",
    "result_accuracy",
    "schedule",
    "sharding",
    "statistics",
};

hlo_span hlo_xla_seek(hlo_xla_site *site, const char *name)
{
    const int index = hlo_xla_find_attribute(site->instruction->attributes, hlo_span_of(name));
    if (index < 0)
        return (hlo_span){0};
    const hlo_span value = site->instruction->attributes.items[index].value;
    site->attributes_read |= UINT64_C(1) << index;
    hlo_xla_spend(site, (int64_t)value.length / BYTES_PER_WORK);
    hlo_move_to(site->p, value.text);
    return value;
}

hlo_span hlo_xla_require(hlo_xla_site *site, const char *name)
{
    const hlo_span value = hlo_xla_seek(site, name);
    if (!value.text)
        hlo_xla_fail(site, HLOREF_INVALID, "the attribute '%s' is missing", name);
    return value;
}

void hlo_xla_refuse_unread(const hlo_xla_site *site)
{
    const hlo_xla_attributes attributes = site->instruction->attributes;
    for (int i = 0; i < attributes.count; i++) {
        const hlo_span name = attributes.items[i].name;
        bool is_known = site->attributes_read >> i & 1;
        for (size_t k = 0; !is_known && k < sizeof hints / sizeof *hints; k++)
            is_known = hlo_span_is(name, hints[k]);
        if (!is_known)
            hlo_xla_refuse(site->p, name.text, "%.*s: the attribute '%.*s' is not supported",
                           HLO_SPAN(site->instruction->opcode), HLO_SPAN(name));
    }
}

static hlo_attr *create_scalar(hlo_arena *arena, hlo_attr_kind kind, const hlo_type *type,
                               int64_t integer)
{
    hlo_attr *attr = hlo_attr_create(arena, kind);
    attr->type = type;
    attr->integer = integer;
    attr->tensor = hlo_tensor_constant(arena, type->element, 0, NULL, true);
    hlo_store_bits(type->element, attr->tensor->data, (uint64_t)integer);
    return attr;
}

hlo_attr *hlo_xla_small_integer(hlo_arena *arena, int32_t value)
{
    static const hlo_type type = {.kind = HLO_SCALAR, .element = HLO_I32};
    return create_scalar(arena, HLO_ATTR_INTEGER, &type, value);
}

hlo_attr *hlo_xla_truth(hlo_arena *arena, bool value)
{
    static const hlo_type type = {.kind = HLO_SCALAR, .element = HLO_I1};
    return create_scalar(arena, HLO_ATTR_BOOL, &type, value);
}

hlo_attr *hlo_xla_list(hlo_arena *arena, hlo_integers list)
{
    hlo_attr *attr = hlo_attr_create(arena, HLO_ATTR_INTEGERS);
    attr->integers = list;
    return attr;
}

hlo_attr *hlo_xla_dense(hlo_module *module, hlo_element element, int rank, const int64_t dims[],
                        const int64_t items[])
{
    const hlo_type type = hlo_tensor_type(element, rank, dims);
    hlo_value *tensor = hlo_tensor_constant(&module->arena, element, rank, dims, false);
    if (tensor->count)
        memcpy(tensor->data, items, hlo_tensor_bytes(tensor));
    return hlo_attr_constant(&module->arena, hlo_type_keep(module, &type), tensor);
}

const hlo_attr *hlo_xla_integer(hlo_parser *p)
{
    return hlo_attr_integer(p->arena, hlo_xla_parse_decimal(p));
}

const hlo_attr *hlo_xla_float(hlo_parser *p)
{
    static const hlo_type type = {.kind = HLO_SCALAR, .element = HLO_F32};
    hlo_attr *attr = create_scalar(p->arena, HLO_ATTR_FLOAT, &type, 0);
    hlo_parse_element(p, HLO_F32, attr->tensor->data);
    attr->real = hlo_load_float(HLO_F32, attr->tensor->data);
    return attr;
}

const hlo_attr *hlo_xla_bool(hlo_parser *p)
{
    const bool value = hlo_accept(p, "true");
    if (!value && !hlo_accept(p, "false"))
        hlo_fail_expected(p, "true or false");
    return hlo_xla_truth(p->arena, value);
}

const hlo_attr *hlo_xla_string(hlo_parser *p)
{
    hlo_attr *attr = hlo_attr_create(p->arena, HLO_ATTR_STRING);
    attr->text = hlo_xla_parse_string(p);
    return attr;
}

const hlo_attr *hlo_xla_integers(hlo_parser *p)
{
    hlo_expect(p, "{");
    return hlo_xla_list(p->arena, hlo_xla_parse_decimals(p, "}"));
}

const hlo_attr *hlo_xla_only_integer(hlo_parser *p)
{
    hlo_expect(p, "{");
    const hlo_attr *attr = hlo_xla_integer(p);
    hlo_expect(p, "}");
    return attr;
}

const hlo_attr *hlo_xla_choice(hlo_parser *p)
{
    const hlo_span word = hlo_parse_word(p);
    char *text = hlo_arena_string(p->arena, word.text, word.length);
    text += strncmp(text, "rng_", 4) == 0 ? 4 : 0;
    for (char *c = text; *c; c++)
        *c = (char)(*c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : *c);
    return hlo_attr_text(p->arena, HLO_ATTR_ENUM, text);
}

const hlo_attr *hlo_xla_choices(hlo_parser *p)
{
    hlo_attr *attr = hlo_attr_create(p->arena, HLO_ATTR_ARRAY);
    hlo_expect(p, "{");
    while (hlo_more(p, attr->fields.count, "}"))
        HLO_APPEND(p->arena, attr->fields.items, attr->fields.count,
                   (hlo_field){"", hlo_xla_choice(p)});
    return attr;
}

const hlo_xla_computation *hlo_xla_parse_callee(const hlo_xla_site *site)
{
    hlo_parser *p = site->p;
    if (*p->at == '{')
        hlo_xla_refuse(p, p->at, "a computation within an attribute is not supported; name it");
    const hlo_span name = hlo_xla_parse_name(p);
    const hlo_xla_computation *callee =
        hlo_names_get(&site->builder->syntax->computations_by_name, name);
    if (!callee)
        hlo_fail(p, name.text, "the computation '%.*s' is not defined", HLO_SPAN(name));
    return callee;
}
