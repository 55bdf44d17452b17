/* What stands behind hloref_outputs. */
#ifndef HLO_FILES_OUTPUT_SET_H
#define HLO_FILES_OUTPUT_SET_H

#include "files/path.h"
#include "hloref/outputs.h"

/* A file or a folder that waits for the commit. */
typedef struct hlo_output {
    struct hlo_output *next;
    hloref_outputs *set;
    char *path;   /* as the user gave it */
    char *target; /* absolute, and without links */
    char *staged; /* a file, or a folder as hlo_switch_folder takes it */
    bool is_folder;
    bool is_new;           /* this set made the folder */
    bool lacks_hard_links; /* old/ has an empty file in place of one */
    bool is_cleared_first; /* its old files go before any other output changes */
} hlo_output;

/* Gives the output a name in a stage, on the file system of the folder `place`. */
hloref_error *hlo_outputs_add(hloref_outputs *outputs, const char *path, const char *target,
                              const char *place, hlo_output **out_output);

/* Makes a folder and its parents, unless they exist. A discard removes those that stay empty. */
hloref_error *hlo_outputs_make_folder(hloref_outputs *outputs, const char *path, bool *out_is_new);

bool hlo_outputs_protects(const hloref_outputs *outputs, const struct stat *file);

/* Creates the stand-in for a file, with the permissions of the one that it will replace. */
hloref_error *hlo_open_staged(const char *staged, const char *path, FILE **out_stream);

#endif
