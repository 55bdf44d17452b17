#include "formats/bytecode/read_bytecode.h"

#include <string.h>

#include "formats/bytecode/entry_parts.h"
#include "formats/bytecode/op_attributes.h"
#include "formats/bytecode/tables.h"
#include "ir/upgrade.h"

/* The allowance of weight: see hlo_bc_spend. */
enum { FREE_WEIGHT = 1 << 24, WEIGHT_PER_BYTE = 128 };

typedef struct {
    hlo_ssa *ssa;
    bool is_defined; /* or else `ssa` stands in for it, or is NULL */
    int64_t weight;  /* of its type */
} value;

/* A region that is being read. Its values have the numbers from `first` up. */
typedef struct frame {
    const struct frame *outer; /* NULL if it can use no value from outside */
    hlo_region *region;
    hlo_block **blocks;
    value *values;
    int first, count, defined, block_count, depth;
    bool is_past_entry; /* of this region or one around it, so a later block may dominate */
    bool is_of_module;
    int64_t *unclaimed; /* bytes of the section that no value or block has been counted for */
} frame;

/* The start of an op. */
typedef struct {
    const hlo_bc_op_kind *kind;
    unsigned parts;
    hlo_place place;
    hlo_fields attrs, properties;
} op_head;

static void read_block(hlo_bc_cursor *c, frame *f, hlo_block *block);

static int claim(hlo_bc_cursor *c, const frame *f)
{
    const int count = hlo_bc_count(c);
    if ((*f->unclaimed -= count) < 0)
        hlo_bc_fail(c, "the bytecode is damaged: it announces too many values or blocks");
    return count;
}

static value *next_value(const hlo_bc_cursor *c, frame *f)
{
    return &f->values[hlo_bc_check_index(c, (uint64_t)f->defined++, f->count, "value")];
}

static void define(value *slot, hlo_ssa *ssa)
{
    if (slot->ssa && slot->ssa != ssa)
        hlo_replace_uses(slot->ssa, ssa);
    slot->ssa = ssa;
    slot->is_defined = true;
}

static const value *read_operand(hlo_bc_cursor *c, const frame *f)
{
    const int index = hlo_bc_check_index(c, hlo_bc_number(c), f->first + f->count, "value");
    const frame *owner = f;
    while (owner && index < owner->first)
        owner = owner->outer;
    value *slot = owner ? &owner->values[index - owner->first] : NULL;
    if (!slot || (!slot->is_defined && !f->is_past_entry))
        hlo_bc_fail(c, "the value %d is undefined, or is used before its definition", index);
    if (!slot->ssa) {
        slot->ssa = HLO_NEW(c->reader->arena, hlo_ssa, 1);
        slot->ssa->type = hlo_bc_bare_type(c, HLO_OPAQUE, "none");
    }
    hlo_bc_spend(c, slot->weight);
    return slot;
}

/* They tell MLIR in which order to list the uses of values. */
static void skip_use_orders(hlo_bc_cursor *c, int value_count)
{
    for (int left = value_count > 1 ? hlo_bc_count(c) : 1; left; left--) {
        if (value_count > 1)
            hlo_bc_number(c);
        for (int uses = hlo_bc_limit_count(c, hlo_bc_flagged(c, &(bool){0})); uses; uses--)
            hlo_bc_number(c);
    }
}

/* `f` has its place among the others, and its region. */
static void read_region(hlo_bc_cursor *c, frame f)
{
    hlo_arena *arena = c->reader->arena;
    if (f.depth > HLO_MAX_NESTING)
        hlo_bc_fail_error(c, hlo_limit("regions are nested more than %d deep", HLO_MAX_NESTING));
    f.block_count = claim(c, &f);
    if (!f.block_count)
        return;
    if (f.is_of_module && f.block_count > 1)
        hlo_bc_fail(c, "a module must have one block");
    f.count = claim(c, &f);
    f.values = HLO_NEW(arena, value, f.count);
    f.blocks = HLO_NEW(arena, hlo_block *, f.block_count);
    for (int b = 0; b < f.block_count; b++)
        f.blocks[b] = f.is_of_module ? f.region->blocks[0] : hlo_region_add_block(f.region);
    for (int b = 0; b < f.block_count; b++) {
        f.is_past_entry |= b > 0;
        read_block(c, &f, f.blocks[b]);
    }
    if (f.defined != f.count)
        hlo_bc_fail(c, "the bytecode is damaged: a region has %d values, not %d", f.defined,
                    f.count);
}

/* Those of `op`, or else the one `body` of a function or a module. */
static void read_regions(hlo_bc_cursor *c, const frame *f, hlo_op *op, hlo_region *body)
{
    bool is_isolated;
    const int count = hlo_bc_limit_count(c, hlo_bc_flagged(c, &is_isolated));
    if (body && count != 1)
        hlo_bc_fail(c, "a function or a module must have one region");
    hlo_bc_cursor section;
    const bool has_section = count && is_isolated && c->reader->version >= HLO_BC_NESTED_SECTIONS;
    if (has_section)
        section = hlo_bc_section(c, &(int){0});
    for (int i = 0; i < count; i++)
        read_region(has_section ? &section : c,
                    (frame){.outer = is_isolated || body ? NULL : f,
                            .region = body ? body : hlo_op_add_region(op),
                            .first = is_isolated ? 0 : f->first + f->count,
                            .depth = f->depth + 1,
                            .is_past_entry = f->is_past_entry,
                            .is_of_module = body == &c->reader->module->globals.body,
                            .unclaimed = f->unclaimed});
    if (has_section)
        hlo_bc_expect_end(&section, "the regions of an op");
}

/* Removes an attribute that the IR keeps elsewhere, and returns it if it has the right kind. */
static const hlo_attr *take(hlo_fields *attrs, const char *name, hlo_attr_kind kind)
{
    const hlo_attr *attr = hlo_get(*attrs, name);
    hlo_remove(attrs, name);
    return attr && attr->kind == kind ? attr : NULL;
}

static void read_function(hlo_bc_cursor *c, const frame *f, op_head *head)
{
    const hlo_attr *name = take(&head->attrs, "sym_name", HLO_ATTR_STRING);
    const hlo_attr *signature = take(&head->attrs, "function_type", HLO_ATTR_TYPE);
    const hlo_attr *visibility = take(&head->attrs, "sym_visibility", HLO_ATTR_STRING);
    if (!name || !signature || signature->type->kind != HLO_FUNCTION)
        hlo_bc_fail(c, "a function needs the attributes sym_name and function_type");
    hlo_function *function = hlo_function_add(c->reader->module);
    function->place = head->place;
    function->attrs = head->attrs;
    function->arguments = signature->type->members;
    function->results = signature->type->results;
    function->is_public = !visibility || hlo_span_is(visibility->text, "public");
    if (!hlo_scope_add_function(c->reader->scope, function, name->text.text))
        hlo_bc_fail(c, "the function @%.200s is already defined", name->text.text);
    read_regions(c, f, NULL, &function->body);
}

/* Nested modules are flattened into the outermost. */
static void read_module(hlo_bc_cursor *c, const frame *f, op_head *head)
{
    hlo_bc_reader *r = c->reader;
    const hlo_attr *name = take(&head->attrs, "sym_name", HLO_ATTR_STRING);
    read_regions(c, f, NULL, &r->module->globals.body);
    r->module->name = name ? name->text.text : NULL;
    r->module->attrs = head->attrs;
    r->scope = hlo_scope_close(r->scope, r->module->name);
}

/* A splat in the file is a whole list in the IR. */
static void pay_for_lists(const hlo_bc_cursor *c, hlo_fields fields, int depth)
{
    for (int i = 0; i < fields.count; i++) {
        hlo_bc_spend(c, 8 * (int64_t)fields.items[i].value->integers.count);
        if (depth)
            pay_for_lists(c, fields.items[i].value->fields, depth - 1);
    }
}

static bool is_idle_cast(const op_head *head, const hlo_op *op)
{
    return head->kind->class == HLO_BC_CAST_OP && op->operands.count == 1 &&
           op->results.count == 1 && !op->region_count && !op->successor_count &&
           (op->operands.items[0]->op || op->operands.items[0]->block) &&
           hlo_types_equal(hlo_operand_type(op, 0), hlo_result_type(op, 0));
}

static void read_plain_op(hlo_bc_cursor *c, frame *f, hlo_block *block, const op_head *head)
{
    hlo_bc_reader *r = c->reader;
    const bool leaves_function = head->kind->class == HLO_BC_RETURN_OP && !block->region->op;
    hlo_op *op =
        hlo_op_append(block, leaves_function ? "func.return" : head->kind->modern, head->place);
    op->attrs = head->attrs;
    const int first_result = f->defined;
    for (int left = head->parts & HLO_BC_HAS_RESULTS ? hlo_bc_count(c) : 0; left; left--) {
        const hlo_bc_entry *type = hlo_bc_type_entry(c, hlo_bc_number(c));
        next_value(c, f)->weight = type->weight;
        hlo_op_add_result(op, type->type);
    }
    for (int left = head->parts & HLO_BC_HAS_OPERANDS ? hlo_bc_count(c) : 0; left; left--)
        hlo_op_add_operand(op, read_operand(c, f)->ssa);
    for (int left = head->parts & HLO_BC_HAS_SUCCESSORS ? hlo_bc_count(c) : 0; left; left--)
        HLO_APPEND(r->arena, op->successors, op->successor_count,
                   f->blocks[hlo_bc_check_index(c, hlo_bc_number(c),
                                                f->is_of_module ? 0 : f->block_count, "block")]);
    if (head->parts & HLO_BC_HAS_USE_ORDERS)
        skip_use_orders(c, op->results.count);
    if (head->parts & HLO_BC_HAS_REGIONS)
        read_regions(c, f, op, NULL);

    if (is_idle_cast(head, op)) {
        define(&f->values[first_result], op->operands.items[0]);
        hlo_op_remove(op);
        return;
    }
    for (int i = 0; i < op->results.count; i++)
        define(&f->values[first_result + i], op->results.items[i]);
    if (op->def)
        hlo_upgrade_op(op, hlo_span_of(head->kind->versioned ? op->def->name : head->kind->written),
                       head->properties);
    pay_for_lists(c, op->attrs, 2);
    if (f->is_of_module)
        hlo_scope_add_op(r->scope, op);
}

static void read_op(hlo_bc_cursor *c, frame *f, hlo_block *block)
{
    hlo_bc_reader *r = c->reader;
    op_head head = {.place.offset = (size_t)(c->at - r->file)};
    head.kind = hlo_bc_read_op_kind(c);
    head.parts = hlo_bc_byte(c);
    head.place.location = hlo_bc_location(c);
    if (head.kind->class == HLO_BC_MODULE_OP)
        r->scope = hlo_scope_open(r->scope);
    head.attrs = hlo_bc_read_op_attributes(c, head.kind, head.parts, &head.properties);
    if (head.kind->class != HLO_BC_MODULE_OP && head.kind->class != HLO_BC_FUNCTION_OP) {
        read_plain_op(c, f, block, &head);
        return;
    }
    if (!f->is_of_module)
        hlo_bc_refuse(c, "%s is not supported within another op", head.kind->written);
    if ((head.parts & ~(unsigned)(HLO_BC_HAS_ATTRIBUTES | HLO_BC_HAS_PROPERTIES)) !=
        HLO_BC_HAS_REGIONS)
        hlo_bc_fail(c, "%s must have a region, and no operands or results", head.kind->written);
    (head.kind->class == HLO_BC_MODULE_OP ? read_module : read_function)(c, f, &head);
}

static void read_arguments(hlo_bc_cursor *c, frame *f, hlo_block *block)
{
    const int version = c->reader->version, count = hlo_bc_count(c);
    if (f->is_of_module)
        hlo_bc_fail(c, "a module cannot have arguments");
    for (int i = 0; i < count; i++) {
        bool has_location = true;
        const hlo_bc_entry *type = hlo_bc_type_entry(c, version >= HLO_BC_OPTIONAL_LOCATIONS
                                                            ? hlo_bc_flagged(c, &has_location)
                                                            : hlo_bc_number(c));
        hlo_ssa *argument = hlo_block_add_argument(block, type->type);
        argument->location = has_location ? hlo_bc_location(c) : NULL;
        const char *label = block->region->op ? NULL : hlo_argument_label(argument);
        hlo_bc_spend(c, label ? (int64_t)strlen(label) : 0);
        value *slot = next_value(c, f);
        slot->weight = type->weight;
        define(slot, argument);
    }
    if (version >= HLO_BC_USE_ORDERS && hlo_bc_byte(c))
        skip_use_orders(c, count);
}

static void read_block(hlo_bc_cursor *c, frame *f, hlo_block *block)
{
    bool has_arguments;
    const int count = hlo_bc_limit_count(c, hlo_bc_flagged(c, &has_arguments));
    if (has_arguments)
        read_arguments(c, f, block);
    for (int i = 0; i < count; i++)
        read_op(c, f, block);
}

bool hlo_is_bytecode(hlo_span content)
{
    const size_t length = strlen(HLO_BC_MAGIC);
    return content.length >= length && memcmp(content.text, HLO_BC_MAGIC, length) == 0;
}

void hlo_read_bytecode_within(hlo_module *module, char *file, size_t offset, size_t size)
{
    hlo_bc_reader reader = {.module = module,
                            .arena = &module->arena,
                            .file = file,
                            .start = file + offset,
                            .scope = hlo_scope_of_file(module),
                            .allowance = FREE_WEIGHT + WEIGHT_PER_BYTE * (int64_t)size};
    hlo_bc_cursor ops =
        hlo_bc_read_tables((hlo_bc_cursor){&reader, file + offset, file + offset + size});
    int64_t unclaimed = ops.end - ops.at;
    frame top = {.blocks = module->globals.body.blocks,
                 .values = HLO_NEW(reader.arena, value, 1),
                 .region = &module->globals.body,
                 .is_of_module = true,
                 .unclaimed = &unclaimed};
    read_block(&ops, &top, module->globals.body.blocks[0]);
    hlo_bc_expect_end(&ops, "the last op");
    hlo_scope_flatten(reader.scope);
}

void hlo_read_bytecode(hlo_module *module, char *bytes, size_t size)
{
    hlo_read_bytecode_within(module, bytes, 0, size);
}
