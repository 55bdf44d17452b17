/* Applies a region on scalars, such as a reducer or a comparator, to whole arrays of elements.
 *
 * A region of element-wise ops, constants, captured scalars and calls to such functions becomes one
 * tile program. The evaluator runs any other, element by element. Both give the same bits. */
#ifndef HLO_EXEC_REGION_TILES_H
#define HLO_EXEC_REGION_TILES_H

#include "exec/region_program.h"

enum { HLO_BODY_LANES = 512 };

/* A region that is ready to apply. It lasts no longer than the step's `eval`. */
typedef struct hlo_body hlo_body;

/* The region's arguments and results must be tensors of rank 0. */
hloref_error *hlo_body_open(const hlo_step *step, int region, hlo_body **out_body);
/* The same for one of the op's regions, or for the body of a function that the op names. */
hloref_error *hlo_body_open_region(const hlo_step *step, const hlo_region *region,
                                   hlo_body **out_body);
/* A body of two arguments that is one op of arithmetic. */
hloref_error *hlo_body_open_kernel(const hlo_step *step, hlo_kernel kernel, hlo_element element,
                                   hlo_body **out_body);
/* A body that computes just one value of the op's first region, from the arguments that it depends
 * on. Gives NULL if no tile program can. */
hloref_error *hlo_body_open_part(const hlo_step *step, hlo_ssa *value, hlo_body **out_body);
/* Returns the first error of any application, after which results were zeros, or says that the run
 * was interrupted. Accepts NULL. */
__attribute__((warn_unused_result)) hloref_error *hlo_body_close(hlo_body *body);
/* Closes it after work that gave `error`, which may be NULL, and returns one of the two errors. */
__attribute__((warn_unused_result)) hloref_error *hlo_body_finish(hlo_body *body,
                                                                  hloref_error *error);
/* Whether an application has failed, or hlo_should_stop says so. */
bool hlo_body_should_stop(const hlo_body *body, int64_t turn);

/* Whether it is a tile program, which cannot fail and which the pool's workers may share. */
bool hlo_body_is_tiled(const hlo_body *body);
/* How such a program was built. */
const hlo_region_tiler *hlo_body_tiler(const hlo_body *body);
/* Runs tasks that apply the body: on the pool if it is tiled, and else in order as worker 0. */
void hlo_body_run_tasks(const hlo_body *body, int64_t count, hlo_task_fn *task, void *data);
/* How many workers that many tasks may meet. */
int hlo_body_workers(const hlo_body *body, int64_t task_count);

/* Each array holds `count` contiguous elements of the type that the region declares for it, and a
 * result may be the same array as an argument. `worker` is 0 outside a task. */
void hlo_body_apply(hlo_body *body, int worker, const void *const arguments[],
                    void *const results[], int64_t count);
/* The same outside a task, shared over the pool. */
void hlo_body_apply_all(hlo_body *body, const void *const arguments[], void *const results[],
                        int64_t count);
/* As hlo_body_apply with no copies: `count` is at most HLO_BODY_LANES, each array has room for
 * a kernel's padding, and no result overlaps another array. */
void hlo_body_apply_padded(hlo_body *body, int worker, const void *const arguments[],
                           void *const results[], int64_t count);

#endif
