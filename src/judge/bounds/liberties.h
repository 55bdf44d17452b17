/* What a right backend is free to do, beyond rounding. */
#ifndef HLO_JUDGE_BOUNDS_LIBERTIES_H
#define HLO_JUDGE_BOUNDS_LIBERTIES_H

#include "base/error.h"

/* Which of the specification's open choices it may make its own way. */
typedef enum {
    HLO_MARK_SPEC,
    HLO_MARK_DISPUTED, /* integers wrap and floats overflow to infinity, as they do everywhere */
    HLO_MARK_NONE,
} hlo_marking;

extern const char *const hlo_marking_names[];

hloref_error *hlo_choose_marking(const char *name, hlo_marking *out_marking);

/* The bits of --allow, in the order of their names. */
enum {
    HLO_ALLOW_FLUSH = 1 << 0,
    HLO_ALLOW_TF32 = 1 << 1,
    HLO_ALLOW_BF16_DOTS = 1 << 2,
    HLO_ALLOW_NARROW_SUMS = 1 << 3,
    HLO_ALLOWANCE_COUNT = 4,
};

extern const char *const hlo_allowance_names[HLO_ALLOWANCE_COUNT];

typedef struct {
    hlo_marking marking;
    unsigned allowed;
} hlo_liberties;

/* The default for a whole program. */
#define HLO_PROGRAM_LIBERTIES ((hlo_liberties){HLO_MARK_DISPUTED, HLO_ALLOW_FLUSH})

/* Adds the names of a list such as "tf32,flush". The name "none" drops all that came before. */
hloref_error *hlo_allow(const char *names, unsigned *allowed);

#endif
