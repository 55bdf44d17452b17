#include "tensor/reader.h"

#include "kernels/copy/plane_copy.h"

void hlo_reader_init(hlo_reader *out_reader, const void *data, size_t element_bytes, int rank,
                     const int64_t *dims, const int64_t *strides)
{
    out_reader->data = data;
    out_reader->element_bytes = element_bytes;
    out_reader->dims[0] = 1;
    out_reader->byte_strides[0] = 0;
    int merged = 0;
    for (int d = 0; d < rank; d++) {
        if (dims[d] == 1)
            continue;
        const int64_t stride = strides[d] * (int64_t)element_bytes;
        if (merged && out_reader->byte_strides[merged - 1] == stride * dims[d])
            out_reader->dims[merged - 1] *= dims[d];
        else
            out_reader->dims[merged++] = dims[d];
        out_reader->byte_strides[merged - 1] = stride;
    }
    out_reader->rank = merged ? merged : 1;
}

void hlo_reader_of(hlo_reader *out_reader, const hlo_value *tensor)
{
    hlo_reader_init(out_reader, tensor->data, hlo_element_bytes(tensor->element), tensor->rank,
                    tensor->dims, tensor->strides);
}

void hlo_copy_strided(void *to, int64_t to_byte_stride, const void *from, int64_t from_byte_stride,
                      int64_t count, size_t element_bytes)
{
    hlo_copy_plane(to, from, &(hlo_copy_axis){.count = 1},
                   &(hlo_copy_axis){count, to_byte_stride, from_byte_stride}, element_bytes);
}

/* Returns the offset in bytes of the element, and gives its position in each dimension. */
static int64_t locate(const hlo_reader *reader, int64_t index, int64_t *out_position)
{
    int64_t offset = 0;
    for (int d = reader->rank - 1; d > 0; index /= reader->dims[d--]) {
        out_position[d] = index % reader->dims[d];
        offset += out_position[d] * reader->byte_strides[d];
    }
    out_position[0] = index;
    return offset + index * reader->byte_strides[0];
}

static const void *find_in_row(const hlo_reader *reader, int64_t first, int64_t count,
                               int64_t byte_stride)
{
    const int inner = reader->rank - 1;
    if (reader->byte_strides[inner] != byte_stride || count > reader->dims[inner])
        return NULL;
    int64_t position[HLO_MAX_RANK];
    const int64_t offset = locate(reader, first, position);
    return position[inner] + count <= reader->dims[inner] ? reader->data + offset : NULL;
}

const void *hlo_reader_find(const hlo_reader *reader, int64_t first, int64_t count)
{
    return find_in_row(reader, first, count, (int64_t)reader->element_bytes);
}

const void *hlo_reader_find_repeated(const hlo_reader *reader, int64_t first, int64_t count)
{
    return find_in_row(reader, first, count, 0);
}

bool hlo_reader_spans(const hlo_reader *reader, const char *start, int64_t count)
{
    int64_t last = 0;
    for (int d = 0; d < reader->rank; d++)
        if (reader->byte_strides[d] > 0)
            last += (reader->dims[d] - 1) * reader->byte_strides[d];
    return start - reader->data + (count - 1) * (int64_t)reader->element_bytes <= last;
}

/* Cuts a run into planes: the rest of a row, whole rows, and the start of a row. */
typedef struct {
    int64_t position[HLO_MAX_RANK];
    int64_t offset, remaining;
    hlo_copy_axis rows, columns; /* of the plane at `offset`, copied into contiguous memory */
} cursor;

static inline void measure_plane(cursor *at, const hlo_reader *reader)
{
    const int inner = reader->rank - 1;
    const int64_t size = (int64_t)reader->element_bytes, width = reader->dims[inner];
    const int64_t rest_of_row = width - at->position[inner];
    at->columns = (hlo_copy_axis){rest_of_row < at->remaining ? rest_of_row : at->remaining, size,
                                  reader->byte_strides[inner]};
    at->rows = (hlo_copy_axis){.count = 1};
    if (inner > 0 && at->columns.count == width) {
        int64_t count = reader->dims[inner - 1] - at->position[inner - 1];
        if (count * width > at->remaining)
            count = at->remaining / width;
        at->rows = (hlo_copy_axis){count, width * size, reader->byte_strides[inner - 1]};
    }
}

static inline bool first_plane(cursor *at, const hlo_reader *reader, int64_t first, int64_t count)
{
    if (count == 0)
        return false;
    at->offset = locate(reader, first, at->position);
    at->remaining = count;
    measure_plane(at, reader);
    return true;
}

static inline bool next_plane(cursor *at, const hlo_reader *reader)
{
    at->remaining -= at->rows.count * at->columns.count;
    if (at->remaining == 0)
        return false;
    int64_t step = at->rows.count;
    for (int d = reader->rank - 1; d > 0; d--, step = 1) {
        at->offset +=
            step * reader->byte_strides[d - 1] - at->position[d] * reader->byte_strides[d];
        at->position[d] = 0;
        at->position[d - 1] += step;
        if (at->position[d - 1] < reader->dims[d - 1])
            break;
    }
    measure_plane(at, reader);
    return true;
}

void hlo_reader_copy(const hlo_reader *reader, int64_t first, int64_t count, void *to)
{
    cursor at;
    for (bool more = first_plane(&at, reader, first, count); more; more = next_plane(&at, reader))
        hlo_copy_plane((char *)to + (count - at.remaining) * at.columns.to_stride,
                       reader->data + at.offset, &at.rows, &at.columns, reader->element_bytes);
}

void hlo_reader_offsets(const hlo_reader *reader, int64_t first, int64_t count,
                        int64_t *restrict out_offsets)
{
    cursor at;
    for (bool more = first_plane(&at, reader, first, count); more; more = next_plane(&at, reader))
        for (int64_t r = 0; r < at.rows.count; r++)
#pragma GCC unroll 4
            for (int64_t c = 0; c < at.columns.count; c++)
                *out_offsets++ = at.offset + r * at.rows.from_stride + c * at.columns.from_stride;
}
