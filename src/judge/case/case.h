/* A case in memory, whether it was made or read from a folder. docs/case-format.md specifies the
 * folder. */
#ifndef HLO_JUDGE_CASE_CASE_H
#define HLO_JUDGE_CASE_CASE_H

#include "files/output_folder.h"
#include "hloref/golden.h"
#include "judge/bounds/bounds.h"

enum { HLO_CASE_FORMAT_VERSION = 2 };

/* All zeros asks for equality. */
typedef hloref_op_bounds hlo_tolerance;

/* A case has one array of the first kind for each argument, and one of each other kind for each
 * result. The kinds after HLO_CASE_EXPECTED have the result's shape, and a result may lack them.
 * A new kind needs a name here, a member in hloref_case and a stem. */
enum { HLO_CASE_INPUTS, HLO_CASE_EXPECTED, HLO_CASE_MARKS, HLO_CASE_BOUNDS, HLO_CASE_ARRAY_KINDS };

/* Of STEM0.npy, STEM1.npy, ... */
extern const char *const hlo_case_stems[HLO_CASE_ARRAY_KINDS];

struct hloref_case {
    int input_count, result_count;
    union { /* An array that is absent, or not read yet, is NULL. */
        hlo_value **arrays[HLO_CASE_ARRAY_KINDS];
        struct {
            hlo_value **inputs, **expected, **marks, **bounds;
        };
    };
    bool has_model; /* its bounds apply, rather than a tolerance */
    hlo_liberties liberties;
    double *rms_limits; /* by result */
    hlo_tolerance tolerance;
    struct json_t *manifest; /* NULL if the folder has none */
    hloref_case_counts counts;

    /* Of a case that was read. Without model.mlir, only the folder is there. */
    char *folder;
    hloref_module *module;
    const hloref_function *function;

    hlo_file *files; /* what a save writes; they own their texts, but not their tensors */
    size_t file_count;
};

/* Each function here leaves what it has made in the case, even if it fails. */

hloref_error *hlo_case_make_room(hloref_case *golden, int input_count, int result_count);

static inline int hlo_case_array_count(const hloref_case *golden, int kind)
{
    return kind == HLO_CASE_INPUTS ? golden->input_count : golden->result_count;
}

/* Of a result that has been made or read. The tensors belong to the case. */
static inline hlo_bounds hlo_case_bounds(const hloref_case *golden, int index)
{
    return (hlo_bounds){golden->marks[index], golden->has_model ? golden->bounds[index] : NULL,
                        golden->rms_limits[index]};
}

/* Takes the options that change values from the manifest, unless the context has been given them.
 */
hloref_error *hlo_case_run_options(const hloref_case *golden, const hloref_context *context,
                                   hloref_context *out_context);

struct json_t *hlo_allowances_as_json(unsigned allowed);

hlo_path hlo_case_array_path(const char *folder, int kind, int index);

/* Adds a file for each array that the case has. */
hloref_error *hlo_case_list_arrays(hloref_case *golden);
/* Takes over `text`. */
hloref_error *hlo_case_add_text(hloref_case *golden, const char *name, char *text, size_t size);

/* Reading, in steps for those who need only a part. The first reads the manifest, and refuses a
 * newer version of the format. Arrays come after the program. */
hloref_error *hlo_case_open(const char *folder, hloref_case **out_case);
hloref_error *hlo_case_read_tolerance(hloref_case *golden); /* or what the model needs */
hloref_error *hlo_case_read_program(hloref_case *golden, bool is_optional);
/* Does nothing the second time. */
hloref_error *hlo_case_read_inputs(hloref_case *golden, hlo_heap *heap);
/* Both are about all the arrays of one result. */
hloref_error *hlo_case_read_result(hloref_case *golden, int index, hlo_heap *heap);
void hlo_case_drop_result(hloref_case *golden, int index);

/* A case that shares the arrays and the program of `golden`, which must outlive it. It has no
 * folder and no files, and the steps above must not be taken on it. */
hloref_error *hlo_case_borrow(const hloref_case *golden, hloref_case **out_case);

/* Gives a case that has its program and its arrays the error model, with these allowances. */
hloref_error *hlo_case_remake_bounds(hloref_case *golden, hloref_context *context,
                                     unsigned allowed);

/* Gives NULL if there is no such file. */
hloref_error *hlo_read_json(const char *path, struct json_t **out_root);

#endif
