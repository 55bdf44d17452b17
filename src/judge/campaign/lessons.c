#include "judge/campaign/lessons.h"

#include <string.h>

#include "hloref/diverge.h"
#include "judge/compare/findings.h"
#include "numeric/element.h"

/* In programs. A wrong value is cheap to meet again, and its op may have other bugs. */
enum { LONG_PAUSE = 2000, SHORT_PAUSE = 100, MOST_DOUBLINGS = 20 };
/* So many failures with one word may be put down to that word alone. */
enum { FAILURES_TO_SUSPECT = 3 };

json_t *hlo_no_lessons(void)
{
    return json_pack("{s:{}, s:{}, s:{}}", "pauses", "runs", "failures");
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

/* Moves `*text` to the next word, and returns its length. */
static size_t find_word(const char **text)
{
    *text += strspn(*text, " \n");
    return strcspn(*text, " \n");
}

static json_int_t count_of(const json_t *counts, const char *word, size_t length)
{
    return json_integer_value(json_object_getn(counts, word, length));
}

/* Counts each word once. */
static hloref_error *count_words(json_t *counts, const char *text)
{
    json_t *raised = json_object();
    bool is_whole = raised;
    for (size_t length; is_whole && (length = find_word(&text)); text += length)
        is_whole = json_object_setn_new(raised, text, length,
                                        json_integer(count_of(counts, text, length) + 1)) == 0;
    is_whole = is_whole && json_object_update(counts, raised) == 0;
    json_decref(raised);
    return is_whole ? NULL : hlo_out_of_memory();
}

/* A backend that only moves the elements of some type still fails on most programs with it. Without
 * the commonest types, though, little would be left to test. */
static bool is_suspect(const json_t *lessons, const char *word, size_t length)
{
    const json_int_t runs = count_of(json_object_get(lessons, "runs"), word, length);
    const json_int_t failures = count_of(json_object_get(lessons, "failures"), word, length);
    const hlo_element element = hlo_element_named(word, length);
    const bool is_rare_type =
        element != HLO_NO_ELEMENT && element != HLO_F32 && element != HLO_I32 && element != HLO_I1;
    return failures >= FAILURES_TO_SUSPECT && runs <= (is_rare_type ? 2 * failures : 0);
}

static hloref_error *blame_words(json_t *lessons, const char *culprit, int64_t now)
{
    HLO_TRY(count_words(json_object_get(lessons, "failures"), culprit));
    for (size_t length; (length = find_word(&culprit)); culprit += length)
        if (is_suspect(lessons, culprit, length))
            HLO_TRY(
                pause_for(json_object_get(lessons, "pauses"), culprit, length, now, LONG_PAUSE));
    return NULL;
}

hloref_error *hlo_learn(json_t *lessons, const json_t *answer, int64_t now)
{
    const char *culprit = hlo_text_in(answer, "culprit");
    const json_int_t outcome = hlo_count_in(answer, "outcome");
    HLO_TRY(count_words(json_object_get(lessons, "runs"), hlo_text_in(answer, "ran")));
    /* The generator takes long to find that out, so it is not asked again at once. */
    if (json_is_true(json_object_get(answer, "cornered")) &&
        json_object_set_new(lessons, "void_until", json_integer(now + SHORT_PAUSE)) != 0)
        return hlo_out_of_memory();
    if (!*culprit)
        return NULL;
    HLO_TRY(pause_for(json_object_get(lessons, "pauses"), culprit, strlen(culprit), now,
                      outcome == HLOREF_BACKEND_RAN ? SHORT_PAUSE : LONG_PAUSE));
    return outcome == HLOREF_BACKEND_RAN ? NULL : blame_words(lessons, culprit, now);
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

bool hlo_are_lessons(const json_t *lessons)
{
    return json_unpack((json_t *)lessons, "{s:{}, s:{}, s:{}}", "pauses", "runs", "failures") == 0;
}
