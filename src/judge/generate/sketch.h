/* A program in the making, with the value of everything in it.
 *
 * All of this runs under the module's arena. What turns out to be invalid, avoided or badly
 * determined is given up from any depth, and hlo_attempt then takes back all that led to it. */
#ifndef HLO_JUDGE_GENERATE_SKETCH_H
#define HLO_JUDGE_GENERATE_SKETCH_H

#include "ir/emit.h"
#include "judge/generate/dice.h"
#include "judge/generate/op_words.h"
#include "passes/evaluation.h"

enum { HLO_SKETCH_MOST_RANK = 5, HLO_SKETCH_MOST_ELEMENTS = 6000 };

typedef struct hlo_sketch hlo_sketch;
typedef struct hlo_op_kind hlo_op_kind;

/* Adds an op of this kind, with whatever it needs. */
typedef void hlo_op_maker(hlo_sketch *sketch, const hlo_op_kind *kind);

struct hlo_op_kind {
    const char *name;
    unsigned dialect;
    const hlo_op_def *def;
    hlo_op_maker *make;
    int weight;
    bool broadcasts;
    bool is_wanted; /* by the "op" setting */
};

struct hloref_generator {
    hlo_arena arena;
    uint64_t seed;
    hlo_op_kind *kinds;
    int kind_count;
    bool wants_ops;
    int element_weights[HLO_ELEMENT_COUNT];
    hlo_words *avoided;
    int avoided_count;
};

typedef struct {
    hlo_ssa *ssa;
    /* In row-major order. In a loop it is that of the first turn. NULL if any value is right. */
    hlo_value *value;
    hlo_value *shadow; /* see steering.h; `value` itself if that is exact */
    bool is_offered;   /* to later ops */
    bool is_final;     /* too loosely determined for them, but fit to be a result */
} hlo_known;

typedef enum {
    HLO_ANY_STYLE,
    HLO_FUSIBLE_STYLE, /* element-wise ops, views and reductions, mostly on larger tensors */
    HLO_SCALAR_STYLE,  /* arithmetic on single numbers, in branches and in longer loops */
} hlo_style;

/* Each program keeps to a few types, sizes and ops, so that they meet. */
typedef struct {
    hlo_style style;
    hlo_element elements[3];
    int64_t sizes[3];
    const hlo_op_kind *favourites[12];
    int favourite_count, favourite_percent;
    bool has_extremes; /* NaN, infinities and the ends of the integers */
    bool has_ties;     /* floats have few bits, so that they tie and their sums are exact */
    int constant_percent;
} hlo_theme;

struct hlo_sketch {
    const struct hloref_generator *generator;
    hlo_module *module;
    hlo_evaluator evaluator;
    hlo_dice dice;
    hlo_theme theme;
    hlo_op *next; /* new ops go before it */
    hlo_known *known;
    int known_count;
    const hlo_op_kind *last_kind;
    int failures; /* of the op that is being tried; later tries take tamer operands */
};

static inline hlo_arena *hlo_sketch_arena(const hlo_sketch *sketch)
{
    return &sketch->module->arena;
}

/* Returns false if `make` gave up. */
bool hlo_attempt(hlo_sketch *sketch, hlo_op_maker *make, const hlo_op_kind *kind);
_Noreturn void hlo_give_up(hlo_sketch *sketch, const char *why);

/* Values */

hlo_known *hlo_known_of(const hlo_sketch *sketch, const hlo_ssa *ssa);
/* `ssa` has the value of `like`. */
void hlo_know_as(hlo_sketch *sketch, hlo_ssa *ssa, const hlo_ssa *like);
/* Whether the next op may take it. */
bool hlo_is_available(const hlo_sketch *sketch, const hlo_known *known);
/* Keeps it from later ops. */
hlo_ssa *hlo_withhold(hlo_sketch *sketch, hlo_ssa *ssa);

/* Gives up on a type that is too large. */
const hlo_type *hlo_sketch_type(hlo_sketch *sketch, hlo_element element, hlo_list dims);
hlo_ssa *hlo_add_constant(hlo_sketch *sketch, hlo_value *value);
/* An argument of `main`, or a constant where none is in sight. */
hlo_ssa *hlo_add_input(hlo_sketch *sketch, hlo_value *value);

/* Ops. Those that are added between the beginning and the end of one come before it. */

hlo_op *hlo_begin_op(hlo_sketch *sketch, const char *name, hlo_ssas operands);
/* Infers what the results' types leave open, runs the op, and gives its first result. Without
 * results it gets as many as its row says. An op with a static form is written as that one. */
hlo_ssa *hlo_end_op(hlo_sketch *sketch, hlo_op *op);
/* The same without the run. */
void hlo_end_op_unrun(hlo_sketch *sketch, hlo_op *op);
/* For an op without attributes. */
hlo_ssa *hlo_add_op(hlo_sketch *sketch, const char *name, hlo_ssas operands);
/* A result whose shape the op's rule will find. */
void hlo_add_open_result(hlo_sketch *sketch, hlo_op *op, hlo_element element);

/* Regions. New ops go into one until it is left. */

/* Gives the arguments, which have the types and the values of `like`. */
hlo_ssas hlo_enter_region(hlo_sketch *sketch, hlo_op *op, hlo_ssas like);
void hlo_leave_region(hlo_sketch *sketch, hlo_ssas results);
/* The op whose region new ops go into, or NULL. */
const hlo_op *hlo_enclosing_op(const hlo_sketch *sketch);
/* Whether new ops can see the arguments of `main`. */
bool hlo_sees_inputs(const hlo_sketch *sketch);
void hlo_remove_unused_ops(hlo_block *block);

/* Attributes */

void hlo_put_attribute(hlo_op *op, const char *name, const hlo_attr *value);
void hlo_put_integer(hlo_op *op, const char *name, int64_t value);
void hlo_put_bool(hlo_op *op, const char *name, bool value);
void hlo_put_text(hlo_op *op, const char *name, const char *text);
void hlo_put_list(hlo_op *op, const char *name, hlo_list list);
/* A matrix of two columns. */
void hlo_put_pairs(hlo_op *op, const char *name, hlo_list list);
/* Moves all that has been put so far into a dictionary. */
void hlo_wrap_attributes(hlo_op *op, const char *name);
/* The first dictionary of the op's schema. */
const hlo_attr_schema *hlo_dimension_numbers_entry(const hlo_op *op);

static inline void hlo_wrap_dimension_numbers(hlo_op *op)
{
    hlo_wrap_attributes(op, hlo_dimension_numbers_entry(op)->name);
}

#endif
