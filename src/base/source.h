/* A program's text, as a module keeps it: for diagnostics, and to give it back.
 *
 * Weights are written as long runs of hexadecimal digits. The text leaves the middle of such a run
 * out, and a gap points to the bytes that it stood for, which are those of the constant. */
#ifndef HLO_BASE_SOURCE_H
#define HLO_BASE_SOURCE_H

#include "base/names.h"

enum {
    HLO_GAP_MARGIN = 48, /* bytes whose digits stay on each side: more than a diagnostic quotes */
    HLO_LEAST_RUN = 256, /* bytes, of a run that gets a gap */
};

typedef struct {
    size_t offset; /* in the text */
    const char *bytes;
    size_t count;
    bool is_lower_case;
} hlo_gap;

struct hlo_source {
    const char *name;
    const char *text; /* ends with a NUL; NULL if the program has none */
    size_t size;
    int first_line;
    hlo_gap *gaps; /* in order */
    int gap_count;
    bool stands_for_binary; /* the file has no text; any here was printed from it */
};

/* The first gap in a piece of the text, or NULL. */
const hlo_gap *hlo_source_gap_in(const hlo_source *source, hlo_span piece);
/* The length of a piece of the text, with its gaps filled. */
size_t hlo_source_measure(const hlo_source *source, hlo_span piece);
/* A copy of a piece with its gaps filled, and a NUL. */
hlo_span hlo_source_copy(hlo_arena *arena, const hlo_source *source, hlo_span piece);
/* The whole text. */
void hlo_source_print(const hlo_source *source, FILE *stream);

void hlo_print_hexadecimal(const char *bytes, size_t count, bool is_lower_case, FILE *stream);

#endif
