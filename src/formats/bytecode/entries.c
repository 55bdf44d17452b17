#include "formats/bytecode/entries.h"

#include <inttypes.h>
#include <string.h>

#include "base/integers.h"
#include "formats/mlir_text/attribute_parser.h"
#include "formats/mlir_text/type_parser.h"

static const struct {
    const char *name;
    const hlo_attr *(*attr)(hlo_bc_cursor *c, uint64_t code);
    const hlo_type *(*type)(hlo_bc_cursor *c, uint64_t code);
} decoders[] = {
    {"builtin", hlo_bc_builtin_attr, hlo_bc_builtin_type},
    {"vhlo", hlo_bc_vhlo_attr, hlo_bc_vhlo_type},
    {"stablehlo", hlo_bc_hlo_attr, hlo_bc_hlo_type},
    {"mhlo", hlo_bc_hlo_attr, hlo_bc_hlo_type},
    {"chlo", hlo_bc_hlo_attr, NULL},
    {"sdy", hlo_bc_shardy_attr, NULL},
    {"quant", NULL, hlo_bc_quant_type},
};

static bool is_type(const hlo_bc_entry *entry)
{
    return entry >= entry->bytes.reader->types;
}

static void decode_bytes(hlo_bc_entry *entry)
{
    hlo_bc_cursor c = entry->bytes;
    const uint64_t code = hlo_bc_number(&c);
    for (size_t i = 0; i < sizeof decoders / sizeof *decoders; i++) {
        if (strcmp(decoders[i].name, entry->dialect) != 0)
            continue;
        if (is_type(entry) && decoders[i].type)
            entry->type = decoders[i].type(&c, code);
        else if (!is_type(entry) && decoders[i].attr)
            entry->attr = decoders[i].attr(&c, code);
    }
    if (!entry->type && !entry->attr)
        hlo_bc_refuse(&entry->bytes, "the %s %s with the code %" PRIu64 " is not supported",
                      entry->dialect, is_type(entry) ? "type" : "attribute", code);
    hlo_bc_expect_end(&c, is_type(entry) ? "a type" : "an attribute");
}

/* What a dialect does not encode is stored as it is printed. */
static void parse_text(void *data)
{
    hlo_bc_entry *entry = data;
    const hlo_bc_cursor c = entry->bytes;
    hlo_bc_reader *r = c.reader;
    if (c.at == c.end || memchr(c.at, '\0', (size_t)(c.end - c.at)) != c.end - 1)
        hlo_bc_fail(&c, "the bytecode is damaged: a text does not end at its NUL");
    hlo_parser p;
    hlo_parser_start(&p, r->arena, &(hlo_source){.text = c.at, .size = strlen(c.at)});
    p.scope = r->scope;
    if (is_type(entry))
        entry->type = hlo_parse_type(&p);
    else
        entry->attr = hlo_parse_attribute(&p);
    if (*p.at)
        hlo_fail_expected(&p, "nothing more");
    if (strchr(c.at, '@'))
        entry->scope = r->scope;
}

static void decode(hlo_bc_entry *entry)
{
    hlo_bc_reader *r = entry->bytes.reader;
    if (entry->is_open)
        hlo_bc_fail(&entry->bytes, "the bytecode is damaged: an attribute or a type holds itself");
    hlo_arena_check_stack(r->arena);
    hlo_bc_entry *const outer = r->open_entry;
    *entry = (hlo_bc_entry){.bytes = entry->bytes,
                            .dialect = entry->dialect,
                            .is_text = entry->is_text,
                            .is_open = true,
                            .weight = entry->bytes.end - entry->bytes.at};
    hlo_bc_spend(&entry->bytes, entry->weight);
    r->open_entry = entry;
    if (entry->is_text)
        hlo_bc_check(&entry->bytes, hlo_arena_run(r->arena, parse_text, entry));
    else
        decode_bytes(entry);
    r->open_entry = outer;
    entry->is_open = false;
    /* Nothing prints a location, or walks all of one. */
    if (entry->location) {
        entry->weight = entry->depth = 0;
        entry->scope = NULL;
    }
    if (entry->type && hlo_type_is_shaped(entry->type))
        entry->part_count = 0;
    if (entry->depth > HLO_MAX_NESTING || (entry->type && entry->part_count >= HLO_MAX_TUPLE_SIZE))
        hlo_bc_fail_error(&entry->bytes,
                          hlo_limit("an attribute or a type is too large, or nested too deeply"));
}

static const hlo_bc_entry *use(const hlo_bc_cursor *c, hlo_bc_entry *entry)
{
    const hlo_bc_reader *r = c->reader;
    if ((!entry->attr && !entry->type) || (entry->scope && entry->scope != r->scope))
        decode(entry);
    hlo_bc_entry *whole = r->open_entry;
    if (!whole) {
        hlo_bc_spend(c, entry->weight);
        return entry;
    }
    whole->weight = hlo_lesser(whole->weight + entry->weight, INT64_MAX / 4);
    whole->part_count =
        (int)hlo_lesser(whole->part_count + 1 + entry->part_count, HLO_MAX_TUPLE_SIZE);
    if (entry->depth >= whole->depth)
        whole->depth = entry->depth + 1;
    if (entry->scope)
        whole->scope = entry->scope;
    return entry;
}

const hlo_bc_entry *hlo_bc_attr_entry(hlo_bc_cursor *c, uint64_t index)
{
    return use(c,
               &c->reader->attrs[hlo_bc_check_index(c, index, c->reader->attr_count, "attribute")]);
}

const hlo_bc_entry *hlo_bc_type_entry(hlo_bc_cursor *c, uint64_t index)
{
    return use(c, &c->reader->types[hlo_bc_check_index(c, index, c->reader->type_count, "type")]);
}

const hlo_attr *hlo_bc_attr(hlo_bc_cursor *c)
{
    return hlo_bc_attr_entry(c, hlo_bc_number(c))->attr;
}

const hlo_attr *hlo_bc_optional_attr(hlo_bc_cursor *c)
{
    bool is_present;
    const uint64_t index = hlo_bc_flagged(c, &is_present);
    return is_present ? hlo_bc_attr_entry(c, index)->attr : NULL;
}

const hlo_attr *hlo_bc_attr_of_kind(hlo_bc_cursor *c, hlo_attr_kind kind)
{
    const hlo_attr *attr = hlo_bc_attr(c);
    if (attr->kind != kind)
        hlo_bc_fail(c, "the bytecode is damaged: an attribute is of the wrong kind");
    return attr;
}

const hlo_type *hlo_bc_type(hlo_bc_cursor *c)
{
    return hlo_bc_type_entry(c, hlo_bc_number(c))->type;
}

const hlo_location *hlo_bc_location(hlo_bc_cursor *c)
{
    return hlo_bc_attr_entry(c, hlo_bc_number(c))->location;
}

hlo_attr *hlo_bc_symbol(hlo_bc_reader *r, hlo_span name)
{
    hlo_attr *attr = hlo_attr_create(r->arena, HLO_ATTR_SYMBOL);
    attr->text = name;
    hlo_scope_add_reference(r->scope, attr);
    if (r->open_entry)
        r->open_entry->scope = r->scope;
    return attr;
}
