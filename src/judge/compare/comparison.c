/* Comparisons of tensors, files and trees, as callers see them. */
#include <errno.h>
#include <fts.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/environment.h"
#include "judge/compare/case_comparison.h"
#include "judge/compare/input_alignment.h"

struct hloref_comparison {
    json_t *findings;
};

/* The paths of the cases in a tree, relative to its root. */
typedef struct {
    char **items;
    size_t count;
} case_list;

static const hloref_compare_options no_options;

static hloref_error *check_options(const hloref_compare_options *options)
{
    const hlo_tolerance bounds = hlo_stated_tolerance(options);
    return isfinite(bounds.atol) && bounds.atol >= 0 && isfinite(bounds.rtol) && bounds.rtol >= 0
               ? NULL
               : hlo_invalid("atol and rtol must be finite numbers, 0 or more");
}

/* Takes over `findings`. */
static hloref_error *wrap(json_t *findings, hloref_comparison **out_comparison)
{
    hloref_comparison *comparison = findings ? malloc(sizeof *comparison) : NULL;
    if (!comparison) {
        json_decref(findings);
        return hlo_out_of_memory();
    }
    comparison->findings = findings;
    *out_comparison = comparison;
    return NULL;
}

static hloref_error *compare_pair(int index, hlo_compared *job, hloref_tensor_list inputs,
                                  json_t **results)
{
    hloref_error *error = NULL;
    for (size_t i = 0; i < inputs.count && !error; i++)
        error = hlo_add_broadcast_input(inputs.items[i], (int)i, job);
    if (!error)
        *results = hlo_json_append(*results, hlo_result_findings(index, job));
    hlo_release_inputs(job);
    return error;
}

static hloref_error *compare_lists(hloref_tensor_list actual, hloref_tensor_list golden,
                                   hloref_tensor_list inputs, const hloref_compare_options *options,
                                   json_t **results)
{
    HLO_TRY(check_options(options));
    for (size_t i = 0; i < golden.count && i < actual.count; i++) {
        hlo_compared job = {.actual = actual.items[i],
                            .golden = golden.items[i],
                            .tolerance = hlo_stated_tolerance(options),
                            .zeros_have_signs = options->signed_zeros};
        HLO_TRY(compare_pair((int)i, &job, inputs, results));
    }
    for (size_t i = actual.count; i < golden.count; i++)
        *results = hlo_json_append(
            *results, hlo_result_problem((int)i, "missing", "there is no such actual result"));
    for (size_t i = golden.count; i < actual.count; i++)
        *results = hlo_json_append(
            *results, hlo_result_problem((int)i, "extra", "there is no such golden result"));
    return NULL;
}

hloref_error *hloref_compare_tensors(hloref_tensor_list actual, hloref_tensor_list golden,
                                     hloref_tensor_list inputs,
                                     const hloref_compare_options *options,
                                     hloref_comparison **out_comparison)
{
    options = options ? options : &no_options;
    hlo_environment saved;
    hlo_environment_enter(&saved);
    json_t *results = json_array();
    hloref_error *error = compare_lists(actual, golden, inputs, options, &results);
    if (error) {
        json_decref(results);
    } else {
        const hlo_tolerance tolerance = hlo_stated_tolerance(options);
        json_t *cases =
            hlo_json_append(json_array(), hlo_case_findings("actual", &tolerance, results));
        error = wrap(hlo_all_findings(NULL, NULL, cases), out_comparison);
    }
    hlo_environment_leave(&saved);
    return error;
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static hloref_error *add_case(case_list *list, const char *name)
{
    if ((list->count & (list->count + 1)) == 0) {
        char **grown = reallocarray(list->items, 2 * list->count + 1, sizeof *grown);
        if (!grown)
            return hlo_out_of_memory();
        list->items = grown;
    }
    list->items[list->count] = strdup(name + strspn(name, "/"));
    return list->items[list->count++] ? NULL : hlo_out_of_memory();
}

/* Follows links, and leaves out names that start with a dot, as `hloref check` does. */
static hloref_error *walk_tree(FTS *tree, const char *root, case_list *list)
{
    for (FTSENT *entry; (errno = 0, entry = fts_read(tree));) {
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.') {
            fts_set(tree, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            return hlo_invalid("cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
        } else if (entry->fts_info == FTS_D && hloref_folder_is_case(entry->fts_path)) {
            HLO_TRY(add_case(list, entry->fts_path + strlen(root)));
            fts_set(tree, entry, FTS_SKIP);
        }
    }
    if (errno)
        return hlo_invalid("cannot read %s: %s", root, strerror(errno));
    return list->count ? NULL
                       : hlo_invalid("%s holds no case directory, with expected0.npy; the golden "
                                     "path comes first",
                                     root);
}

static hloref_error *find_cases(const char *root, case_list *list)
{
    FTS *tree = fts_open((char *[]){(char *)root, NULL}, FTS_LOGICAL, compare_names);
    if (!tree)
        return hlo_invalid("cannot read %s: %s", root, strerror(errno));
    hloref_error *error = walk_tree(tree, root, list);
    fts_close(tree);
    return error;
}

static hloref_error *compare_trees(const hloref_compare_job *job,
                                   const hloref_compare_options *options, hloref_context *context,
                                   json_t **cases)
{
    const char *golden = job->golden_path;
    case_list list = {0};
    hloref_error *error = find_cases(golden, &list);
    for (size_t i = 0; i < list.count && !error; i++) {
        const char *name = list.items[i];
        json_t *one_case = NULL;
        if (options->progress) {
            hlo_environment *suspended = hlo_callback_begin();
            options->progress(options->progress_data, i, list.count);
            hlo_callback_end(suspended);
        }
        const hlo_path actual_path = hlo_path_in(job->actual_path, "%s", name);
        const hlo_path golden_path = hlo_path_in(golden, "%s", name);
        hloref_compare_job one = *job;
        one.actual_path = actual_path.text;
        one.golden_path = golden_path.text;
        error = hlo_compare_case(*name ? name : golden, &one, options, context, &one_case);
        *cases = hlo_json_append(*cases, one_case);
    }
    for (size_t i = 0; i < list.count; i++)
        free(list.items[i]);
    free(list.items);
    return error;
}

static hloref_error *is_folder(const char *path, bool *out_is_folder)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return hlo_invalid("cannot open %s: %s", path, strerror(errno));
    *out_is_folder = S_ISDIR(status.st_mode);
    return NULL;
}

static hloref_error *check_job(const hloref_compare_job *job, const hloref_compare_options *options)
{
    HLO_TRY(check_options(options));
    if (!job->golden_case == !job->golden_path)
        return hlo_invalid("expected either a golden case or a golden path");
    if (!job->allow)
        return NULL;
    hloref_error *error = hlo_allow(job->allow, &(unsigned){0});
    if (error)
        return hlo_error_prefix(error, "allow: ");
    return options->has_bounds ? hlo_invalid("allow widens the error model, which ulp, atol and "
                                             "rtol set aside; give only one of the two")
                               : NULL;
}

/* Gives whether the two sides are files, rather than cases and their results. */
static hloref_error *check_sides(const hloref_compare_job *job, bool *out_are_files)
{
    const char *golden = job->golden_path, *actual = job->actual_path;
    bool golden_is_folder = true, actual_is_folder = true;
    if (golden)
        HLO_TRY(is_folder(golden, &golden_is_folder));
    if (actual)
        HLO_TRY(is_folder(actual, &actual_is_folder));
    *out_are_files = !golden_is_folder;
    if (!actual && golden && !hloref_folder_is_case(golden))
        return hlo_invalid("%s is no case directory, with expected0.npy", golden);
    if (!golden && !actual_is_folder)
        return hlo_invalid("%s is no folder of results", actual);
    if (golden_is_folder != actual_is_folder)
        return hlo_invalid("expected two .npy files or two folders, but only %s is a folder",
                           golden_is_folder ? golden : actual);
    return NULL;
}

static hloref_error *run_job(const hloref_compare_job *job, const hloref_compare_options *options,
                             hloref_context *context, json_t **cases)
{
    bool are_files = false;
    HLO_TRY(check_job(job, options));
    HLO_TRY(check_sides(job, &are_files));
    if (are_files && job->allow)
        return hlo_invalid("allow needs a case directory, whose program gives the bounds");
    if (!are_files && options->element_type)
        return hlo_invalid("an element type is only for two .npy files; a case has a signature");
    if (!are_files && job->golden_path && job->actual_path)
        return compare_trees(job, options, context, cases);
    json_t *one_case = NULL;
    HLO_TRY(are_files
                ? hlo_compare_files(job->actual_path, job->golden_path, options, context, &one_case)
                : hlo_compare_case(job->golden_path ? job->golden_path : "case", job, options,
                                   context, &one_case));
    *cases = hlo_json_append(*cases, one_case);
    return NULL;
}

hloref_error *hloref_compare(const hloref_compare_job *job, const hloref_compare_options *options,
                             hloref_context *context, hloref_comparison **out_comparison)
{
    hlo_environment saved;
    hlo_environment_enter(&saved);
    json_t *cases = json_array();
    hloref_error *error = run_job(job, options ? options : &no_options, context, &cases);
    if (error)
        json_decref(cases);
    else
        error = wrap(hlo_all_findings(job->actual_path, job->golden_path, cases), out_comparison);
    hlo_environment_leave(&saved);
    return error;
}

hloref_error *hloref_compare_paths(const char *actual, const char *golden,
                                   const hloref_compare_options *options, hloref_context *context,
                                   hloref_comparison **out_comparison)
{
    return hloref_compare(&(hloref_compare_job){.golden_path = golden, .actual_path = actual},
                          options, context, out_comparison);
}

bool hloref_comparison_passed(const hloref_comparison *comparison)
{
    return json_is_true(json_object_get(comparison->findings, "passed"));
}

hloref_error *hloref_comparison_write(const hloref_comparison *comparison,
                                      hloref_report_format format, FILE *stream)
{
    hlo_environment saved;
    hlo_environment_enter(&saved);
    hloref_error *error = NULL;
    if (format == HLOREF_REPORT_JSON)
        error = hlo_write_findings_as_json(comparison->findings, stream);
    else if (format == HLOREF_REPORT_HTML)
        error = hlo_write_findings_as_page(comparison->findings, stream);
    else
        hlo_write_findings_as_text(comparison->findings, format == HLOREF_REPORT_FULL_TEXT, stream);
    hlo_environment_leave(&saved);
    return error;
}

void hloref_comparison_free(hloref_comparison *comparison)
{
    if (comparison)
        json_decref(comparison->findings);
    free(comparison);
}
