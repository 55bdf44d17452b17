#include "judge/inputs/suite_plan.h"

#include "infer/infer.h"
#include "ir/emit.h"
#include "ir/schema.h"
#include "ops/registry.h"

enum {
    MOST_EXHAUSTIVE_BITS = 16,
    MOST_EXHAUSTIVE_BITS_OF_SEVERAL = 12,
    RANDOM_ELEMENTS = 512,
    RANDOM_FUNCTION_ELEMENTS = 2048,
    /* Odd, so that a vectorised loop has a tail. */
    BROADCAST_ROWS = 13,
    BROADCAST_COLUMNS = 19,
};

typedef struct {
    hlo_arena *arena;
    hlo_suite_entries entries;
} planner;

const char *hlo_type_folder_name(hlo_element element)
{
    return element == HLO_C64    ? "complex_f32"
           : element == HLO_C128 ? "complex_f64"
                                 : hlo_elements[element].name;
}

static void add(planner *self, hlo_suite_entry entry, const char *variant)
{
    entry.variant = variant;
    entry.folder =
        hlo_arena_format(self->arena, "%s/%s%s%s", entry.op, hlo_type_folder_name(entry.element),
                         variant ? "-" : "", variant ? variant : "");
    HLO_APPEND(self->arena, self->entries.items, self->entries.count, entry);
}

/* hloref accepts these two in any op, but the official verifier does not. */
static bool is_official(hlo_element element)
{
    return element != HLO_INDEX && element != HLO_TF32;
}

/* The types that every backend has. */
static bool is_common(hlo_element element)
{
    const hlo_element_info *info = &hlo_elements[element];
    return element == HLO_I1 || info->bits >= (info->class == HLO_FLOAT ? 16 : 8);
}

static bool is_hub(hlo_element element)
{
    return element == HLO_F32 || element == HLO_I32;
}

/* Every pair would take several times the space, most of it for 65,536 values made complex. */
static bool is_worth_converting(hlo_element from, hlo_element to)
{
    if (is_hub(from) || is_hub(to))
        return true;
    return is_common(from) && is_common(to) &&
           (hlo_elements[from].bits != MOST_EXHAUSTIVE_BITS || !hlo_element_is(to, HLO_COMPLEX));
}

/* Each real type to and from the unsigned one of its width. */
static bool is_worth_bitcasting(hlo_element from, hlo_element to)
{
    return hlo_elements[from].bits == hlo_elements[to].bits && from != HLO_C64 && to != HLO_C64 &&
           hlo_element_is(from, HLO_UNSIGNED) != hlo_element_is(to, HLO_UNSIGNED);
}

static void add_conversions(planner *self, hlo_suite_entry entry)
{
    const hlo_element from = entry.element;
    for (hlo_element to = HLO_I1; to < HLO_ELEMENT_COUNT; to++) {
        const bool is_wanted =
            entry.def->tile ? is_worth_converting(from, to) : is_worth_bitcasting(from, to);
        entry.result = to;
        if (is_wanted && to != from && is_official(to))
            add(self, entry, hlo_arena_format(self->arena, "to_%s", hlo_type_folder_name(to)));
    }
}

static hlo_suite_entry with(planner *self, hlo_suite_entry entry, const char *name,
                            const hlo_attr *value)
{
    entry.attributes = hlo_fields_copy(self->arena, entry.attributes);
    hlo_set(self->arena, &entry.attributes, name, value);
    return entry;
}

static hlo_suite_entry with_choice(planner *self, hlo_suite_entry entry, const char *name,
                                   const char *choice)
{
    return with(self, entry, name, hlo_attr_text(self->arena, HLO_ATTR_ENUM, choice));
}

static void add_comparisons(planner *self, hlo_suite_entry entry)
{
    static const char *const directions[][2] = {{"eq", "EQ"}, {"ne", "NE"}, {"lt", "LT"},
                                                {"le", "LE"}, {"gt", "GT"}, {"ge", "GE"}};
    for (size_t i = 0; i < sizeof directions / sizeof *directions; i++)
        add(self, with_choice(self, entry, "comparison_direction", directions[i][1]),
            directions[i][0]);
    entry = with_choice(self, entry, "comparison_direction", "LT");
    if (hlo_element_is(entry.element, HLO_FLOAT))
        add(self, with_choice(self, entry, "compare_type", "TOTALORDER"), "lt_totalorder");
}

static void add_precisions(planner *self, hlo_suite_entry entry)
{
    static const int formats[][2] = {{2, 1}, {5, 10}, {8, 7}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        entry = with(self, entry, "exponent_bits", hlo_attr_integer(self->arena, formats[i][0]));
        entry = with(self, entry, "mantissa_bits", hlo_attr_integer(self->arena, formats[i][1]));
        if (i == 0 || hlo_elements[entry.element].bits > MOST_EXHAUSTIVE_BITS)
            add(self, entry, hlo_arena_format(self->arena, "e%dm%d", formats[i][0], formats[i][1]));
    }
}

/* Broadcasting depends on an element's size alone, so one type of each size and class serves. */
static void add_broadcasts(planner *self, hlo_suite_entry entry)
{
    const hlo_element element = entry.element;
    if (element != HLO_I1 && element != HLO_U8 && element != HLO_BF16 && element != HLO_F64 &&
        element != HLO_C64 && !is_hub(element))
        return;
    if (entry.def->role == HLO_COMPARES)
        entry = with_choice(self, entry, "comparison_direction", "LT");
    entry.op = hlo_arena_format(self->arena, "chlo.%s", entry.def->broadcast_name);
    entry.shapes = HLO_OUTER;
    add(self, entry, "outer");
    entry.shapes = HLO_SCALARS;
    add(self, entry, "scalar");
    entry.shapes = HLO_MAPPED;
    if (entry.def->operands == 2)
        add(self,
            with(self, entry, "broadcast_dimensions",
                 hlo_attr_integers(self->arena, (int64_t[]){0}, 1)),
            "mapped");
}

/* What the op's rule makes of scalars, or HLO_NO_ELEMENT if it refuses them. */
static hlo_element result_element(const hlo_op_def *def, hlo_element element)
{
    if (def->role != HLO_NO_ROLE)
        return def->role == HLO_COMPARES ? HLO_I1 : element;
    const hlo_type scalar = hlo_tensor_type(element, 0, NULL);
    const hlo_type *operands[] = {&scalar, &scalar, &scalar};
    const hlo_op op = {.def = def, .operands.count = def->operands};
    hlo_type result = scalar;
    hloref_error *error = def->infer(&(hlo_inference){&op, operands, NULL, &result});
    const hlo_element inferred = error ? HLO_NO_ELEMENT : result.element;
    hloref_error_free(error);
    return inferred;
}

static void add_variants(planner *self, hlo_suite_entry entry)
{
    const hlo_op_def *def = entry.def;
    if (def->role == HLO_CONVERTS || def->role == HLO_REINTERPRETS)
        add_conversions(self, entry);
    else if (def->role == HLO_COMPARES)
        add_comparisons(self, entry);
    else if (def->role == HLO_REDUCES_PRECISION)
        add_precisions(self, entry);
    else
        add(self, entry, NULL);
    if (def->broadcast_name)
        add_broadcasts(self, entry);
    entry.shapes = HLO_SCALARS;
    if (def->operands == 3 && is_hub(entry.element))
        add(self, entry, "scalar");
}

static unsigned classes_of(const hlo_op_def *def)
{
    /* The specification does not say what a complex remainder is, and CHLO squares no integers. */
    const unsigned left_out = def->kernel == HLO_K_REMAINDER ? HLO_COMPLEX
                              : def->kernel == HLO_K_SQUARE  ? HLO_INTEGER
                                                             : 0;
    return (def->types ? def->types : HLO_ANY_CLASS) & ~left_out;
}

static void add_op(planner *self, const hlo_op_def *def)
{
    const char *op = hlo_arena_format(
        self->arena, "%s.%s", def->dialects & HLO_STABLEHLO ? "stablehlo" : "chlo", def->name);
    for (hlo_element element = HLO_I1; element < HLO_ELEMENT_COUNT; element++) {
        const hlo_element result = result_element(def, element);
        if (is_official(element) && result && hlo_element_is(element, classes_of(def)))
            add_variants(self, (hlo_suite_entry){
                                   .def = def, .op = op, .element = element, .result = result});
    }
}

hlo_suite_entries hlo_plan_suite(hlo_arena *arena)
{
    planner self = {.arena = arena};
    for (hlo_op_table family = hlo_ops; *family; family++)
        for (const hlo_op_def *def = *family; def->name; def++)
            if ((def->dialects & (HLO_STABLEHLO | HLO_CHLO)) &&
                (def->tile || def->role == HLO_REINTERPRETS))
                add_op(&self, def);
    return self.entries;
}

static bool is_predicate(const hlo_suite_entry *entry, int operand)
{
    return operand == 0 && entry->def->role == HLO_SELECTS;
}

static int columns_of(const hlo_suite_entry *entry)
{
    return entry->def->operands - is_predicate(entry, 0);
}

hlo_fill_kind hlo_suite_fill(const hlo_suite_entry *entry)
{
    const int bits = entry->def->operands * hlo_elements[entry->element].bits;
    const int most =
        entry->def->operands == 1 ? MOST_EXHAUSTIVE_BITS : MOST_EXHAUSTIVE_BITS_OF_SEVERAL;
    return entry->shapes == HLO_SAME_SHAPES && !is_predicate(entry, 0) && bits <= most
               ? HLO_FILL_EXHAUSTIVE
               : HLO_FILL_EDGE;
}

static int64_t element_count(hlo_arena *arena, const hlo_suite_entry *entry)
{
    if (hlo_suite_fill(entry) == HLO_FILL_EXHAUSTIVE)
        return INT64_C(1) << entry->def->operands * hlo_elements[entry->element].bits;
    hlo_kernel_set kernels = {0};
    kernels.has[hlo_landmark_kernel(entry->def)] = true;
    const bool is_function = entry->def->accuracy == HLO_ROUNDED_FUNCTION &&
                             entry->def->operands == 1 && hlo_element_is(entry->element, HLO_FLOAT);
    return (hlo_edges(arena, entry->element, &kernels, columns_of(entry)).rows +
            (is_function ? RANDOM_FUNCTION_ELEMENTS : RANDOM_ELEMENTS)) |
           1;
}

/* An `operand` of -1 is the result. */
static hlo_type type_of(const hlo_suite_entry *entry, int operand, int64_t count)
{
    const hlo_element element = operand < 0                    ? entry->result
                                : is_predicate(entry, operand) ? HLO_I1
                                                               : entry->element;
    const int64_t matrix[] = {BROADCAST_ROWS, BROADCAST_COLUMNS}, column[] = {BROADCAST_ROWS, 1};
    const bool is_last = operand == entry->def->operands - 1;
    if (entry->shapes == HLO_SAME_SHAPES)
        return hlo_tensor_type(element, 1, &count);
    if (entry->shapes == HLO_SCALARS) {
        const bool is_scalar =
            operand >= 0 &&
            (is_predicate(entry, 0) ? operand == 0 : operand != (entry->def->operands == 3));
        return hlo_tensor_type(element, !is_scalar, &(int64_t){matrix[0] * matrix[1]});
    }
    if (is_last)
        return hlo_tensor_type(element, 1, &matrix[entry->shapes == HLO_OUTER]);
    return hlo_tensor_type(element, 2,
                           operand >= 0 && entry->shapes == HLO_OUTER ? column : matrix);
}

void hlo_build_suite_program(hlo_module *module, const hlo_suite_entry *entry)
{
    hlo_arena *arena = &module->arena;
    const int64_t count = entry->shapes == HLO_SAME_SHAPES ? element_count(arena, entry) : 0;
    hlo_op *exit = hlo_start_function(module, "main"), *op = hlo_op_insert_before(exit, entry->op);
    for (int i = 0; i < entry->def->operands; i++) {
        const hlo_type type = type_of(entry, i, count);
        hlo_op_add_operand(op, hlo_block_add_argument(exit->block, hlo_type_keep(module, &type)));
    }
    const hlo_type type = type_of(entry, -1, count);
    hlo_op_add_operand(exit, hlo_op_add_result(op, hlo_type_keep(module, &type)));
    op->attrs = hlo_fields_copy(arena, entry->attributes);
    hlo_apply_schema(op);
    hlo_finish_function(exit);
}
