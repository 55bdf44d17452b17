/* The tensor, memref and bufferization dialects. */

#include "formats/mlir_text/attribute_parser.h"
#include "formats/mlir_text/dialects/building.h"
#include "formats/mlir_text/literal_parser.h"
#include "formats/mlir_text/op_syntax.h"
#include "formats/mlir_text/syntax_printer.h"
#include "formats/mlir_text/type_parser.h"
#include "infer/dialects/subtensor_rules.h"

/* Reads "{attributes} : T", the type of one operand. */
static const hlo_type *parse_type_of(hlo_parser *p, hlo_op *op, int operand)
{
    hlo_parse_optional_dict(p, &op->attrs);
    hlo_expect(p, ":");
    const hlo_type *type = hlo_parse_type(p);
    hlo_match_operand_type(p, op, operand, type);
    return type;
}

static const hlo_type *with_kind(hlo_parser *p, const hlo_type *type, hlo_type_kind kind)
{
    hlo_type other = {.kind = kind};
    hlo_type_copy_element(&other, type);
    if (kind != HLO_SCALAR)
        hlo_type_copy_shape(&other, type);
    return hlo_type_keep(p->module, &other);
}

/* Also rank. Until 2020 the dimension was a literal. */
static void parse_dim(hlo_parser *p, hlo_op *op)
{
    if (hlo_accept(p, ","))
        hlo_op_add_operand(op, *p->at == '%' ? hlo_parse_use(p)
                                             : hlo_emit_index(op, hlo_parse_integer(p)));
    parse_type_of(p, op, 0);
    hlo_op_add_result(op, hlo_scalar_type(p, HLO_INDEX));
}

/* In 2020 the elements stood in parentheses. */
static void parse_elements(hlo_parser *p, hlo_op *op)
{
    hlo_parse_syntax(p, op, *p->at == '(' ? "( %* )" : "%*");
}

static bool print_elements(hlo_writer *w, const hlo_op *op)
{
    return hlo_write_syntax(w, op, "%*");
}

static void parse_load(hlo_parser *p, hlo_op *op)
{
    hlo_op_add_result(op, with_kind(p, parse_type_of(p, op, 0), HLO_SCALAR));
}

static void parse_store(hlo_parser *p, hlo_op *op)
{
    const hlo_type *type = parse_type_of(p, op, 1);
    if (op->def->results)
        hlo_op_add_result(op, type);
}

/* Reads "[1, %a]", and returns the number of operands that it adds. */
static int parse_mixed_list(hlo_parser *p, hlo_op *op, const char *name)
{
    const int first = op->operands.count;
    hlo_attr *attr = hlo_attr_create(p->arena, HLO_ATTR_INTEGERS);
    hlo_integers *list = &attr->integers;
    hlo_expect(p, "[");
    while (hlo_more(p, list->count, "]")) {
        const bool is_operand = *p->at == '%';
        if (is_operand)
            hlo_op_add_operand(op, hlo_parse_use(p));
        HLO_APPEND(p->arena, list->items, list->count,
                   is_operand ? HLO_FROM_OPERAND : hlo_parse_integer(p));
    }
    hlo_set(p->arena, &op->attrs, name, attr);
    return op->operands.count - first;
}

/* linalg.init_tensor also listed the sizes that its type gives. */
static void parse_allocation(hlo_parser *p, hlo_op *op)
{
    if (*p->at == '[') {
        parse_mixed_list(p, op, "static_sizes");
        hlo_remove(&op->attrs, "static_sizes");
    } else {
        hlo_parse_syntax(p, op, "( %* )");
    }
    if (op->dialect == HLO_MEMREF_DIALECT)
        hlo_set_segments(p, op, (int64_t[]){op->operands.count, 0}, 2);
}

static void parse_generate(hlo_parser *p, hlo_op *op)
{
    hlo_parse_body(p, op, (hlo_arguments){0}, "tensor.yield");
}

static void parse_subtensor(hlo_parser *p, hlo_op *op)
{
    const int tensors = op->operands.count;
    int64_t segments[] = {1, 1, 0, 0, 0};
    for (int i = 0; i < 3; i++)
        segments[tensors + i] = parse_mixed_list(p, op, op->def->attrs[i].name);
    hlo_set_segments(p, op, segments, tensors + 3);
    parse_type_of(p, op, 0);
    hlo_expect(p, tensors == 1 ? "to" : "into");
    hlo_op_add_result(op, hlo_parse_type(p));
}

static void parse_pad(hlo_parser *p, hlo_op *op)
{
    hlo_accept(p, "nofold");
    hlo_expect(p, "low");
    const int low = parse_mixed_list(p, op, "static_low");
    hlo_expect(p, "high");
    const int high = parse_mixed_list(p, op, "static_high");
    hlo_set_segments(p, op, (int64_t[]){1, low, high}, 3);
    parse_generate(p, op);
    parse_type_of(p, op, 0);
    hlo_expect(p, "to");
    hlo_op_add_result(op, hlo_parse_type(p));
}

static void parse_reassociation(hlo_parser *p, hlo_op *op)
{
    if (hlo_accept(p, "output_shape"))
        parse_mixed_list(p, op, "static_output_shape");
    parse_type_of(p, op, 0);
    hlo_expect(p, "into");
    hlo_op_add_result(op, hlo_parse_type(p));
}

static void parse_memref_copy(hlo_parser *p, hlo_op *op)
{
    parse_type_of(p, op, 0);
    hlo_expect(p, "to");
    hlo_match_operand_type(p, op, 1, hlo_parse_type(p));
}

/* ": A to B", or until 2024 only the memref's type. */
static void parse_bufferization(hlo_parser *p, hlo_op *op, bool gives_tensor)
{
    while (hlo_accept(p, "restrict") || hlo_accept(p, "writable") || hlo_accept(p, "read_only"))
        continue;
    hlo_parse_optional_dict(p, &op->attrs);
    hlo_expect(p, ":");
    const hlo_type *operand = hlo_parse_type(p), *result = operand;
    if (hlo_accept(p, "to"))
        result = hlo_parse_type(p);
    else if (gives_tensor)
        result = with_kind(p, operand, HLO_TENSOR);
    else
        operand = with_kind(p, result, HLO_TENSOR);
    hlo_match_operand_type(p, op, 0, operand);
    hlo_op_add_result(op, result);
}

static void parse_to_tensor(hlo_parser *p, hlo_op *op)
{
    parse_bufferization(p, op, true);
}

static void parse_to_buffer(hlo_parser *p, hlo_op *op)
{
    parse_bufferization(p, op, false);
}

/* ["private"] [constant] @name : T [= dense<...> | = uninitialized] */
static void parse_global(hlo_parser *p, hlo_op *op)
{
    if (*p->at == '"')
        hlo_set(p->arena, &op->attrs, "sym_visibility", hlo_parse_bare_string(p));
    if (hlo_accept(p, "constant"))
        hlo_set(p->arena, &op->attrs, "constant", hlo_attr_create(p->arena, HLO_ATTR_UNIT));
    hlo_attr *name = hlo_attr_create(p->arena, HLO_ATTR_STRING);
    name->text = hlo_parse_symbol_name(p);
    hlo_set(p->arena, &op->attrs, "sym_name", name);
    hlo_expect(p, ":");
    hlo_attr *type = hlo_attr_create(p->arena, HLO_ATTR_TYPE);
    type->type = hlo_parse_type(p);
    hlo_set(p->arena, &op->attrs, "type", type);
    if (hlo_accept(p, "="))
        hlo_set(p->arena, &op->attrs, "initial_value",
                hlo_accept(p, "uninitialized")
                    ? hlo_attr_create(p->arena, HLO_ATTR_UNIT)
                    : hlo_parse_dense_of(p, with_kind(p, type->type, HLO_TENSOR)));
}

const hlo_syntax_hook hlo_dim_syntax = {.parse = parse_dim};
const hlo_syntax_hook hlo_from_elements_syntax = {.parse = parse_elements, .print = print_elements};
const hlo_syntax_hook hlo_load_syntax = {.parse = parse_load};
const hlo_syntax_hook hlo_store_syntax = {.parse = parse_store};
const hlo_syntax_hook hlo_allocation_syntax = {.parse = parse_allocation};
const hlo_syntax_hook hlo_generate_syntax = {.parse = parse_generate};
const hlo_syntax_hook hlo_subtensor_syntax = {.parse = parse_subtensor};
const hlo_syntax_hook hlo_tensor_pad_syntax = {.parse = parse_pad};
const hlo_syntax_hook hlo_reassociation_syntax = {.parse = parse_reassociation};
const hlo_syntax_hook hlo_memref_copy_syntax = {.parse = parse_memref_copy};
const hlo_syntax_hook hlo_to_tensor_syntax = {.parse = parse_to_tensor};
const hlo_syntax_hook hlo_to_buffer_syntax = {.parse = parse_to_buffer};
const hlo_syntax_hook hlo_global_syntax = {.parse = parse_global};
