/* Runs a kernel on a list of operands, and holds its results against the true values. */
#ifndef HLO_TESTS_ACCURACY_JUDGE_H
#define HLO_TESTS_ACCURACY_JUDGE_H

#include "tests/accuracy/functions.h"

enum { TILE = 1024 };

static inline hlo_element computed_as(hlo_element element)
{
    return hlo_compute_element(hlo_elements[element].compute);
}

/* Returns NULL if the table has no such kernel. */
hlo_kernel_fn *kernel_for(const function *f, hlo_element element, hlo_isa isa);

/* Runs at most TILE operands, padded with copies of the last. Gives the bits of the results in the
 * compute type, and returns how many took the slow path. */
uint64_t run_tile(hlo_kernel_fn *kernel, hlo_element element, const operands in[], size_t count,
                  uint64_t out_results[]);

typedef struct {
    uint64_t count, wrong;
    char first_wrong[200];
} verdict;

/* Adds one result of run_tile to the verdict. It must be correctly rounded. The oracle judges every
 * f64 result, the others that the screen does not confirm, and one in `oracle_period` of the rest.
 */
void judge(verdict *so_far, const function *f, hlo_element element, operands in, uint64_t result,
           unsigned oracle_period);

#endif
