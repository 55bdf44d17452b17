#include "judge/diverge/narrowing.h"

#include "judge/diverge/verdict.h"

/* Tries a cut, which replaces `worst` if the backend gets it wrong. */
static hloref_error *try_cut(hlo_examiner *examiner, hlo_cut cut, hlo_value *const values[],
                             hlo_trial *worst, bool *out_is_wrong)
{
    hlo_trial trial = {0};
    hloref_error *error = hlo_trial_open(examiner, &cut, values, &trial);
    if (!error && trial.result_count)
        error = hlo_trial_ask(&trial);
    if (!error)
        error = hlo_trial_judge(&trial);
    *out_is_wrong = !error && trial.is_wrong;
    hlo_trial_free(*out_is_wrong ? worst : &trial);
    if (*out_is_wrong)
        *worst = trial;
    return error;
}

static const hlo_op *op_at(const hlo_block *block, int index)
{
    const hlo_op *op = block->first;
    while (index--)
        op = op->next;
    return op;
}

hloref_error *hlo_narrow_block(hlo_examiner *examiner, const hlo_op *last,
                               hlo_value *const values[], hlo_trial *trial)
{
    const hlo_block *block = last->block;
    int end = 0, start = 0;
    for (const hlo_op *op = block->first; op != last; op = op->next)
        end++;
    bool is_wrong;
    HLO_TRY(try_cut(examiner, (hlo_cut){block->first, last, .returned = HLO_RETURNS_LIVE}, values,
                    trial, &is_wrong));
    if (!is_wrong)
        return NULL;
    for (int right_end = -1; end - right_end > 1;) {
        const int middle = right_end + (end - right_end) / 2;
        const hlo_cut cut = {block->first, op_at(block, middle), .returned = HLO_RETURNS_LIVE};
        HLO_TRY(try_cut(examiner, cut, values, trial, &is_wrong));
        *(is_wrong ? &end : &right_end) = middle;
    }
    for (int right_start = end + 1; right_start - start > 1;) {
        const int middle = start + (right_start - start) / 2;
        const hlo_cut cut = {op_at(block, middle), op_at(block, end), .returned = HLO_RETURNS_LIVE};
        HLO_TRY(try_cut(examiner, cut, values, trial, &is_wrong));
        *(is_wrong ? &start : &right_start) = middle;
    }
    /* The ops that the wrong result does not depend on may be able to go too. */
    const hlo_op *wrong = trial->piece.results.items[trial->wrong_result]->op;
    return try_cut(examiner, (hlo_cut){op_at(block, start), wrong, .returned = HLO_RETURNS_LAST},
                   values, trial, &is_wrong);
}

hloref_error *hlo_narrow_loop(hlo_value *const values[], int64_t *iterations, hlo_trial *trial)
{
    const hlo_op *loop = trial->piece.first_op;
    for (int64_t right = 0; *iterations - right > 1 && *iterations <= INT32_MAX;) {
        const int64_t middle = right + (*iterations - right) / 2;
        bool is_wrong;
        HLO_TRY(try_cut(trial->examiner, (hlo_cut){.last = loop, .iterations = (int32_t)middle},
                        values, trial, &is_wrong));
        *(is_wrong ? iterations : &right) = middle;
    }
    return NULL;
}
