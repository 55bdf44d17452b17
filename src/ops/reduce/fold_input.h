/* The one way in which a fold reads its input: a run of elements at a time, in row-major order. */
#ifndef HLO_OPS_REDUCE_FOLD_INPUT_H
#define HLO_OPS_REDUCE_FOLD_INPUT_H

#include <stdalign.h>

#include "exec/map.h"

enum { HLO_FOLD_RUN = 4096 };

/* Room for a run of the widest elements, and a kernel's padding after it. */
typedef struct {
    alignas(64) char bytes[(HLO_FOLD_RUN + HLO_KERNEL_PADDING) * 16];
} hlo_run_buffer;

/* Elements that are computed as they are read. */
typedef struct {
    const hlo_tile_program *program; /* with one output */
    const hlo_reader *inputs;
} hlo_producer;

/* Threads may share it. */
typedef struct {
    hlo_element element;
    int rank;
    const int64_t *dims;
    int cost; /* of reading an element, in additions */

    const hloref_context *context;
    const hlo_value *tensor; /* NULL if there is a producer */
    hlo_reader reader;
    hlo_producer producer;
    const hlo_tile_program *widening; /* NULL if the elements are stored as they are computed */
    hlo_tiler tiler;
} hlo_fold_input;

/* The tensor, or the type and the producer's inputs, must outlive the input. */
void hlo_fold_input_init(hlo_fold_input *out_input, const hloref_context *context,
                         const hlo_value *tensor);
void hlo_fold_input_produce(hlo_fold_input *out_input, const hloref_context *context,
                            const hlo_type *type, hlo_producer producer);

/* Gives at most HLO_FOLD_RUN elements as operands of arithmetic: in their compute type, flushed if
 * --denormals says so, and followed by padding that can be read. They may lie in `buffers`. */
const void *hlo_fold_input_read(const hlo_fold_input *input, int64_t first, int64_t count,
                                hlo_run_buffer buffers[2]);

#endif
