/* The full account of how a tensor differs from its golden values: statistics, kinds and the worst
 * elements. It takes one pass, and allocates nothing. */
#ifndef HLO_JUDGE_COMPARE_DIFFERENCES_H
#define HLO_JUDGE_COMPARE_DIFFERENCES_H

#include "judge/bounds/bounds.h"
#include "judge/compare/error_plot.h"

enum {
    HLO_MOST_SHOWN_INPUTS = 4,
    HLO_WORST_PER_KIND = 8,
    /* 0 ULPs, 1, 2, 3 to 4, 5 to 8, and so on up to 2^64 */
    HLO_ULP_BUCKETS = 66,
};

typedef struct {
    const hlo_value *tensor; /* broadcast to the result's shape */
    int argument;
} hlo_aligned_input;

/* All the tensors have one shape, in any layout. All but the first two may be left zero. */
typedef struct {
    const hlo_value *actual, *golden;
    hlo_tolerance tolerance; /* unless there is a bound for each element */
    hlo_bounds bounds;
    bool zeros_have_signs; /* a wrong one then fails */
    bool excuses_flushing; /* an element then passes if flushed subnormals explain it */
    /* Both or neither: hloref's result with every subnormal input taken as zero, and without. */
    const hlo_value *if_flushed, *if_kept;
    hlo_aligned_input inputs[HLO_MOST_SHOWN_INPUTS];
    int input_count;
} hlo_compared;

typedef struct {
    int64_t index; /* in row-major order */
    hlo_element_error error;
} hlo_wrong_element;

typedef struct {
    int64_t count, failures;
    /* Failures first, then by error over bound, then by ULPs, then by index. */
    hlo_wrong_element worst[HLO_WORST_PER_KIND];
    int worst_count;
} hlo_kind_tally;

typedef struct {
    int64_t different, failures, unspecified;
    int64_t excused; /* for flushing; they would have failed */
    int64_t first_failure;
    /* Of error over bound, among the `bounded` elements that have a bound above zero. */
    int64_t bounded;
    double max_over_bound, rms_over_bound;
    /* These leave out unmatched infinities and NaNs. */
    uint64_t max_ulp;
    double max_absolute, max_relative;
    int64_t histogram[HLO_ULP_BUCKETS];
    hlo_kind_tally kinds[HLO_DIFFERENCE_KINDS]; /* nothing is counted as HLO_NO_DIFFERENCE */
} hlo_differences;

/* What a plot shows the error against. */
static inline const hlo_value *hlo_plot_axis(const hlo_compared *job, int plot)
{
    return job->input_count ? job->inputs[plot].tensor : job->golden;
}

/* One for each input; without inputs, one against the golden values. */
static inline int hlo_plot_count(const hlo_compared *job)
{
    return job->input_count ? job->input_count : 1;
}

/* What the page draws. They start empty. */
typedef struct {
    hlo_error_plot *plots; /* as many as hlo_plot_count says */
    hlo_error_map *map;    /* this and the next may be NULL */
    hlo_error_density *density;
} hlo_pictures;

/* `pictures` may be NULL. */
void hlo_find_differences(const hlo_compared *job, const hlo_pictures *pictures,
                          hlo_differences *out);

/* Whether the errors are too large as a whole, although each may be within its bound. */
static inline bool hlo_fails_as_a_whole(const hlo_compared *job, const hlo_differences *found)
{
    return job->bounds.bound && found->rms_over_bound > job->bounds.rms_limit;
}

static inline bool hlo_result_passes(const hlo_compared *job, const hlo_differences *found)
{
    return !found->failures && !hlo_fails_as_a_whole(job, found);
}

/* Gives up to `most` elements, worst first, and returns how many. Every kind that occurs has one
 * before any has a second. */
int hlo_worst_elements(const hlo_differences *found, int most, hlo_wrong_element out_elements[]);

#endif
