/* A row of the op table: all that hloref knows about one op. Rows live in src/ops. */
#ifndef HLO_IR_OP_DEF_H
#define HLO_IR_OP_DEF_H

#include "ir/attribute.h"

typedef struct hlo_op hlo_op;
typedef struct hlo_inference hlo_inference;     /* infer/infer.h */
typedef struct hlo_syntax_hook hlo_syntax_hook; /* formats/mlir_text/op_syntax.h */
typedef struct hlo_step hlo_step;               /* exec/execute.h */
typedef struct hlo_sizing hlo_sizing;           /* infer/size_formula.h */
typedef struct hlo_size hlo_size;               /* infer/size_formula.h */
typedef struct hlo_tiler hlo_tiler;             /* exec/tile_program.h */
typedef struct hlo_signature hlo_signature;     /* infer/linear/matrix_calls.h */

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
    HLO_UTIL = 1 << 15,
    HLO_FLOW = 1 << 16,
    HLO_CALL_TARGET = 1 << 17, /* no dialect: the row is a target of custom_call */

    HLO_CORE = HLO_STABLEHLO | HLO_MHLO,
    HLO_ANY_HLO = HLO_CORE | HLO_CHLO,
};

enum {
    HLO_TERMINATOR = 1 << 0,
    HLO_CONSTANT = 1 << 1,     /* its result is its "value" attribute */
    HLO_ANY_TYPES = 1 << 2,    /* operands and results need not be tensors */
    HLO_READS_VALUES = 1 << 3, /* its rule reads operand values, so it runs again with each run */
    HLO_SIDE_EFFECT = 1 << 4,
    HLO_QUANTIZED = 1 << 5,   /* it runs on quantised values as they are stored */
    HLO_EXACT_TYPE = 1 << 6,  /* it works on the declared type's bits, whatever --precision says */
    HLO_MOVES_BITS = 1 << 7,  /* an element-wise op that is not arithmetic, so it flushes nothing */
    HLO_PER_AXIS = 1 << 8,    /* its own rule allows for quantisation per axis */
    HLO_TAKES_SHAPE = 1 << 9, /* its last operand is its result's shape */
    HLO_HAS_STATE = 1 << 10, /* what it does depends on ops that ran before, not only on operands */
    HLO_TYPED_FFI = 1 << 11, /* a call target whose options are in its backend_config */
    HLO_CONTROL_FLOW = 1 << 12,     /* it runs its regions as they are, so they may be optimised */
    HLO_READS_SHAPE_ONLY = 1 << 13, /* of its first operand */
    HLO_RIGID_TYPES = 1 << 14, /* its rule holds only for the declared types, not for finer ones */
    HLO_ANY_SHAPES = 1 << 15,  /* like HLO's ops, it stays valid in MLIR if its types are refined */
    HLO_UPDATES = 1 << 16, /* it changes part of an operand, in place if nothing else sees that */
    HLO_HAS_VARIANTS = 1 << 17, /* many results are right, and a step's `variant` picks one */
    HLO_CALLS_HOST = 1 << 18,   /* a handler that the user registers may run it */
};

/* What kind of op it is. ir/roles.h asks about the groups, so a new role goes into its own. */
typedef enum {
    HLO_NO_ROLE,  /* plain element-wise arithmetic, a terminator, a mere effect, an unknown op */
    HLO_COMPUTES, /* in a way that no other role describes */

    /* It makes values. */
    HLO_GENERATES,  /* from its attributes and its shape, as a constant or an iota does */
    HLO_FILLS_LIKE, /* a constant in the shape of its operand */
    HLO_DRAWS_NUMBERS,
    HLO_DRAWS_BITS,

    /* It works element by element. */
    HLO_CONVERTS,
    HLO_QUANTIZES, /* or the reverse */
    HLO_REINTERPRETS,
    HLO_REDUCES_PRECISION,
    HLO_COMPARES, /* by its "comparison_direction" */
    HLO_MAPS,     /* by its region */

    /* Each result depends on many elements. */
    HLO_SUMS_PRODUCTS,
    HLO_NORMALIZES,
    HLO_TRANSFORMS, /* by Fourier */
    HLO_FACTORIZES, /* by elimination */
    HLO_ROTATES,    /* matrices by unitary ones, so each element errs by a share of the whole */
    HLO_SOLVES,
    HLO_SORTS,

    /* It folds elements together, with its last region if it has any. */
    HLO_REDUCES,
    HLO_REDUCES_WINDOWS,
    HLO_REDUCES_ACROSS_PROCESSES,
    HLO_SCATTERS,
    HLO_SELECTS_AND_SCATTERS,

    /* Each element of its results is a constant or, maybe in another type, one of the operands'. */
    HLO_MOVES_ELEMENTS,
    HLO_SELECTS,
    HLO_CASTS, /* to a compatible type */
    HLO_RESHAPES,
    HLO_TRANSPOSES,    /* by its "permutation" */
    HLO_STRETCHES,     /* by its "broadcast_dimensions" */
    HLO_REPEATS,       /* along new leading dimensions */
    HLO_READS_WINDOW,  /* whose start is one scalar operand for each dimension */
    HLO_WRITES_WINDOW, /* likewise */
    HLO_GATHERS,       /* by its dimension numbers */
    HLO_GATHERS_ALONG, /* the one dimension "dim" */

    /* It handles whole values. */
    HLO_PASSES_ON, /* its results are its first operands */
    HLO_MAKES_TUPLE,
    HLO_READS_TUPLE,
    HLO_ASSERTS,    /* its first operand */
    HLO_CONSTRAINS, /* it gives a witness, or stops the run */

    /* It works on shapes. */
    HLO_READS_SHAPE,
    HLO_READS_SIZE, /* of the dimension that an attribute or the second operand names */
    HLO_READS_RANK,
    HLO_BROADCASTS_SHAPES,

    /* Its region runs on each process of a grid. They take turns, so a search or a trace sees one
     * op. */
    HLO_RUNS_ON_SHARDS,

    /* It runs other ops. From HLO_RUNS_ONCE on, its values go through them by links. */
    HLO_CALLS,
    HLO_LOOPS_OVER_SLICES,
    HLO_LOOPS_IN_PARALLEL,
    HLO_ENCLOSES, /* ops that a compiler has fused */
    HLO_RUNS_ONCE,
    HLO_CHOOSES_BY_TRUTH,
    HLO_CHOOSES_BY_INDEX,
    HLO_LOOPS_WHILE,
    HLO_LOOPS_IN_TWO_PARTS,
    HLO_LOOPS_OVER_RANGE,
} hlo_role;

/* Sets of operands. The last bit stands for all later operands too. */
#define HLO_OPERAND(index) (1U << (index))
#define HLO_OPERANDS_FROM(index) (~0U << (index))

typedef enum {
    HLO_EXACT,
    HLO_CORRECTLY_ROUNDED,
    HLO_ROUNDED_FUNCTION, /* correctly rounded here, though no backend has to be */
    HLO_REPRODUCIBLE,
    HLO_BY_LAPACK, /* in f64, whose last bits depend on the CPU and on the library */
} hlo_accuracy;

/* The most that a right backend's value r of an element-wise function of x may be off by, in
 * epsilons of f32 or f64: epsilons * |r| + further(|x|, |r|). A narrower type adds one ULP. */
typedef struct {
    double epsilons;
    double f64_epsilons;                        /* where f64 has a figure of its own */
    double (*further)(double x, double result); /* may be NULL */
    bool has_roots;                             /* near which even the sign may be wrong */
    bool is_composite; /* of steps that may each round to a narrow type, which then adds two ULPs */
} hlo_function_error;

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
    hlo_role role;
    unsigned traits;
    unsigned steering; /* the operands that say which elements it moves, rather than hold them */
    unsigned types;    /* the element classes that it computes on; 0 for any */
    const hlo_attr_schema *attrs;
    const hlo_signature *signature; /* of a call target for linear algebra */

    /* The op that has this one's last operands as attributes or in its type. The attributes are
     * those that only it requires, in the order of its schema. */
    const char *static_form;

    /* See formats/mlir_text/op_syntax.h. NULL if there is only the generic form. */
    const char *syntax;
    const hlo_syntax_hook *hook;

    hloref_error *(*infer)(hlo_inference *inference);
    /* Its constraints on quantised types, if it has its own. `infer` then sees the floats. */
    hloref_error *(*check_quantization)(const hlo_inference *inference);
    /* Size `d` of its results, if that takes arithmetic or an operand's value. */
    hlo_size *(*size)(const hlo_sizing *sizing, int d);
    /* Refuses a valid op that cannot run, before anything does. May be NULL. */
    hloref_error *(*check_support)(const hlo_op *op);
    /* An element-wise op has `tile`, which emits its kernels; any other op has `eval`. */
    hloref_error *(*eval)(hlo_step *step);
    int (*tile)(hlo_tiler *tiler, const hlo_op *op, const int operands[]);
    int kernel, bool_kernel;

    hlo_accuracy accuracy; /* of hloref's values */
    /* A backend's error follows from the role and these. An element-wise op without `error` rounds
     * once, unless it is exact. A sum of products counts the terms of one result. */
    const hlo_function_error *error;
    double (*count_terms)(const hlo_step *step);
    const char *summary;
} hlo_op_def;

/* Whether a custom call or a composite that has the op's name runs as the op. */
static inline bool hlo_row_can_be_wrapped(const hlo_op_def *def)
{
    return !def->regions && def->operands >= 0 && def->results >= 0 && (def->eval || def->tile);
}

/* The families, ending with NULL. Each is an array of rows that ends with a NULL name. */
typedef const hlo_op_def *const *hlo_op_table;

/* The name of one dialect bit, and the reverse, which gives 0 for an unknown name. */
const char *hlo_dialect_name(unsigned dialect);
unsigned hlo_dialect_named(hlo_span name);

/* Finds a row by its name or, in chlo, by its broadcast name. Returns NULL if there is none. */
const hlo_op_def *hlo_op_table_find(hlo_op_table table, unsigned dialect, hlo_span name);

#endif
