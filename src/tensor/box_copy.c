#include "tensor/box_copy.h"

#include <stdbool.h>
#include <string.h>

#include "base/limits.h"
#include "kernels/copy/plane_copy.h"

enum {
    TASK_BYTES = 128 << 10,
    LONE_TASK_BYTES = 16 << 20, /* one thread needs tasks only to be interrupted */
    LEAST_SHARED_TASKS = 4,
    PLANE_GRAIN = 64, /* a plane is cut at multiples of this, so that tasks share no cache line */
    FEW_ROWS = 8,
};

/* The last two axes are the plane that the inner loop copies. */
typedef struct {
    size_t element_bytes;
    int rank;
    hlo_copy_axis axes[HLO_MAX_RANK];
} box;

typedef struct {
    const box *whole;
    char *to;
    const char *from;
    int axis;
    int64_t share; /* of that axis, for each task */
} box_job;

static void add_axis(box *self, hlo_copy_axis axis)
{
    hlo_copy_axis *last = self->rank ? &self->axes[self->rank - 1] : NULL;
    if (last && last->to_stride == axis.to_stride * axis.count &&
        last->from_stride == axis.from_stride * axis.count) {
        axis.count *= last->count;
        *last = axis;
    } else {
        self->axes[self->rank++] = axis;
    }
}

/* The plane's rows: an axis that makes it a transposition, or else one that is worth a call. */
static int choose_rows(const box *self)
{
    const int64_t size = (int64_t)self->element_bytes;
    const int64_t column_stride = self->axes[self->rank - 1].from_stride;
    const bool reads_across = column_stride != 0 && column_stride != size;
    int rows = self->rank - 2;
    for (int d = rows; d >= 0; d--) {
        if (reads_across && self->axes[d].from_stride == size)
            return d;
        if (self->axes[rows].count < FEW_ROWS && self->axes[d].count > self->axes[rows].count)
            rows = d;
    }
    return rows;
}

static void arrange_plane(box *self)
{
    if (self->rank == 1) {
        self->axes[self->rank++] = self->axes[0];
        self->axes[0] = (hlo_copy_axis){.count = 1};
    }
    const int chosen = choose_rows(self);
    const hlo_copy_axis rows = self->axes[chosen];
    for (int d = chosen; d < self->rank - 2; d++)
        self->axes[d] = self->axes[d + 1];
    self->axes[self->rank - 2] = rows;
}

static void copy_from_axis(const box *self, int d, char *to, const char *from)
{
    const hlo_copy_axis *axis = &self->axes[d];
    if (d == self->rank - 2)
        hlo_copy_plane(to, from, axis, axis + 1, self->element_bytes);
    else
        for (int64_t i = 0; i < axis->count; i++)
            copy_from_axis(self, d + 1, to + i * axis->to_stride, from + i * axis->from_stride);
}

static void copy_task(void *data, int64_t index, int worker)
{
    (void)worker;
    const box_job *job = data;
    box part = *job->whole;
    hlo_copy_axis *axis = &part.axes[job->axis];
    const int64_t first = index * job->share;
    axis->count = axis->count - first < job->share ? axis->count - first : job->share;
    copy_from_axis(&part, 0, job->to + first * axis->to_stride,
                   job->from + first * axis->from_stride);
}

static int64_t grain_of(const box *self, int d)
{
    return d >= self->rank - 2 ? PLANE_GRAIN : 1;
}

/* Cuts the outermost axis that gives every thread a few tasks, or else the one that gives most. */
static void copy_shared(hlo_pool *pool, box_job job, int64_t task_count)
{
    const box *whole = job.whole;
    int64_t most = 0;
    for (int d = 0; d < whole->rank && most < 2 * hlo_pool_thread_count(pool); d++) {
        if (whole->axes[d].count / grain_of(whole, d) > most) {
            most = whole->axes[d].count / grain_of(whole, d);
            job.axis = d;
        }
    }
    const int64_t count = whole->axes[job.axis].count;
    job.share = (most / task_count + 1) * grain_of(whole, job.axis);
    hlo_pool_run(pool, (count + job.share - 1) / job.share, copy_task, &job);
}

void hlo_copy_box(hlo_pool *pool, size_t element_bytes, int rank, const int64_t *dims, void *to,
                  const int64_t *to_strides, const void *from, const int64_t *from_strides)
{
    const int64_t size = (int64_t)element_bytes;
    box whole;
    whole.element_bytes = element_bytes;
    whole.rank = 0;
    int64_t bytes = size;
    for (int d = 0; d < rank; d++) {
        if (dims[d] == 0)
            return;
        if (dims[d] > 1)
            add_axis(&whole,
                     (hlo_copy_axis){dims[d], to_strides[d] * size, from_strides[d] * size});
        bytes *= dims[d];
    }
    if (whole.rank == 0) {
        memcpy(to, from, element_bytes);
        return;
    }
    arrange_plane(&whole);
    const int64_t task_bytes =
        pool && hlo_pool_thread_count(pool) > 1 ? TASK_BYTES : LONE_TASK_BYTES;
    if (pool && bytes >= LEAST_SHARED_TASKS * task_bytes)
        copy_shared(pool, (box_job){.whole = &whole, .to = to, .from = from}, bytes / task_bytes);
    else
        copy_from_axis(&whole, 0, to, from);
}
