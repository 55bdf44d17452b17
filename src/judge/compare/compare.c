#include "judge/compare/compare.h"

#include "ir/type_text.h"
#include "judge/tile_source.h"
#include "ops/system/check_ops.h"

hlo_comparison hlo_compare(const hlo_value *actual, const hlo_value *golden,
                           const hlo_tolerance *tolerance)
{
    const hlo_element element = golden->element;
    const bool has_ulps = hlo_element_is(element, HLO_FLOAT | HLO_COMPLEX);
    hlo_tile_source a, g;
    hlo_tile_source_init(&a, actual);
    hlo_tile_source_init(&g, golden);

    hlo_comparison found = {0};
    for (int64_t first = 0; first < golden->count; first += HLO_COMPARED_TILE) {
        const int count = hlo_tile_length(first, golden->count);
        hlo_tile_read(&a, first, count);
        hlo_tile_read(&g, first, count);
        if (hlo_tiles_are_equal(&a, &g, count))
            continue;
        for (int i = 0; i < count; i++) {
            const hlo_element_error error = hlo_measure_error(element, hlo_tile_element(&a, i),
                                                              hlo_tile_element(&g, i), tolerance);
            if (has_ulps && error.ulps > found.max_ulp) {
                found.max_ulp = error.ulps;
                found.worst = first + i;
            }
            if (!error.passes && found.failures++ == 0)
                found.first_failure = first + i;
        }
    }
    return found;
}

hloref_error *hlo_expect_within(const hlo_value *actual, const hlo_value *golden,
                                const hlo_tolerance *tolerance)
{
    const hlo_type type = hlo_tensor_type(golden->element, golden->rank, golden->dims);
    if (!hlo_type_admits(&type, actual))
        return hlo_error(HLOREF_CHECK_FAILED, "a %s was expected but a %s found",
                         HLO_TYPE_TEXT(&type), HLO_VALUE_TYPE_TEXT(actual));
    const hlo_comparison found = hlo_compare(actual, golden, tolerance);
    return found.failures
               ? hlo_report_differences(actual, golden, found.first_failure, found.failures)
               : NULL;
}
