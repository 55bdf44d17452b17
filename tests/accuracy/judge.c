#include "tests/accuracy/judge.h"

#include <math.h>
#include <stdio.h>

#include "tests/accuracy/oracle.h"
#include "tests/accuracy/screen.h"

hlo_kernel_fn *kernel_for(const function *f, hlo_element element, hlo_isa isa)
{
    hlo_kernels kernels;
    hlo_kernels_init(&kernels, isa);
    return kernels.map[f->kernel][hlo_elements[element].compute];
}

uint64_t run_tile(hlo_kernel_fn *kernel, hlo_element element, const operands in[], size_t count,
                  uint64_t out_results[])
{
    union {
        float f32[TILE];
        double f64[TILE];
    } x, y;
    for (size_t i = 0; i < count || i % HLO_KERNEL_PADDING; i++) {
        const operands lane = in[i < count ? i : count - 1];
        if (element == HLO_F64) {
            x.f64[i] = lane.x;
            y.f64[i] = lane.y;
        } else {
            x.f32[i] = (float)lane.x;
            y.f32[i] = (float)lane.y;
        }
    }
    /* In place, which is the harder case for a kernel that returns to some lanes. */
    uint64_t slow_count = 0;
    kernel(&x, (const void *const[]){&x, &y}, count,
           &(hlo_kernel_args){.element = element, .slow_count = &slow_count});
    for (size_t i = 0; i < count; i++)
        out_results[i] = element == HLO_F64 ? hlo_load_bits(HLO_F64, &x.f64[i])
                                            : hlo_load_bits(HLO_F32, &x.f32[i]);
    return slow_count;
}

static bool screen_confirms(const function *f, hlo_element element, operands in, uint64_t bits)
{
    const hlo_float_format *format = &hlo_elements[element].format;
    const double value = screen(f, in);
    /* Without a zero in the format, it matters whether the screen has underflowed. */
    if (value == 0 && format->specials == HLO_ONLY_EXPONENT)
        return false;
    if (!isfinite(value) || (value == 0 && f->screen_absolute_error == 0))
        return hlo_float_encode(format, value) == bits;
    const double margin = fabs(value) * SCREEN_ERROR + f->screen_absolute_error;
    return hlo_float_encode(format, value - margin) == bits &&
           hlo_float_encode(format, value + margin) == bits;
}

void judge(verdict *so_far, const function *f, hlo_element element, operands in, uint64_t result,
           unsigned oracle_period)
{
    const hlo_element compute = computed_as(element);
    const double value = hlo_load_float(compute, &result);
    const uint64_t bits = hlo_float_encode(&hlo_elements[element].format, value);
    const bool is_odd_nan = isnan(value) && result != round_to_element(compute, NAN);
    const bool is_sampled = so_far->count++ % oracle_period == 0;
    if (element != HLO_F64 && !is_odd_nan && !is_sampled && screen_confirms(f, element, in, bits))
        return;

    const long double truth = oracle(f, element, in);
    if ((is_odd_nan || bits != round_to_element(element, truth)) && so_far->wrong++ == 0)
        snprintf(so_far->first_wrong, sizeof so_far->first_wrong,
                 "%s %s(%a, %a) gives %a (bits %llx), and the true value is %La (%.17Lg)",
                 hlo_elements[element].name, f->name, in.x, in.y, value, (unsigned long long)result,
                 truth, truth);
}
