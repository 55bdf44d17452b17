#include "judge/bounds/liberties.h"

#include <string.h>

#include "base/names.h"

const char *const hlo_allowance_names[HLO_ALLOWANCE_COUNT] = {"flush", "tf32", "bf16-dots",
                                                              "narrow-sums"};

const char *const hlo_marking_names[] = {"spec", "disputed", "none"};

hloref_error *hlo_choose_marking(const char *name, hlo_marking *out_marking)
{
    for (*out_marking = HLO_MARK_SPEC; *out_marking <= HLO_MARK_NONE; ++*out_marking)
        if (strcmp(name, hlo_marking_names[*out_marking]) == 0)
            return NULL;
    return hlo_invalid("expected spec, disputed or none, not '%.100s'", name);
}

static hloref_error *allow_one(hlo_span name, unsigned *allowed)
{
    if (hlo_span_is(name, "none")) {
        *allowed = 0;
        return NULL;
    }
    for (int i = 0; i < HLO_ALLOWANCE_COUNT; i++) {
        if (hlo_span_is(name, hlo_allowance_names[i])) {
            *allowed |= 1U << i;
            return NULL;
        }
    }
    return hlo_invalid("expected flush, tf32, bf16-dots, narrow-sums or none, not '%.*s'",
                       (int)(name.length < 100 ? name.length : 100), name.text);
}

hloref_error *hlo_allow(const char *names, unsigned *allowed)
{
    for (const char *next = names; *next; next += strspn(next, ", ")) {
        const hlo_span name = {next, strcspn(next, ", ")};
        if (name.length)
            HLO_TRY(allow_one(name, allowed));
        next += name.length;
    }
    return NULL;
}
