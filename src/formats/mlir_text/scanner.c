#include "formats/mlir_text/scanner.h"

#include <stdlib.h>
#include <string.h>

void hlo_parser_start(hlo_parser *p, hlo_arena *arena, const hlo_source *source)
{
    *p = (hlo_parser){.arena = arena, .source = *source};
    p->line_start = source->text;
    p->line = source->first_line;
    hlo_move_to(p, source->text);
}

static const char *end_of_comment(hlo_parser *p, const char *start)
{
    for (const char *c = start + 2; *c; c++)
        if (c[0] == '*' && c[1] == '/')
            return c + 2;
    hlo_fail(p, start, "expected a '*/' to close this comment, but the text ends");
}

void hlo_move_to(hlo_parser *p, const char *place)
{
    p->previous_end = place;
    for (;;) {
        if (*place == ' ' || *place == '\n' || *place == '\t' || *place == '\r')
            place++;
        else if (place[0] == '/' && place[1] == '/')
            place += strcspn(place, "\r\n");
        else if (p->has_block_comments && place[0] == '/' && place[1] == '*')
            place = end_of_comment(p, place);
        else
            break;
    }
    p->at = place;
}

hlo_span hlo_span_since(const hlo_parser *p, const char *start)
{
    return (hlo_span){start, (size_t)(p->previous_end - start)};
}

hlo_place hlo_current_place(hlo_parser *p)
{
    for (const char *end; (end = memchr(p->line_start, '\n', (size_t)(p->at - p->line_start)));
         p->line_start = end + 1)
        p->line++;
    p->line_start = p->at;
    return (hlo_place){.offset = (size_t)(p->at - p->source.text), .line = p->line};
}

void hlo_fail_error(hlo_parser *p, const char *place, hloref_error *error)
{
    if (p->source.name)
        error = hlo_error_at(error, &p->source, (size_t)(place - p->source.text));
    hlo_arena_abandon(p->arena, error);
}

void hlo_fail_with(hlo_parser *p, hloref_status status, const char *place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    hloref_error *error = hlo_error_from_list(status, format, arguments);
    va_end(arguments);
    hlo_fail_error(p, place, error);
}

void hlo_fail_expected(hlo_parser *p, const char *what)
{
    if (!*p->at)
        hlo_fail(p, p->previous_end, "expected %s, but the text ends here", what);
    if (*p->at & 0x80)
        hlo_fail(p, p->at, "expected %s, but found a character that is not ASCII", what);
    hlo_span found = hlo_peek_word(p);
    found.length += !found.length;
    hlo_fail(p, p->at, "expected %s, but found '%.*s'", what, HLO_SPAN(found));
}

void hlo_nest(hlo_parser *p)
{
    hlo_arena_check_stack(p->arena);
    if (++p->depth > HLO_MAX_NESTING)
        hlo_fail_with(p, HLOREF_LIMIT, p->at, "the nesting is deeper than the limit of %d",
                      HLO_MAX_NESTING);
}

void hlo_unnest(hlo_parser *p)
{
    p->depth--;
}

bool hlo_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The value of a hexadecimal digit, or -1. */
static int hex_digit(char c)
{
    const char lower = (char)(c | ' ');
    return hlo_is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

static bool starts_word(char c)
{
    return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || c == '_';
}

static bool continues_word(char c)
{
    return starts_word(c) || hlo_is_digit(c) || c == '.' || c == '$';
}

bool hlo_peek(const hlo_parser *p, const char *token)
{
    const char *c = p->at;
    for (const char *wanted = token; *wanted; wanted++, c++)
        if (*c != *wanted)
            return false;
    return !starts_word(token[0]) || !continues_word(*c);
}

bool hlo_accept(hlo_parser *p, const char *token)
{
    if (!hlo_peek(p, token))
        return false;
    hlo_move_to(p, p->at + strlen(token));
    return true;
}

void hlo_expect(hlo_parser *p, const char *token)
{
    if (!hlo_accept(p, token))
        hlo_fail_expected(p, hlo_arena_format(p->arena, "'%s'", token));
}

bool hlo_more(hlo_parser *p, int index, const char *close)
{
    if (hlo_accept(p, close))
        return false;
    if (index > 0 && !hlo_accept(p, ","))
        hlo_fail_expected(p, hlo_arena_format(p->arena, "',' or '%s'", close));
    return true;
}

hlo_span hlo_peek_word(const hlo_parser *p)
{
    hlo_span word = {p->at, 0};
    if (starts_word(*p->at))
        while (continues_word(p->at[word.length]))
            word.length++;
    return word;
}

hlo_span hlo_parse_word(hlo_parser *p)
{
    const hlo_span word = hlo_peek_word(p);
    if (!word.length)
        hlo_fail_expected(p, "an identifier");
    hlo_move_to(p, p->at + word.length);
    return word;
}

static const char *end_of_name(const char *c)
{
    while (continues_word(*c) || (*c == '-' && c[1] != '>'))
        c++;
    return c;
}

hlo_span hlo_parse_name(hlo_parser *p, char sigil)
{
    const char *start = p->at;
    if (*start != sigil || end_of_name(start + 1) == start + 1)
        hlo_fail_expected(p, hlo_arena_format(p->arena, "a name that starts with '%c'", sigil));
    hlo_move_to(p, end_of_name(start + 1));
    return hlo_span_since(p, start);
}

static const char *closing_quote(hlo_parser *p, const char *opening)
{
    for (const char *c = opening + 1;; c += 2) {
        c += strcspn(c, "\"\\\n");
        if (*c == '"')
            return c;
        if (*c != '\\' || !c[1])
            hlo_fail(p, opening, "expected a closing quote for this string");
    }
}

hlo_span hlo_token_at(hlo_parser *p, const char *place)
{
    const char *end = *place == '"' ? closing_quote(p, place) + 1 : end_of_name(place + 1);
    return (hlo_span){place, (size_t)(end - place)};
}

hlo_span hlo_parse_raw_string(hlo_parser *p)
{
    if (*p->at != '"')
        hlo_fail_expected(p, "a string");
    const char *start = p->at + 1, *end = closing_quote(p, p->at);
    hlo_move_to(p, end + 1);
    return (hlo_span){start, (size_t)(end - start)};
}

hlo_span hlo_parse_string(hlo_parser *p)
{
    const char *start = p->at + 1;
    const hlo_span raw = hlo_source_copy(p->arena, &p->source, hlo_parse_raw_string(p));
    if (!memchr(raw.text, '\\', raw.length))
        return raw;
    char *text = (char *)raw.text;
    size_t length = 0;
    for (const char *c = raw.text; c < raw.text + raw.length; c++) {
        if (*c != '\\') {
            text[length++] = *c;
        } else if (hex_digit(c[1]) >= 0 && hex_digit(c[2]) >= 0) {
            text[length++] = (char)(16 * hex_digit(c[1]) + hex_digit(c[2]));
            c += 2;
        } else if (strchr("nt\"\\", *++c)) {
            text[length++] = *c == 'n' ? '\n' : *c == 't' ? '\t' : *c;
        } else {
            hlo_fail(p, start + (c - 1 - raw.text), "unknown escape in a string");
        }
    }
    text[length] = '\0';
    return (hlo_span){text, length};
}

hlo_span hlo_parse_word_or_string(hlo_parser *p)
{
    if (*p->at == '"')
        return hlo_parse_string(p);
    const hlo_span word = hlo_parse_word(p);
    return (hlo_span){hlo_arena_string(p->arena, word.text, word.length), word.length};
}

hlo_span hlo_parse_symbol_name(hlo_parser *p)
{
    hlo_expect(p, "@");
    return hlo_parse_word_or_string(p);
}

uint64_t hlo_parse_unsigned(hlo_parser *p)
{
    const char *c = p->at;
    if (!hlo_is_digit(*c))
        hlo_fail_expected(p, "an integer");
    const int base = c[0] == '0' && c[1] == 'x' && hex_digit(c[2]) >= 0 ? 16 : 10;
    uint64_t value = 0;
    for (c += base == 16 ? 2 : 0; hex_digit(*c) >= 0 && hex_digit(*c) < base; c++)
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, hex_digit(*c), &value))
            hlo_fail(p, p->at, "the integer is out of range for 64 bits");
    if (*c == '.')
        hlo_fail(p, p->at, "expected an integer, but found a float");
    hlo_move_to(p, c);
    return value;
}

int64_t hlo_parse_integer(hlo_parser *p)
{
    const char *start = p->at;
    const bool negative = hlo_accept(p, "-");
    const uint64_t magnitude = hlo_parse_unsigned(p);
    if (magnitude > (uint64_t)INT64_MAX + negative)
        hlo_fail(p, start, "the integer is out of range for i64");
    return (int64_t)(negative ? 0 - magnitude : magnitude);
}

double hlo_parse_double(hlo_parser *p)
{
    char *end;
    const double value = strtod(p->at, &end);
    if (end == p->at)
        hlo_fail_expected(p, "a number");
    hlo_move_to(p, end);
    return value;
}

void hlo_skip_brackets(hlo_parser *p)
{
    static const char openers[] = "(<[{", closers[] = ")>]}";
    const char open = *p->at;
    if (!open || !strchr(openers, open))
        hlo_fail_expected(p, "an opening bracket");
    const char close = closers[strchr(openers, open) - openers];
    const char *c = p->at + 1;
    for (size_t depth = 1; depth; c++) {
        if (!*c)
            hlo_fail(p, p->at, "expected a '%c' to close this, but the text ends", close);
        if (*c == '"')
            c = closing_quote(p, c);
        else if (*c == open && !(open == '<' && c[1] == '='))
            depth++;
        else if (*c == close && !(close == '>' && (c[-1] == '-' || c[1] == '=')))
            depth--;
    }
    hlo_move_to(p, c);
}
