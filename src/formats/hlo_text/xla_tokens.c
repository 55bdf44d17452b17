#include "formats/hlo_text/xla_tokens.h"

#include <string.h>

bool hlo_xla_is_in_name(char c)
{
    return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || hlo_is_digit(c) || c == '_' || c == '.' ||
           c == '-';
}

hlo_span hlo_xla_peek_name(const hlo_parser *p)
{
    hlo_span name = {p->at + (*p->at == '%'), 0};
    while (hlo_xla_is_in_name(name.text[name.length]))
        name.length++;
    return name;
}

hlo_span hlo_xla_parse_name(hlo_parser *p)
{
    const hlo_span name = hlo_xla_peek_name(p);
    if (!name.length)
        hlo_fail_expected(p, "a name");
    hlo_move_to(p, name.text + name.length);
    return name;
}

bool hlo_xla_accept_keyword(hlo_parser *p, const char *keyword)
{
    return hlo_span_is(hlo_xla_peek_name(p), keyword) && hlo_accept(p, keyword);
}

int64_t hlo_xla_parse_decimal(hlo_parser *p)
{
    const char *digits = p->at + (*p->at == '-');
    if (digits[0] != '0' || digits[1] != 'x')
        return hlo_parse_integer(p);
    hlo_move_to(p, digits + 1);
    return 0;
}

hlo_integers hlo_xla_parse_decimals(hlo_parser *p, const char *close)
{
    hlo_integers list = {0};
    while (hlo_more(p, list.count, close))
        HLO_APPEND(p->arena, list.items, list.count, hlo_xla_parse_decimal(p));
    return list;
}

static const char *after_string(hlo_parser *p, const char *opening)
{
    for (const char *c = opening + 1;; c += 2) {
        c += strcspn(c, "\"\\");
        if (*c == '"')
            return c + 1;
        if (!*c || !c[1])
            hlo_fail(p, opening, "expected a closing quote for this string");
    }
}

/* `*at` is on what follows a backslash, and moves past the escape. */
static char decode_escape(const char **at)
{
    static const char letters[] = "abfnrtv", codes[] = "\a\b\f\n\r\t\v",
                      digits[] = "0123456789abcdef";
    const char first = **at;
    if (first != 'x' && (first < '0' || first > '7')) {
        const char *letter = strchr(letters, *(*at)++);
        return (char)(letter ? codes[letter - letters] : first);
    }
    const size_t base = first == 'x' ? 16 : 8;
    size_t value = 0;
    *at += first == 'x';
    for (int i = 0; i < (first == 'x' ? 2 : 3); i++, ++*at) {
        const char *digit = memchr(digits, **at >= 'A' ? **at | ' ' : **at, base);
        if (!digit)
            break;
        value = value * base + (size_t)(digit - digits);
    }
    return (char)value;
}

hlo_span hlo_xla_parse_string(hlo_parser *p)
{
    if (*p->at != '"')
        hlo_fail_expected(p, "a string");
    const char *end = after_string(p, p->at);
    char *text = HLO_NEW(p->arena, char, end - p->at);
    size_t length = 0;
    for (const char *c = p->at + 1; c < end - 1;) {
        const char next = *c++;
        text[length++] = (char)(next == '\\' ? decode_escape(&c) : next);
    }
    hlo_move_to(p, end);
    return (hlo_span){text, length};
}

hlo_span hlo_xla_skip_value(hlo_parser *p)
{
    const char *start = p->at, *c = start;
    for (size_t depth = 0; *c || depth;) {
        const bool is_comment = c[0] == '/' && (c[1] == '/' || c[1] == '*');
        if (!*c)
            hlo_fail(p, start, "the text ends before the brackets of this value are closed");
        if (!depth && (is_comment || strchr(" \t\r\n,)]}", *c)))
            break;
        if (is_comment) {
            hlo_move_to(p, c);
            c = p->at;
        } else if (*c == '"') {
            c = after_string(p, c);
        } else {
            depth += *c == '(' || *c == '[' || *c == '{';
            depth -= *c == ')' || *c == ']' || *c == '}';
            c++;
        }
    }
    if (c == start)
        hlo_fail_expected(p, "a value");
    hlo_move_to(p, c);
    return hlo_span_since(p, start);
}
