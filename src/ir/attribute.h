/* Attributes, and the schemas that say what an op makes of them. ir/schema.h brings every
 * attribute that a schema names into the schema's kind, whichever way it was spelled. */
#ifndef HLO_IR_ATTRIBUTE_H
#define HLO_IR_ATTRIBUTE_H

#include "ir/type.h"

typedef enum {
    HLO_ATTR_ANY, /* only in a schema */
    HLO_ATTR_UNIT,
    HLO_ATTR_BOOL,     /* integer, type, tensor */
    HLO_ATTR_INTEGER,  /* integer, type, tensor */
    HLO_ATTR_FLOAT,    /* real, type, tensor */
    HLO_ATTR_INTEGERS, /* integers; type gives the element, and the shape if it was `dense` */
    HLO_ATTR_CONSTANT, /* type, tensor; the tensor is NULL if the printer elided the data */
    HLO_ATTR_STRING,   /* text */
    HLO_ATTR_ENUM,     /* text; under a schema also integer, the index among its choices */
    HLO_ATTR_SYMBOL,   /* function; or else text, and fields named after its modules */
    HLO_ATTR_TYPE,     /* type */
    HLO_ATTR_ARRAY,    /* fields, without names */
    HLO_ATTR_DICT,     /* fields */
    HLO_ATTR_OPAQUE,   /* of another dialect: each field's name and value in turn, then text */
} hlo_attr_kind;

typedef struct hlo_attr hlo_attr;
typedef struct hlo_function hlo_function;

typedef struct {
    const char *name;
    const hlo_attr *value;
} hlo_field;

typedef struct {
    hlo_field *items;
    int count;
} hlo_fields;

typedef struct {
    int64_t *items;
    int count;
} hlo_integers;

/* In a list such as static_offsets, the place of an entry that the next operand gives. */
#define HLO_FROM_OPERAND INT64_MIN

struct hlo_attr {
    hlo_attr_kind kind;
    int64_t integer;
    double real;
    hlo_span text; /* ends with a NUL, and may hold others */
    hlo_integers integers;
    hlo_fields fields;
    const hlo_type *type;
    hlo_value *tensor;
    const hlo_function *function;
    /* Of an enum or a dict that is a dialect's, as in #name<mnemonic CHOICE> and #name<a = 1>. The
     * name is empty if it is implied. Under a schema, the entry gives both. */
    const char *name, *mnemonic;
};

/* A schema is an array of these that ends with a NULL name. */
typedef struct hlo_attr_schema {
    const char *name;
    hlo_attr_kind kind;
    bool required;
    /* In #stablehlo<mnemonic CHOICE> or #stablehlo.mnemonic<field = ...>. An enum without one is
     * written as its index. */
    const char *mnemonic;
    const char *const *choices; /* of an enum; ends with NULL */
    /* The fields of a dict, which may have no others, or the one schema of an array's items. */
    const struct hlo_attr_schema *fields;
    hlo_element element; /* of an integer or a list, where it is not i64 */
    bool is_matrix;      /* of a list: it has rank 2, and its type gives the shape */
} hlo_attr_schema;

/* These look up a field. One that is absent gives NULL, the fallback, or an empty list. */
const hlo_attr *hlo_get(hlo_fields fields, const char *name);
/* Also for a bool and an enum. */
int64_t hlo_get_integer(hlo_fields fields, const char *name, int64_t fallback);
double hlo_get_float(hlo_fields fields, const char *name, double fallback);
const char *hlo_get_text(hlo_fields fields, const char *name, const char *fallback);
hlo_integers hlo_get_integers(hlo_fields fields, const char *name);
hlo_fields hlo_get_fields(hlo_fields fields, const char *name);

/* Adds a field or replaces its value. */
void hlo_set(hlo_arena *arena, hlo_fields *fields, const char *name, const hlo_attr *value);
void hlo_remove(hlo_fields *fields, const char *name);
/* A list that may be changed, of the same values. */
hlo_fields hlo_fields_copy(hlo_arena *arena, hlo_fields fields);

hlo_attr *hlo_attr_create(hlo_arena *arena, hlo_attr_kind kind);
hlo_attr *hlo_attr_integer(hlo_arena *arena, int64_t value);
/* Copies the items. */
hlo_attr *hlo_attr_integers(hlo_arena *arena, const int64_t *items, int count);
/* Of a kind that has only a text, which must outlive it. */
hlo_attr *hlo_attr_text(hlo_arena *arena, hlo_attr_kind kind, const char *text);
hlo_attr *hlo_attr_symbol(hlo_arena *arena, const hlo_function *function);
hlo_attr *hlo_attr_constant(hlo_arena *arena, const hlo_type *type, hlo_value *tensor);

#endif
