#include "judge/campaign/lessons.h"

#include <string.h>

#include "judge/compare/findings.h"

/* In programs. An op that gives a wrong value may have other bugs, so it comes back sooner. */
enum { PAUSE_AFTER_REFUSAL = 2000, PAUSE_AFTER_BUG = 100, MOST_DOUBLINGS = 20 };
/* So many refusals with one word, which was in no program that ran, are put down to that word. */
enum { REFUSALS_TO_SUSPECT = 3 };
/* In place of a word's count of refusals. */
enum { HAS_RUN = -1 };

json_t *hlo_no_lessons(void)
{
    return json_pack("{s:{}, s:{}}", "pauses", "words");
}

static hloref_error *pause_for(json_t *pauses, const char *words, size_t length, int64_t now,
                               int64_t first_pause)
{
    const json_t *earlier = json_object_getn(pauses, words, length);
    const uint64_t times = (uint64_t)hlo_count_in(earlier, "times");
    /* Tasks that were under way could not know. */
    if (now < hlo_count_in(earlier, "until"))
        return NULL;
    const int doublings = times < MOST_DOUBLINGS ? (int)times : MOST_DOUBLINGS;
    json_t *entry = json_pack("{s:i, s:I}", "times", doublings + 1, "until",
                              (json_int_t)now + (first_pause << doublings));
    return json_object_setn_new(pauses, words, length, entry) == 0 ? NULL : hlo_out_of_memory();
}

static hloref_error *count_words(json_t *lessons, const char *text, bool has_run, int64_t now)
{
    json_t *counts = json_object_get(lessons, "words");
    for (size_t length; (length = strcspn(text += strspn(text, " \n"), " \n")); text += length) {
        json_int_t count = json_integer_value(json_object_getn(counts, text, length));
        if (count == HAS_RUN)
            continue;
        count = has_run ? HAS_RUN : count < REFUSALS_TO_SUSPECT ? count + 1 : count;
        if (json_object_setn_new(counts, text, length, json_integer(count)) != 0)
            return hlo_out_of_memory();
        if (count >= REFUSALS_TO_SUSPECT)
            HLO_TRY(pause_for(json_object_get(lessons, "pauses"), text, length, now,
                              PAUSE_AFTER_REFUSAL));
    }
    return NULL;
}

hloref_error *hlo_learn(json_t *lessons, const json_t *answer, int64_t now)
{
    const char *culprit = hlo_text_in(answer, "culprit");
    const bool is_refusal = json_is_true(json_object_get(answer, "refused"));
    HLO_TRY(count_words(lessons, hlo_text_in(answer, "ran"), true, now));
    /* The generator takes long to find that out, so it is not asked again at once. */
    if (json_is_true(json_object_get(answer, "cornered")) &&
        json_object_set_new(lessons, "void_until", json_integer(now + PAUSE_AFTER_BUG)) != 0)
        return hlo_out_of_memory();
    if (!*culprit)
        return NULL;
    HLO_TRY(pause_for(json_object_get(lessons, "pauses"), culprit, strlen(culprit), now,
                      is_refusal ? PAUSE_AFTER_REFUSAL : PAUSE_AFTER_BUG));
    return is_refusal ? count_words(lessons, culprit, false, now) : NULL;
}

json_t *hlo_lessons_in_force(const json_t *lessons, int64_t now)
{
    json_t *avoid = json_array(), *entry;
    const char *words;
    json_object_foreach(json_object_get(lessons, "pauses"), words, entry)
    {
        if (now < hlo_count_in(entry, "until") && now >= hlo_count_in(lessons, "void_until"))
            avoid = hlo_json_append(avoid, json_string(words));
    }
    return avoid;
}
