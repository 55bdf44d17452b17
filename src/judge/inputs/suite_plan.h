/* The cases of the suite, from the op table, and the one-op program of each. */
#ifndef HLO_JUDGE_INPUTS_SUITE_PLAN_H
#define HLO_JUDGE_INPUTS_SUITE_PLAN_H

#include "judge/inputs/fill.h"

typedef enum {
    HLO_SAME_SHAPES,
    HLO_OUTER,   /* a column and a row */
    HLO_MAPPED,  /* a matrix, and a vector along its first dimension */
    HLO_SCALARS, /* a vector, and scalars for the other operands */
} hlo_suite_shapes;

typedef struct {
    const hlo_op_def *def;
    const char *op;      /* with its dialect */
    const char *variant; /* may be NULL */
    hlo_fields attributes;
    const char *folder;
    hlo_element element, result;
    hlo_suite_shapes shapes;
} hlo_suite_entry;

typedef struct {
    hlo_suite_entry *items;
    int count;
} hlo_suite_entries;

/* Call under hlo_arena_run. */
hlo_suite_entries hlo_plan_suite(hlo_arena *arena);

/* The type's name within a folder's: "complex_f32" for complex<f32>. */
const char *hlo_type_folder_name(hlo_element element);

hlo_fill_kind hlo_suite_fill(const hlo_suite_entry *entry);
/* Adds the entry's main to an empty module, under its arena. */
void hlo_build_suite_program(hlo_module *module, const hlo_suite_entry *entry);

#endif
