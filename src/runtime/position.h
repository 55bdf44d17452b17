/* Follows a run from an observer: which calls, loops and branches it is in. */
#ifndef HLO_RUNTIME_POSITION_H
#define HLO_RUNTIME_POSITION_H

#include "hloref/trace.h"
#include "ir/module.h"
#include "ir/roles.h"
#include "runtime/label.h"

typedef struct {
    const hlo_op *op;
    bool is_open;      /* the ops that it runs are visible, as at first if hlo_is_control */
    int64_t iteration; /* of a loop, from 1 */
} hlo_level;

/* All zeros is the start of a run. The holder frees `levels`. */
typedef struct {
    hlo_level *levels; /* the last is the visible op that is running */
    int depth, capacity;
    int hidden_depth; /* not 0 while an op that is not visible runs */
} hlo_position;

/* Call the first at the start of every `before`, and the second at the end of every `after`. */
hloref_error *hlo_position_enter(hlo_position *position, const hlo_op *op);
void hlo_position_leave(hlo_position *position);

static inline hlo_level *hlo_current_level(const hlo_position *position)
{
    return &position->levels[position->depth - 1];
}

/* `site` points into the labels, so this must not be copied. */
typedef struct {
    hloref_site site;
    hlo_label location, within;
} hlo_site_text;

/* Of the op that is running, or of another in its block. */
void hlo_describe_site(const hlo_position *position, const hlo_op *op, hlo_site_text *out_text);

/* Adds "[1, 2]" for the element that is `index`-th in row-major order. */
void hlo_label_index(hlo_label *label, const hlo_value *tensor, int64_t index);

#endif
