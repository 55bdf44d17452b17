/* What is known about a value before the program runs. Runs under the module's arena. */
#ifndef HLO_PASSES_FACTS_H
#define HLO_PASSES_FACTS_H

#include "ir/module.h"

enum { HLO_MOST_KNOWN_ELEMENTS = 64 };

/* Only a few integers are tracked: they are all that a shape computation needs, and no run option
 * changes them. */
typedef struct {
    const hlo_type *type; /* NULL if no run reaches the value */
    hlo_value *value;     /* in row-major order; NULL if not even its size is known */
    uint64_t unknown;     /* a bit for each element of `value` that means nothing */
    bool may_be_error;    /* a shape or a size may be the error value instead */
} hlo_fact;

/* The value if all of it is known, or else NULL. */
static inline hlo_value *hlo_fact_constant(hlo_fact fact)
{
    return fact.unknown || fact.may_be_error ? NULL : fact.value;
}

static inline bool hlo_fact_knows(hlo_fact fact, int64_t index)
{
    return fact.value && index >= 0 && index < fact.value->count && !(fact.unknown >> index & 1);
}

int64_t hlo_fact_element(hlo_fact fact, int64_t index);

/* Whether a value of this type could be tracked. */
bool hlo_type_is_tracked(const hlo_type *type);
/* Copies the value, or leaves it out if it cannot be tracked. */
hlo_fact hlo_fact_of_value(hlo_module *module, const hlo_type *type, const hlo_value *value);

/* `type` with the shape of a value that it admits. */
const hlo_type *hlo_actual_type(hlo_module *module, const hlo_type *type, const hlo_value *value);

/* What the IR itself says of each value: its type, and its elements if it is a constant. Such a
 * fact may hold any tensor, and serves only the function below. */
hlo_fact *hlo_written_facts(hlo_arena *scratch, hlo_ssas values);
/* Runs an op's rule on `operands`. The error has no place yet. */
hloref_error *hlo_infer_from_facts(hlo_arena *scratch, const hlo_op *op, const hlo_fact operands[],
                                   hlo_type out_results[]);

bool hlo_facts_equal(hlo_fact a, hlo_fact b);
/* What holds if one of the two does. */
hlo_fact hlo_join_facts(hlo_module *module, hlo_fact a, hlo_fact b);
/* Drops each bound that has changed since `before`: one that grew with each turn of a loop would
 * never settle. */
hlo_fact hlo_widen_fact(hlo_module *module, hlo_fact fact, hlo_fact before);
/* What holds once the value has passed for `type`. If it never can, that is just the type. */
hlo_fact hlo_narrow_fact(hlo_module *module, hlo_fact fact, const hlo_type *type);

#endif
