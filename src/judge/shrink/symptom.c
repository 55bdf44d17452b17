#include "judge/shrink/symptom.h"

#include <stdlib.h>
#include <string.h>

#include "judge/bounds/real_tiles.h"
#include "judge/diverge/verdict.h"
#include "judge/shrink/skipped_overflow.h"

enum { MOST_WORDS = 8 };
/* A search for the least program that just fails would find the sampling errors of the bounds. */
enum { CLEAR_EXCESS = 4 };

static void keep_plain_words(const char *message, hlo_label *words)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-";
    for (int count = 0; *message && count < MOST_WORDS; message += strspn(message, " ")) {
        const size_t length = strcspn(message, " "), plain = strspn(message, letters);
        if (plain && plain + strspn(message + plain, ".,:;") == length)
            hlo_label_add(words, "%s%.*s", count++ ? " " : "", (int)plain, message);
        message += length;
    }
}

/* Finds the likes of "literal.cc:2519", by which a failed assertion names itself. */
static bool keep_source_place(const char *message, hlo_label *words)
{
    static const char *const endings[] = {".c:", ".cc:", ".cpp:", ".h:", ".rs:"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        const char *start = strstr(message, endings[i]);
        const char *line = start ? start + strlen(endings[i]) : "";
        if (!start || !strspn(line, "0123456789"))
            continue;
        while (start > message && !strchr(" /[(", start[-1]))
            start--;
        hlo_label_add(words, "%.*s", (int)(line + strspn(line, "0123456789") - start), start);
        return true;
    }
    return false;
}

/* `marks` may be NULL. It gets the trial's own marks too. */
static hloref_error *look_at_result(const hlo_trial *trial, int result, hlo_value *marks,
                                    hlo_symptom *symptom)
{
    if (!hlo_have_one_shape(trial->actual[result], trial->golden[result])) {
        symptom->result = result;
        return NULL;
    }
    hlo_compared job;
    HLO_TRY(hlo_trial_compared(trial, result, &job));
    hlo_value *own = job.bounds.marks;
    for (int64_t i = 0; marks && own && i < marks->count; i++)
        marks->data[i] = (char)(marks->data[i] || own->data[i]);
    job.bounds.marks = marks ? marks : own;
    hlo_differences found;
    hlo_find_differences(&job, NULL, &found);
    hlo_value_release(own);
    if (hlo_result_passes(&job, &found))
        return NULL;
    symptom->result = result;
    for (int kind = HLO_DIFFERENCE_KINDS - 1; kind >= 0; kind--) {
        if (found.kinds[kind].failures) {
            symptom->element = found.kinds[kind].worst[0].index;
            symptom->is_not_finite = kind >= HLO_INFINITY_MISMATCH;
        }
    }
    return NULL;
}

static hloref_error *find_wrong_result(const hlo_trial *trial, hlo_value *const marks[],
                                       hlo_symptom *symptom)
{
    symptom->result = -1;
    for (int i = 0; i < trial->result_count && symptom->result < 0; i++)
        HLO_TRY(look_at_result(trial, i, marks ? marks[i] : NULL, symptom));
    return NULL;
}

static hloref_error *look_at_results(const hlo_trial *trial, hlo_value *marks[],
                                     hlo_symptom *symptom)
{
    HLO_TRY(hlo_mark_overflows(trial, marks));
    HLO_TRY(find_wrong_result(trial, marks, symptom));
    symptom->skips_overflow = symptom->result < 0;
    return symptom->skips_overflow ? find_wrong_result(trial, NULL, symptom) : NULL;
}

/* A stated tolerance sets the bounds aside, but not the marks. */
static hloref_error *find_marks(hlo_trial *trial)
{
    HLO_TRY(hlo_trial_find_golden(trial));
    if (!(trial->bounds = calloc((size_t)trial->result_count + 1, sizeof *trial->bounds)))
        return hlo_out_of_memory();
    hlo_bounds_job job = hlo_trial_bounds_job(trial);
    job.finds_only_marks = true;
    return hlo_find_bounds(&job, trial->bounds);
}

hloref_error *hlo_find_symptom(hlo_trial *trial, hlo_symptom *out_symptom)
{
    *out_symptom =
        (hlo_symptom){.fails = trial->outcome != HLOREF_BACKEND_RAN, .outcome = trial->outcome};
    if (trial->case_tolerance && !trial->bounds)
        HLO_TRY(find_marks(trial));
    if (out_symptom->fails) {
        out_symptom->names_its_place = trial->outcome == HLOREF_BACKEND_CRASHED &&
                                       keep_source_place(trial->message.text, &out_symptom->words);
        if (!out_symptom->names_its_place)
            keep_plain_words(trial->message.text, &out_symptom->words);
        return NULL;
    }
    HLO_TRY(hlo_trial_judge(trial));
    if (!trial->is_wrong)
        return NULL;
    out_symptom->fails = true;
    out_symptom->excess = trial->excess;
    hlo_value **marks = calloc((size_t)trial->result_count, sizeof *marks);
    if (!marks)
        return hlo_out_of_memory();
    hloref_error *error = look_at_results(trial, marks, out_symptom);
    hlo_values_release(marks, trial->result_count);
    free(marks);
    trial->skips_overflow = out_symptom->skips_overflow;
    return error;
}

bool hlo_symptom_persists(const hlo_symptom *before, const hlo_symptom *after, bool has_other_data)
{
    if (!after->fails || after->outcome != before->outcome)
        return false;
    if (after->outcome != HLOREF_BACKEND_RAN)
        return after->outcome == HLOREF_BACKEND_TIMED_OUT ||
               strcmp(after->words.text, before->words.text) == 0;
    /* A fault that shows without the overflow too is the graver one. */
    return (before->skips_overflow || !after->skips_overflow) &&
           (before->is_not_finite || !after->is_not_finite || !has_other_data) &&
           after->excess >= hlo_smaller(before->excess, CLEAR_EXCESS);
}
