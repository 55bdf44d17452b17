/* A piece: some ops of one block, cut out as a program of their own.
 *
 * What they use from outside becomes an argument. Constants come along instead, since a compiler
 * may treat them differently; so do the ops that make tuples, tokens and shapes, and those that
 * only rearrange a large weight. */
#ifndef HLO_JUDGE_DIVERGE_PIECE_H
#define HLO_JUDGE_DIVERGE_PIECE_H

#include "runtime/handles.h"

typedef enum {
    HLO_RETURNS_LAST,  /* the results of the last op */
    HLO_RETURNS_LIVE,  /* the values that the rest of the block needs */
    HLO_RETURNS_EVERY, /* every value */
} hlo_returned;

/* Ops that no returned value depends on are left out. */
typedef struct {
    const hlo_op *first, *last; /* a NULL `first` is the same as `last` */
    hlo_returned returned;
    int most_ops;       /* keeps only so many, nearest to the end; 0 for all */
    int32_t iterations; /* at which a last op that is a `while` stops; 0 for no limit */
} hlo_cut;

/* All zeros is empty, and a piece must be freed even after a failure. */
typedef struct {
    hlo_arena arena;
    hlo_ssas arguments, results; /* values of the original */
    const hlo_op *first_op;      /* constants aside */
    hloref_module *module;       /* whose ops keep their places in the original */
    const hloref_function *function;
    char *text; /* NULL until hlo_piece_print */
} hlo_piece;

/* Whether a backend can be asked for the value: it is a computed tensor of a plain type. */
bool hlo_is_exposable(const hlo_ssa *value);
bool hlo_has_exposable_result(const hlo_op *op);

/* `values` are the function's, by slot, or NULL. Where shapes are dynamic, those that may be sizes
 * become constants, so that a backend can still work the shapes out. */
hloref_error *hlo_piece_cut(const hlo_cut *cut, hlo_value *const values[], hlo_piece *piece);
/* The whole function, in the user's own text if that is what a backend would run of it. The piece
 * names no arguments or results. */
hloref_error *hlo_piece_of_function(const hloref_function *function, hlo_piece *piece);
hloref_error *hlo_piece_print(hlo_piece *piece);
void hlo_piece_free(hlo_piece *piece);

#endif
