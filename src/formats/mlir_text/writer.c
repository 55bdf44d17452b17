#include "formats/mlir_text/writer.h"

#include <string.h>

#include "formats/mlir_text/scanner.h"
#include "ir/type_text.h"

void hlo_write(hlo_writer *w, const char *format, ...)
{
    if (!w->stream)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(w->stream, format, arguments);
    va_end(arguments);
}

hlo_place hlo_written_place(hlo_writer *w)
{
    fflush(w->stream);
    for (; w->written.offset < w->source->size; w->written.offset++)
        w->written.line += w->source->text[w->written.offset] == '\n';
    return w->written;
}

void hlo_write_span(hlo_writer *w, hlo_span text)
{
    if (w->stream && text.length)
        fwrite(text.text, 1, text.length, w->stream);
}

void hlo_write_string(hlo_writer *w, hlo_span text)
{
    if (!w->stream)
        return;
    fputc('"', w->stream);
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char c = (unsigned char)text.text[i];
        if (c < ' ' || c > '~' || c == '"' || c == '\\')
            fprintf(w->stream, "\\%02X", c);
        else
            fputc(c, w->stream);
    }
    fputc('"', w->stream);
}

static bool is_identifier(hlo_span name)
{
    for (size_t i = 0; i < name.length; i++) {
        const char c = name.text[i];
        const bool may_start = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
        if (!may_start && (i == 0 || (!hlo_is_digit(c) && c != '.' && c != '$')))
            return false;
    }
    return name.length > 0;
}

void hlo_write_name(hlo_writer *w, hlo_span name)
{
    if (is_identifier(name))
        hlo_write_span(w, name);
    else
        hlo_write_string(w, name);
}

void hlo_write_type(hlo_writer *w, const hlo_type *type)
{
    if (w->stream)
        hlo_type_print(type, w->stream);
}

void hlo_write_value(hlo_writer *w, const hlo_ssa *value)
{
    if (w->stream)
        fputs(w->value_names[value->slot], w->stream);
}

void hlo_write_values(hlo_writer *w, hlo_ssas values)
{
    for (int i = 0; i < values.count; i++) {
        hlo_write(w, "%s", i ? ", " : "");
        hlo_write_value(w, values.items[i]);
    }
}

void hlo_write_types_of(hlo_writer *w, hlo_ssas values)
{
    for (int i = 0; i < values.count; i++) {
        hlo_write(w, "%s", i ? ", " : "");
        hlo_write_type(w, values.items[i]->type);
    }
}

void hlo_write_result_types(hlo_writer *w, hlo_ssas results)
{
    const bool is_bare = results.count == 1 && results.items[0]->type->kind != HLO_FUNCTION;
    hlo_write(w, "%s", is_bare ? "" : "(");
    hlo_write_types_of(w, results);
    hlo_write(w, "%s", is_bare ? "" : ")");
}

void hlo_write_op_signature(hlo_writer *w, const hlo_op *op)
{
    hlo_write(w, "(");
    hlo_write_types_of(w, op->operands);
    hlo_write(w, ") -> ");
    hlo_write_result_types(w, op->results);
}
