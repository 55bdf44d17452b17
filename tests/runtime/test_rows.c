/* Each row of the op table has what the passes and the judge ask of it. */
#include <string.h>

#include "infer/size_formula.h"
#include "ir/roles.h"
#include "ops/registry.h"
#include "passes/facts.h"
#include "runtime/handles.h"
#include "tests/runtime/parts.h"
#include "tests/runtime/running.h"
#include "tests/support/suite.h"

static int faults;

static void require(bool holds, const hlo_op_def *row, const char *complaint)
{
    if (!holds)
        faults += fprintf(stderr, "%s %s\n", row->name, complaint) > 0;
}

static bool has_attribute(const hlo_op_def *row, const char *name)
{
    for (const hlo_attr_schema *entry = row->attrs; entry && entry->name; entry++)
        if (strcmp(entry->name, name) == 0)
            return true;
    return false;
}

static void check_static_form(const hlo_op_def *row)
{
    const hlo_op_def *fixed =
        hlo_op_table_find(hlo_ops, HLO_STABLEHLO, hlo_span_of(row->static_form));
    require(fixed, row, "has a static form that is no op");
    if (!fixed)
        return;
    int lacking = 0;
    for (const hlo_attr_schema *entry = fixed->attrs; entry && entry->name; entry++)
        lacking += entry->required && !has_attribute(row, entry->name);
    require(lacking <= row->operands - fixed->operands, row, "lacks operands for its static form");
    require(fixed->role == row->role, row, "has another role than its static form");
}

static void check_row(const hlo_op_def *row)
{
    const bool is_hlo = row->dialects & (HLO_ANY_HLO | HLO_CALL_TARGET);
    const bool rounds = row->accuracy != HLO_EXACT;
    const bool is_plain =
        row->tile || (row->traits & HLO_TERMINATOR) || ((row->traits & HLO_SIDE_EFFECT) && !rounds);
    require(row->infer && row->summary && row->dialects, row,
            "needs a rule, a summary and a dialect");
    require(row->role || is_plain || (!is_hlo && !rounds), row, "needs a role");
    require(row->role >= HLO_RUNS_ON_SHARDS || !(row->traits & HLO_CONTROL_FLOW), row,
            "needs a role of control flow");
    require(!row->tile || !row->eval, row, "has both `tile` and `eval`");
    require(!hlo_role_moves_elements(row->role) || !rounds, row, "cannot both move and round");
    require(!hlo_role_moves_elements(row->role) || !(row->traits & HLO_READS_VALUES) ||
                row->steering,
            row, "must say which operands steer it");
    require(!(row->traits & HLO_TAKES_SHAPE) || (row->traits & HLO_READS_VALUES), row,
            "must read the shape that it takes");
    require(!(row->traits & HLO_HAS_STATE) || (row->traits & HLO_SIDE_EFFECT), row,
            "has state, and so an effect");
    require(row->role != HLO_STRETCHES || has_attribute(row, "broadcast_dimensions"), row,
            "needs broadcast_dimensions");
    require(row->role != HLO_TRANSPOSES || has_attribute(row, "permutation"), row,
            "needs a permutation");
    require(row->error || !row->tile || row->accuracy != HLO_ROUNDED_FUNCTION, row,
            "must say what a backend's function may be off by");
    require(row->count_terms || row->role != HLO_SUMS_PRODUCTS, row, "must count its terms");
    if (row->static_form)
        check_static_form(row);
    for (unsigned dialect = 1; dialect <= HLO_CALL_TARGET; dialect *= 2)
        if (row->dialects & dialect)
            require(hlo_op_table_find(hlo_ops, dialect, hlo_span_of(row->name)) == row, row,
                    "has two rows");
}

START_TEST(rows_are_complete)
{
    faults = 0;
    for (hlo_op_table family = hlo_ops; *family; family++)
        for (const hlo_op_def *row = *family; row->name; row++)
            check_row(row);
    ck_assert_int_eq(faults, 0);
}
END_TEST

/* Sizes, on each op of the test programs. The oracle is the static result type as it is written. */

enum { NO_VALUE = -99 };
static int symbols_checked, formulas_checked;

static int64_t value_of(const hlo_size *size, const hlo_op *op)
{
    if (size->kind == HLO_SIZE_CONSTANT)
        return size->constant;
    if (size->kind == HLO_SIZE_DIMENSION)
        return hlo_operand_type(op, size->operand)->dims[size->position[0]];
    if (size->kind == HLO_SIZE_ELEMENT) {
        const hlo_value *list = hlo_ssa_constant(op->operands.items[size->operand]);
        if (!list)
            return NO_VALUE;
        int64_t offset = 0;
        for (int d = 0; d < list->rank; d++)
            offset += size->position[d] * list->strides[d];
        return hlo_load_integer(list->element, hlo_tensor_element(list, offset));
    }
    const int64_t a = value_of(size->lhs, op), b = value_of(size->rhs, op);
    if (a == NO_VALUE || b == NO_VALUE)
        return NO_VALUE;
    switch (size->kind) {
    case HLO_SIZE_SUM:
        return (int64_t)((uint64_t)a + (uint64_t)b);
    case HLO_SIZE_DIFFERENCE:
        return (int64_t)((uint64_t)a - (uint64_t)b);
    case HLO_SIZE_PRODUCT:
        return (int64_t)((uint64_t)a * (uint64_t)b);
    case HLO_SIZE_QUOTIENT:
        return a / b;
    case HLO_SIZE_CEILING_QUOTIENT:
        return a / b + (a % b > 0);
    default:
        return (a > b) == (size->kind == HLO_SIZE_GREATER) ? a : b;
    }
}

/* Symbols count from `first`, or there are none if that is -1. */
static const hlo_type *made_dynamic(hlo_module *module, const hlo_type *type, int first)
{
    hlo_type open = *type;
    for (int d = 0; d < open.rank; d++) {
        open.dims[d] = HLO_DYNAMIC;
        hlo_type_set_symbol(&open, d, first < 0 ? -1 : first + d);
    }
    return hlo_type_keep(module, &open);
}

/* The op's result types if it declares no sizes, or NULL if it then is not valid. */
static const hlo_type *infer_open(const hlo_op *op, bool on_symbols)
{
    hlo_module *module = hlo_op_module(op);
    hlo_op open = *op;
    open.results.items = HLO_NEW(&module->arena, hlo_ssa *, op->results.count);
    for (int r = 0; r < op->results.count; r++)
        open.results.items[r] = hlo_arena_copy(
            &module->arena, &(hlo_ssa){.type = made_dynamic(module, hlo_result_type(op, r), -1)},
            sizeof(hlo_ssa));
    hlo_fact *operands = hlo_written_facts(&module->arena, op->operands);
    for (int i = 0; on_symbols && i < op->operands.count; i++) {
        const bool may_hold_sizes = i && hlo_op_has(op, HLO_READS_VALUES) &&
                                    hlo_element_is(operands[i].type->element, HLO_INTEGER);
        if (!may_hold_sizes)
            operands[i] =
                (hlo_fact){.type = made_dynamic(module, operands[i].type, i * HLO_MAX_RANK)};
    }
    hlo_type *results = HLO_NEW(&module->arena, hlo_type, op->results.count);
    hloref_error *error = hlo_infer_from_facts(&module->arena, &open, operands, results);
    const bool is_valid = !error;
    hloref_error_free(error);
    return is_valid ? results : NULL;
}

static void check_formula(const hlo_op *op, int result, int d)
{
    hlo_arena *arena = &hlo_op_module(op)->arena;
    const hlo_op_def *row = hlo_row_of(op);
    const hlo_type **types = HLO_NEW(arena, const hlo_type *, op->operands.count);
    for (int i = 0; i < op->operands.count; i++)
        types[i] = hlo_operand_type(op, i);
    const hlo_sizing sizing = {arena, op, types, hlo_result_type(op, result), result};
    const hlo_size *size = row->size ? row->size(&sizing, d) : NULL;
    require(size, row, "needs a size formula, or a rule that copies the dimension");
    const int64_t value = size ? value_of(size, op) : NO_VALUE;
    require(value == NO_VALUE || value == sizing.result->dims[d], row, "has a wrong size formula");
    formulas_checked += value != NO_VALUE;
}

static bool are_static(hlo_ssas values)
{
    for (int i = 0; i < values.count; i++)
        if (!hlo_type_is_static(values.items[i]->type))
            return false;
    return true;
}

static hloref_error *check_sizes(hlo_op *op, void *data)
{
    (void)data;
    /* The shapes of these follow from their traits and links. */
    if (!op->def || op->broadcasts || hlo_op_has(op, HLO_TAKES_SHAPE) ||
        hlo_role_has_links(hlo_role_of(op)) ||
        !(op->dialect & (HLO_ANY_HLO | HLO_TENSOR_DIALECT)) || !are_static(op->operands) ||
        !are_static(op->results))
        return NULL;
    const hlo_type *on_sizes = infer_open(op, false), *on_symbols = infer_open(op, true);
    for (int r = 0; on_sizes && on_symbols && r < op->results.count; r++) {
        const hlo_type *written = hlo_result_type(op, r);
        for (int d = 0; d < written->rank; d++) {
            const int64_t symbol = hlo_type_symbol(&on_symbols[r], d);
            if (symbol >= 0)
                require(hlo_operand_type(op, (int)(symbol / HLO_MAX_RANK))
                                ->dims[symbol % HLO_MAX_RANK] == written->dims[d],
                        hlo_row_of(op), "changes a size without setting its bound");
            else if (!hlo_is_control(op) && on_sizes[r].dims[d] != HLO_DYNAMIC &&
                     on_symbols[r].dims[d] == HLO_DYNAMIC)
                check_formula(op, r, d);
            symbols_checked += symbol >= 0;
        }
    }
    return NULL;
}

static void check_module(void *data)
{
    const hlo_module *module = data;
    for (int i = 0; i < module->function_count; i++)
        hlo_walk(&module->functions[i]->body, check_sizes, NULL);
}

static void check_part(const char *path, const char *part, int first_line)
{
    hloref_module *module;
    must(hloref_module_parse(part, strlen(part), path, first_line, &module));
    must(hlo_arena_run(&module->ir->arena, check_module, module->ir));
    hloref_module_free(module);
}

START_TEST(every_size_has_a_symbol_or_a_formula)
{
    faults = 0;
    visit_parts("tests/programs/*/*.mlir", check_part);
    ck_assert_int_eq(faults, 0);
    ck_assert_int_gt(symbols_checked, 500);
    ck_assert_int_gt(formulas_checked, 30);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, rows_are_complete);
    tcase_add_test(tests, every_size_has_a_symbol_or_a_formula);
}
