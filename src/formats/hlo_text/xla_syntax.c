#include "formats/hlo_text/xla_syntax.h"

#include <string.h>

#include "formats/hlo_text/xla_metadata.h"

int hlo_xla_find_attribute(hlo_xla_attributes attributes, hlo_span name)
{
    for (int i = 0; i < attributes.count; i++)
        if (attributes.items[i].name.length == name.length &&
            memcmp(attributes.items[i].name.text, name.text, name.length) == 0)
            return i;
    return -1;
}

/* A literal follows its shape, and the axes of a group their mesh, after a space. */
static hlo_span skip_attribute_value(hlo_parser *p, hlo_span name)
{
    const char *start = p->at;
    const bool has_mesh = hlo_span_is(name, "replica_groups") && hlo_peek_word(p).length;
    hlo_xla_skip_value(p);
    if (hlo_span_is(name, "literal") || (has_mesh && *p->at == '{'))
        hlo_xla_skip_value(p);
    return hlo_span_since(p, start);
}

/* Metadata becomes the location of `place`, unless that is NULL. */
static hlo_xla_attributes parse_attributes(hlo_parser *p, const hlo_xla_frames *frames,
                                           hlo_place *place)
{
    hlo_xla_attributes list = {0};
    while (hlo_accept(p, ",")) {
        const hlo_span name = hlo_xla_parse_name(p);
        hlo_expect(p, "=");
        if (place && hlo_span_is(name, "metadata")) {
            place->location = hlo_xla_parse_metadata(p, frames);
            continue;
        }
        if (hlo_xla_find_attribute(list, name) >= 0)
            hlo_fail(p, name.text, "the attribute '%.*s' is given twice", HLO_SPAN(name));
        if (list.count == HLO_XLA_MOST_ATTRIBUTES)
            hlo_fail_with(p, HLOREF_LIMIT, name.text, "there are over %d attributes", list.count);
        HLO_APPEND(p->arena, list.items, list.count,
                   (hlo_xla_attribute){name, skip_attribute_value(p, name)});
    }
    return list;
}

static bool shapes_agree(const hlo_xla_shape *a, const hlo_xla_shape *b)
{
    bool agree = a->leaves.count == b->leaves.count;
    for (int i = 0; agree && i < a->leaves.count; i++)
        agree = hlo_types_compatible(a->leaves.items[i]->type, b->leaves.items[i]->type);
    return agree;
}

static void parse_operands(hlo_parser *p, hlo_xla_computation *computation,
                           hlo_xla_instruction *self, const hlo_names *defined);

static hlo_xla_instruction *start_instruction(hlo_parser *p)
{
    hlo_xla_instruction *self = HLO_NEW(p->arena, hlo_xla_instruction, 1);
    self->place = hlo_current_place(p);
    self->number = -1;
    return self;
}

static void add_instruction(hlo_parser *p, hlo_xla_computation *computation,
                            hlo_xla_instruction *self)
{
    self->index = computation->instruction_count;
    computation->parameter_count += self->number >= 0;
    HLO_APPEND(p->arena, computation->instructions, computation->instruction_count, self);
}

/* A name, or an instruction that has neither a name nor attributes. */
static const hlo_xla_instruction *parse_operand(hlo_parser *p, hlo_xla_computation *computation,
                                                const hlo_names *defined)
{
    const hlo_xla_shape *shape = hlo_xla_peek_shape(p) ? hlo_xla_parse_shape(p) : NULL;
    const hlo_span name = hlo_xla_parse_name(p);
    if (*p->at == '(') {
        hlo_xla_instruction *nested = start_instruction(p);
        nested->name = nested->opcode = name;
        nested->shape = shape;
        hlo_nest(p);
        parse_operands(p, computation, nested, defined);
        hlo_unnest(p);
        add_instruction(p, computation, nested);
        return nested;
    }
    const hlo_xla_instruction *operand = hlo_names_get(defined, name);
    if (!operand)
        hlo_fail(p, name.text, "the operand '%.*s' is not defined above", HLO_SPAN(name));
    if (shape && operand->shape && !shapes_agree(shape, operand->shape))
        hlo_fail(p, name.text, "the operand '%.*s' was defined with another shape", HLO_SPAN(name));
    return operand;
}

static void parse_operands(hlo_parser *p, hlo_xla_computation *computation,
                           hlo_xla_instruction *self, const hlo_names *defined)
{
    const bool is_parameter = hlo_span_is(self->opcode, "parameter");
    hlo_expect(p, "(");
    if (!is_parameter && !hlo_span_is(self->opcode, "constant")) {
        while (hlo_more(p, self->operand_count, ")"))
            HLO_APPEND(p->arena, self->operands, self->operand_count,
                       parse_operand(p, computation, defined));
        return;
    }
    if (!self->shape)
        hlo_fail(p, self->opcode.text, "a %.*s needs a shape", HLO_SPAN(self->opcode));
    if (is_parameter) {
        if (!hlo_is_digit(*p->at))
            hlo_fail_expected(p, "the parameter's number");
        self->number = hlo_xla_parse_decimal(p);
    } else {
        self->literal = HLO_NEW(p->arena, hlo_value *, self->shape->leaves.count);
        hlo_xla_parse_literal(p, self->shape, self->literal);
    }
    hlo_expect(p, ")");
}

static void parse_instruction(hlo_parser *p, hlo_xla_computation *computation, hlo_names *defined,
                              const hlo_xla_frames *frames)
{
    hlo_xla_instruction *self = start_instruction(p);
    if (hlo_xla_accept_keyword(p, "ROOT")) {
        if (computation->root)
            hlo_fail(p, p->at, "a computation can have only one ROOT");
        computation->root = self;
    }
    self->name = hlo_xla_parse_name(p);
    if (hlo_names_get(defined, self->name))
        hlo_fail(p, self->name.text, "'%.*s' is already defined", HLO_SPAN(self->name));
    hlo_expect(p, "=");
    self->shape = hlo_xla_peek_shape(p) ? hlo_xla_parse_shape(p) : NULL;
    self->opcode = hlo_xla_parse_name(p);
    parse_operands(p, computation, self, defined);
    self->attributes = parse_attributes(p, frames, &self->place);
    hlo_names_set(defined, p->arena, self->name, self);
    add_instruction(p, computation, self);
}

static void order_parameters(hlo_parser *p, hlo_xla_computation *self)
{
    self->parameters = HLO_NEW(p->arena, const hlo_xla_instruction *, self->parameter_count);
    for (int i = 0; i < self->instruction_count; i++) {
        const hlo_xla_instruction *parameter = self->instructions[i];
        if (parameter->number < 0)
            continue;
        if (parameter->number >= self->parameter_count || self->parameters[parameter->number])
            hlo_fail(p, parameter->opcode.text,
                     "the parameters must have each of the numbers from 0 to %d once",
                     self->parameter_count - 1);
        self->parameters[parameter->number] = parameter;
    }
}

/* The signature says nothing that the parameters and the root do not. */
static void skip_signature(hlo_parser *p)
{
    if (!hlo_accept(p, "("))
        return;
    for (int i = 0; hlo_more(p, i, ")"); i = 1) {
        hlo_xla_parse_name(p);
        hlo_expect(p, ":");
        hlo_xla_parse_shape(p);
    }
    hlo_expect(p, "->");
    hlo_xla_parse_shape(p);
}

static void parse_computation(hlo_parser *p, hlo_xla_module *module, const hlo_xla_frames *frames)
{
    hlo_xla_computation *self = HLO_NEW(p->arena, hlo_xla_computation, 1);
    self->place = hlo_current_place(p);
    self->index = module->computation_count;
    if (hlo_span_is(hlo_xla_peek_name(p), "HloModule"))
        hlo_xla_refuse(p, p->at, "a file with several modules is not supported; split it here");
    if (hlo_xla_accept_keyword(p, "ENTRY")) {
        if (module->entry)
            hlo_fail(p, p->at, "a module can have only one ENTRY");
        module->entry = self;
    }
    self->name = hlo_xla_parse_name(p);
    if (hlo_names_get(&module->computations_by_name, self->name))
        hlo_fail(p, self->name.text, "'%.*s' is already defined", HLO_SPAN(self->name));
    skip_signature(p);
    hlo_names defined = {0};
    hlo_expect(p, "{");
    do
        parse_instruction(p, self, &defined, frames);
    while (!hlo_accept(p, "}"));
    parse_attributes(p, frames, NULL);
    if (!self->root)
        self->root = self->instructions[self->instruction_count - 1];
    order_parameters(p, self);
    hlo_names_set(&module->computations_by_name, p->arena, self->name, self);
    HLO_APPEND(p->arena, module->computations, module->computation_count, self);
}

const hlo_xla_module *hlo_xla_parse_module(hlo_parser *p)
{
    hlo_xla_module *module = HLO_NEW(p->arena, hlo_xla_module, 1);
    if (hlo_xla_accept_keyword(p, "HloModule")) {
        module->name = hlo_xla_parse_name(p);
        hlo_accept(p, ":");
        module->attributes = parse_attributes(p, NULL, NULL);
    }
    const hlo_xla_frames frames = hlo_xla_parse_frames(p);
    do
        parse_computation(p, module, &frames);
    while (*p->at);
    if (!module->entry)
        module->entry = module->computations[module->computation_count - 1];
    return module;
}
