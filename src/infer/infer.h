/* Type inference: operand types in, result types out. No other code computes a result's shape.
 *
 * The verifier infers from the declared types, and the evaluator from the actual shapes. A rule
 * must therefore refuse all that would make its op unsafe to run on static shapes, and must cope
 * with dynamic and unranked ones. Messages cite the specification's constraint numbers. */
#ifndef HLO_INFER_INFER_H
#define HLO_INFER_INFER_H

#include <inttypes.h>

#include "ir/module.h"
#include "ir/type_text.h"

struct hlo_inference {
    const hlo_op *op;
    const hlo_type *const *operands;
    hlo_value *const *values; /* of the operands; NULL for each that is not known */
    /* These start as the declared types. A rule overwrites what it can derive; the declared type
     * must then be compatible, and adds what it knows. */
    hlo_type *results;
};

/* Runs the op's rule. The error has no place yet. */
hloref_error *hlo_infer(const hlo_op *op, const hlo_type *const operands[],
                        hlo_value *const values[], hlo_type out_results[]);

/* For rules. `what` names the thing in a message, as the specification does. */

#define HLO_REQUIRE(condition, ...)          \
    do {                                     \
        if (!(condition))                    \
            return hlo_invalid(__VA_ARGS__); \
    } while (0)

/* For what upstream's verifier lets through, although the specification gives it no meaning. */
#define HLO_REQUIRE_MEANING(condition, ...)      \
    do {                                         \
        if (!(condition))                        \
            return hlo_unsupported(__VA_ARGS__); \
    } while (0)

/* `classes` of 0 means any. */
hloref_error *hlo_require_class(const char *what, const hlo_type *type, unsigned classes);
hloref_error *hlo_require_same_element(const char *what, const hlo_type *a, const hlo_type *b);
/* An unranked type passes. */
hloref_error *hlo_require_rank(const char *what, const hlo_type *type, int rank);
/* Each must be a dimension of `rank`, which may be unknown, and none may repeat. */
hloref_error *hlo_require_dimensions(const char *what, hlo_integers dimensions, int rank);
/* `values` must be as many as `types`, and each compatible with its type. */
hloref_error *hlo_require_types(const char *what, hlo_ssas values, const hlo_type *const types[],
                                int count);

/* The rule of an op that has no constraints beyond its row's. */
hloref_error *hlo_infer_declared(hlo_inference *in);

#endif
