/* Types. A type is a plain value; what it points to belongs to a module. */
#ifndef HLO_IR_TYPE_H
#define HLO_IR_TYPE_H

#include "base/names.h"
#include "tensor/value.h"

enum { HLO_DYNAMIC = -1, HLO_UNRANKED = -1 };

typedef enum {
    /* These four have an element type and a shape; a scalar has rank 0. */
    HLO_TENSOR,
    HLO_SCALAR,
    HLO_VECTOR,
    HLO_MEMREF,

    HLO_TUPLE,
    HLO_TOKEN,
    HLO_SHAPE,
    HLO_SIZE,
    HLO_WITNESS,
    HLO_FUNCTION,
    HLO_ASYNC,  /* a future or a bundle, with members */
    HLO_OPAQUE, /* of another dialect */
} hlo_type_kind;

typedef struct {
    hlo_element expressed;
    int64_t storage_min, storage_max;
    int axis; /* -1 if one scale serves the whole tensor */
    int count;
    double *scales;
    int64_t *zero_points;
} hlo_quantization;

typedef struct hlo_type hlo_type;

typedef struct {
    const hlo_type **items;
    int count;
} hlo_types;

struct hlo_type {
    hlo_type_kind kind;
    hlo_element element; /* of a quantised type, its storage type */
    const hlo_quantization *quantization;
    hlo_types members; /* of a tuple, or a function's arguments */
    hlo_types results; /* of a function */
    const char *name;  /* of a token or an async type, as "!mhlo.token"; all of an opaque one */
    int rank;
    bool has_bounds;
    int64_t dims[HLO_MAX_RANK];
    /* Of each dynamic size: a bound, HLO_DYNAMIC, or below that a symbol. Use the functions. */
    int64_t bounds[HLO_MAX_RANK];
};

static inline bool hlo_type_is_shaped(const hlo_type *type)
{
    return type->kind <= HLO_MEMREF;
}

/* The largest size that a dimension may have, or HLO_DYNAMIC if there is none. */
static inline int64_t hlo_type_bound(const hlo_type *type, int d)
{
    const bool is_bounded =
        type->dims[d] == HLO_DYNAMIC && type->has_bounds && type->bounds[d] >= 0;
    return is_bounded ? type->bounds[d] : type->dims[d];
}

/* A dynamic size may have a symbol, a number from 0 up, in place of a bound. Copies of the size
 * keep it and a new bound erases it, so an op's rule shows which of its sizes are equal. Only
 * --reify-shapes gives out symbols. This gives -1 for a size that has none. */
static inline int64_t hlo_type_symbol(const hlo_type *type, int d)
{
    return type->dims[d] == HLO_DYNAMIC && type->has_bounds && type->bounds[d] < 0
               ? -2 - type->bounds[d]
               : -1;
}

static inline bool hlo_sizes_agree(int64_t a, int64_t b)
{
    return a == b || a == HLO_DYNAMIC || b == HLO_DYNAMIC;
}

/* These change the shape, or the element type, and leave the rest. */
void hlo_type_set_shape(hlo_type *type, int rank, const int64_t *dims);
void hlo_type_copy_shape(hlo_type *type, const hlo_type *from);
void hlo_type_set_bound(hlo_type *type, int d, int64_t bound);
void hlo_type_set_symbol(hlo_type *type, int d, int64_t symbol);
void hlo_copy_dimension(hlo_type *to, int to_dimension, const hlo_type *from, int from_dimension);
void hlo_type_copy_element(hlo_type *type, const hlo_type *from);

/* `dims` may be NULL if the rank is 0 or unknown. */
hlo_type hlo_tensor_type(hlo_element element, int rank, const int64_t *dims);

/* Whether every tensor within the type has a known shape. */
bool hlo_type_is_static(const hlo_type *type);
/* The number of elements of a shaped type, or HLO_DYNAMIC. An inferred shape may be past
 * HLO_MAX_ELEMENTS, even an empty one. No tensor can have it, and it gives INT64_MAX. */
int64_t hlo_type_count(const hlo_type *type);

bool hlo_types_equal(const hlo_type *a, const hlo_type *b);
bool hlo_elements_equal(const hlo_type *a, const hlo_type *b);
/* Whether some shape, or some value, fits both. */
bool hlo_shapes_compatible(const hlo_type *a, const hlo_type *b);
bool hlo_types_compatible(const hlo_type *a, const hlo_type *b);
/* Of two dimensions of one size: a number is best, then a symbol, then the lesser bound. */
bool hlo_is_better_known(const hlo_type *type, int d, const hlo_type *other, int other_d);
/* Adds to the shape of `type` what a compatible one knows. */
void hlo_type_refine_shape(hlo_type *type, const hlo_type *other);

bool hlo_type_admits(const hlo_type *type, const hlo_value *value);

#endif
