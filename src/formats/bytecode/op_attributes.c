#include "formats/bytecode/op_attributes.h"

#include <string.h>

#include "formats/bytecode/entry_parts.h"
#include "ir/upgrade.h"

/* As "gather_v2". */
static void find_versioned(const hlo_bc_cursor *c, hlo_bc_op_kind *kind)
{
    const char *name = kind->stored->name, *suffix = strrchr(name, '_');
    kind->version = !suffix                      ? 0
                    : strcmp(suffix, "_v1") == 0 ? 1
                    : strcmp(suffix, "_v2") == 0 ? 2
                                                 : 0;
    const hlo_vhlo_op *op =
        kind->version ? hlo_vhlo_find_op((hlo_span){name, (size_t)(suffix - name)}) : NULL;
    if (!op || (kind->version == 2 && !op->second_since))
        hlo_bc_refuse(c, "the op %s is not supported", kind->written);
    kind->versioned = op;
    const bool is_of_func = strcmp(name, "func_v1") == 0 || strcmp(name, "call_v1") == 0;
    kind->modern =
        hlo_arena_format(c->reader->arena, "%s.%s", is_of_func ? "func" : "stablehlo", op->name);
}

static hlo_bc_op_kind *find_kind(const hlo_bc_cursor *c, const hlo_bc_op_name *stored)
{
    hlo_bc_reader *r = c->reader;
    hlo_bc_op_kind *kind = HLO_NEW(r->arena, hlo_bc_op_kind, 1);
    kind->stored = stored;
    kind->written = hlo_arena_format(r->arena, "%s.%s", stored->dialect, stored->name);
    if (strcmp(stored->dialect, "vhlo") == 0) {
        find_versioned(c, kind);
    } else {
        kind->modern = hlo_modern_name(r->arena, r->module->table, hlo_span_of(kind->written));
        kind->layouts =
            hlo_bc_find_layouts(r->arena, stored, strstr(kind->written, "chlo.broadcast_") != NULL);
    }
    if (strcmp(kind->written, "builtin.module") == 0)
        kind->class = HLO_BC_MODULE_OP;
    else if (strcmp(kind->modern, "func.func") == 0 || strcmp(kind->written, "builtin.func") == 0)
        kind->class = HLO_BC_FUNCTION_OP;
    else if (strcmp(kind->written, "vhlo.return_v1") == 0)
        kind->class = HLO_BC_RETURN_OP;
    else if (strcmp(kind->written, "builtin.unrealized_conversion_cast") == 0)
        kind->class = HLO_BC_CAST_OP;
    return kind;
}

const hlo_bc_op_kind *hlo_bc_read_op_kind(hlo_bc_cursor *c)
{
    hlo_bc_reader *r = c->reader;
    hlo_bc_op_name *stored =
        &r->op_names[hlo_bc_check_index(c, hlo_bc_number(c), r->op_name_count, "op name")];
    if (!stored->kind)
        stored->kind = find_kind(c, stored);
    return stored->kind;
}

static bool has_field(const hlo_bc_op_kind *kind, const hlo_vhlo_field *field)
{
    return !field->only_in || field->only_in == kind->version;
}

static hlo_fields read_properties(hlo_bc_cursor *op, const hlo_bc_op_kind *kind)
{
    hlo_bc_reader *r = op->reader;
    hlo_bc_cursor c = r->properties[hlo_bc_check_index(op, hlo_bc_number(op), r->property_count,
                                                       "property list")];
    hlo_fields fields = {0};
    if (!kind->stored->is_registered)
        return hlo_bc_attr_of_kind(&c, HLO_ATTR_DICT)->fields;
    if (!kind->versioned) {
        if (!hlo_bc_read_properties(c, kind->layouts, &fields))
            hlo_bc_refuse(op,
                          "the op %s is not supported as this bytecode stores it; give the "
                          "program as text or as a portable artifact",
                          kind->written);
        return fields;
    }
    for (const hlo_vhlo_field *field = kind->versioned->fields; field && field->name; field++)
        if (has_field(kind, field))
            hlo_set(r->arena, &fields, field->name, hlo_bc_attr(&c));
    hlo_bc_expect_end(&c, "the properties of an op");
    return fields;
}

static const hlo_attr *symbol_of(hlo_bc_reader *r, const hlo_attr *attr)
{
    return attr->kind == HLO_ATTR_STRING ? hlo_bc_symbol(r, attr->text) : attr;
}

static const hlo_attr *unversioned_value(hlo_bc_reader *r, const hlo_vhlo_field *field,
                                         const hlo_attr *attr)
{
    if (field->absent == HLO_VHLO_FLAG && attr->kind == HLO_ATTR_BOOL)
        return hlo_attr_create(r->arena, HLO_ATTR_UNIT);
    if (field->absent == HLO_VHLO_SYMBOL)
        return symbol_of(r, attr);
    if (field->absent != HLO_VHLO_NO_SYMBOLS || attr->kind != HLO_ATTR_ARRAY)
        return attr;
    hlo_attr *symbols = hlo_attr_create(r->arena, HLO_ATTR_ARRAY);
    for (int i = 0; i < attr->fields.count; i++)
        HLO_APPEND(r->arena, symbols->fields.items, symbols->fields.count,
                   (hlo_field){"", symbol_of(r, attr->fields.items[i].value)});
    return symbols;
}

static hlo_fields *group_in(hlo_bc_cursor *c, hlo_fields *own, const char *name)
{
    hlo_arena *arena = c->reader->arena;
    hlo_attr *group = (hlo_attr *)hlo_get(*own, name);
    if (group)
        return &group->fields;
    group = hlo_attr_create(arena, HLO_ATTR_DICT);
    hlo_set(arena, own, name, group);
    /* VHLO's collectives leave out the type of their channel. */
    if (strcmp(name, "channel_handle") == 0)
        hlo_set(arena, &group->fields, "type", hlo_bc_scalar_of_bits(c, HLO_I64, 0));
    return &group->fields;
}

static bool is_left_out(const hlo_vhlo_field *field, hlo_fields all)
{
    /* The first dynamic_conv had a padding beside the operand that gives it. */
    if (field->only_in == 1)
        return true;
    if (field->absent == HLO_VHLO_NO_LAYOUTS)
        return !hlo_get_fields(all, "operand_layouts").count &&
               !hlo_get_fields(all, "result_layouts").count;
    return hlo_vhlo_is_default(field->absent, hlo_get(all, field->name));
}

/* Takes the op's own attributes out of `all`, and returns them as StableHLO has them. */
static hlo_fields unversion(hlo_bc_cursor *c, const hlo_bc_op_kind *kind, hlo_fields *all)
{
    hlo_bc_reader *r = c->reader;
    const hlo_vhlo_field *first = kind->versioned->fields;
    hlo_fields own = {0};
    for (const hlo_vhlo_field *field = first; field && field->name; field++) {
        const hlo_attr *value = hlo_get(*all, field->name);
        if (has_field(kind, field) && !value)
            hlo_bc_fail(c, "%s: the attribute '%s' is missing", kind->written, field->name);
        if (!has_field(kind, field) || is_left_out(field, *all))
            continue;
        hlo_set(r->arena, field->group ? group_in(c, &own, field->group) : &own,
                field->member ? field->member : field->name, unversioned_value(r, field, value));
    }
    for (const hlo_vhlo_field *field = first; field && field->name; field++) {
        if (has_field(kind, field))
            hlo_remove(all, field->name);
        if (field->group && field->absent == HLO_VHLO_NO_INTEGERS)
            group_in(c, &own, field->group);
    }
    return own;
}

static void merge(hlo_arena *arena, hlo_fields *into, hlo_fields from)
{
    for (int i = 0; i < from.count; i++)
        hlo_set(arena, into, from.items[i].name, from.items[i].value);
}

hlo_fields hlo_bc_read_op_attributes(hlo_bc_cursor *c, const hlo_bc_op_kind *kind, unsigned parts,
                                     hlo_fields *out_properties)
{
    hlo_arena *arena = c->reader->arena;
    hlo_fields all = {0}, own = {0};
    if (parts & HLO_BC_HAS_ATTRIBUTES)
        all = hlo_fields_copy(arena, hlo_bc_attr_of_kind(c, HLO_ATTR_DICT)->fields);
    if (parts & HLO_BC_HAS_PROPERTIES)
        own = read_properties(c, kind);
    hlo_bc_spend(c, (int64_t)(all.count + own.count) * own.count);
    if (kind->versioned) {
        merge(arena, &all, own);
        own = unversion(c, kind, &all);
    }
    merge(arena, &all, own);
    *out_properties = own;
    return all;
}
