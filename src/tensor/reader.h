/* Reads any run of a strided tensor's elements in row-major order, so that a broadcast or another
 * view is laid out a tile at a time, and never whole. */
#ifndef HLO_TENSOR_READER_H
#define HLO_TENSOR_READER_H

#include "tensor/value.h"

/* The tensor's shape with every mergeable dimension merged; the rank is at least 1. */
typedef struct {
    const char *data;
    size_t element_bytes;
    int rank;
    int64_t dims[HLO_MAX_RANK];
    int64_t byte_strides[HLO_MAX_RANK];
} hlo_reader;

/* `strides` count elements. The data must outlive the reader, which threads may share. */
void hlo_reader_init(hlo_reader *out_reader, const void *data, size_t element_bytes, int rank,
                     const int64_t *dims, const int64_t *strides);
void hlo_reader_of(hlo_reader *out_reader, const hlo_value *tensor);

static inline bool hlo_reader_is_splat(const hlo_reader *reader)
{
    return reader->rank == 1 && reader->byte_strides[0] == 0;
}

/* The address of the run if it lies contiguous in the tensor, or else NULL. */
const void *hlo_reader_find(const hlo_reader *reader, int64_t first, int64_t count);
/* The address of the one element that the run repeats, if it lies within a row; or else NULL. */
const void *hlo_reader_find_repeated(const hlo_reader *reader, int64_t first, int64_t count);
/* Whether so many elements from `start`, which is one of the tensor's, end before its last. */
bool hlo_reader_spans(const hlo_reader *reader, const char *start, int64_t count);
void hlo_reader_copy(const hlo_reader *reader, int64_t first, int64_t count, void *to);
/* Where each element of the run lies, in bytes from the data, which is not read. */
void hlo_reader_offsets(const hlo_reader *reader, int64_t first, int64_t count,
                        int64_t *restrict out_offsets);

/* Copies `count` elements of 1, 2, 4, 8 or 16 bytes. */
void hlo_copy_strided(void *to, int64_t to_byte_stride, const void *from, int64_t from_byte_stride,
                      int64_t count, size_t element_bytes);

#endif
