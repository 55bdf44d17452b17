#include "ir/upgrade.h"

#include <string.h>

#include "ir/schema.h"
#include "ir/upgrade/old_forms.h"

/* A composite holds the dimension numbers of a ragged_dot as six lists. */
static const hlo_attr *name_members(hlo_arena *arena, const hlo_attr_schema *entry,
                                    const hlo_attr *attr)
{
    if (entry->kind != HLO_ATTR_DICT || !entry->fields || attr->kind != HLO_ATTR_ARRAY)
        return attr;
    hlo_attr *dict = hlo_attr_create(arena, HLO_ATTR_DICT);
    int i = 0;
    for (; entry->fields[i].name && i < attr->fields.count; i++)
        hlo_set(arena, &dict->fields, entry->fields[i].name, attr->fields.items[i].value);
    return i == attr->fields.count && !entry->fields[i].name ? dict : NULL;
}

/* Turns a wrapper into the op that it is named after, if hloref has that op and knows all of the
 * wrapper's attributes. */
static bool unwrap(hlo_op *op, const char *name, const char *attrs_key)
{
    hlo_op inner = *op;
    hlo_op_set_name(&inner, name);
    const hlo_op_def *def = inner.def;
    if (!def || !hlo_row_can_be_wrapped(def) || def->operands != op->operands.count ||
        def->results != op->results.count)
        return false;
    const hlo_fields attrs = hlo_get_fields(op->attrs, attrs_key);
    inner.attrs = (hlo_fields){0};
    for (int i = 0; i < attrs.count; i++) {
        const hlo_field field = attrs.items[i];
        const hlo_attr_schema *entry = hlo_schema_entry(def->attrs, hlo_span_of(field.name));
        const hlo_attr *value =
            entry ? name_members(hlo_op_arena(op), entry, field.value) : field.value;
        if (!value || (!entry && !strchr(field.name, '.')))
            return false;
        hlo_set(hlo_op_arena(op), &inner.attrs, field.name, value);
    }
    for (const hlo_attr_schema *entry = def->attrs; entry && entry->name; entry++)
        if (entry->required && !hlo_get(inner.attrs, entry->name))
            return false;
    *op = inner;
    return true;
}

/* Exports wrap a CHLO op in a composite, or an MHLO op in a custom call. The JAX platform puts
 * either in a custom call. A decomposition rounds at each step, so the op itself is what runs. */
static void resolve_wrapper(hlo_op *op)
{
    if (strcmp(op->def->name, "composite") == 0) {
        const char *name = hlo_get_text(op->attrs, "name", "");
        if (strncmp(name, "chlo.", strlen("chlo.")) == 0)
            unwrap(op, name, "composite_attributes");
    } else if (strcmp(op->def->name, "custom_call") == 0) {
        const char *name = hlo_get_text(op->attrs, "call_target_name", "");
        const bool names_op = strncmp(name, "mhlo.", strlen("mhlo.")) == 0 ||
                              strncmp(name, "chlo.", strlen("chlo.")) == 0;
        if (!names_op || !unwrap(op, name, "mhlo.attributes"))
            op->target =
                hlo_op_table_find(hlo_op_module(op)->table, HLO_CALL_TARGET, hlo_span_of(name));
    }
}

static void rename_attribute(hlo_op *op, const char *old, const char *modern)
{
    const hlo_attr *value = hlo_get(op->attrs, old);
    if (value && !hlo_get(op->attrs, modern)) {
        hlo_remove(&op->attrs, old);
        hlo_set(hlo_op_arena(op), &op->attrs, modern, value);
    }
}

/* Until 2022 the distribution was part of the name. */
static void name_distribution(hlo_op *op, hlo_span written)
{
    const char *name = hlo_arena_string(hlo_op_arena(op), written.text, written.length);
    if (!strstr(name, ".rng_"))
        return;
    hlo_set(hlo_op_arena(op), &op->attrs, "rng_distribution",
            hlo_attr_text(hlo_op_arena(op), HLO_ATTR_ENUM,
                          strstr(name, "normal") ? "NORMAL" : "UNIFORM"));
}

static void modernize(hlo_op *op, hlo_span written)
{
    resolve_wrapper(op);
    if (!(op->dialect & HLO_ANY_HLO)) {
        rename_attribute(op, "operand_segment_sizes", "operandSegmentSizes");
        hlo_modernize_dialect_form(op);
        return;
    }
    /* Until 2020 the plain ops broadcast, too. */
    if (op->def->broadcast_name && !op->broadcasts && hlo_get(op->attrs, "broadcast_dimensions"))
        hlo_op_set_name(op, hlo_arena_format(hlo_op_arena(op), "chlo.%s", op->def->broadcast_name));
    if (strcmp(op->def->name, "rng") == 0)
        name_distribution(op, written);
    if (hlo_get_fields(op->attrs, "channel_id").count)
        rename_attribute(op, "channel_id", "channel_handle");
    if (op->dialect == HLO_MHLO || op->target)
        hlo_modernize_hlo_form(op);
}

void hlo_upgrade_op(hlo_op *op, hlo_span written, hlo_fields properties)
{
    modernize(op, written);
    hlo_refuse_unknown_attributes(op, properties);
    hlo_apply_schema(op);
}
