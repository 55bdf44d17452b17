/* Cuts dumps into stages, tells which module each belongs to, and gives each as a whole program. */
#ifndef HLO_JUDGE_STAGES_DUMP_STAGES_H
#define HLO_JUDGE_STAGES_DUMP_STAGES_H

#include "judge/stages/dump_files.h"

typedef struct {
    const char *path;
    size_t offset, size;
    int line;              /* 0 if it is the whole file */
    const char *pass_name; /* of the pass that made it, or "" */
    const char *next_pass; /* if it was dumped before one; or else NULL */
} hlo_dump_stage;

typedef struct {
    const char *name;
    hlo_dump_stage *stages;
    int stage_count;
} hlo_dumped_module;

typedef struct {
    hlo_dumped_module **items;
    int count;
} hlo_dumped_modules;

/* Runs under the arena. */
hlo_dumped_modules hlo_find_stages(hlo_arena *arena, hlo_dump_files files);

/* A module's text as of some stage. All zeros is none, and its owner frees `text`. */
typedef struct {
    char *text;
    size_t size;
    bool is_spliced; /* so that its lines are not those of a file */
} hlo_stage_text;

/* Moves on to the next stage. After a pass on one function MLIR dumps only that function, which
 * then replaces the one of its name. */
hloref_error *hlo_advance_to_stage(hlo_stage_text *program, const hlo_dump_stage *stage);

#endif
