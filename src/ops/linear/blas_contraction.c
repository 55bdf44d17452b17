/* Large plain matrices go to sgemm or dgemm as they are, in one slab of the result per thread. */
#include <limits.h>

#include "kernels/matmul/blas.h"
#include "ops/linear/contraction.h"

/* A call cannot be interrupted, so none is given more than some tenths of a second of work. */
#define MOST_CALL_WORK (INT64_C(1) << 33)
enum { LEAST_CALL_DEPTH = 512 };

typedef struct {
    const hlo_contraction *contraction;
    hlo_blas blas;
    hlo_gemm gemm;
    hlo_party cut_party; /* whose lines the slabs share out */
    int64_t slab_size, slab_count;
} blas_job;

/* BLAS takes 32-bit extents, one stride of 1, and lines that do not overlap. */
static bool describe(const hlo_axes *rows, const hlo_axes *columns, hlo_party party,
                     hlo_blas_matrix *out_matrix)
{
    if (rows->rank != 1 || columns->rank != 1)
        return false;
    out_matrix->is_transposed = columns->items[0].strides[party] != 1;
    const hlo_axis *inner = out_matrix->is_transposed ? rows->items : columns->items;
    const hlo_axis *outer = out_matrix->is_transposed ? columns->items : rows->items;
    out_matrix->step = (int)hlo_lesser(outer->strides[party], INT_MAX);
    return inner->strides[party] == 1 && outer->strides[party] >= inner->size &&
           outer->strides[party] <= INT_MAX && outer->size <= INT_MAX;
}

static void slab_task(void *data, int64_t index, int worker)
{
    (void)worker;
    const blas_job *job = data;
    const hlo_contraction *contraction = job->contraction;
    const hlo_axis *lines = contraction->lines[job->cut_party].items;
    const int64_t first = index % job->slab_count * job->slab_size;
    const int64_t bytes = job->gemm.is_f64 ? 8 : 4;
    char *places[HLO_PARTY_COUNT];
    for (hlo_party party = 0; party < HLO_PARTY_COUNT; party++) {
        const int64_t offset =
            hlo_axes_offset(&contraction->batch, party, index / job->slab_count) +
            first * lines->strides[party];
        places[party] = contraction->data[party] + offset * bytes;
    }
    hlo_gemm gemm = job->gemm;
    gemm.result = places[HLO_RESULT];
    *(job->cut_party == HLO_LHS ? &gemm.rows : &gemm.columns) =
        (int)hlo_lesser(job->slab_size, lines->size - first);
    const int64_t *strides = contraction->depth.items[0].strides, depth = gemm.depth;
    const int64_t part = hlo_divide_up(MOST_CALL_WORK, (int64_t)gemm.rows * gemm.columns);
    for (int64_t k = 0; k < depth && !hlo_should_stop(contraction->pool, 0); k += part) {
        gemm.lhs.data = places[HLO_LHS] + k * strides[HLO_LHS] * bytes;
        gemm.rhs.data = places[HLO_RHS] + k * strides[HLO_RHS] * bytes;
        gemm.depth = (int)hlo_lesser(part, depth - k);
        gemm.adds = k > 0;
        hlo_blas_multiply(&job->blas, &gemm);
    }
}

bool hlo_contract_with_blas(const hloref_context *context, const hlo_contraction *contraction,
                            bool is_f64)
{
    const hlo_axes *rows = &contraction->lines[HLO_LHS], *columns = &contraction->lines[HLO_RHS];
    const int64_t batch_count = contraction->batch.count;
    blas_job job = {.contraction = contraction, .gemm.is_f64 = is_f64};
    hlo_blas_matrix result;
    if (contraction->storage[HLO_LHS] != HLO_STORED_PLAIN ||
        contraction->storage[HLO_RHS] != HLO_STORED_PLAIN ||
        hlo_contraction_work(contraction) / (double)batch_count < HLO_LEAST_BLAS_WORK ||
        !describe(rows, &contraction->depth, HLO_LHS, &job.gemm.lhs) ||
        !describe(&contraction->depth, columns, HLO_RHS, &job.gemm.rhs) ||
        !describe(rows, columns, HLO_RESULT, &result) || result.is_transposed ||
        !hlo_blas_open(&job.blas))
        return false;
    job.gemm.rows = (int)rows->count;
    job.gemm.columns = (int)columns->count;
    job.gemm.depth = (int)contraction->depth.count;
    job.gemm.result_step = result.step;

    job.cut_party = rows->count >= columns->count ? HLO_LHS : HLO_RHS;
    const int64_t line_count = contraction->lines[job.cut_party].count;
    job.slab_size =
        hlo_divide_up(line_count, hlo_divide_up(hlo_pool_thread_count(context->pool), batch_count));
    const int64_t line_work = contraction->lines[!job.cut_party].count *
                              hlo_lesser(contraction->depth.count, LEAST_CALL_DEPTH);
    job.slab_size = hlo_lesser(job.slab_size, hlo_divide_up(MOST_CALL_WORK, line_work));
    job.slab_count = hlo_divide_up(line_count, job.slab_size);
    hlo_pool_run(context->pool, batch_count * job.slab_count, slab_task, &job);
    hlo_blas_close(&job.blas);
    return true;
}
