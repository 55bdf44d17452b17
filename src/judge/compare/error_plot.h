/* Error against input, thinned to a fixed size: the inputs fall into columns, and a column keeps
 * its worst element of each kind. Columns are a quarter of a binade wide around 1, and widen from
 * there, so that one plot serves both ordinary inputs and the whole range of f64. */
#ifndef HLO_JUDGE_COMPARE_ERROR_PLOT_H
#define HLO_JUDGE_COMPARE_ERROR_PLOT_H

#include "judge/compare/error_map.h"

enum { HLO_PLOT_COLUMNS = 180 };

typedef struct {
    double x;
    uint64_t ulps;
    bool is_set, passes, is_unmeasurable;
} hlo_plot_point;

/* All zeros is empty. The columns go from -infinity to infinity, and then NaN. */
typedef struct {
    hlo_plot_point points[HLO_PLOT_COLUMNS][HLO_DIFFERENCE_KINDS];
    struct {
        double x;
        hlo_bound_range ulps;
        bool is_set;
    } bounds[HLO_PLOT_COLUMNS];
} hlo_error_plot;

/* `input` is a stored element. A complex one is plotted by its modulus. */
void hlo_plot_add(hlo_error_plot *plot, hlo_element element, const char *input,
                  const hlo_element_error *error);
/* After the last error: adds an element's bound, and an exact point if the input's column has no
 * point yet. */
void hlo_plot_cover(hlo_error_plot *plot, hlo_element element, const char *input,
                    double bound_ulps);

#endif
