#include "formats/mlir_text/attribute_printer.h"

#include <inttypes.h>
#include <string.h>

#include "ir/schema.h"
#include "ir/tensor_text.h"

enum {
    MOST_DECIMAL_ELEMENTS = 100, /* as in MLIR */
    MOST_REPEATED_PARTS = 64,    /* of an attribute that stands twice; a larger one gets an alias */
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
    const size_t count = hlo_tensor_bytes(tensor);
    const bool has_gap = w->source && count >= HLO_LEAST_RUN;
    hlo_write(w, "dense<\"0x");
    hlo_print_hexadecimal(tensor->data, has_gap ? HLO_GAP_MARGIN : count, false, w->stream);
    if (has_gap) {
        HLO_APPEND(&w->arena, w->gaps, w->gap_count,
                   (hlo_gap){hlo_written_place(w).offset, tensor->data + HLO_GAP_MARGIN,
                             count - 2 * HLO_GAP_MARGIN, false});
        hlo_print_hexadecimal(tensor->data + count - HLO_GAP_MARGIN, HLO_GAP_MARGIN, false,
                              w->stream);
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
    else if (tensor->count > MOST_DECIMAL_ELEMENTS && info->bits > 1 &&
             (info->bits + 7) / 8 == info->bytes && hlo_tensor_is_row_major(tensor))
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

/* An attribute that has members, as far as the module has been surveyed. */
typedef struct {
    const hlo_attr *attr;
    int64_t part_count;
    int alias; /* from 1; 0 if it has none */
} surveyed;

static surveyed *find_surveyed(const hlo_writer *w, const hlo_attr *attr)
{
    return hlo_names_get(&w->surveyed, (hlo_span){(const char *)&attr, sizeof attr});
}

static bool write_alias(hlo_writer *w, const hlo_attr *attr)
{
    const surveyed *found = w->alias_count ? find_surveyed(w, attr) : NULL;
    if (found && found->alias)
        hlo_write(w, "#shared%d", found->alias);
    return found && found->alias;
}

/* Returns the number of parts that a use of the attribute will print. */
static int64_t survey(hlo_writer *w, const hlo_attr *attr)
{
    if (!attr->fields.count)
        return 1;
    surveyed *found = find_surveyed(w, attr);
    if (!found) {
        hlo_arena_check_stack(&w->arena);
        found = hlo_arena_copy(&w->arena, &(surveyed){attr, .part_count = 1}, sizeof *found);
        for (int i = 0; i < attr->fields.count; i++)
            found->part_count += survey(w, attr->fields.items[i].value);
        hlo_names_set(&w->surveyed, &w->arena, (hlo_span){(char *)&found->attr, sizeof attr},
                      found);
    } else if (!found->alias && found->part_count > MOST_REPEATED_PARTS) {
        hlo_write(w, "#shared%d = ", w->alias_count + 1);
        hlo_write_attribute(w, NULL, attr);
        hlo_write(w, "\n");
        found->alias = ++w->alias_count;
    }
    return found->alias ? 1 : found->part_count;
}

void hlo_define_aliases(hlo_writer *w, hlo_fields fields)
{
    for (int i = 0; i < fields.count; i++)
        survey(w, fields.items[i].value);
}

static void enter_attribute(hlo_writer *w)
{
    if (++w->attribute_depth > HLO_MAX_NESTING)
        hlo_arena_abandon(&w->arena, hlo_limit("an attribute is nested too deeply to be printed"));
}

/* Within a dialect's attribute, numbers and lists stand without their types. */
static void write_parameter(hlo_writer *w, const char *name, const hlo_attr *attr)
{
    const hlo_element element = attr->type ? attr->type->element : HLO_NO_ELEMENT;
    if (attr->kind == HLO_ATTR_INTEGER && attr->integer < 0 && strcmp(name, "bounds") == 0) {
        hlo_write(w, "?");
    } else if ((attr->kind == HLO_ATTR_INTEGER || attr->kind == HLO_ATTR_FLOAT) &&
               (element == HLO_I64 || element == HLO_F64)) {
        write_element(w, element, attr->tensor->data);
    } else if (attr->kind == HLO_ATTR_INTEGERS && !attr->type) {
        hlo_write_integer_list(w, attr->integers);
    } else if (attr->kind != HLO_ATTR_ARRAY) {
        hlo_write_attribute(w, NULL, attr);
    } else if (!write_alias(w, attr)) {
        enter_attribute(w);
        hlo_write(w, "[");
        for (int i = 0; i < attr->fields.count; i++) {
            hlo_write(w, "%s", i ? ", " : "");
            write_parameter(w, name, attr->fields.items[i].value);
        }
        hlo_write(w, "]");
        w->attribute_depth--;
    }
}

static void write_dialect_attribute(hlo_writer *w, const hlo_attr *attr)
{
    const char *dot = strchr(attr->name, '.');
    hlo_write(w, "%s%s<%s", *attr->name ? "#" : "", attr->name,
              dot && strcmp(dot, ".conv") == 0 ? "raw " : "");
    if (attr->mnemonic)
        hlo_write(w, "%s ", attr->mnemonic);
    hlo_write_span(w, attr->text);
    for (int i = 0; i < attr->fields.count; i++) {
        const hlo_field field = attr->fields.items[i];
        hlo_write(w, "%s", i ? ", " : "");
        hlo_write_name(w, hlo_span_of(field.name));
        if (field.value->kind != HLO_ATTR_UNIT) {
            hlo_write(w, " = ");
            write_parameter(w, field.name, field.value);
        }
    }
    hlo_write(w, ">");
}

static void write_symbol(hlo_writer *w, const hlo_attr *attr)
{
    hlo_write(w, "@");
    for (int i = 0; !attr->function && i < attr->fields.count; i++) {
        hlo_write_name(w, hlo_span_of(attr->fields.items[i].name));
        hlo_write(w, "::@");
    }
    hlo_write_name(w, attr->function ? hlo_span_of(attr->function->name) : attr->text);
}

static void write_opaque(hlo_writer *w, const hlo_attr *attr)
{
    for (int i = 0; i < attr->fields.count; i++) {
        hlo_write(w, "%s", attr->fields.items[i].name);
        hlo_write_attribute(w, NULL, attr->fields.items[i].value);
    }
    hlo_write_span(w, attr->text);
}

static void write_without_schema(hlo_writer *w, const hlo_attr *attr)
{
    if (write_alias(w, attr))
        return;
    if (attr->tensor || attr->kind == HLO_ATTR_CONSTANT)
        write_constant(w, attr);
    else if (attr->kind == HLO_ATTR_STRING)
        hlo_write_string(w, attr->text);
    else if (attr->kind == HLO_ATTR_TYPE)
        hlo_write_type(w, attr->type);
    else if (attr->kind == HLO_ATTR_UNIT)
        hlo_write(w, "unit");
    else if (attr->kind == HLO_ATTR_ARRAY)
        write_members(w, NULL, attr->fields);
    else if (attr->kind == HLO_ATTR_SYMBOL)
        write_symbol(w, attr);
    else if (attr->kind == HLO_ATTR_OPAQUE)
        write_opaque(w, attr);
    else if (attr->name)
        write_dialect_attribute(w, attr);
    else if (attr->kind == HLO_ATTR_DICT)
        write_fields(w, NULL, attr->fields);
    else if (attr->kind == HLO_ATTR_INTEGERS)
        write_array(w, attr->type ? attr->type->element : HLO_I64, attr->integers);
    else if (attr->kind == HLO_ATTR_BOOL)
        write_items(w, HLO_I1, &attr->integer, 1);
    else
        hlo_write_name(w, attr->text);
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
    enter_attribute(w);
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
