#include "base/error.h"

#include <stdlib.h>
#include <string.h>

#include "base/source.h"

enum { MAX_MESSAGE_BYTES = 2000, EXCERPT_REACH = 80 };

static const hloref_error out_of_memory = {.status = HLOREF_LIMIT, .message = "out of memory"};

hloref_error *(hlo_out_of_memory)(void)
{
    return (hloref_error *)&out_of_memory;
}

/* A program must not be able to steer the terminal that shows its diagnostics. */
static char printable(char c)
{
    return (unsigned char)c < ' ' || c == 0x7F ? ' ' : c;
}

hloref_error *hlo_error_from_list(hloref_status status, const char *format, va_list arguments)
{
    char text[MAX_MESSAGE_BYTES];
    vsnprintf(text, sizeof text, format, arguments);
    for (char *c = text; *c; c++)
        *c = printable(*c);

    hloref_error *error = malloc(sizeof *error);
    char *message = strdup(text);
    if (!error || !message) {
        free(error);
        free(message);
        return hlo_out_of_memory();
    }
    *error = (hloref_error){.status = status, .message = message};
    return error;
}

hloref_error *(hlo_error)(hloref_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    hloref_error *error = hlo_error_from_list(status, format, arguments);
    va_end(arguments);
    return error;
}

hloref_error *hlo_error_prefix(hloref_error *error, const char *format, ...)
{
    if (error == &out_of_memory || error->line || error->diagnostic)
        return error;
    char prefix[MAX_MESSAGE_BYTES / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    hloref_error *longer = hlo_error(error->status, "%s%s", prefix, error->message);
    hloref_error_free(error);
    return longer;
}

static bool continues_character(char c)
{
    return (c & 0xC0) == 0x80;
}

/* Writes the part of the line around `place`, and returns how many characters precede `place`. */
static int write_excerpt(char *out, const char *line, const char *place)
{
    const char *first = place - line > EXCERPT_REACH ? place - EXCERPT_REACH : line;
    while (first < place && continues_character(*first))
        first++;
    const char *line_end = place + strcspn(place, "\r\n");
    const char *last = line_end - place > EXCERPT_REACH ? place + EXCERPT_REACH : line_end;
    while (last > place && continues_character(*last))
        last--;

    int indent = first > line ? sprintf(out, "...") : 0;
    out += indent;
    for (const char *c = first; c < last; c++) {
        *out++ = printable(*c);
        indent += c < place && !continues_character(*c);
    }
    sprintf(out, "%s", last < line_end ? "..." : "");
    return indent;
}

hloref_error *hlo_error_at(hloref_error *error, const hlo_source *source, size_t offset)
{
    if (error == &out_of_memory || error->line || error->diagnostic)
        return error;
    if (!source->text) {
        if (offset && asprintf(&error->diagnostic, "%s: byte %zu: error: %s", source->name, offset,
                               error->message) < 0)
            error->diagnostic = NULL;
        return error;
    }
    const char *place = source->text + offset;
    const char *line = source->text;
    error->line = source->first_line;
    for (const char *end; (end = memchr(line, '\n', (size_t)(place - line))); line = end + 1)
        error->line++;

    char excerpt[2 * EXCERPT_REACH + sizeof "......"];
    const int indent = write_excerpt(excerpt, line, place);
    const size_t column = 1 + hlo_source_measure(source, (hlo_span){line, (size_t)(place - line)});
    if (asprintf(&error->diagnostic, "%s:%d:%zu: error: %s\n%s\n%*s^", source->name, error->line,
                 column, error->message, excerpt, indent, "") < 0)
        error->diagnostic = NULL;
    return error;
}

hloref_status hloref_error_status(const hloref_error *error)
{
    return error ? error->status : HLOREF_OK;
}

const char *hloref_error_message(const hloref_error *error)
{
    return error->message;
}

int hloref_error_line(const hloref_error *error)
{
    return error->line;
}

const char *hloref_error_diagnostic(const hloref_error *error)
{
    return error->diagnostic;
}

void hloref_error_free(hloref_error *error)
{
    if (!error || error == &out_of_memory)
        return;
    free(error->message);
    free(error->diagnostic);
    free(error);
}
