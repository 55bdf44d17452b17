/* Turns a generated program into one whose declared types hide parts of its shapes. */
#ifndef HLO_TESTS_DYNAMIC_PROGRAMS_H
#define HLO_TESTS_DYNAMIC_PROGRAMS_H

#include "hloref/generate.h"
#include "ir/type.h"

enum { MOST_TENSORS = 256 };

/* Its main takes the sample's inputs, and returns every tensor that its own block computes. */
typedef struct {
    char *text;                    /* the caller frees it */
    hlo_type actual[MOST_TENSORS]; /* of the results */
    int result_count;
    bool hides_ranks;
    bool has_control_flow;   /* through which shapes cannot always be followed */
    bool has_varying_shapes; /* some differ between branches, or between the turns of a loop */
} dynamic_program;

void make_dynamic_program(const hloref_sample *sample, uint64_t *seed,
                          dynamic_program *out_program);

#endif
