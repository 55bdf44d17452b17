/* A row of the op table: all that hloref knows about one op. Rows live in src/ops. */
#ifndef HLO_IR_OP_DEF_H
#define HLO_IR_OP_DEF_H

#include "ir/attribute.h"

typedef struct hlo_op hlo_op;
typedef struct hlo_inference hlo_inference;     /* infer/infer.h */
typedef struct hlo_syntax_hook hlo_syntax_hook; /* formats/mlir_text/op_syntax.h */
typedef struct hlo_step hlo_step;               /* exec/execute.h */
typedef struct hlo_tiler hlo_tiler;             /* exec/tile_program.h */

/* Bits, so that one row can serve several. */
enum {
    HLO_STABLEHLO = 1 << 0,
    HLO_MHLO = 1 << 1,
    HLO_CHLO = 1 << 2,
    HLO_FUNC = 1 << 3,
    HLO_CHECK = 1 << 4,
    HLO_INTERPRETER = 1 << 5,
    HLO_SHAPE_DIALECT = 1 << 6,
    HLO_ARITH = 1 << 7,
    HLO_MATH = 1 << 8,
    HLO_TENSOR_DIALECT = 1 << 9,
    HLO_SCF = 1 << 10,
    HLO_CF = 1 << 11,
    HLO_MEMREF_DIALECT = 1 << 12,
    HLO_BUFFERIZATION = 1 << 13,
    HLO_SDY = 1 << 14,
    HLO_CALL_TARGET = 1 << 15, /* no dialect: the row is a target of custom_call */

    HLO_CORE = HLO_STABLEHLO | HLO_MHLO,
    HLO_ANY_HLO = HLO_CORE | HLO_CHLO,
};

enum {
    HLO_TERMINATOR = 1 << 0,
    HLO_CONSTANT = 1 << 1,     /* its result is its "value" attribute */
    HLO_ANY_TYPES = 1 << 2,    /* operands and results need not be tensors */
    HLO_READS_VALUES = 1 << 3, /* its rule reads operand values, so it runs again with each run */
    HLO_SIDE_EFFECT = 1 << 4,
    HLO_QUANTIZED = 1 << 5,  /* it runs on quantised values as they are stored */
    HLO_EXACT_TYPE = 1 << 6, /* it works on the declared type's bits, whatever --precision says */
    HLO_MOVES_BITS = 1 << 7, /* an element-wise op that is not arithmetic, so it flushes nothing */
    HLO_UPDATES = 1 << 8,    /* it changes part of an operand, in place if nothing else sees that */
    HLO_ONE_REGION_ONCE = 1 << 9,   /* it runs one of its regions, once */
    HLO_CONTROL_FLOW = 1 << 12,     /* it runs its regions as they are, so they may be optimised */
    HLO_READS_SHAPE_ONLY = 1 << 13, /* of its first operand */
    HLO_RIGID_TYPES = 1 << 14, /* its rule holds only for the declared types, not for finer ones */
};

typedef enum {
    HLO_EXACT,
    HLO_CORRECTLY_ROUNDED,
    HLO_ROUNDED_OR_1_ULP, /* correctly rounded up to f32, within 1 ULP in f64 */
    HLO_REPRODUCIBLE,
} hlo_accuracy;

/* A count of `n` or more. */
#define HLO_AT_LEAST(n) (-1 - (n))

static inline bool hlo_count_fits(int count, int wanted)
{
    return wanted < 0 ? count >= -1 - wanted : count == wanted;
}

typedef struct {
    const char *name;           /* without the dialect */
    const char *broadcast_name; /* of the chlo op that is this one with broadcasting */
    unsigned dialects;
    int operands, results, regions, successors;
    unsigned traits;
    unsigned types; /* the element classes that it computes on; 0 for any */
    const hlo_attr_schema *attrs;

    const char
        *syntax; /* see formats/mlir_text/op_syntax.h; NULL if there is only the generic form */
    const hlo_syntax_hook *hook;

    hloref_error *(*infer)(hlo_inference *inference);
    /* Refuses a valid op that cannot run, before anything does. May be NULL. */
    hloref_error *(*check_support)(const hlo_op *op);
    /* An element-wise op has `tile`, which emits its kernels; any other op has `eval`. */
    hloref_error *(*eval)(hlo_step *step);
    int (*tile)(hlo_tiler *tiler, const hlo_op *op, const int operands[]);
    int kernel, bool_kernel;

    hlo_accuracy accuracy;
    const char *summary;
} hlo_op_def;

/* The families, ending with NULL. Each is an array of rows that ends with a NULL name. */
typedef const hlo_op_def *const *hlo_op_table;

/* The name of one dialect bit, and the reverse, which gives 0 for an unknown name. */
const char *hlo_dialect_name(unsigned dialect);
unsigned hlo_dialect_named(hlo_span name);

/* Finds a row by its name or, in chlo, by its broadcast name. Returns NULL if there is none. */
const hlo_op_def *hlo_op_table_find(hlo_op_table table, unsigned dialect, hlo_span name);

#endif
