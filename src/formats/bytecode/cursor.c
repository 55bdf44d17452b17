#include "formats/bytecode/cursor.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

void hlo_bc_fail_error(const hlo_bc_cursor *c, hloref_error *error)
{
    const hlo_bc_reader *r = c->reader;
    hlo_arena_abandon(r->arena, hlo_error_at(error, &r->module->source, (size_t)(c->at - r->file)));
}

void hlo_bc_check(const hlo_bc_cursor *c, hloref_error *error)
{
    if (error)
        hlo_bc_fail_error(c, error);
}

void hlo_bc_spend(const hlo_bc_cursor *c, int64_t weight)
{
    if (weight > c->reader->allowance)
        hlo_bc_fail_error(c, hlo_limit("the program is too large for its file: it uses large "
                                       "attributes or types too many times"));
    c->reader->allowance -= weight;
}

hlo_bc_cursor hlo_bc_take(hlo_bc_cursor *c, uint64_t bytes)
{
    if (bytes > (uint64_t)(c->end - c->at))
        hlo_bc_fail(c, "the bytecode is cut off or damaged: %" PRIu64 " bytes must follow, not %td",
                    bytes, c->end - c->at);
    c->at += bytes;
    return (hlo_bc_cursor){c->reader, c->at - bytes, c->at};
}

hlo_bc_cursor hlo_bc_blob(hlo_bc_cursor *c)
{
    return hlo_bc_take(c, hlo_bc_number(c));
}

void hlo_bc_align(hlo_bc_cursor *c, uint64_t alignment)
{
    if (!alignment || (alignment & (alignment - 1)))
        hlo_bc_fail(c, "the alignment %" PRIu64 " is no power of two", alignment);
    hlo_bc_take(c, (0 - (uint64_t)(c->at - c->reader->start)) & (alignment - 1));
}

hlo_bc_cursor hlo_bc_section(hlo_bc_cursor *c, int *out_id)
{
    enum { IS_ALIGNED = 0x80 };
    const unsigned head = hlo_bc_byte(c);
    *out_id = hlo_bc_check_index(c, head & ~(unsigned)IS_ALIGNED, HLO_BC_SECTION_COUNT, "section");
    const uint64_t size = hlo_bc_number(c);
    if (head & IS_ALIGNED)
        hlo_bc_align(c, hlo_bc_number(c));
    return hlo_bc_take(c, size);
}

void hlo_bc_expect_end(const hlo_bc_cursor *c, const char *what)
{
    if (c->at != c->end)
        hlo_bc_fail(c, "%td bytes are left over after %s", c->end - c->at, what);
}

unsigned hlo_bc_byte(hlo_bc_cursor *c)
{
    return (unsigned char)*hlo_bc_take(c, 1).at;
}

/* The first byte has a low zero bit for each byte that follows. */
uint64_t hlo_bc_number(hlo_bc_cursor *c)
{
    const unsigned first = hlo_bc_byte(c);
    if (first & 1)
        return first >> 1;
    const int more = first ? __builtin_ctz(first) : 8;
    uint64_t rest = 0;
    memcpy(&rest, hlo_bc_take(c, (uint64_t)more).at, (size_t)more);
    return first ? (rest << 8 | first) >> (more + 1) : rest;
}

uint64_t hlo_bc_flagged(hlo_bc_cursor *c, bool *out_flag)
{
    const uint64_t number = hlo_bc_number(c);
    *out_flag = number & 1;
    return number >> 1;
}

int64_t hlo_bc_signed(hlo_bc_cursor *c)
{
    bool is_negative;
    const int64_t half = (int64_t)hlo_bc_flagged(c, &is_negative);
    return is_negative ? -1 - half : half;
}

int hlo_bc_limit_count(const hlo_bc_cursor *c, uint64_t count)
{
    if (count > (uint64_t)(c->end - c->at) || count > INT_MAX / 4)
        hlo_bc_fail(c,
                    "the bytecode is cut off or damaged: %" PRIu64 " items cannot lie in %td bytes",
                    count, c->end - c->at);
    return (int)count;
}

int hlo_bc_count(hlo_bc_cursor *c)
{
    return hlo_bc_limit_count(c, hlo_bc_number(c));
}

int hlo_bc_check_index(const hlo_bc_cursor *c, uint64_t index, int count, const char *what)
{
    if (index >= (uint64_t)count)
        hlo_bc_fail(c, "the bytecode is damaged: there is no %s number %" PRIu64, what, index);
    return (int)index;
}

hlo_integers hlo_bc_integers(hlo_bc_cursor *c)
{
    const int count = hlo_bc_count(c);
    const hlo_integers list = {HLO_NEW(c->reader->arena, int64_t, count), count};
    for (int i = 0; i < count; i++)
        list.items[i] = hlo_bc_signed(c);
    return list;
}

double hlo_bc_double(hlo_bc_cursor *c)
{
    const int64_t bits = hlo_bc_signed(c);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

hlo_span hlo_bc_string(hlo_bc_cursor *c)
{
    hlo_bc_reader *r = c->reader;
    const hlo_span text =
        r->strings[hlo_bc_check_index(c, hlo_bc_number(c), r->string_count, "string")];
    if (r->open_entry)
        r->open_entry->weight += (int64_t)text.length;
    return text;
}
