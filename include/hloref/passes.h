/* Names the compiler pass that changed a program's values, from dumps of the program after each
 * pass. docs/testing.md gives the rules. The conventions are those of hloref.h. */
#ifndef HLOREF_PASSES_H
#define HLOREF_PASSES_H

#include "golden.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The verdicts on all stages. It is immutable. */
typedef struct hloref_passes hloref_passes;

/* What is not used is zero. */
typedef struct {
    const char *const *paths; /* of folders of dumps, of logs, or of single stages in order */
    size_t path_count;
    const char *module;   /* judges only the modules whose names hold this */
    const char *function; /* as for hloref_module_find_function */

    /* Inputs come from sources, as for hloref_tensor_read_arguments, or else from tensors and
     * their names, as for hloref_function_bind. Those that are missing are made up. */
    const char *const *sources;
    size_t source_count;
    hloref_tensor *const *inputs;
    const char *const *input_names;
    size_t input_count;
    const hloref_setting *settings; /* as for hloref_case_create */
    size_t setting_count;

    void (*progress)(void *data, size_t stages_done, size_t stage_count);
    void *progress_data;
} hloref_passes_job;

typedef enum {
    HLOREF_STAGE_NOT_RUN,
    HLOREF_STAGE_REFERENCE, /* the first of its module that runs */
    HLOREF_STAGE_AGREES,
    HLOREF_STAGE_DIFFERS,
} hloref_stage_verdict;

/* The texts last as long as the verdicts, and none is NULL. */
typedef struct {
    const char *module;
    const char *place;     /* its file, and its line in a log */
    const char *pass_name; /* of the pass that made it, or "" */
    hloref_stage_verdict verdict;
    const char *details; /* why it was not run, or how the first that differs does */
} hloref_stage;

/* A stage that differs is a finding and no error. Without one, it is an error if nothing was
 * compared, or if some module has several stages and none of them was. */
HLOREF_API hloref_error *hloref_passes_judge(const hloref_passes_job *job, hloref_context *context,
                                             hloref_passes **out_passes);
HLOREF_API size_t hloref_passes_stage_count(const hloref_passes *passes);
/* By module, and then in order. NULL if the index is out of range. */
HLOREF_API const hloref_stage *hloref_passes_stage(const hloref_passes *passes, size_t index);
/* The first stage that differs, or NULL. */
HLOREF_API const hloref_stage *hloref_passes_culprit(const hloref_passes *passes);
/* Leaves write errors for the caller to find with ferror or fclose. */
HLOREF_API void hloref_passes_write(const hloref_passes *passes, bool is_verbose, FILE *stream);
HLOREF_API void hloref_passes_free(hloref_passes *passes);

#ifdef __cplusplus
}
#endif

#endif
