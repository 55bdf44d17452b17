/* Joins neighbouring float additions and multiplications of a tile program into single steps, and
 * likewise the three steps of a rotation. That saves storing the tiles between them. */
#ifndef HLO_EXEC_TILE_PAIRS_H
#define HLO_EXEC_TILE_PAIRS_H

#include "exec/tile_program.h"

/* For a tiler that is finished. */
void hlo_pair_steps(hlo_tiler *tiler);

#endif
