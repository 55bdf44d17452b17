/* The rewrites. Each takes a verified module and leaves one, whose results have the same bits. They
 * run under the module's arena, which they abandon for what they cannot do. */
#ifndef HLO_PASSES_REWRITE_PASSES_H
#define HLO_PASSES_REWRITE_PASSES_H

#include "passes/rewrite/analysis.h"

/* Replaces chlo.rank_specialization_cluster, which MLIR no longer has, with its body. */
void hlo_inline_clusters(const hlo_usage *usage);
/* Puts in the inferred types, in signatures too. */
void hlo_refine(const hlo_usage *usage);
/* Replaces shape computations whose values are known, and simplifies the ops that used them. */
void hlo_fold_shapes(const hlo_usage *usage);
/* Adds a function from shapes to shapes for the entry, or else for each public function. */
void hlo_reify_shapes(const hlo_usage *usage);
/* Turns shape_of of an unranked tensor, and shape.reduce, into loops. */
void hlo_lower_shapes(const hlo_usage *usage);
/* Turns chlo.broadcast_* into explicit broadcasts and plain ops. */
void hlo_expand_broadcasts(const hlo_usage *usage);

#endif
