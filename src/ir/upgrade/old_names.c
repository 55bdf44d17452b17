/* The names that ops and dialects have had. */
#include <string.h>

#include "ir/upgrade.h"

typedef struct {
    const char *old, *modern;
} renaming;

static const renaming dialects[] = {
    {"xla_hlo", "mhlo"}, {"xla_chlo", "chlo"}, {"loop", "scf"}, {NULL, NULL}};

static const renaming mhlo_names[] = {
    {"sub", "subtract"},
    {"mul", "multiply"},
    {"div", "divide"},
    {"max", "maximum"},
    {"min", "minimum"},
    {"pow", "power"},
    {"neg", "negate"},
    {"exp", "exponential"},
    {"cos", "cosine"},
    {"sin", "sine"},
    {"conv", "convolution"},
    {"conditional", "if"},
    {"dynamic-slice", "dynamic_slice"},
    {"dynamic-update-slice", "dynamic_update_slice"},
    {"rng_uniform", "rng"},
    {"rng_normal", "rng"},
    {"all_reduce_scatter", "reduce_scatter"},
    {NULL, NULL},
};

static const renaming moved_names[] = {
    {"chlo.minimum_broadcast_shapes", "mhlo.minimum_broadcast_shapes"},
    {"shape.join", "shape.meet"},
    {"shape.print", "shape.debug_print"},
    {"arith.maxf", "arith.maximumf"},
    {"arith.minf", "arith.minimumf"},
    {"math.abs", "math.absf"},
    {"linalg.init_tensor", "tensor.empty"},
    {"linalg.tensor_collapse_shape", "tensor.collapse_shape"},
    {"linalg.tensor_expand_shape", "tensor.expand_shape"},
    {"memref.tensor_load", "bufferization.to_tensor"},
    {"memref.buffer_cast", "bufferization.to_buffer"},
    {"bufferization.to_memref", "bufferization.to_buffer"},
    {NULL, NULL},
};

/* The ops of the standard dialect that changed their names when they left it. */
static const renaming standard_names[] = {
    {"divi_signed", "arith.divsi"},
    {"divi_unsigned", "arith.divui"},
    {"remi_signed", "arith.remsi"},
    {"remi_unsigned", "arith.remui"},
    {"ceildivi_signed", "arith.ceildivsi"},
    {"floordivi_signed", "arith.floordivsi"},
    {"sexti", "arith.extsi"},
    {"zexti", "arith.extui"},
    {"fpext", "arith.extf"},
    {"fptrunc", "arith.truncf"},
    {"and", "arith.andi"},
    {"or", "arith.ori"},
    {"xor", "arith.xori"},
    {"shift_left", "arith.shli"},
    {"shift_right_signed", "arith.shrsi"},
    {"shift_right_unsigned", "arith.shrui"},
    {"maxf", "arith.maximumf"},
    {"minf", "arith.minimumf"},
    {"ceilf", "math.ceil"},
    {"floorf", "math.floor"},
    {"dim", "tensor.dim"},
    {"rank", "tensor.rank"},
    {"splat", "tensor.splat"},
    {"yield", "tensor.yield"},
    {"extract_element", "tensor.extract"},
    {"tensor_cast", "tensor.cast"},
    {"tensor_from_elements", "tensor.from_elements"},
    {"dynamic_tensor_from_elements", "tensor.generate"},
    {"subtensor", "tensor.extract_slice"},
    {"subtensor_insert", "tensor.insert_slice"},
    {"memref_cast", "memref.cast"},
    {"global_memref", "memref.global"},
    {"get_global_memref", "memref.get_global"},
    {"tensor_load", "bufferization.to_tensor"},
    {"tensor_to_memref", "bufferization.to_buffer"},
    {NULL, NULL},
};

static const char *find_renaming(const renaming *table, hlo_span old)
{
    for (; table->old; table++)
        if (hlo_span_is(old, table->old))
            return table->modern;
    return NULL;
}

hlo_span hlo_modern_dialect(hlo_span written)
{
    const char *modern = find_renaming(dialects, written);
    return modern ? hlo_span_of(modern) : written;
}

/* The other standard ops kept their names, in one of the dialects that replaced it. */
static const char *modern_standard_name(hlo_arena *arena, hlo_op_table table, hlo_span name)
{
    static const unsigned heirs[] = {HLO_FUNC, HLO_ARITH, HLO_MATH, HLO_CF, HLO_MEMREF_DIALECT};
    const char *modern = find_renaming(standard_names, name);
    for (size_t i = 0; !modern && table && i < sizeof heirs / sizeof *heirs; i++)
        if (hlo_op_table_find(table, heirs[i], name))
            modern = hlo_arena_format(arena, "%s.%.*s", hlo_dialect_name(heirs[i]), HLO_SPAN(name));
    return modern;
}

const char *hlo_modern_name(hlo_arena *arena, hlo_op_table table, hlo_span written)
{
    const char *dot = memchr(written.text, '.', written.length);
    const hlo_span dialect =
        hlo_modern_dialect((hlo_span){written.text, dot ? (size_t)(dot - written.text) : 0});
    const size_t skipped = dot ? (size_t)(dot + 1 - written.text) : 0;
    const hlo_span name = {written.text + skipped, written.length - skipped};
    const bool is_standard = !dot || hlo_span_is(dialect, "std");
    const char *modern = is_standard ? modern_standard_name(arena, table, name)
                                     : find_renaming(moved_names, written);
    if (modern || is_standard)
        return modern ? modern : hlo_arena_string(arena, written.text, written.length);
    modern = hlo_span_is(dialect, "mhlo") ? find_renaming(mhlo_names, name) : NULL;
    return hlo_arena_format(arena, "%.*s.%s", HLO_SPAN(dialect),
                            modern ? modern : hlo_arena_string(arena, name.text, name.length));
}
