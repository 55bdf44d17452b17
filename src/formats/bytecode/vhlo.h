/* VHLO, the versioned form of StableHLO that portable artifacts hold: its versions, codes and ops.
 */
#ifndef HLO_FORMATS_BYTECODE_VHLO_H
#define HLO_FORMATS_BYTECODE_VHLO_H

#include "ir/attribute.h"

/* A version as one number. Patches change nothing. */
#define HLO_VHLO(major, minor) ((major)*1000 + (minor))
enum { HLO_VHLO_OLDEST = HLO_VHLO(0, 9), HLO_VHLO_NEWEST = HLO_VHLO(1, 20) };

/* Reads "1.20.0". */
bool hlo_vhlo_parse_version(const char *text, int *out_version);
typedef struct {
    char text[32];
} hlo_vhlo_text;
hlo_vhlo_text hlo_vhlo_version_text(int version);
#define HLO_VHLO_TEXT(version) (hlo_vhlo_version_text(version).text)

/* The enums and structs are in hlo_codes.h. */
enum {
    HLO_VHLO_ARRAY_ATTR = 1,
    HLO_VHLO_BOOL_ATTR = 2,
    HLO_VHLO_API_VERSION_ATTR = 5,
    HLO_VHLO_DICT_ATTR = 6,
    HLO_VHLO_FLOAT_ATTR = 8,
    HLO_VHLO_INTEGER_ATTR = 9,
    HLO_VHLO_STRING_ATTR = 14,
    HLO_VHLO_TENSOR_ATTR = 15,
    HLO_VHLO_TYPE_ATTR = 17,
    HLO_VHLO_BOUNDS_ATTR = 18,
};

enum {
    HLO_VHLO_COMPLEX_TYPE = 1,
    HLO_VHLO_FUNCTION_TYPE = 8,
    HLO_VHLO_TENSOR_TYPE = 20,
    HLO_VHLO_BOUNDED_TYPE = 21,
    HLO_VHLO_TOKEN_TYPE = 22,
    HLO_VHLO_TUPLE_TYPE = 23,
    HLO_VHLO_QUANTIZED_TYPE = 24,
    HLO_VHLO_UNRANKED_TYPE = 25,
    HLO_VHLO_WITNESS_TYPE = 26,
    HLO_VHLO_PER_AXIS_TYPE = 30,
    HLO_VHLO_NONE_TYPE = 33,
    HLO_VHLO_BUFFER_TYPE = 41,
    HLO_VHLO_FUTURE_TYPE = 42,
};

/* Here and below, a `since` of 0 means always. */
typedef struct {
    hlo_element element;
    unsigned code;
    int since;
} hlo_vhlo_element;

/* Ends with HLO_NO_ELEMENT. */
extern const hlo_vhlo_element hlo_vhlo_elements[];

/* VHLO has no optional attributes. This is what stands for one that StableHLO leaves out. */
typedef enum {
    HLO_VHLO_REQUIRED,
    HLO_VHLO_SYMBOL, /* required too, and held as a string */
    HLO_VHLO_FALSE,
    HLO_VHLO_FLAG, /* false; StableHLO has a unit for true */
    HLO_VHLO_ZERO,
    HLO_VHLO_KEPT_ZERO, /* which stays when it is read */
    HLO_VHLO_LAST_DIMENSION,
    HLO_VHLO_FIRST_API,
    HLO_VHLO_NO_TEXT,
    HLO_VHLO_NO_ITEMS,
    HLO_VHLO_NO_SYMBOLS,
    HLO_VHLO_NO_LAYOUTS, /* which stay if there are others for the operands or results */
    HLO_VHLO_NO_FIELDS,
    HLO_VHLO_NO_INTEGERS,
    HLO_VHLO_NO_PAIRS,
    HLO_VHLO_NO_TYPE, /* the type `none` */
    HLO_VHLO_NO_COMPARISON_TYPE,
    HLO_VHLO_DEFAULT_PRECISIONS,
    HLO_VHLO_DEFAULT_ACCURACY,
    /* These have an entry for each dimension of a window. */
    HLO_VHLO_ONES,
    HLO_VHLO_KEPT_ONES,
    HLO_VHLO_NO_PADDING,
    HLO_VHLO_NO_REVERSAL,
} hlo_vhlo_default;

typedef struct {
    const char *name;
    hlo_vhlo_default absent;
    int only_in;        /* the op's version 1 or 2; 0 for both */
    const char *group;  /* the struct that holds it in StableHLO, or NULL */
    const char *member; /* its name there, if that is another */
} hlo_vhlo_field;

typedef struct {
    const char *name; /* without the dialect and the version */
    int since;
    int second_since;                          /* of its version 2; 0 if it has none */
    const hlo_vhlo_field *fields;              /* by name, as properties are stored; may be NULL */
    bool first_is_unary, first_has_no_regions; /* what its version 1 could not do */
} hlo_vhlo_op;

/* NULL if VHLO has no such op. */
const hlo_vhlo_op *hlo_vhlo_find_op(hlo_span name);
/* Whether the attribute is what `absent` stands for. */
bool hlo_vhlo_is_default(hlo_vhlo_default absent, const hlo_attr *attr);

#endif
