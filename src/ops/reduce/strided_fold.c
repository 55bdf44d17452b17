#include "ops/reduce/strided_fold.h"

#include "ops/reduce/arrange.h"

enum {
    LEAST_RUN = 4,
    MOST_CONTIGUOUS_WIDTH = 512, /* up to it, whole rows of a plain tensor need no copy anyway */
    /* More rows at once could evict each other from the cache. A 3x3 window still takes one pass.
     */
    MOST_ROWS = 9,
};

/* The view of the dimensions before `end` that multiply to `count`. Returns the first of them. */
static int view_dimensions(const hlo_value *tensor, int end, int64_t count, hlo_reader *out_reader)
{
    int first = end;
    for (int64_t product = 1; product < count;)
        product *= tensor->dims[--first];
    hlo_reader_init(out_reader, NULL, hlo_element_bytes(tensor->element), end - first,
                    tensor->dims + first, tensor->strides + first);
    return first;
}

bool hlo_strided_fold_init(hlo_strided_fold *out_fold, const hlo_fold_input *input, int64_t length,
                           int64_t width, hlo_element total)
{
    const hlo_reader *whole = &input->reader, *columns = &out_fold->columns;
    if (!input->tensor || input->widening || width < LEAST_RUN ||
        (whole->rank == 1 && width <= MOST_CONTIGUOUS_WIDTH))
        return false;
    const int first = view_dimensions(input->tensor, input->rank, width, &out_fold->columns);
    if (columns->dims[columns->rank - 1] < LEAST_RUN ||
        columns->byte_strides[columns->rank - 1] != (int64_t)columns->element_bytes)
        return false;
    view_dimensions(input->tensor, first, length, &out_fold->rows);
    out_fold->whole = whole;
    out_fold->length = length;
    out_fold->width = width;
    out_fold->end = whole->data + whole->element_bytes;
    for (int d = 0; d < whole->rank; d++)
        out_fold->end += hlo_greater((whole->dims[d] - 1) * whole->byte_strides[d], 0);
    out_fold->total_bytes = hlo_element_bytes(total);
    out_fold->parts = total == HLO_C128 ? 2 : 1;
    return true;
}

static int64_t offset_of(const hlo_reader *reader, int64_t index)
{
    int64_t offset = 0;
    for (int d = reader->rank - 1; d > 0; index /= reader->dims[d--])
        offset += index % reader->dims[d] * reader->byte_strides[d];
    return offset + index * reader->byte_strides[0];
}

/* Evenly spaced runs of columns are the kernel's groups. */
static void fold_runs(const hlo_strided_fold *fold, hlo_fold_fn *kernel, const char *group,
                      int64_t column, int64_t end, hlo_fold_args args)
{
    const hlo_reader *columns = &fold->columns;
    const int inner = columns->rank - 1;
    const int64_t run = columns->dims[inner], line = inner ? columns->dims[inner - 1] : 1;
    while (column < end) {
        const int64_t width = hlo_lesser(run - column % run, end - column);
        const int64_t runs =
            width < run ? 1 : hlo_lesser(line - column / run % line, (end - column) / run);
        args.operand = group + offset_of(columns, column);
        args.groups = (size_t)runs;
        args.width = (size_t)width * fold->parts;
        kernel(&args);
        args.totals = (char *)args.totals + (size_t)(runs * width) * fold->total_bytes;
        column += runs * width;
    }
}

void hlo_fold_strided(const hlo_strided_fold *fold, hlo_fold_fn *kernel, int64_t first,
                      const hlo_fold_args *box)
{
    const int64_t groups = (int64_t)box->groups, length = (int64_t)box->length,
                  width = (int64_t)box->width;
    const int64_t group_size = fold->length * fold->width, column = first % fold->width;
    const int64_t first_row = first % group_size / fold->width, corner = first - first % group_size;
    const int inner = fold->columns.rank - 1;
    int64_t offsets[MOST_ROWS];
    const hlo_fold_layout layout = {offsets, inner ? fold->columns.byte_strides[inner - 1] : 0,
                                    fold->end};
    for (int64_t row = 0; row < length; row += MOST_ROWS) {
        const int64_t rows = hlo_lesser(MOST_ROWS, length - row);
        hlo_reader_offsets(&fold->rows, first_row + row, rows, offsets);
        for (int64_t g = 0; g < groups; g++)
            fold_runs(fold, kernel,
                      fold->whole->data + offset_of(fold->whole, corner + g * group_size), column,
                      column + width,
                      (hlo_fold_args){.layout = &layout,
                                      .range = box->range,
                                      .totals = (char *)box->totals +
                                                (size_t)(g * width) * fold->total_bytes,
                                      .length = (size_t)rows,
                                      .is_fresh = box->is_fresh && row == 0});
    }
}
