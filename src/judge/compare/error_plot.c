#include "judge/compare/error_plot.h"

#include "numeric/ulp.h"

/* WING columns lie on each side of 1, for each sign. */
enum { WING = 44, ZERO_COLUMN = 2 * WING + 1 };

static double position_of(hlo_element element, const char *input)
{
    if (hlo_element_is(element, HLO_FLOAT))
        return hlo_decode_float(element, input).value;
    if (hlo_element_is(element, HLO_COMPLEX)) {
        const hlo_element part = hlo_element_part(element);
        return hypot(hlo_decode_float(part, input).value,
                     hlo_decode_float(part, input + hlo_element_bytes(part)).value);
    }
    return hlo_element_is(element, HLO_SIGNED) ? (double)hlo_load_integer(element, input)
                                               : (double)hlo_load_bits(element, input);
}

/* Counts one by one up to 8, and then four to each doubling. */
static int compress(unsigned steps)
{
    const int shift = steps < 8 ? 0 : 29 - __builtin_clz(steps);
    return 4 * shift + (int)(steps >> shift);
}

static int column_of(double x)
{
    if (isnan(x))
        return HLO_PLOT_COLUMNS - 1;
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const int quarters = (int)(bits << 1 >> 51) - 4 * 1023;
    const int from_zero = x == 0          ? 0
                          : isinf(x)      ? ZERO_COLUMN
                          : quarters >= 0 ? WING + 1 + compress((unsigned)quarters)
                                          : WING - compress((unsigned)(-1 - quarters));
    return x < 0 ? ZERO_COLUMN - from_zero : ZERO_COLUMN + from_zero;
}

void hlo_plot_add(hlo_error_plot *plot, hlo_element element, const char *input,
                  const hlo_element_error *error)
{
    const double x = position_of(element, input);
    hlo_plot_point *point = &plot->points[column_of(x)][error->kind];
    if (!point->is_set ||
        (point->passes == error->passes ? error->ulps > point->ulps : point->passes))
        *point = (hlo_plot_point){x, error->ulps, true, error->passes, error->is_unmeasurable};
}

void hlo_plot_cover(hlo_error_plot *plot, hlo_element element, const char *input, double bound_ulps)
{
    const double x = position_of(element, input);
    const int at = column_of(x);
    plot->bounds[at].x = x;
    plot->bounds[at].is_set = true;
    hlo_bound_range_add(&plot->bounds[at].ulps, bound_ulps);
    hlo_plot_point *column = plot->points[at];
    for (int kind = 0; kind < HLO_DIFFERENCE_KINDS; kind++)
        if (column[kind].is_set)
            return;
    column[HLO_NO_DIFFERENCE] = (hlo_plot_point){.x = x, .is_set = true, .passes = true};
}
