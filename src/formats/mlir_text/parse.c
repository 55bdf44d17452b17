/* Reads the top level of a file: modules, functions, aliases and resources. */
#include "formats/mlir_text/parse.h"

#include <string.h>

#include "formats/mlir_text/attribute_parser.h"
#include "formats/mlir_text/file_kind.h"
#include "formats/mlir_text/hexadecimal.h"
#include "formats/mlir_text/literal_parser.h"
#include "formats/mlir_text/location_parser.h"
#include "formats/mlir_text/op_parser.h"
#include "formats/mlir_text/type_parser.h"
#include "ir/scopes.h"

typedef enum { NOT_THIS_OP, OWN_FORM, GENERIC_FORM } op_form;

/* Accepts any of an op's names, which end with NULL, in either form. */
static op_form accept_op(hlo_parser *p, const char *const names[])
{
    const char *start = p->previous_end;
    const bool quoted = *p->at == '"';
    const hlo_span written = quoted ? hlo_parse_raw_string(p) : hlo_peek_word(p);
    for (; *names; names++) {
        if (hlo_span_is(written, *names)) {
            hlo_move_to(p, written.text + written.length + quoted);
            return quoted ? GENERIC_FORM : OWN_FORM;
        }
    }
    hlo_move_to(p, start);
    return NOT_THIS_OP;
}

static void expect_tokens(hlo_parser *p, const char *tokens)
{
    for (; *tokens; tokens++)
        hlo_expect(p, (char[]){*tokens, '\0'});
}

static void parse_generic_head(hlo_parser *p, hlo_fields *attrs)
{
    expect_tokens(p, "()");
    if (hlo_accept(p, "<")) {
        hlo_parse_optional_dict(p, attrs);
        hlo_expect(p, ">");
    }
    hlo_expect(p, "(");
}

static void parse_generic_tail(hlo_parser *p, hlo_fields *attrs)
{
    hlo_expect(p, ")");
    hlo_parse_optional_dict(p, attrs);
    expect_tokens(p, ":()->()");
}

/* Removes an attribute that the IR keeps elsewhere, and returns it if it has the right kind. */
static const hlo_attr *take(hlo_fields *attrs, const char *name, hlo_attr_kind kind)
{
    const hlo_attr *attr = hlo_get(*attrs, name);
    hlo_remove(attrs, name);
    return attr && attr->kind == kind ? attr : NULL;
}

/* Reads "(%a: T {attrs}, ...)", where the names may be left out, and keeps the attributes. */
static hlo_types parse_parameters(hlo_parser *p, hlo_function *function, const char *attrs_name,
                                  hlo_arguments *named)
{
    hlo_types types = {0};
    hlo_attr *dicts = hlo_attr_create(p->arena, HLO_ATTR_ARRAY);
    hlo_expect(p, "(");
    while (hlo_more(p, types.count, ")")) {
        const bool has_name = named && (types.count ? named->count > 0 : *p->at == '%');
        if (has_name)
            HLO_APPEND(p->arena, named->items, named->count, hlo_parse_argument(p));
        HLO_APPEND(p->arena, types.items, types.count,
                   has_name ? named->items[types.count].type : hlo_parse_type(p));

        hlo_attr *dict = hlo_attr_create(p->arena, HLO_ATTR_DICT);
        hlo_parse_optional_dict(p, &dict->fields);
        const hlo_location *location = hlo_parse_optional_location(p);
        if (has_name && location)
            named->items[named->count - 1].location = location;
        HLO_APPEND(p->arena, dicts->fields.items, dicts->fields.count, (hlo_field){"", dict});
        if (dict->fields.count)
            hlo_set(p->arena, &function->attrs, attrs_name, dicts);
    }
    return types;
}

static const char *parse_own_function(hlo_parser *p, hlo_function *function)
{
    function->is_public = !hlo_accept(p, "private") && !hlo_accept(p, "nested");
    hlo_accept(p, "public");
    const char *name = hlo_parse_symbol_name(p).text;
    hlo_arguments arguments = {0};
    function->arguments = parse_parameters(p, function, "arg_attrs", &arguments);
    if (hlo_accept(p, "->"))
        function->results = *p->at == '(' ? parse_parameters(p, function, "res_attrs", NULL)
                                          : hlo_parse_result_types(p);
    if (hlo_accept(p, "attributes"))
        hlo_parse_optional_dict(p, &function->attrs);
    if (arguments.count && !*p->at)
        hlo_fail_expected(p, "the function's body");
    if (*p->at == '{' && !hlo_peek(p, "{-#"))
        hlo_parse_region(p, &function->body, arguments);
    return name;
}

static const char *parse_generic_function(hlo_parser *p, hlo_function *function)
{
    parse_generic_head(p, &function->attrs);
    hlo_parse_region(p, &function->body, (hlo_arguments){0});
    parse_generic_tail(p, &function->attrs);

    const hlo_attr *name = take(&function->attrs, "sym_name", HLO_ATTR_STRING);
    const hlo_attr *signature = take(&function->attrs, "function_type", HLO_ATTR_TYPE);
    if (!signature)
        signature = take(&function->attrs, "type", HLO_ATTR_TYPE);
    if (!name || !signature || signature->type->kind != HLO_FUNCTION)
        hlo_fail(p, p->source.text + function->place.offset,
                 "a function needs the attributes sym_name and function_type");
    function->arguments = signature->type->members;
    function->results = signature->type->results;
    return name->text.text;
}

static void parse_function(hlo_parser *p, hlo_place place, op_form form)
{
    hlo_function *function = hlo_function_add(p->module);
    function->place = place;
    /* A function cannot use a value of the module's. */
    const hlo_names outer_values = p->values;
    p->values = p->function_values;
    const char *name = form == GENERIC_FORM ? parse_generic_function(p, function)
                                            : parse_own_function(p, function);
    p->function_values = p->values;
    p->values = outer_values;

    const hlo_attr *visibility = take(&function->attrs, "sym_visibility", HLO_ATTR_STRING);
    if (visibility)
        function->is_public = hlo_span_is(visibility->text, "public");
    if (!hlo_scope_add_function(p->scope, function, name))
        hlo_fail(p, p->source.text + place.offset, "the function @%s is already defined", name);
    function->place.location = hlo_parse_optional_location(p);
}

static void parse_module_member(hlo_parser *p);

static void parse_module_body(hlo_parser *p)
{
    hlo_nest(p);
    hlo_expect(p, "{");
    if (*p->at == '^') {
        hlo_parse_name(p, '^');
        hlo_expect(p, ":");
    }
    while (!hlo_accept(p, "}"))
        parse_module_member(p);
    hlo_unnest(p);
}

/* Nested modules are flattened into the outermost. */
static void parse_module(hlo_parser *p, op_form form)
{
    hlo_fields attrs = {0};
    const char *name = NULL;
    p->scope = hlo_scope_open(p->scope);
    if (form == GENERIC_FORM) {
        parse_generic_head(p, &attrs);
        parse_module_body(p);
        parse_generic_tail(p, &attrs);
        name = hlo_get_text(attrs, "sym_name", NULL);
        hlo_remove(&attrs, "sym_name");
    } else {
        if (*p->at == '@')
            name = hlo_parse_symbol_name(p).text;
        if (hlo_accept(p, "attributes"))
            hlo_parse_optional_dict(p, &attrs);
        parse_module_body(p);
    }
    p->scope = hlo_scope_close(p->scope, name);
    p->module->name = name;
    p->module->attrs = attrs;
}

static void parse_module_member(hlo_parser *p)
{
    static const char *const function_names[] = {"func.func", "func", "builtin.func", NULL};
    static const char *const module_names[] = {"module", "builtin.module", NULL};
    static const char *const terminator_names[] = {"module_terminator", NULL};
    const hlo_place place = hlo_current_place(p);
    op_form form;
    if ((form = accept_op(p, function_names)) != NOT_THIS_OP)
        parse_function(p, place, form);
    else if ((form = accept_op(p, module_names)) != NOT_THIS_OP)
        parse_module(p, form);
    else if (accept_op(p, terminator_names) != NOT_THIS_OP)
        expect_tokens(p, "():()->()");
    else
        hlo_scope_add_op(p->scope, hlo_parse_op(p, p->module->globals.body.blocks[0]));
    hlo_parse_optional_location(p);
}

static void parse_alias(hlo_parser *p)
{
    const bool is_type = *p->at == '!';
    const hlo_span name = hlo_parse_name(p, *p->at);
    if (hlo_names_get(&p->aliases, name))
        hlo_fail(p, name.text, "%.*s is already defined", HLO_SPAN(name));
    hlo_expect(p, "=");
    if (!is_type && hlo_peek(p, "loc")) {
        hlo_parse_location_alias(p, name);
        return;
    }
    if (is_type)
        hlo_accept(p, "type");
    const char *start = p->at;
    hlo_names_set(&p->aliases, p->arena, name,
                  is_type ? (const void *)hlo_parse_type(p) : hlo_parse_attribute(p));
    const hlo_span text = hlo_span_since(p, start);
    hlo_names_set(&p->alias_texts, p->arena, name, hlo_arena_copy(p->arena, &text, sizeof text));
}

static void resolve_references(hlo_parser *p)
{
    hlo_require_location_aliases(p);
    hlo_scope_flatten(p->scope);
    hlo_resolve_resources(p);
}

static void parse_file(void *data)
{
    hlo_module *module = data;
    hlo_arena *arena = &module->arena;
    hlo_source *source = &module->source;
    source->name = hlo_arena_string(arena, source->name, strlen(source->name));
    hlo_keep_source(arena, source);

    hlo_parser parser, *p = &parser;
    hlo_parser_start(p, arena, source);
    p->module = module;
    p->scope = hlo_scope_of_file(module);
    const char *complaint = hlo_complain_of_file_kind(source->text, source->size);
    if (complaint)
        hlo_fail(p, source->text, "%s", complaint);
    while (*p->at) {
        if (*p->at == '#' || *p->at == '!')
            parse_alias(p);
        else if (hlo_accept(p, "{-#"))
            hlo_parse_file_metadata(p);
        else
            parse_module_member(p);
    }
    resolve_references(p);
}

hloref_error *hlo_parse_module(const hlo_source *source, hlo_op_table table,
                               hlo_module **out_module)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    hlo_module *module;
    HLO_TRY(hlo_module_create(table, &module));
    module->source = *source;
    module->has_own_text = true;
    if (source->size >= 3 && memcmp(source->text, byte_order_mark, 3) == 0) {
        module->source.text += 3;
        module->source.size -= 3;
    }
    hloref_error *error = hlo_arena_run(&module->arena, parse_file, module);
    if (error)
        hlo_module_free(module);
    else
        *out_module = module;
    return error;
}
