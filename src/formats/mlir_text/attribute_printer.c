#include "formats/mlir_text/attribute_printer.h"

#include <inttypes.h>
#include <string.h>

#include "formats/mlir_text/literal_printer.h"
#include "formats/mlir_text/schema.h"

enum {
    MOST_DECIMAL_ELEMENTS = 100, /* as in MLIR */
    MOST_PARTS = 1 << 22,        /* of one attribute, which aliases can make exponentially large */
};

static const char *dialect_of(const hlo_writer *w)
{
    return hlo_dialect_name(w->op->dialect);
}

static void write_element(hlo_writer *w, hlo_element element, const void *from)
{
    hlo_write(w, "%s", hlo_element_text(element, from).text);
}

static void write_hexadecimal(hlo_writer *w, const hlo_value *tensor)
{
    static const char digits[] = "0123456789ABCDEF";
    char text[1024];
    const unsigned char *bytes = (const unsigned char *)tensor->data;
    hlo_write(w, "dense<\"0x");
    for (size_t left = hlo_tensor_bytes(tensor); left;) {
        size_t length = 0;
        for (; left && length < sizeof text; left--, bytes++) {
            text[length++] = digits[*bytes >> 4];
            text[length++] = digits[*bytes & 15];
        }
        hlo_write_span(w, (hlo_span){text, length});
    }
    hlo_write(w, "\">");
}

static void write_scalar(hlo_writer *w, const hlo_value *tensor)
{
    const hlo_element element = tensor->element, part = hlo_element_part(element);
    if (element != part) {
        hlo_write(w, "#complex.number<:%s ", hlo_elements[part].name);
        write_element(w, part, tensor->data);
        hlo_write(w, ", ");
        write_element(w, part, tensor->data + hlo_element_bytes(part));
        hlo_write(w, ">");
    } else {
        write_element(w, element, tensor->data);
    }
    if (element != HLO_I1)
        hlo_write(w, " : %s", hlo_elements[element].name);
}

static void write_constant(hlo_writer *w, const hlo_attr *attr)
{
    const hlo_value *tensor = attr->tensor;
    if (tensor && attr->type->kind == HLO_SCALAR) {
        write_scalar(w, tensor);
        return;
    }
    const hlo_element_info *info = &hlo_elements[attr->type->element];
    if (!tensor)
        hlo_write(w, "dense_resource<__elided__>");
    else if (tensor->count > MOST_DECIMAL_ELEMENTS && info->bits == 8 * info->bytes &&
             hlo_tensor_is_row_major(tensor))
        write_hexadecimal(w, tensor);
    else
        hlo_print_dense(tensor, w->stream);
    hlo_write(w, " : ");
    hlo_write_type(w, attr->type);
}

static void write_float(hlo_writer *w, hlo_element element, double value)
{
    char stored[sizeof(double)];
    hlo_store_float(element, stored, value);
    write_element(w, element, stored);
}

static void write_integer(hlo_writer *w, hlo_element element, int64_t value)
{
    if (element == HLO_U64)
        hlo_write(w, "%" PRIu64, (uint64_t)value);
    else
        hlo_write(w, "%" PRId64, value);
}

static void write_items(hlo_writer *w, hlo_element element, const int64_t *items, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        hlo_write(w, "%s", i ? ", " : "");
        if (element == HLO_I1)
            hlo_write(w, "%s", items[i] ? "true" : "false");
        else
            write_integer(w, element, items[i]);
    }
}

static void write_list(hlo_writer *w, hlo_element element, const int64_t *items, int64_t count)
{
    hlo_write(w, "[");
    write_items(w, element, items, count);
    hlo_write(w, "]");
}

void hlo_write_integer_list(hlo_writer *w, hlo_integers list)
{
    write_list(w, HLO_I64, list.items, list.count);
}

static void write_array(hlo_writer *w, hlo_element element, hlo_integers list)
{
    hlo_write(w, "array<%s%s", hlo_elements[element].name, list.count ? ": " : "");
    write_items(w, element, list.items, list.count);
    hlo_write(w, ">");
}

static void write_matrix(hlo_writer *w, hlo_element element, const hlo_attr *attr)
{
    const int64_t rows = attr->type->dims[0], columns = attr->type->dims[1];
    hlo_write(w, "dense<");
    for (int64_t row = 0; columns && row < rows; row++) {
        hlo_write(w, "%s", row ? ", " : "[");
        write_list(w, element, attr->integers.items + row * columns, columns);
    }
    hlo_write(w, "%s> : tensor<%" PRId64 "x%" PRId64 "x%s>", attr->integers.count ? "]" : "", rows,
              columns, hlo_elements[element].name);
}

static hlo_element integer_element(const hlo_attr_schema *entry)
{
    return entry->element ? entry->element : HLO_I64;
}

static void write_integers(hlo_writer *w, const hlo_attr_schema *entry, const hlo_attr *attr)
{
    const hlo_element element = integer_element(entry);
    const hlo_integers list = attr->integers;
    if (entry->is_matrix) {
        write_matrix(w, element, attr);
    } else if (w->op->dialect == HLO_MHLO || element == HLO_INDEX) {
        hlo_write(w, "dense<");
        if (list.count)
            write_list(w, element, list.items, list.count);
        hlo_write(w, "> : tensor<%dx%s>", list.count, hlo_elements[element].name);
    } else {
        write_array(w, element, list);
    }
}

static void write_enum(hlo_writer *w, const hlo_attr_schema *entry, const hlo_attr *attr)
{
    if (!entry->mnemonic) {
        hlo_write(w, "%" PRId64 " : %s", attr->integer, hlo_elements[integer_element(entry)].name);
        return;
    }
    /* The dialects are not consistent in where the bracket opens. */
    const bool opens_late =
        !(w->op->dialect & HLO_ANY_HLO) || strcmp(entry->mnemonic, "result_accuracy_mode") == 0 ||
        (w->op->dialect == HLO_MHLO && strncmp(entry->mnemonic, "rng_", 4) == 0);
    hlo_write(w, opens_late ? "#%s.%s<%s>" : "#%s<%s %s>", dialect_of(w), entry->mnemonic,
              attr->text.text);
}

static void write_struct(hlo_writer *w, const hlo_attr_schema *entry, const hlo_attr *attr)
{
    const char *separator = strcmp(entry->mnemonic, "conv") == 0 ? "raw " : "";
    hlo_write(w, "#%s.%s<", dialect_of(w), entry->mnemonic);
    for (const hlo_attr_schema *field = entry->fields; field->name; field++) {
        const hlo_attr *value = hlo_get(attr->fields, field->name);
        if (!value)
            continue;
        hlo_write(w, "%s%s = ", separator, field->name);
        separator = ", ";
        if (field->kind == HLO_ATTR_ENUM)
            hlo_write_attribute(w, field, value);
        else
            hlo_write_short_attribute(w, field, value);
    }
    hlo_write(w, ">");
}

static void write_fields(hlo_writer *w, const hlo_attr_schema *schema, hlo_fields fields)
{
    hlo_write(w, "{");
    for (int i = 0; i < fields.count; i++) {
        const hlo_span name = hlo_span_of(fields.items[i].name);
        hlo_write(w, "%s", i ? ", " : "");
        hlo_write_name(w, name);
        if (fields.items[i].value->kind != HLO_ATTR_UNIT) {
            hlo_write(w, " = ");
            hlo_write_attribute(w, hlo_schema_entry(schema, name), fields.items[i].value);
        }
    }
    hlo_write(w, "}");
}

static void write_members(hlo_writer *w, const hlo_attr_schema *entry, hlo_fields members)
{
    hlo_write(w, "[");
    for (int i = 0; i < members.count; i++) {
        hlo_write(w, "%s", i ? ", " : "");
        hlo_write_attribute(w, entry, members.items[i].value);
    }
    hlo_write(w, "]");
}

/* The length of the string, the name with a sigil, or else the character that `text` starts with.
 */
static size_t token_length(const char *text)
{
    static const char name_characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.-";
    if (*text == '#' || *text == '!')
        return 1 + strspn(text + 1, name_characters);
    size_t length = 1;
    if (*text != '"')
        return length;
    while (text[length] && text[length] != '"')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == '"');
}

/* As the source has it, but for aliases, whose definitions are not printed. */
static void write_spelling(hlo_writer *w, hlo_span spelling)
{
    if (strncmp(spelling.text, "loc(", strlen("loc(")) == 0)
        spelling = hlo_span_of("loc(unknown)");
    for (const char *at = spelling.text; at < spelling.text + spelling.length;) {
        const hlo_span token = {at, token_length(at)};
        at += token.length;
        const void *aliased = strchr("#!", *token.text) && *at != '<'
                                  ? hlo_names_get(&w->module->aliases, token)
                                  : NULL;
        if (!aliased)
            hlo_write_span(w, token);
        else if (*token.text == '#')
            hlo_write_attribute(w, NULL, aliased);
        else
            hlo_write_type(w, aliased);
    }
}

static void write_without_schema(hlo_writer *w, const hlo_attr *attr)
{
    if (attr->tensor || attr->kind == HLO_ATTR_CONSTANT) {
        write_constant(w, attr);
    } else if (attr->kind == HLO_ATTR_STRING) {
        hlo_write_string(w, attr->text);
    } else if (attr->kind == HLO_ATTR_TYPE) {
        hlo_write_type(w, attr->type);
    } else if (attr->kind == HLO_ATTR_UNIT) {
        hlo_write(w, "unit");
    } else if (attr->kind == HLO_ATTR_ARRAY) {
        write_members(w, NULL, attr->fields);
    } else if (attr->function) {
        hlo_write(w, "@");
        hlo_write_name(w, hlo_span_of(attr->function->name));
    } else if (attr->spelling.length && attr->spelling.text[0] != '{') {
        write_spelling(w, attr->spelling);
    } else if (attr->kind == HLO_ATTR_DICT) {
        write_fields(w, NULL, attr->fields);
    } else if (attr->kind == HLO_ATTR_INTEGERS) {
        write_array(w, attr->type ? attr->type->element : HLO_I64, attr->integers);
    } else if (attr->kind == HLO_ATTR_BOOL) {
        write_items(w, HLO_I1, &attr->integer, 1);
    } else {
        hlo_write(w, "%s", attr->kind == HLO_ATTR_SYMBOL ? "@" : "");
        hlo_write_name(w, attr->text);
    }
}

static hlo_element float_element(const hlo_attr_schema *entry, const hlo_attr *attr)
{
    if (entry->element)
        return entry->element;
    return attr->type && hlo_element_is(attr->type->element, HLO_FLOAT) ? attr->type->element
                                                                        : HLO_F64;
}

static void write_by_schema(hlo_writer *w, const hlo_attr_schema *entry, const hlo_attr *attr)
{
    if (entry->kind == HLO_ATTR_INTEGER) {
        write_integer(w, integer_element(entry), attr->integer);
        hlo_write(w, " : %s", hlo_elements[integer_element(entry)].name);
    } else if (entry->kind == HLO_ATTR_FLOAT) {
        write_float(w, float_element(entry, attr), attr->real);
        hlo_write(w, " : %s", hlo_elements[float_element(entry, attr)].name);
    } else if (entry->kind == HLO_ATTR_INTEGERS) {
        write_integers(w, entry, attr);
    } else if (entry->kind == HLO_ATTR_ENUM) {
        write_enum(w, entry, attr);
    } else if (entry->kind == HLO_ATTR_ARRAY) {
        write_members(w, entry->fields, attr->fields);
    } else if (entry->kind == HLO_ATTR_DICT && entry->mnemonic) {
        write_struct(w, entry, attr);
    } else {
        write_without_schema(w, attr);
    }
}

void hlo_write_attribute(hlo_writer *w, const hlo_attr_schema *entry, const hlo_attr *attr)
{
    if (!w->stream)
        return;
    if (w->attribute_depth++ == 0)
        w->attribute_count = 0;
    if (w->attribute_depth > HLO_MAX_NESTING || ++w->attribute_count > MOST_PARTS)
        hlo_arena_abandon(&w->arena,
                          hlo_limit("an attribute is too large to print without its aliases"));
    if (entry)
        write_by_schema(w, entry, attr);
    else
        write_without_schema(w, attr);
    w->attribute_depth--;
}

void hlo_write_short_attribute(hlo_writer *w, const hlo_attr_schema *entry, const hlo_attr *attr)
{
    if (entry->kind == HLO_ATTR_INTEGER)
        write_integer(w, integer_element(entry), attr->integer);
    else if (entry->kind == HLO_ATTR_FLOAT)
        write_float(w, HLO_F64, attr->real);
    else if (entry->kind == HLO_ATTR_ENUM)
        hlo_write_span(w, attr->text);
    else if (entry->kind == HLO_ATTR_INTEGERS && !entry->is_matrix)
        write_list(w, integer_element(entry), attr->integers.items, attr->integers.count);
    else
        hlo_write_attribute(w, entry, attr);
}

void hlo_write_dict(hlo_writer *w, const char *prefix, const hlo_attr_schema *schema,
                    hlo_fields fields)
{
    if (!fields.count)
        return;
    hlo_write(w, "%s", prefix);
    write_fields(w, schema, fields);
}
