/* XLA's shapes, which are types with layouts, and the literals that fill them. */
#ifndef HLO_FORMATS_HLO_TEXT_XLA_SHAPES_H
#define HLO_FORMATS_HLO_TEXT_XLA_SHAPES_H

#include "formats/hlo_text/xla_tokens.h"

typedef struct hlo_xla_shape hlo_xla_shape;

typedef struct {
    const hlo_xla_shape **items;
    int count;
} hlo_xla_shapes;

/* An array or a token, which are leaves, or a tuple. */
struct hlo_xla_shape {
    const hlo_type *type;        /* NULL for a tuple */
    hlo_integers minor_to_major; /* empty for row-major order */
    bool is_tiled;
    hlo_xla_shapes members;
    int *first_leaves; /* of each member */
    hlo_xla_shapes leaves;
    int depth;
};

bool hlo_xla_peek_shape(const hlo_parser *p);
const hlo_xla_shape *hlo_xla_parse_shape(hlo_parser *p);
const hlo_xla_shape *hlo_xla_leaf_shape(hlo_arena *arena, const hlo_type *type);
/* Takes over the list. */
const hlo_xla_shape *hlo_xla_tuple_shape(hlo_parser *p, hlo_xla_shapes members);
/* By XLA's name, or HLO_NO_ELEMENT. */
hlo_element hlo_xla_element_named(hlo_span name);

/* The dimension that is `position`-th from the outermost in memory. */
static inline int64_t hlo_xla_major_dimension(const hlo_xla_shape *shape, int position)
{
    const hlo_integers order = shape->minor_to_major;
    return order.count ? order.items[order.count - 1 - position] : position;
}

/* Gives a constant for each leaf, or NULL for a token. */
void hlo_xla_parse_literal(hlo_parser *p, const hlo_xla_shape *shape, hlo_value *out_leaves[]);

#endif
