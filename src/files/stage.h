/* A stage is the hidden folder in which outputs wait: .hloref-0.tmp, or the next number that is
 * free. Its process holds a lock in it, so one without a lock was left by a process that died. */
#ifndef HLO_FILES_STAGE_H
#define HLO_FILES_STAGE_H

#include "files/path.h"

typedef struct {
    char *path; /* holds the file `lock`, and the outputs in items/ */
    dev_t device;
    int lock;
} hlo_stage;

/* Removes the stages in `folder` whose processes have died. */
void hlo_sweep_stages(const char *folder);
/* Sets errno if it fails. The caller frees the path. */
bool hlo_stage_create(const char *folder, hlo_stage *out_stage);
/* Safe in a signal handler. */
void hlo_stage_remove(const char *path, int lock);

#endif
