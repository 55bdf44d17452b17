#include "base/source.h"

#include <string.h>

const hlo_gap *hlo_source_gap_in(const hlo_source *source, hlo_span piece)
{
    const size_t start = (size_t)(piece.text - source->text);
    int low = 0;
    for (int high = source->gap_count; low < high;) {
        const int middle = low + (high - low) / 2;
        if (source->gaps[middle].offset > start)
            high = middle;
        else
            low = middle + 1;
    }
    const bool is_inside =
        low < source->gap_count && source->gaps[low].offset < start + piece.length;
    return is_inside ? &source->gaps[low] : NULL;
}

/* Takes the text up to the first gap, or else all of it, off the front of `rest`. */
static const hlo_gap *take_text(const hlo_source *source, hlo_span *rest, hlo_span *out_text)
{
    const hlo_gap *gap = hlo_source_gap_in(source, *rest);
    const size_t length = gap ? (size_t)(source->text + gap->offset - rest->text) : rest->length;
    *out_text = (hlo_span){rest->text, length};
    *rest = (hlo_span){rest->text + length, rest->length - length};
    return gap;
}

size_t hlo_source_measure(const hlo_source *source, hlo_span piece)
{
    size_t length = piece.length;
    for (const hlo_gap *gap; (gap = take_text(source, &piece, &(hlo_span){0}));)
        length += 2 * gap->count;
    return length;
}

static char *encode(char *to, const char *bytes, size_t count, bool is_lower_case)
{
    const char *digits = is_lower_case ? "0123456789abcdef" : "0123456789ABCDEF";
    for (size_t i = 0; i < count; i++) {
        *to++ = digits[(unsigned char)bytes[i] >> 4];
        *to++ = digits[bytes[i] & 15];
    }
    return to;
}

hlo_span hlo_source_copy(hlo_arena *arena, const hlo_source *source, hlo_span piece)
{
    if (!hlo_source_gap_in(source, piece))
        return (hlo_span){hlo_arena_string(arena, piece.text, piece.length), piece.length};
    const size_t length = hlo_source_measure(source, piece);
    char *copy = HLO_NEW(arena, char, length + 1), *end = copy;
    for (hlo_span text; piece.length;) {
        const hlo_gap *gap = take_text(source, &piece, &text);
        end = mempcpy(end, text.text, text.length);
        if (gap)
            end = encode(end, gap->bytes, gap->count, gap->is_lower_case);
    }
    return (hlo_span){copy, length};
}

void hlo_source_print(const hlo_source *source, FILE *stream)
{
    for (hlo_span rest = {source->text, source->size}, text; rest.length;) {
        const hlo_gap *gap = take_text(source, &rest, &text);
        fwrite(text.text, 1, text.length, stream);
        if (gap)
            hlo_print_hexadecimal(gap->bytes, gap->count, gap->is_lower_case, stream);
    }
}

void hlo_print_hexadecimal(const char *bytes, size_t count, bool is_lower_case, FILE *stream)
{
    char text[4096];
    for (size_t part; count; count -= part, bytes += part) {
        part = count < sizeof text / 2 ? count : sizeof text / 2;
        encode(text, bytes, part, is_lower_case);
        fwrite(text, 2, part, stream);
    }
}
