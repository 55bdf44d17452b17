#include "formats/mlir_text/location.h"

#include <string.h>

#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$.-" DIGITS

/* Aliases may form a cycle, or double at each level. */
enum { MOST_ALIASES = 64 };

void hlo_label_add(hlo_label *label, const char *format, ...)
{
    char raw[sizeof label->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    for (const char *c = raw; *c && label->length + sizeof "\\00" <= sizeof label->text; c++)
        label->length +=
            (size_t)snprintf(label->text + label->length, sizeof "\\00",
                             *c >= ' ' && *c <= '~' ? "%c" : "\\%02X", (unsigned char)*c);
}

typedef struct {
    const hlo_names *aliases;
    int alias_count;
    hlo_span name, file, position;
} search;

/* Returns the place of the closing quote. */
static const char *note_string(search *self, const char *quote, const char *end)
{
    const char *c = quote + 1;
    while (c < end && *c != '"')
        c += *c == '\\' && c + 1 < end ? 2 : 1;
    const hlo_span text = {quote + 1, (size_t)(c - quote - 1)};
    if (c + 1 < end && c[1] == ':') {
        self->file = text;
        self->position = (hlo_span){c + 1, strspn(c + 1, ":" DIGITS)};
    } else if (!self->name.length) {
        self->name = text;
    }
    return c;
}

static void scan(search *self, hlo_span location)
{
    for (size_t i = 0; i < location.length && !self->file.text; i++) {
        const char *c = location.text + i;
        if (*c == '"') {
            i += (size_t)(note_string(self, c, location.text + location.length) - c);
        } else if (*c == '#' && self->alias_count++ < MOST_ALIASES) {
            const hlo_attr *alias =
                hlo_names_get(self->aliases, (hlo_span){c, 1 + strspn(c + 1, NAME_CHARACTERS)});
            if (alias)
                scan(self, alias->spelling);
        }
    }
}

void hlo_label_location(hlo_label *label, const hlo_op *op)
{
    search found = {.aliases = &hlo_op_module(op)->aliases};
    scan(&found, op->location);
    if (found.name.length)
        hlo_label_add(label, "%.*s%s", HLO_SPAN(found.name), found.file.text ? " at " : "");
    if (found.file.text)
        hlo_label_add(label, "%.*s%.*s", HLO_SPAN(found.file), HLO_SPAN(found.position));
}
