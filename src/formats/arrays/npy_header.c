#include "formats/arrays/npy_header.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* NumPy's own reader stops at 10,000 bytes. */
enum { MOST_TEXT_BYTES = 10000, ALIGNMENT = 64 };

static const char signature[6] = "\x93NUMPY";

hloref_error *hlo_npy_read_bytes(FILE *stream, void *to, size_t bytes, const char *part)
{
    if (fread(to, 1, bytes, stream) == bytes)
        return NULL;
    return ferror(stream) ? hlo_invalid("cannot read: %s", strerror(errno))
                          : hlo_invalid("the file is truncated: it ends within its %s", part);
}

static void skip_blanks(const char **at)
{
    *at += strspn(*at, " \t\r\n");
}

static bool take(const char **at, const char *word)
{
    skip_blanks(at);
    const size_t length = strlen(word);
    if (strncmp(*at, word, length) != 0)
        return false;
    *at += length;
    return true;
}

static bool take_string(const char **at, char *out_text, size_t size)
{
    const char *end = take(at, "'") || take(at, "\"") ? strchr(*at, (*at)[-1]) : NULL;
    if (!end)
        return false;
    snprintf(out_text, size, "%.*s", (int)(end - *at), *at);
    *at = end + 1;
    return true;
}

static hloref_error *malformed(const char *at)
{
    return hlo_invalid("the .npy header is malformed at \"%.20s\"", at);
}

static hloref_error *parse_size(const char **at, int64_t *out_size)
{
    skip_blanks(at);
    const char *end = *at + strspn(*at, "0123456789");
    if (end == *at)
        return malformed(*at);
    for (*out_size = 0; *at < end; ++*at)
        if (__builtin_mul_overflow(*out_size, 10, out_size) ||
            __builtin_add_overflow(*out_size, **at - '0', out_size))
            return hlo_invalid("a size in the .npy header overflows 64 bits");
    take(at, "L"); /* as Python 2 wrote it */
    return NULL;
}

static hloref_error *parse_shape(const char **at, hlo_npy_header *header)
{
    if (!take(at, "("))
        return malformed(*at);
    header->rank = 0;
    while (!take(at, ")")) {
        if (header->rank == HLO_MAX_RANK)
            return hlo_limit("the array's rank is over the limit of %d", HLO_MAX_RANK);
        HLO_TRY(parse_size(at, &header->dims[header->rank++]));
        if (!take(at, ",") && **at != ')')
            return malformed(*at);
    }
    return NULL;
}

enum { DESCR = 1, ORDER = 2, SHAPE = 4 };

static hloref_error *parse_entry(const char **at, hlo_npy_header *header, unsigned *seen)
{
    const char *start = *at;
    char key[16];
    if (!take_string(at, key, sizeof key) || !take(at, ":"))
        return malformed(start);
    if (strcmp(key, "shape") == 0) {
        *seen |= SHAPE;
        return parse_shape(at, header);
    }
    if (strcmp(key, "fortran_order") == 0) {
        *seen |= ORDER;
        header->is_column_major = take(at, "True");
        return header->is_column_major || take(at, "False") ? NULL : malformed(*at);
    }
    if (strcmp(key, "descr") != 0)
        return malformed(start);
    *seen |= DESCR;
    if (take(at, "["))
        return hlo_invalid("the array has a structured type, which no tensor has");
    return take_string(at, header->dtype, sizeof header->dtype) ? NULL : malformed(*at);
}

static hloref_error *parse_dictionary(const char *at, hlo_npy_header *header)
{
    if (!take(&at, "{"))
        return malformed(at);
    unsigned seen = 0;
    while (!take(&at, "}")) {
        HLO_TRY(parse_entry(&at, header, &seen));
        if (!take(&at, ",") && *at != '}')
            return malformed(at);
    }
    if (seen != (DESCR | ORDER | SHAPE))
        return hlo_invalid("the .npy header lacks descr, fortran_order or shape");
    skip_blanks(&at);
    return *at ? malformed(at) : NULL;
}

hloref_error *hlo_npy_read_header(FILE *stream, hlo_npy_header *out_header)
{
    unsigned char start[sizeof signature + 2];
    HLO_TRY(hlo_npy_read_bytes(stream, start, sizeof start, "header"));
    if (memcmp(start, signature, sizeof signature) != 0)
        return hlo_invalid("this is not a .npy file%s",
                           memcmp(start, "PK", 2) == 0 ? ", but a zip archive such as .npz" : "");
    const int major = start[sizeof signature], minor = start[sizeof signature + 1];
    if (major < 1 || major > 3 || minor != 0)
        return hlo_invalid("the .npy header has the unknown version %d.%d", major, minor);

    uint32_t length = 0;
    const size_t length_bytes = major == 1 ? 2 : 4;
    HLO_TRY(hlo_npy_read_bytes(stream, &length, length_bytes, "header"));
    if (length > MOST_TEXT_BYTES)
        return hlo_invalid("the .npy header is over %d bytes long", MOST_TEXT_BYTES);
    char text[MOST_TEXT_BYTES + 1];
    HLO_TRY(hlo_npy_read_bytes(stream, text, length, "header"));
    text[length] = '\0';
    *out_header = (hlo_npy_header){.bytes = sizeof start + length_bytes + length};
    return parse_dictionary(text, out_header);
}

void hlo_npy_write_header(const hlo_npy_header *header, FILE *stream)
{
    char text[128 + HLO_MAX_RANK * sizeof "9223372036854775807, "];
    int length = sprintf(text, "{'descr': '%s', 'fortran_order': %s, 'shape': (", header->dtype,
                         header->is_column_major ? "True" : "False");
    for (int d = 0; d < header->rank; d++)
        length += sprintf(text + length, "%s%" PRId64, d ? ", " : "", header->dims[d]);
    length += sprintf(text + length, "%s), }", header->rank == 1 ? "," : "");

    const int prefix = sizeof signature + 4;
    const int padded = (prefix + length + ALIGNMENT) / ALIGNMENT * ALIGNMENT - prefix;
    fwrite(signature, 1, sizeof signature, stream);
    fprintf(stream, "%c%c%c%c%-*s\n", 1, 0, padded & 0xFF, padded >> 8, padded - 1, text);
}
