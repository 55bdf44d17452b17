/* Where an op, a function or an argument came from: its place in the program that hloref read, and
 * the location that the program's maker gave it. */
#ifndef HLO_IR_LOCATION_H
#define HLO_IR_LOCATION_H

#include "base/names.h"

typedef enum {
    HLO_UNKNOWN_LOCATION,
    HLO_FILE_LOCATION,  /* text is the file; line and column */
    HLO_NAME_LOCATION,  /* text; at most one part */
    HLO_CALL_LOCATION,  /* parts: the callee, then the caller */
    HLO_FUSED_LOCATION, /* parts */
} hlo_location_kind;

/* Locations share their parts, and may even contain themselves. NULL is an unknown one. */
typedef struct hlo_location {
    hlo_location_kind kind;
    int line, column; /* -1 if it is not given */
    int part_count;
    const struct hlo_location **parts;
    const char *text; /* any bytes, without escapes */
} hlo_location;

/* All zeros is the place of something that was built and not read. */
typedef struct {
    size_t offset; /* in the module's source */
    int line;
    const hlo_location *location;
} hlo_place;

/* The first location of that kind up to the first file location, innermost call first, or NULL. */
const hlo_location *hlo_location_find(const hlo_location *location, hlo_location_kind kind);
/* As "p['w']" for loc("p['w']"), or NULL. */
const char *hlo_location_name(const hlo_location *location);

#endif
