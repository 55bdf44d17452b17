/* Finds the files that a compiler has dumped, and puts them in the order of its passes. */
#ifndef HLO_JUDGE_STAGES_DUMP_FILES_H
#define HLO_JUDGE_STAGES_DUMP_FILES_H

#include "base/names.h"

typedef struct {
    const char *path, *name;
    const char *xla_module; /* as "module_0003.jit_f", if XLA named the file; or else NULL */
    const char *family;     /* only files of one family can be stages of one module */
    bool is_listed;         /* the user named the file itself */
} hlo_dump_file;

typedef struct {
    hlo_dump_file *items;
    int count;
} hlo_dump_files;

/* Both run under the arena. */
hlo_dump_files hlo_find_dump_files(hlo_arena *arena, const char *const paths[], size_t count);
/* The pass that the file's name gives, or "". */
const char *hlo_pass_of_file(hlo_arena *arena, const hlo_dump_file *file);

#endif
