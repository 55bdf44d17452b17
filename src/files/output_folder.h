/* An output that is a set of files in a folder, under names that hloref chooses. The caller adds
 * the new files, claims those of an earlier set, and closes the folder. The commit changes only
 * those files, and all in one step. */
#ifndef HLO_FILES_OUTPUT_FOLDER_H
#define HLO_FILES_OUTPUT_FOLDER_H

#include "files/output_set.h"
#include "tensor/value.h"

typedef struct {
    char name[32];
    const hlo_value *tensor; /* or else the text */
    char *text;
    size_t size;
} hlo_file;

/* Leaves write errors for the caller to find with ferror or fclose. */
void hlo_file_write(const hlo_file *file, FILE *stream);

/* The folder belongs to `outputs`. */
hloref_error *hlo_fileset_open(hloref_outputs *outputs, const char *path, hlo_output **out_folder);

hloref_error *hlo_fileset_add(hlo_output *folder, const hlo_file *file);
hloref_error *hlo_fileset_add_stream(hlo_output *folder, const char *name, FILE **out_stream);

/* Whether there is a regular file of that name, which starts with `text`. */
bool hlo_fileset_has(const hlo_output *folder, const char *name, const char *text);

/* The file, if there is one, is hloref's own, and goes at the commit. Refuses an input, unless the
 * same bytes have been added under its name. */
hloref_error *hlo_fileset_claim(hlo_output *folder, const char *name);
/* Claims the .npy files STEM0.npy, STEM1.npy, ... up to the first gap. Numbers are padded to
 * `digits`. */
hloref_error *hlo_fileset_claim_arrays(hlo_output *folder, const char *stem, int digits);

/* Refuses a file of that name, unless it is claimed. */
hloref_error *hlo_fileset_require_free(const hlo_output *folder, const char *name);
/* Does that for each name that has been added. */
hloref_error *hlo_fileset_close(const hlo_output *folder);

#endif
