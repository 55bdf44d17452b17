/* Edge values of a type, and the pairs and triples of them, the most important first. */
#ifndef HLO_JUDGE_INPUTS_EDGES_H
#define HLO_JUDGE_INPUTS_EDGES_H

#include "judge/inputs/landmarks.h"

/* The bits of one element; only a complex one has a second part. */
typedef struct {
    uint64_t parts[2];
} hlo_edge;

typedef struct {
    hlo_edge *items; /* row after row */
    int rows, columns;
} hlo_edge_table;

typedef struct {
    bool has[HLO_KERNEL_COUNT];
} hlo_kernel_set;

/* A row holds the operands, 1 to 3, of one evaluation. Call under hlo_arena_run. */
hlo_edge_table hlo_edges(hlo_arena *arena, hlo_element element, const hlo_kernel_set *kernels,
                         int columns);

#endif
