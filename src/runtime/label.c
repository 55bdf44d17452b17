#include "runtime/label.h"

#include <jansson.h>
#include <string.h>

/* The bytes of the printable character that `text` starts with, or 0. */
static size_t printable_length(const unsigned char *text)
{
    if (*text < 0x80)
        return *text >= ' ' && *text != 0x7F;
    const size_t length = *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : 2;
    const bool is_control = text[0] == 0xC2 && text[1] < 0xA0;
    if (is_control || strnlen((const char *)text, length) < length)
        return 0;
    json_t *valid = json_stringn((const char *)text, length);
    json_decref(valid);
    return valid ? length : 0;
}

void hlo_label_add(hlo_label *label, const char *format, ...)
{
    unsigned char raw[sizeof label->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf((char *)raw, sizeof raw, format, arguments);
    va_end(arguments);
    for (const unsigned char *c = raw; *c && label->length + sizeof "1234" <= sizeof label->text;) {
        const size_t length = printable_length(c);
        char *end = label->text + label->length;
        label->length += (size_t)(length ? sprintf(end, "%.*s", (int)length, (const char *)c)
                                         : sprintf(end, "\\%02X", *c));
        c += length ? length : 1;
    }
}

void hlo_label_location(hlo_label *label, const hlo_location *location)
{
    const char *name = hlo_location_name(location);
    const hlo_location *file = hlo_location_find(location, HLO_FILE_LOCATION);
    if (name)
        hlo_label_add(label, "%s%s", name, file ? " at " : "");
    if (file)
        hlo_label_add(label, "%s:%d", file->text, file->line);
    if (file && file->column >= 0)
        hlo_label_add(label, ":%d", file->column);
}
