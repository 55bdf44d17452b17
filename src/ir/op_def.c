#include "ir/op_def.h"

/* In the order of their bits. */
static const char *const dialect_names[] = {
    "stablehlo", "mhlo", "chlo", "func",   "check",         "interpreter", "shape", "arith", "math",
    "tensor",    "scf",  "cf",   "memref", "bufferization", "sdy",         "util",  "flow",
};

const char *hlo_dialect_name(unsigned dialect)
{
    return dialect == HLO_CALL_TARGET ? "custom_call" : dialect_names[__builtin_ctz(dialect)];
}

unsigned hlo_dialect_named(hlo_span name)
{
    for (size_t i = 0; i < sizeof dialect_names / sizeof *dialect_names; i++)
        if (hlo_span_is(name, dialect_names[i]))
            return 1U << i;
    return 0;
}

const hlo_op_def *hlo_op_table_find(hlo_op_table table, unsigned dialect, hlo_span name)
{
    for (; *table; table++) {
        for (const hlo_op_def *def = *table; def->name; def++) {
            if ((def->dialects & dialect) && hlo_span_is(name, def->name))
                return def;
            if (dialect == HLO_CHLO && def->broadcast_name &&
                hlo_span_is(name, def->broadcast_name))
                return def;
        }
    }
    return NULL;
}
