/* hloref: a backend in a process of its own, so that a crash or a hang costs only one program. The
 * rules of hloref.h apply. One thread at a time may use a process. */
#ifndef HLOREF_PROCESS_H
#define HLOREF_PROCESS_H

#include "diverge.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hloref_process hloref_process;

/* Starts words[0], which is looked for in PATH, with no shell and no standard input. `words` ends
 * with NULL. The process gets a group of its own, so Ctrl-C at a terminal does not reach it.
 *
 * A process answers by ending with exit code 0. If it `has_channel`, it stays for many requests,
 * and answers by writing to a socket, which is its descriptor 3. */
HLOREF_API hloref_error *hloref_process_start(const char *const words[], bool has_channel,
                                              hloref_process **out_process);
/* The caller's end of that socket, which belongs to the process. */
HLOREF_API int hloref_process_channel(const hloref_process *process);

/* Waits for an answer, which is HLOREF_BACKEND_RAN. After anything else, the process and all that
 * it started are gone, and `reply->message` says why, with the last line that it printed. The wait
 * is cancelled when `interrupter`, which may be NULL, returns true. */
HLOREF_API hloref_outcome hloref_process_await(hloref_process *process, double timeout_seconds,
                                               hloref_interrupter *interrupter, void *data,
                                               hloref_reply *reply);
/* Ends the process and all that it started. In the child of a fork, it leaves them running. */
HLOREF_API void hloref_process_free(hloref_process *process);

#ifdef __cplusplus
}
#endif

#endif
