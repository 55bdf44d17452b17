#include "formats/bytecode/mesh_entries.h"

#include <inttypes.h>
#include <string.h>

#include "formats/bytecode/entry_parts.h"

typedef struct {
    hlo_bc_cursor *c;
    char *text;
    int length;
} builder;

static void add(builder *b, const char *text)
{
    hlo_bc_spend(b->c, (int64_t)strlen(text));
    for (; *text; text++)
        HLO_APPEND(b->c->reader->arena, b->text, b->length, *text);
}

static void add_integer(builder *b, int64_t value)
{
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, value);
    add(b, text);
}

static void add_quoted(builder *b, hlo_span text)
{
    add(b, "\"");
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char c = (unsigned char)text.text[i];
        char piece[4] = {(char)c};
        if (c < ' ' || c > '~' || c == '"' || c == '\\')
            snprintf(piece, sizeof piece, "\\%02X", c);
        add(b, piece);
    }
    add(b, "\"");
}

static void add_entry(builder *b, const hlo_bc_entry *entry)
{
    if (entry->short_text) {
        add(b, entry->short_text);
    } else if (entry->attr->kind == HLO_ATTR_STRING) {
        add_quoted(b, entry->attr->text);
    } else if (entry->attr->kind == HLO_ATTR_SYMBOL) {
        add(b, "@");
        add_quoted(b, entry->attr->text);
    } else {
        hlo_bc_fail(b->c, "the bytecode is damaged: an attribute is of the wrong kind");
    }
}

/* Factors are called i to z, then z_1 and so on. */
static void add_factor(builder *b, int64_t index)
{
    enum { LAST = 'z' - 'i' };
    if (index < 0)
        hlo_bc_fail(b->c, "the bytecode is damaged: a factor is negative");
    add(b, index > LAST ? "z_" : (char[]){(char)('i' + index), '\0'});
    if (index > LAST)
        add_integer(b, index - LAST);
}

static const char *finish(builder *b)
{
    return hlo_arena_string(b->c->reader->arena, b->length ? b->text : "", (size_t)b->length);
}

/* Reads a list, and writes it between `open` and `close`, or `if_empty` in place of all that. */
static void add_list(builder *b, char item, const char *open, const char *close,
                     const char *if_empty)
{
    hlo_bc_cursor *c = b->c;
    const int count = hlo_bc_count(c);
    add(b, count ? open : if_empty);
    for (int i = 0; i < count; i++) {
        add(b, i && item != 'j' ? ", " : "");
        if (item == 'a') {
            add_entry(b, hlo_bc_attr_entry(c, hlo_bc_number(c)));
        } else if (item == 'f' || item == 'j') { /* factors, apart or joined */
            add_factor(b, hlo_bc_signed(c));
        } else {
            if (item == 's') { /* the sizes of factors */
                add_factor(b, i);
                add(b, "=");
            }
            add_integer(b, hlo_bc_signed(c));
        }
    }
    add(b, count ? close : "");
}

static void add_sub_axis(builder *b)
{
    add(b, "(");
    add_integer(b, hlo_bc_signed(b->c));
    add(b, ")");
    add_integer(b, hlo_bc_signed(b->c));
}

static void add_dimension(builder *b)
{
    add_list(b, 'a', "{", "", "{");
    const bool is_empty = b->length == 1;
    add(b, hlo_bc_byte(b->c) ? "}" : is_empty ? "?}" : ", ?}");
    bool has_priority;
    const uint64_t priority = hlo_bc_flagged(b->c, &has_priority);
    if (has_priority) {
        add(b, "p");
        add_integer(b, (int64_t)priority);
    }
}

static void add_sharding(builder *b, int version)
{
    static const char *const reductions[] = {"", "max", "min"};
    hlo_bc_cursor *c = b->c;
    const hlo_bc_entry *mesh = hlo_bc_attr_entry(c, hlo_bc_number(c));
    add(b, mesh->short_text ? "<mesh" : "<");
    add_entry(b, mesh);
    add_list(b, 'a', ", [", "]", ", []");
    add_list(b, 'a', ", replicated={", "}", "");
    builder unreduced = {.c = c};
    if (version > 1)
        add_list(&unreduced, 'a', "{", "}", "");
    const uint64_t reduction = version > 2 ? (uint64_t)hlo_bc_signed(c) : 0;
    if (unreduced.length) {
        add(b, ", unreduced=");
        add(b, reductions[hlo_bc_check_index(c, reduction, 3, "reduction")]);
        add(b, finish(&unreduced));
    }
    add(b, ">");
}

static void add_rule(builder *b)
{
    static const char *const kinds[] = {" reduction={", " need_replication={", " permutation={",
                                        " blocked_propagation={"};
    builder sizes = {.c = b->c};
    add_list(&sizes, 's', " {", "}", "");
    add_list(b, 'a', "<(", ")", "<()");
    add_list(b, 'a', "->(", ")", "->()");
    add(b, finish(&sizes));
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        add_list(b, 'f', kinds[i], "}", "");
    add(b, hlo_bc_byte(b->c) ? ", custom>" : ">");
}

static void add_optional(builder *b, const char *before)
{
    bool is_present;
    const uint64_t index = hlo_bc_flagged(b->c, &is_present);
    if (is_present) {
        add(b, before);
        add_entry(b, hlo_bc_attr_entry(b->c, index));
    }
}

/* Returns the attribute's mnemonic. */
static const char *add_shardy(builder *b, uint64_t code)
{
    hlo_bc_cursor *c = b->c;
    switch (code) {
    case 0:
    case 11:
        add_list(b, 'a', "{", "}", "{}");
        return code ? "axis_ref_list" : "manual_axes";
    case 1:
        add_quoted(b, hlo_bc_string(c));
        add(b, "=");
        add_integer(b, hlo_bc_signed(c));
        return "mesh_axis";
    case 2:
        add_list(b, 'a', "<[", "]", "<[]");
        add_list(b, 'i', ", device_ids=[", "]>", ">");
        return "mesh";
    case 3:
        add_sub_axis(b);
        return "sub_axis_info";
    case 4:
        add_quoted(b, hlo_bc_string(c));
        add_optional(b, ":");
        return "axis_ref";
    case 5:
        add_dimension(b);
        return "dimension_sharding";
    case 6:
    case 15:
    case 17:
        add_sharding(b, 1 + (code >= 15) + (code == 17));
        return "sharding";
    case 7:
    case 16:
        add_list(b, 'a', "<[", "]>", "<[]>");
        return "sharding_per_value";
    case 8:
        add_list(b, 'j', "", "", "*");
        return "dim_mapping";
    case 9:
        add_list(b, 'a', "[", "]", "[]");
        return "tensor_mapping";
    case 10:
        add_rule(b);
        return "op_sharding_rule";
    case 12:
    case 14:
        add_list(b, 'a', "[", "]", "[]");
        return code == 12 ? "list_of_axis_ref_lists" : "all_to_all_param_list";
    case 13:
        add_list(b, 'a', "{", "}: ", "{}: ");
        add_integer(b, hlo_bc_signed(c));
        add(b, "->");
        add_integer(b, hlo_bc_signed(c));
        return "all_to_all_param";
    default:
        return NULL;
    }
}

static const hlo_attr *opaque(builder *b, const char *dialect, const char *mnemonic)
{
    hlo_arena *arena = b->c->reader->arena;
    const char *body = b->c->reader->open_entry->short_text = finish(b);
    return hlo_attr_text(
        arena, HLO_ATTR_OPAQUE,
        hlo_arena_format(arena, *body == '<' ? "#%s.%s%s" : "#%s<%s %s>", dialect, mnemonic, body));
}

const hlo_attr *hlo_bc_shardy_attr(hlo_bc_cursor *c, uint64_t code)
{
    builder b = {.c = c};
    const char *mnemonic = add_shardy(&b, code);
    return mnemonic ? opaque(&b, "sdy", mnemonic) : NULL;
}

static hlo_span read_axis_name(hlo_bc_cursor *c, bool is_versioned)
{
    return is_versioned ? hlo_bc_attr_of_kind(c, HLO_ATTR_STRING)->text : hlo_bc_string(c);
}

/* The second field may be NULL. */
static const hlo_attr *pair(hlo_arena *arena, const char *name, hlo_field first, hlo_field second)
{
    hlo_attr *attr = hlo_attr_create(arena, HLO_ATTR_DICT);
    attr->name = name;
    hlo_set(arena, &attr->fields, first.name, first.value);
    if (second.value)
        hlo_set(arena, &attr->fields, second.name, second.value);
    return attr;
}

const hlo_attr *hlo_bc_mesh_attr(hlo_bc_cursor *c, uint64_t code, bool is_versioned)
{
    hlo_arena *arena = c->reader->arena;
    builder b = {.c = c};
    const hlo_attr *first, *second;
    if (code == (is_versioned ? 21 : 19)) {
        add_sub_axis(&b);
        return opaque(&b, "stablehlo", "sub_axis_info");
    }
    if (code == (is_versioned ? 22 : 20)) {
        add(&b, "<name = ");
        add_quoted(&b, read_axis_name(c, is_versioned));
        if (is_versioned ? hlo_bc_number(c) : hlo_bc_byte(c)) {
            add(&b, ", sub_axis_info = ");
            add_entry(&b, hlo_bc_attr_entry(c, hlo_bc_number(c)));
        }
        add(&b, ">");
        return opaque(&b, "stablehlo", "axis_ref");
    }
    if (code == (is_versioned ? 23 : 18)) {
        first = hlo_bc_attr(c);
        if (first->kind == HLO_ATTR_STRING)
            first = hlo_bc_symbol(c->reader, first->text);
        second = is_versioned ? hlo_bc_attr(c) : hlo_bc_array(c);
        return pair(arena, "stablehlo.replica_group_mesh_axes", (hlo_field){"mesh", first},
                    (hlo_field){"axes", second});
    }
    if (code == (is_versioned ? 24 : 21)) {
        first = hlo_bc_text(c, HLO_ATTR_STRING, read_axis_name(c, is_versioned));
        second = hlo_bc_scalar_of_bits(c, HLO_I64, (uint64_t)hlo_bc_signed(c));
        return pair(arena, "", (hlo_field){"name", first}, (hlo_field){"size", second});
    }
    if (code != (is_versioned ? 25 : 22))
        return NULL;
    first = hlo_bc_attr(c);
    second = is_versioned ? hlo_bc_optional_attr(c) : hlo_bc_byte(c) ? hlo_bc_attr(c) : NULL;
    return pair(arena, "stablehlo.mesh", (hlo_field){"axes", first},
                (hlo_field){"device_ids", second});
}
