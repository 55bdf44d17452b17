#include "judge/inputs/edges.h"

#include <math.h>
#include <string.h>

/* How many of the first values are crossed with each other. */
enum { MOST_IN_TRIPLES = 11, MOST_COMPLEX_PARTS = 25, MOST_PARTS_IN_PAIRS = 6 };

/* Distinct values of one real type. */
typedef struct {
    hlo_arena *arena;
    hlo_element element;
    const hlo_float_format *format;
    uint64_t *items;
    int count;
} value_list;

static void add_bits(value_list *list, uint64_t bits)
{
    bits &= UINT64_MAX >> (64 - hlo_elements[list->element].bits);
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == bits)
            return;
    HLO_APPEND(list->arena, list->items, list->count, bits);
}

static void add_float(value_list *list, double value)
{
    add_bits(list, hlo_float_encode(list->format, value));
}

static void add_both_signs(value_list *list, double value)
{
    add_float(list, value);
    add_float(list, -value);
}

/* `value` rounded, and moved by `steps` away from zero; unmoved where no finite number lies. */
static double step_from(const hlo_float_format *format, double value, int steps)
{
    const uint64_t bits = hlo_float_encode(format, value);
    const double from = hlo_float_decode(format, bits);
    const double to = hlo_float_decode(format, bits + (uint64_t)steps);
    return isfinite(from) && isfinite(to) && (from != 0 || steps > 0) ? to : from;
}

static void add_with_neighbours(value_list *list, double value)
{
    add_float(list, value);
    add_float(list, step_from(list->format, value, -1));
    add_float(list, step_from(list->format, value, 1));
}

static void add_point(value_list *list, double magnitude)
{
    add_with_neighbours(list, magnitude);
    add_with_neighbours(list, -magnitude);
}

static void add_special_floats(value_list *list)
{
    const hlo_float_format *format = list->format;
    const double largest = hlo_largest_float(list->element), normal = ldexp(1, 1 - format->bias);
    const double least = step_from(format, ldexp(normal, -format->mantissa_bits), 0);
    const double first[] = {0, 1, -INFINITY, NAN, least, -largest, -0.0, -1, INFINITY};
    for (size_t i = 0; i < sizeof first / sizeof *first; i++)
        add_float(list, first[i]);
    const double magnitudes[] = {
        largest,
        least,
        normal,
        step_from(format, normal, -1),
        0.5,
        2,
        step_from(format, 1, 1),
        step_from(format, 1, -1),
        3,
        ldexp(1, -format->mantissa_bits - 1),                   /* added to 1, a tie */
        step_from(format, ldexp(2, format->mantissa_bits), -1), /* the largest odd number */
        ldexp(1, (ilogb(largest) + 2) / 2),                     /* its square overflows */
        NAN,
    };
    for (size_t i = 0; i < sizeof magnitudes / sizeof *magnitudes; i++)
        add_both_signs(list, magnitudes[i]);
}

static void add_exponential_limits(value_list *list)
{
    const int top = ilogb(hlo_largest_float(list->element)) + 1, bottom = 1 - list->format->bias;
    const int digits = list->format->mantissa_bits + 1;
    const double exponents[] = {top,    top + 1,    top / 2.0,         bottom, bottom - digits,
                                digits, digits + 1, (digits + 2) / 2.0};
    for (size_t i = 0; i < sizeof exponents / sizeof *exponents; i++)
        add_point(list, exponents[i] * M_LN2);
}

/* The ends of every other type's range, and ties between its values. */
static void add_limits_of_other_types(value_list *list)
{
    for (hlo_element other = HLO_I2; other < HLO_F64; other++) {
        const hlo_element_info *info = &hlo_elements[other];
        if (info->class != HLO_FLOAT) {
            const double limit = ldexp(1, info->bits - (info->class == HLO_SIGNED));
            add_point(list, limit);
            add_point(list, limit - 1);
            add_point(list, limit + 1);
            continue;
        }
        const double largest = hlo_largest_float(other), normal = ldexp(1, 1 - info->format.bias);
        const double half_ulp = ldexp(0.5, -info->format.mantissa_bits);
        const double points[] = {largest,      largest + ldexp(half_ulp, ilogb(largest)),
                                 normal,       normal * half_ulp,
                                 1 + half_ulp, 1 + 3 * half_ulp};
        for (size_t i = 0; i < sizeof points / sizeof *points; i++)
            add_point(list, points[i]);
    }
}

static void add_landmarks(value_list *list, const hlo_landmarks *landmarks, bool is_alone)
{
    for (const double *point = landmarks->points; point && *point != 0; point++)
        (is_alone ? add_point : add_both_signs)(list, *point);
    if (!is_alone)
        return;
    if (landmarks->is_exponential)
        add_exponential_limits(list);
    if (landmarks->is_rounding)
        add_limits_of_other_types(list);
    const hlo_hard_inputs hard = hlo_hard_inputs_named(landmarks->hard);
    for (int i = 0; !landmarks->is_binary && i < hard.count; i++)
        add_with_neighbours(list, hard.values[i]);
}

static void add_floats(value_list *list, const hlo_kernel_set *kernels, bool is_alone)
{
    add_special_floats(list);
    for (int i = 0, count = list->count; is_alone && i < count; i++)
        add_with_neighbours(list, hlo_float_decode(list->format, list->items[i]));
    if (is_alone)
        add_point(list, ldexp(1, list->format->mantissa_bits));
    for (int kernel = 0; kernel < HLO_KERNEL_COUNT; kernel++)
        if (kernels->has[kernel])
            add_landmarks(list, &hlo_kernel_landmarks[kernel], is_alone);
}

static void add_integer_with_neighbours(value_list *list, uint64_t value)
{
    for (uint64_t near = value - 1; near != value + 2; near++) {
        add_bits(list, near);
        add_bits(list, -near);
    }
}

static void add_integers(value_list *list, const hlo_kernel_set *kernels, bool is_alone)
{
    const uint64_t bits = (uint64_t)hlo_elements[list->element].bits;
    const uint64_t top = UINT64_C(1) << (bits - 1), root = UINT64_C(1) << bits / 2;
    const uint64_t first[] = {0, 1, -1, top, top - 1, 2, -2, top + 1, top - 2, 3, -3, 7, -7};
    const uint64_t then[] = {bits - 1, bits, bits + 1, root - 1, root, -root, UINT64_MAX / 3};
    for (size_t i = 0; i < sizeof first / sizeof *first; i++)
        add_bits(list, first[i]);
    for (size_t i = 0; i < sizeof then / sizeof *then; i++)
        add_bits(list, then[i]);
    for (uint64_t power = 4; is_alone && power && power <= top; power <<= 1)
        add_integer_with_neighbours(list, power);

    /* Just past a tie of a float, where rounding twice goes wrong. */
    for (hlo_element to = HLO_BF16; kernels->has[HLO_K_NARROW] && is_alone && to <= HLO_F64; to++) {
        const uint64_t half_ulp = top / 4 >> hlo_elements[to].format.mantissa_bits;
        add_integer_with_neighbours(list, top / 2 + half_ulp);
        add_integer_with_neighbours(list, top / 2 + 3 * half_ulp);
    }
}

static void add_row(hlo_arena *arena, hlo_edge_table *table, const hlo_edge row[])
{
    int count = table->rows++ * table->columns;
    for (int column = 0; column < table->columns; column++)
        HLO_APPEND(arena, table->items, count, row[column]);
}

/* Every row of the first n values comes before any with the next, which suits a short tensor. */
static hlo_edge_table cross(hlo_arena *arena, const hlo_edge *values, int count, int columns)
{
    hlo_edge_table table = {.columns = columns};
    for (int last = 0; last < count; last++)
        for (int c = 0; c <= (columns > 2 ? last : 0); c++)
            for (int b = 0; b <= (columns > 1 ? last : 0); b++)
                for (int a = b == last || c == last ? 0 : last; a <= last; a++)
                    add_row(arena, &table, (hlo_edge[]){values[a], values[b], values[c]});
    return table;
}

static hlo_edge_table cross_reals(const value_list *list, int most, int columns)
{
    const int count = list->count < most ? list->count : most;
    hlo_edge *values = HLO_NEW(list->arena, hlo_edge, count);
    for (int i = 0; i < count; i++)
        values[i].parts[0] = list->items[i];
    return cross(list->arena, values, count, columns);
}

static void add_hard_pairs(const value_list *list, const char *name, hlo_edge_table *table)
{
    static const int moves[][2] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const hlo_hard_inputs hard = hlo_hard_inputs_named(name);
    for (size_t move = 0; move < sizeof moves / sizeof *moves; move++) {
        for (int i = 0; i + 1 < hard.count; i += 2) {
            hlo_edge row[2] = {0};
            for (int k = 0; k < 2; k++)
                row[k].parts[0] = hlo_float_encode(
                    list->format, step_from(list->format, hard.values[i + k], moves[move][k]));
            add_row(list->arena, table, row);
        }
    }
}

static hlo_edge_table complex_edges(const value_list *parts, int columns)
{
    const int most = columns == 1 ? MOST_COMPLEX_PARTS : columns == 2 ? MOST_PARTS_IN_PAIRS : 4;
    const hlo_edge_table pairs = cross_reals(parts, most, 2);
    hlo_edge *values = HLO_NEW(parts->arena, hlo_edge, pairs.rows);
    for (int64_t i = 0; i < pairs.rows; i++)
        values[i] = (hlo_edge){{pairs.items[2 * i].parts[0], pairs.items[2 * i + 1].parts[0]}};
    hlo_edge_table table =
        cross(parts->arena, values, columns > 2 ? MOST_IN_TRIPLES : pairs.rows, columns);

    const hlo_hard_inputs hard =
        hlo_hard_inputs_named(parts->element == HLO_F32 ? "hard_f32" : "hard_f64");
    for (int i = 0; columns <= 2 && i + 3 < hard.count; i += 4) {
        hlo_edge row[2];
        for (int k = 0; k < 4; k++)
            row[k / 2].parts[k % 2] = hlo_float_encode(parts->format, hard.values[i + k]);
        add_row(parts->arena, &table, row);
    }
    return table;
}

hlo_edge_table hlo_edges(hlo_arena *arena, hlo_element element, const hlo_kernel_set *kernels,
                         int columns)
{
    value_list list = {arena, hlo_element_part(element), &hlo_elements[element].format, NULL, 0};
    if (hlo_element_is(element, HLO_COMPLEX)) {
        add_special_floats(&list);
        return complex_edges(&list, columns);
    }
    const bool is_float = hlo_element_is(element, HLO_FLOAT);
    (is_float ? add_floats : add_integers)(&list, kernels, columns == 1);
    hlo_edge_table table = cross_reals(&list, columns > 2 ? MOST_IN_TRIPLES : list.count, columns);
    for (int kernel = 0; is_float && columns == 2 && kernel < HLO_KERNEL_COUNT; kernel++)
        if (kernels->has[kernel] && hlo_kernel_landmarks[kernel].is_binary)
            add_hard_pairs(&list, hlo_kernel_landmarks[kernel].hard, &table);
    return table;
}
