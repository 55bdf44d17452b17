/* The outer loop of element-wise work: runs a tile program over whole tensors, on the pool. */
#ifndef HLO_EXEC_MAP_H
#define HLO_EXEC_MAP_H

#include "exec/execute.h"
#include "tensor/reader.h"

/* Reads `count` elements of each input, and writes as many to each output, which is contiguous
 * and needs no padding. A sole output may be a contiguous input of the same element size. */
void hlo_map(const hloref_context *context, const hlo_tile_program *program,
             const hlo_reader inputs[], void *const outputs[], int64_t count);

/* The same for the elements from `first` on, of a program with one output, on this thread. */
void hlo_map_part(const hloref_context *context, const hlo_tile_program *program,
                  const hlo_reader inputs[], int64_t first, int64_t count, void *output);
/* Whether each element of a tile would come from another cache line. */
bool hlo_is_transposed_widely(const hlo_reader *input);

/* Converts as the op does, though it flushes nothing. Gives `tensor` itself if it has the type. */
hloref_error *hlo_tensor_convert(const hloref_context *context, hlo_value *tensor,
                                 hlo_element element, hlo_value **out_tensor);
/* The same for a run of elements. */
void hlo_map_convert(const hloref_context *context, const hlo_reader *input, hlo_element from,
                     void *output, hlo_element to, int64_t count);

/* The strides with which an element-wise op reads that operand, in a result of that rank. */
void hlo_operand_strides(const hlo_planned_op *planned, int index, const hlo_value *operand,
                         int rank, int64_t *out_strides);

/* Evaluates an op that has a tile program. */
hloref_error *hlo_eval_elementwise(hlo_step *step);

#endif
