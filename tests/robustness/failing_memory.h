/* Stands between hloref and the C library, by the linker's --wrap, to make an allocation fail.
 * What GMP, minizip and jansson allocate for themselves is out of its reach. */
#ifndef HLO_TESTS_ROBUSTNESS_FAILING_MEMORY_H
#define HLO_TESTS_ROBUSTNESS_FAILING_MEMORY_H

#include <stdbool.h>

/* Lets `count` allocations pass and fails the next; if `is_lasting`, all later ones too. */
void fail_allocation_after(long count, bool is_lasting);
/* Returns whether one has failed. */
bool stop_failing(void);

/* How many blocks are allocated and not yet freed. */
int live_block_count(void);

#endif
