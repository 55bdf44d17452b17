/* Writing files without losing any. docs/commands.md gives the rules. The conventions are those of
 * hloref.h. */
#ifndef HLOREF_OUTPUTS_H
#define HLOREF_OUTPUTS_H

#include "hloref.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Files and folders that wait in a temporary folder until a commit. One thread uses it at a time.
 * After any error it is only good for freeing. */
typedef struct hloref_outputs hloref_outputs;

HLOREF_API hloref_error *hloref_outputs_create(hloref_outputs **out_outputs);
/* Names a file that the caller reads. Later outputs refuse to change it, under any of its names.
 * A path that leads to no regular file is ignored. */
HLOREF_API hloref_error *hloref_outputs_protect(hloref_outputs *outputs, const char *path);

typedef enum {
    HLOREF_FILE_NPY,
    HLOREF_FILE_JUNIT,
    HLOREF_FILE_HTML,
    HLOREF_FILE_JSON_REPORT,
} hloref_file_kind;

/* Refuses to replace a file whose content is of another kind. A pipe, a device and standard output
 * are written in place. */
HLOREF_API hloref_error *hloref_outputs_open(hloref_outputs *outputs, const char *path,
                                             hloref_file_kind kind, FILE **out_stream);
/* Reports any write error that the stream has had, about `path`. */
HLOREF_API hloref_error *hloref_outputs_close(FILE *stream, const char *path);

/* These two write a backend's answer to a case: result0.npy, ..., or failure.json. Each replaces
 * the whole of an earlier answer. `kind` is "refused", "crashed" or "timeout". */
HLOREF_API hloref_error *hloref_results_save(hloref_tensor *const results[], size_t count,
                                             hloref_outputs *outputs, const char *folder);
HLOREF_API hloref_error *hloref_failure_save(const char *kind, const char *message,
                                             hloref_outputs *outputs, const char *folder);

/* Puts everything in its place. Each file and each folder changes in one step. */
HLOREF_API hloref_error *hloref_outputs_commit(hloref_outputs *outputs);
/* Removes all that is not committed. A signal handler may call it before the process ends, if
 * signals are blocked during a commit. */
HLOREF_API void hloref_outputs_discard(const hloref_outputs *outputs);
/* Discards, too. */
HLOREF_API void hloref_outputs_free(hloref_outputs *outputs);

#ifdef __cplusplus
}
#endif

#endif
