/* Edits of the inputs and the constants, which also shorten the loops that they bound. */
#include <math.h>
#include <stdlib.h>

#include "judge/diverge/verdict.h"
#include "judge/shrink/edits.h"
#include "tensor/layout.h"

/* From the simplest on. Data that is as simple already tries no later way, but for single zeros. */
enum { ZEROS, ONES, COUNTING, UP_TO_TWO, DIGITS, THREE_DIGITS, ONE_ZERO };
/* Nobody reads more elements than this. */
enum { MOST_ELEMENTS = 1 << 16 };
enum { MOST_SINGLE_ZEROS = 4, WAYS = ONE_ZERO + MOST_SINGLE_ZEROS };

static double simpler_number(int way, int64_t index, double x)
{
    switch (way) {
    case ZEROS:
    case ONES:
        return way == ONES;
    case COUNTING:
        return (double)(index % 100 + 1);
    case UP_TO_TWO:
    case DIGITS: {
        const double most = way == DIGITS ? 9 : 2;
        return isfinite(x) ? fmax(-most, fmin(most, round(x))) : x;
    }
    case THREE_DIGITS: {
        char text[32];
        snprintf(text, sizeof text, "%.3g", x);
        return strtod(text, NULL);
    }
    default:
        return index == way - ONE_ZERO ? 0 : x;
    }
}

static void simplify_part(int way, int64_t index, hlo_element part, char *at)
{
    const bool is_float = hlo_element_is(part, HLO_FLOAT);
    const double x = is_float                           ? hlo_load_float(part, at)
                     : hlo_element_is(part, HLO_SIGNED) ? (double)hlo_load_integer(part, at)
                                                        : (double)hlo_load_bits(part, at);
    const double simpler = simpler_number(way, index, x);
    if (is_float && !isnan(simpler))
        hlo_store_float(part, at, simpler);
    else if (!is_float && simpler != x && way != THREE_DIGITS)
        hlo_store_bits(part, at, (uint64_t)(int64_t)simpler);
}

static hlo_value *simpler_data(hlo_draft *draft, const hlo_value *data, int way)
{
    hlo_value *copy = NULL;
    hlo_draft_hold(draft, hlo_tensor_copy(draft->context->heap, data, &copy), &copy);
    const hlo_element part = hlo_element_part(data->element);
    const size_t part_bytes = hlo_element_bytes(part),
                 parts = hlo_element_bytes(data->element) / part_bytes;
    for (size_t i = 0; i < (size_t)copy->count * parts; i++)
        simplify_part(way, (int64_t)(i / parts), part, copy->data + i * part_bytes);
    return copy;
}

hlo_edit_outcome hlo_simplify_data(hlo_draft *draft, int step)
{
    const hlo_ssas sources = hlo_draft_sources(draft);
    if (step >= sources.count * WAYS)
        return HLO_EDIT_ENDED;
    hlo_ssa *source = sources.items[step / WAYS];
    const hlo_value *data = hlo_draft_value(draft, source);
    const int way = step % WAYS;
    if (source->type->quantization || data->count > MOST_ELEMENTS ||
        (way >= ONE_ZERO && data->count > MOST_SINGLE_ZEROS))
        return HLO_EDIT_PASSED;
    hlo_value *simpler = NULL;
    for (int earlier = way < ONE_ZERO ? 0 : way; earlier <= way; earlier++)
        if (hlo_are_identical(simpler = simpler_data(draft, data, earlier), data))
            return HLO_EDIT_PASSED;
    hlo_draft_set_data(draft, source, simpler);
    return HLO_EDIT_MADE;
}
