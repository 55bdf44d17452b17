/* The attributes and types of StableHLO, MHLO, CHLO and VHLO. VHLO's become StableHLO's. */
#include <inttypes.h>
#include <string.h>

#include "formats/bytecode/entry_parts.h"
#include "formats/bytecode/hlo_codes.h"
#include "formats/bytecode/mesh_entries.h"
#include "formats/bytecode/vhlo.h"

static hlo_attr *integer(hlo_bc_cursor *c, int64_t value)
{
    return hlo_bc_scalar_of_bits(c, HLO_I64, (uint64_t)value);
}

static const hlo_attr *read_field(hlo_bc_cursor *c, char letter)
{
    hlo_arena *arena = c->reader->arena;
    switch (letter) {
    case 'i':
        return integer(c, hlo_bc_signed(c));
    case 'd':
        return hlo_bc_scalar_of_bits(c, HLO_F64, (uint64_t)hlo_bc_signed(c));
    case 'b':
        return hlo_bc_scalar_of_bits(c, HLO_I1, hlo_bc_byte(c) != 0);
    case 'n':
        return hlo_bc_scalar_of_bits(c, HLO_I1, hlo_bc_number(c) != 0);
    case 't':
        return hlo_bc_type_attr(c);
    case 'a':
        return hlo_bc_attr(c);
    default:
        break;
    }
    hlo_attr *list = hlo_attr_create(arena, HLO_ATTR_ARRAY);
    for (int left = hlo_bc_count(c); left; left--) {
        const int64_t item = hlo_bc_signed(c);
        HLO_APPEND(arena, list->fields.items, list->fields.count,
                   (hlo_field){"", integer(c, letter == 's' && item < 0 ? HLO_DYNAMIC : item)});
    }
    return list;
}

/* For a struct of integers and lists. */
static bool has_all_fields(hlo_bc_cursor c, const hlo_bc_record *record)
{
    for (const char *const *field = record->fields; *field; field++) {
        if (c.at == c.end)
            return false;
        const uint64_t number = hlo_bc_number(&c);
        for (uint64_t i = 0; **field == 'l' && i < number && c.at < c.end; i++)
            hlo_bc_number(&c);
    }
    return true;
}

static const hlo_attr *read_enum(hlo_bc_cursor *c, const hlo_bc_record *record, const char *dialect)
{
    const uint64_t value = hlo_bc_number(c);
    uint64_t count = 0;
    while (record->choices[count])
        count++;
    if (value >= count || !*record->choices[value])
        hlo_bc_refuse(c, "the %s %" PRIu64 " is not supported", record->mnemonic, value);
    hlo_attr *attr = hlo_attr_text(c->reader->arena, HLO_ATTR_ENUM, record->choices[value]);
    attr->name = dialect;
    attr->mnemonic = record->mnemonic;
    return attr;
}

static const hlo_attr *read_record(hlo_bc_cursor *c, uint64_t code, int in, const char *dialect)
{
    const hlo_bc_record *record = hlo_bc_records;
    while (record->mnemonic && (record->codes[in] < 0 || (uint64_t)record->codes[in] != code))
        record++;
    if (!record->mnemonic)
        return NULL;
    if (record->choices)
        return read_enum(c, record, dialect);
    if (record[1].mnemonic && record[1].codes[in] == record->codes[in] &&
        !has_all_fields(*c, record))
        record++;
    hlo_arena *arena = c->reader->arena;
    hlo_attr *attr = hlo_attr_create(arena, HLO_ATTR_DICT);
    attr->name = hlo_arena_format(arena, "%s.%s", dialect, record->mnemonic);
    for (const char *const *field = record->fields; *field; field++)
        hlo_set(arena, &attr->fields, *field + 2, read_field(c, **field));
    return attr;
}

const hlo_attr *hlo_bc_hlo_attr(hlo_bc_cursor *c, uint64_t code)
{
    const char *dialect = c->reader->open_entry->dialect;
    const unsigned known = hlo_dialect_named(hlo_span_of(dialect));
    const int in = known == HLO_MHLO   ? HLO_BC_IN_MHLO
                   : known == HLO_CHLO ? HLO_BC_IN_CHLO
                                       : HLO_BC_IN_STABLEHLO;
    const hlo_attr *attr = read_record(c, code, in, dialect);
    return attr || known != HLO_STABLEHLO ? attr : hlo_bc_mesh_attr(c, code, false);
}

const hlo_type *hlo_bc_hlo_type(hlo_bc_cursor *c, uint64_t code)
{
    enum { TOKEN, ASYNC };
    const bool is_mhlo = strcmp(c->reader->open_entry->dialect, "mhlo") == 0;
    if (code == TOKEN)
        return hlo_bc_bare_type(c, HLO_TOKEN, is_mhlo ? "!mhlo.token" : "!stablehlo.token");
    if (code != ASYNC)
        return NULL;
    return hlo_bc_compound_type(c, HLO_ASYNC, is_mhlo ? "!mhlo.async_bundle" : "!stablehlo.future");
}

const hlo_attr *hlo_bc_vhlo_attr(hlo_bc_cursor *c, uint64_t code)
{
    switch (code) {
    case HLO_VHLO_ARRAY_ATTR:
        return hlo_bc_array(c);
    case HLO_VHLO_BOOL_ATTR:
        return read_field(c, 'n');
    case HLO_VHLO_API_VERSION_ATTR:
        return hlo_bc_scalar_of_bits(c, HLO_I32, hlo_bc_number(c));
    case HLO_VHLO_DICT_ATTR:
        return hlo_bc_dict(c);
    case HLO_VHLO_FLOAT_ATTR:
        return hlo_bc_scalar(c, HLO_FLOAT);
    case HLO_VHLO_INTEGER_ATTR:
        return hlo_bc_scalar(c, HLO_BOOL | HLO_INTEGER);
    case HLO_VHLO_STRING_ATTR:
        return hlo_bc_text(c, HLO_ATTR_STRING, hlo_bc_string(c));
    case HLO_VHLO_TENSOR_ATTR:
        return hlo_bc_dense(c);
    case HLO_VHLO_TYPE_ATTR:
        return hlo_bc_type_attr(c);
    default: {
        const hlo_attr *attr = read_record(c, code, HLO_BC_IN_VHLO, "stablehlo");
        return attr ? attr : hlo_bc_mesh_attr(c, code, true);
    }
    }
}

const hlo_type *hlo_bc_vhlo_type(hlo_bc_cursor *c, uint64_t code)
{
    for (const hlo_vhlo_element *known = hlo_vhlo_elements; known->element; known++)
        if (known->code == code)
            return hlo_bc_scalar_type(c, known->element);
    switch (code) {
    case HLO_VHLO_COMPLEX_TYPE:
        return hlo_bc_complex_type(c);
    case HLO_VHLO_FUNCTION_TYPE:
        return hlo_bc_function_type(c);
    case HLO_VHLO_TENSOR_TYPE:
    case HLO_VHLO_UNRANKED_TYPE:
        return hlo_bc_shaped_type(c, HLO_TENSOR, code == HLO_VHLO_TENSOR_TYPE);
    case HLO_VHLO_BOUNDED_TYPE:
        return hlo_bc_encoded_tensor_type(c);
    case HLO_VHLO_TOKEN_TYPE:
        return hlo_bc_bare_type(c, HLO_TOKEN, "!stablehlo.token");
    case HLO_VHLO_TUPLE_TYPE:
        return hlo_bc_compound_type(c, HLO_TUPLE, NULL);
    case HLO_VHLO_QUANTIZED_TYPE:
    case HLO_VHLO_PER_AXIS_TYPE:
        return hlo_bc_quantized_type(c, code == HLO_VHLO_PER_AXIS_TYPE);
    case HLO_VHLO_WITNESS_TYPE:
        return hlo_bc_bare_type(c, HLO_WITNESS, NULL);
    case HLO_VHLO_NONE_TYPE:
        return hlo_bc_bare_type(c, HLO_OPAQUE, "none");
    case HLO_VHLO_BUFFER_TYPE:
        return hlo_bc_shaped_type(c, HLO_MEMREF, true);
    case HLO_VHLO_FUTURE_TYPE:
        return hlo_bc_compound_type(c, HLO_ASYNC, "!stablehlo.future");
    default:
        return NULL;
    }
}
