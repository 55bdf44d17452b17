/* hloref: finding a backend's bugs with random programs, and reducing them. docs/fuzzing.md tells
 * how. The rules of hloref.h apply. */
#ifndef HLOREF_FUZZ_H
#define HLOREF_FUZZ_H

#include "diverge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reducing */

/* Finds the least program, with inputs, on which the backend fails as it does on the case. The
 * diagnosis has one finding, or none if the backend passes the case. Its kind is "overflow" if all
 * that is wrong depends on an intermediate float that overflowed or underflowed.
 *
 * The case was loaded with its results. The settings "allow" and "mark" prevail over its own. */
HLOREF_API hloref_error *hloref_case_reduce(const hloref_case *golden, hloref_context *context,
                                            const hloref_setting settings[], size_t setting_count,
                                            hloref_backend *backend, void *data,
                                            hloref_diagnosis **out_diagnosis);

/* Writes a text for a bug report: the program, its inputs, and the right and the wrong results.
 * Leaves write errors for the caller to find with ferror or fclose. */
HLOREF_API void hloref_finding_write_report(const hloref_finding *finding, FILE *stream);
/* Saves the reproducer as a case, with the backend's results and with that text as report.txt. */
HLOREF_API hloref_error *hloref_finding_save(const hloref_finding *finding, hloref_context *context,
                                             hloref_outputs *outputs, const char *folder);

/* Campaigns
 *
 * A campaign hands out tasks, one for each program, and takes their answers in any order. Both are
 * texts, so a task may run in another process or on another machine. One thread at a time may use a
 * campaign. */
typedef struct hloref_campaign hloref_campaign;

/* Starts a campaign in `folder`, or resumes the one that is there. The context must outlive it.
 *
 * The settings are the generator's, "allow", "mark", "backend" (a name), "count" (of programs; 1000
 * by default) and "stop-after" (so many findings). Only the last two may change when it resumes. */
HLOREF_API hloref_error *hloref_campaign_open(const char *folder, hloref_context *context,
                                              const hloref_setting settings[], size_t setting_count,
                                              hloref_campaign **out_campaign);

/* Gives NULL if there is none left. The text lasts until the next call. */
HLOREF_API hloref_error *hloref_campaign_next_task(hloref_campaign *campaign,
                                                   const char **out_task);
/* Generates a program, judges the backend on it, and reduces a failure. The context must have the
 * options of the campaign's. Leaves write errors for the caller to find. */
HLOREF_API hloref_error *hloref_task_run(const char *task, hloref_context *context,
                                         hloref_backend *backend, void *data, FILE *answer);
/* Saves a new finding at once, and the campaign's progress every second. */
HLOREF_API hloref_error *hloref_campaign_take_answer(hloref_campaign *campaign, const char *answer);
/* Saves the progress and the page. Tasks without an answer are handed out again after a resume. */
HLOREF_API hloref_error *hloref_campaign_save(hloref_campaign *campaign);

typedef struct {
    int64_t count, done; /* of programs */
    int64_t refused;
    int64_t unjudged; /* because hloref itself met a limit */
    int64_t requests; /* runs of the backend */
    size_t findings;
    bool has_enough; /* findings, by "stop-after" */
} hloref_campaign_counts;

HLOREF_API hloref_campaign_counts hloref_campaign_count(const hloref_campaign *campaign);

/* The failures that have one cause. Its pointers belong to the campaign. */
typedef struct {
    const hloref_diagnosis *diagnosis; /* whose one finding is the reproducer */
    const char *folder;                /* within the campaign's, such as "wrong/003-pad" */
    const char *cause;                 /* the ops and the kinds of element that it takes */
    int64_t programs;                  /* that have failed by it */
} hloref_group;

/* In the order of their discovery. All zeros past the last. */
HLOREF_API hloref_group hloref_campaign_group(const hloref_campaign *campaign, size_t index);
/* Does not save. */
HLOREF_API void hloref_campaign_free(hloref_campaign *campaign);

#ifdef __cplusplus
}
#endif

#endif
