#include "formats/hlo_text/hlo_text.h"

#include <string.h>

#include "formats/hlo_text/xla_builder.h"

static hlo_span without_byte_order_mark(const char *text, size_t size)
{
    const size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return (hlo_span){text + mark, size - mark};
}

static bool starts_with(hlo_span text, const char *start)
{
    return text.length >= strlen(start) && memcmp(text.text, start, strlen(start)) == 0;
}

static void advance(hlo_span *text, size_t count)
{
    *text = (hlo_span){text->text + count, text->length - count};
}

/* Takes a name or one other character. The token is empty at the end. */
static hlo_span take_token(hlo_span *rest)
{
    while (rest->length) {
        const bool ends_line = starts_with(*rest, "//") || starts_with(*rest, "# ");
        const char *close = ends_line ? "\n" : starts_with(*rest, "/*") ? "*/" : "";
        if (!*close && !strchr(" \t\r\n", *rest->text))
            break;
        const char *end = *close ? memmem(rest->text, rest->length, close, strlen(close)) : NULL;
        advance(rest, end ? (size_t)(end - rest->text) + strlen(close) : *close ? rest->length : 1);
    }
    hlo_span token = {rest->text, rest->length > 0};
    if (token.length && (*token.text == '%' || hlo_xla_is_in_name(*token.text)))
        while (token.length < rest->length && hlo_xla_is_in_name(token.text[token.length]))
            token.length++;
    advance(rest, token.length);
    return token;
}

/* XLA's other text: "hlo_module { name:", or that message's contents. */
static bool is_protocol_buffer(hlo_span rest)
{
    hlo_span first = take_token(&rest);
    if (hlo_span_is(first, "hlo_module") && hlo_span_is(take_token(&rest), "{"))
        first = take_token(&rest);
    return hlo_span_is(first, "name") && hlo_span_is(take_token(&rest), ":");
}

/* The header is optional. A computation then starts as "f { a =", "f { ROOT" or "f (a:". */
bool hlo_is_hlo_text(hlo_span content)
{
    hlo_span rest = without_byte_order_mark(content.text, content.length), tokens[4];
    if (is_protocol_buffer(rest))
        return true;
    for (int i = 0; i < 4; i++)
        tokens[i] = take_token(&rest);
    if (hlo_span_is(tokens[0], "HloModule") || hlo_span_is(tokens[0], "ENTRY"))
        return true;
    if (tokens[0].length == 0 || (*tokens[0].text != '%' && !hlo_xla_is_in_name(*tokens[0].text)) ||
        hlo_span_is(tokens[0], "module") || hlo_span_is(tokens[0], "builtin.module"))
        return false;
    if (hlo_span_is(tokens[1], "{"))
        return hlo_span_is(tokens[2], "ROOT") || hlo_span_is(tokens[3], "=");
    return hlo_span_is(tokens[1], "(") &&
           (hlo_span_is(tokens[3], ":") ||
            (hlo_span_is(tokens[2], ")") && hlo_span_is(tokens[3], "-")));
}

static void read_file(void *data)
{
    hlo_module *module = data;
    hlo_arena *arena = &module->arena;
    hlo_source *source = &module->source;
    const hlo_span text = without_byte_order_mark(source->text, source->size);
    source->name = hlo_arena_string(arena, source->name, strlen(source->name));
    source->text = hlo_arena_string(arena, text.text, text.length);
    source->size = text.length;

    hlo_parser parser;
    hlo_parser_start(&parser, arena, source);
    parser.has_block_comments = true;
    parser.module = module;
    hlo_move_to(&parser, source->text);
    if (is_protocol_buffer(text))
        hlo_xla_refuse(&parser, parser.at,
                       "this is HLO as a protocol buffer, which is not supported; dump it with "
                       "--xla_dump_hlo_as_text");
    if (strlen(source->text) < source->size)
        hlo_fail(&parser, source->text + strlen(source->text), "HLO text cannot hold a NUL byte");
    hlo_xla_build_module(&parser, hlo_xla_parse_module(&parser));
}

hloref_error *hlo_read_hlo_text(const hlo_source *source, hlo_op_table table,
                                hlo_module **out_module)
{
    hlo_module *module;
    HLO_TRY(hlo_module_create(table, &module));
    module->source = *source;
    hloref_error *error = hlo_arena_run(&module->arena, read_file, module);
    if (error)
        hlo_module_free(module);
    else
        *out_module = module;
    return error;
}
