#include "formats/bytecode/write_artifact.h"

#include "formats/bytecode/op_encoding.h"
#include "formats/bytecode/vhlo.h"

typedef struct {
    hlo_bc_encoder e;
    const hlo_module *module;
    FILE *stream;
    uint64_t *numbers; /* of the function's values, by slot */
} writer;

static int container_version(int target)
{
    return target >= HLO_VHLO(0, 15)   ? HLO_BC_NATIVE_SEGMENTS
           : target >= HLO_VHLO(0, 14) ? HLO_BC_OPTIONAL_LOCATIONS
           : target >= HLO_VHLO(0, 12) ? HLO_BC_USE_ORDERS
           : target >= HLO_VHLO(0, 10) ? HLO_BC_DIALECT_VERSIONS
                                       : 0;
}

/* An op up to its results. `parts` are those that will follow. */
static void put_head(hlo_bc_encoder *e, hlo_bc_buffer *b, hlo_bc_encoded_op op,
                     const hlo_location *location, unsigned parts)
{
    hlo_bc_buffer properties = {.arena = &e->arena};
    for (int i = 0; i < op.own.count; i++) {
        if (e->version >= HLO_BC_PROPERTIES)
            hlo_bc_put(&properties, (uint64_t)op.own.items[i].value);
        else
            HLO_APPEND(&e->arena, op.others.items, op.others.count, op.own.items[i]);
    }
    parts |= (op.others.count ? HLO_BC_HAS_ATTRIBUTES : 0U) |
             (properties.size ? HLO_BC_HAS_PROPERTIES : 0U);
    hlo_bc_put(b, (uint64_t)op.name);
    hlo_bc_put_bytes(b, &(unsigned char){(unsigned char)parts}, 1);
    hlo_bc_put(b, (uint64_t)hlo_bc_encode_location(e, hlo_location_name(location), location));
    if (op.others.count)
        hlo_bc_put(b, (uint64_t)hlo_bc_encode_dict(e, op.others));
    if (properties.size)
        hlo_bc_put(b, (uint64_t)hlo_bc_add(&e->properties, 0, &properties));
}

static void put_region(writer *w, hlo_bc_buffer *b, const hlo_region *region, uint64_t first);

/* `first` is the first number that no value around it has. */
static void put_op(writer *w, hlo_bc_buffer *b, const hlo_op *op, uint64_t first)
{
    hlo_bc_encoder *e = &w->e;
    put_head(e, b, hlo_bc_encode_op(e, op), op->place.location,
             (op->results.count ? HLO_BC_HAS_RESULTS : 0U) |
                 (op->operands.count ? HLO_BC_HAS_OPERANDS : 0U) |
                 (op->region_count ? HLO_BC_HAS_REGIONS : 0U));
    if (op->results.count)
        hlo_bc_put(b, (uint64_t)op->results.count);
    for (int i = 0; i < op->results.count; i++)
        hlo_bc_put(b, (uint64_t)hlo_bc_encode_type(e, hlo_result_type(op, i)));
    if (op->operands.count)
        hlo_bc_put(b, (uint64_t)op->operands.count);
    for (int i = 0; i < op->operands.count; i++)
        hlo_bc_put(b, w->numbers[op->operands.items[i]->slot]);
    if (op->region_count)
        hlo_bc_put_flagged(b, (uint64_t)op->region_count, false);
    for (int r = 0; r < op->region_count; r++)
        put_region(w, b, op->regions[r], first);
}

static void put_arguments(hlo_bc_encoder *e, hlo_bc_buffer *b, hlo_ssas arguments)
{
    hlo_bc_put(b, (uint64_t)arguments.count);
    for (int i = 0; i < arguments.count; i++) {
        const hlo_ssa *argument = arguments.items[i];
        const uint64_t type = (uint64_t)hlo_bc_encode_type(e, argument->type);
        if (e->version >= HLO_BC_OPTIONAL_LOCATIONS)
            hlo_bc_put_flagged(b, type, true);
        else
            hlo_bc_put(b, type);
        hlo_bc_put(b, (uint64_t)hlo_bc_encode_location(e, hlo_argument_label(argument), NULL));
    }
    if (e->version >= HLO_BC_USE_ORDERS)
        hlo_bc_put_bytes(b, "", 1);
}

static uint64_t number_values(const writer *w, hlo_ssas values, uint64_t next)
{
    for (int i = 0; i < values.count; i++)
        w->numbers[values.items[i]->slot] = next++;
    return next;
}

static void put_region(writer *w, hlo_bc_buffer *b, const hlo_region *region, uint64_t first)
{
    if (region->block_count > 1)
        hlo_bc_cannot_write(
            &w->e, hlo_unsupported("a portable artifact cannot hold a region of several blocks"));
    hlo_bc_put(b, (uint64_t)region->block_count);
    if (!region->block_count)
        return;
    const hlo_block *block = region->blocks[0];
    uint64_t next = number_values(w, block->arguments, first), op_count = 0;
    for (const hlo_op *op = block->first; op; op = op->next, op_count++)
        next = number_values(w, op->results, next);
    hlo_bc_put(b, next - first);
    hlo_bc_put_flagged(b, op_count, block->arguments.count);
    if (block->arguments.count)
        put_arguments(&w->e, b, block->arguments);
    for (const hlo_op *op = block->first; op; op = op->next)
        put_op(w, b, op, next);
}

/* The one region of a function or a module. */
static void put_isolated(const hlo_bc_encoder *e, hlo_bc_buffer *b, const hlo_bc_buffer *region)
{
    hlo_bc_put_flagged(b, 1, true);
    if (e->version >= HLO_BC_NESTED_SECTIONS)
        hlo_bc_put_section(b, HLO_BC_IR_SECTION, region);
    else
        hlo_bc_put_bytes(b, region->bytes, (size_t)region->size);
}

static void put_function(writer *w, hlo_bc_buffer *b, const hlo_function *function)
{
    hlo_bc_encoder *e = &w->e;
    put_head(e, b, hlo_bc_encode_function(e, function), function->place.location,
             HLO_BC_HAS_REGIONS);
    w->numbers = HLO_NEW(&e->arena, uint64_t, function->slot_count);
    hlo_bc_buffer body = {.arena = &e->arena};
    put_region(w, &body, &function->body, 0);
    put_isolated(e, b, &body);
}

/* MLIR also finds a module's name among its other attributes. */
static hlo_bc_encoded_op encode_module(hlo_bc_encoder *e, const hlo_module *module)
{
    hlo_bc_encoded_op op = {
        .name = hlo_bc_add_text(e, &e->op_names, HLO_BC_BUILTIN, hlo_span_of("module"))};
    hlo_fields attrs = hlo_fields_copy(&e->arena, module->attrs);
    if (module->name)
        hlo_set(&e->arena, &attrs, "sym_name",
                hlo_attr_text(&e->arena, HLO_ATTR_STRING, module->name));
    for (int i = 0; i < attrs.count; i++) {
        const hlo_field field = attrs.items[i];
        HLO_APPEND(&e->arena, op.others.items, op.others.count,
                   (hlo_bc_named){field.name, hlo_bc_encode_builtin(e, field.name, field.value)});
    }
    return op;
}

static void write_module(void *data)
{
    writer *w = data;
    hlo_bc_encoder *e = &w->e;
    const hlo_module *module = w->module;
    e->op = module->globals.body.blocks[0]->first;
    if (e->op)
        hlo_bc_cannot_write(
            e, hlo_unsupported("a portable artifact holds only functions of StableHLO"));
    hlo_bc_buffer ops = {.arena = &e->arena};
    hlo_bc_put_flagged(&ops, 1, false);
    put_head(e, &ops, encode_module(e, module), NULL, HLO_BC_HAS_REGIONS);

    hlo_bc_buffer body = hlo_bc_start(e, 1);
    hlo_bc_put(&body, 0);
    hlo_bc_put_flagged(&body, (uint64_t)module->function_count, false);
    for (int i = 0; i < module->function_count; i++)
        put_function(w, &body, module->functions[i]);
    put_isolated(e, &ops, &body);
    hlo_bc_write_file(e, &ops, w->stream);
}

hloref_error *hlo_write_artifact(const hlo_module *module, const char *version, FILE *stream)
{
    enum { LAST_BEFORE_ONE = HLO_VHLO(0, 20) };
    int target;
    if (!hlo_vhlo_parse_version(version, &target) || target < HLO_VHLO_OLDEST ||
        (target > LAST_BEFORE_ONE && target < HLO_VHLO(1, 0)))
        return hlo_invalid("'%.40s' is no version of StableHLO, such as %s or %s", version,
                           HLO_VHLO_TEXT(HLO_VHLO_OLDEST), HLO_VHLO_TEXT(HLO_VHLO_NEWEST));
    if (target > HLO_VHLO_NEWEST)
        return hlo_unsupported("hloref cannot write StableHLO %s: it knows the versions up to %s",
                               version, HLO_VHLO_TEXT(HLO_VHLO_NEWEST));
    writer w = {{.target = target, .version = container_version(target)}, module, .stream = stream};
    hloref_error *error = hlo_arena_run(&w.e.arena, write_module, &w);
    hlo_arena_free(&w.e.arena);
    return error;
}
