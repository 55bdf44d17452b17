#include "formats/mlir_text/hexadecimal.h"

#include <stdalign.h>
#include <stddef.h>
#include <string.h>

/* What the characters of a run hold besides decimal digits. */
enum { UPPER_CASE = 1 << 0, LOWER_CASE = 1 << 1, NO_DIGIT = 1 << 2 };

/* It has no branch, since weights would mispredict one, and so that its loop is vectorised. */
static inline unsigned char decode_digit(unsigned char c, unsigned char *seen)
{
    const unsigned char is_digit = (unsigned char)(c - '0') < 10,
                        is_upper = (unsigned char)(c - 'A') < 6,
                        is_lower = (unsigned char)(c - 'a') < 6;
    *seen |= is_upper * UPPER_CASE | is_lower * LOWER_CASE |
             ((is_digit | is_upper | is_lower) ^ 1) * NO_DIGIT;
    return (unsigned char)((c & 15) + 9 * (is_digit ^ 1));
}

static inline unsigned char decode_block(const char *restrict digits, size_t count,
                                         char *restrict to)
{
    unsigned char seen = 0;
    for (size_t i = 0; i < count; i++) {
        const unsigned char high = decode_digit((unsigned char)digits[2 * i], &seen);
        to[i] = (char)(high << 4 | decode_digit((unsigned char)digits[2 * i + 1], &seen));
    }
    return seen;
}

/* Puts the bytes where those after the header are aligned, and returns what it has seen. */
static unsigned decode(hlo_arena *arena, const char *digits, size_t count, size_t header_bytes,
                       const char **out_bytes)
{
    enum { BLOCK = 256 };
    const size_t padding = header_bytes ? alignof(max_align_t) - header_bytes : 0;
    char *to = HLO_NEW(arena, char, padding + count) + padding;
    *out_bytes = to;
    unsigned seen = 0;
    for (; count >= BLOCK && !(seen & NO_DIGIT); count -= BLOCK, digits += 2 * BLOCK, to += BLOCK)
        seen |= decode_block(digits, BLOCK, to);
    return seen | decode_block(digits, count % BLOCK, to);
}

/* Its offset is that in the whole text. */
static void add_gap(hlo_arena *arena, hlo_source *source, const char *quote, const char *end)
{
    const char *digits = quote + strlen("\"0x"), *bytes;
    const size_t count = (size_t)(end - digits) / 2;
    if (count < HLO_LEAST_RUN || (end - digits) % 2)
        return;
    const bool is_literal = quote > source->text && quote[-1] == '<';
    const unsigned seen =
        decode(arena, digits, count, is_literal ? 0 : HLO_RESOURCE_HEADER_BYTES, &bytes);
    if (seen <= LOWER_CASE)
        HLO_APPEND(arena, source->gaps, source->gap_count,
                   (hlo_gap){(size_t)(digits - source->text) + 2 * HLO_GAP_MARGIN,
                             bytes + HLO_GAP_MARGIN, count - 2 * HLO_GAP_MARGIN,
                             seen == LOWER_CASE});
}

void hlo_keep_source(hlo_arena *arena, hlo_source *source)
{
    const char *whole = source->text, *end = whole + source->size;
    for (const char *quote = memchr(whole, '"', source->size), *next; quote; quote = next) {
        next = memchr(quote + 1, '"', (size_t)(end - quote - 1));
        if (next && quote[1] == '0' && quote[2] == 'x')
            add_gap(arena, source, quote, next);
    }
    for (int i = 0; i < source->gap_count; i++)
        source->size -= 2 * source->gaps[i].count;
    char *kept = HLO_NEW(arena, char, source->size + 1), *to = kept;
    const char *from = whole;
    for (int i = 0; i < source->gap_count; i++) {
        hlo_gap *gap = &source->gaps[i];
        to = mempcpy(to, from, (size_t)(whole + gap->offset - from));
        from = whole + gap->offset + 2 * gap->count;
        gap->offset = (size_t)(to - kept);
    }
    memcpy(to, from, (size_t)(end - from));
    source->text = kept;
}

hlo_span hlo_hexadecimal_bytes(hlo_parser *p, hlo_span string, size_t header_bytes)
{
    if (string.length < 2 + 2 * header_bytes || string.length % 2 ||
        memcmp(string.text, "0x", 2) != 0)
        hlo_fail(p, string.text, "expected \"0x\" and an even number of hexadecimal digits");
    const hlo_gap *gap = hlo_source_gap_in(&p->source, string);
    const char *digits = string.text + 2, *bytes = gap ? gap->bytes - HLO_GAP_MARGIN : NULL;
    const size_t count = string.length / 2 - 1 + (gap ? gap->count : 0);
    const size_t sound = strspn(digits, "0123456789ABCDEFabcdef");
    if (sound < string.length - 2)
        hlo_fail(p, digits + sound - sound % 2, "expected two hexadecimal digits");
    if (!gap)
        decode(p->arena, digits, count, header_bytes, &bytes);
    const hlo_span data = {bytes + header_bytes, count - header_bytes};
    return (uintptr_t)data.text % alignof(max_align_t)
               ? (hlo_span){hlo_arena_copy(p->arena, data.text, data.length), data.length}
               : data;
}
