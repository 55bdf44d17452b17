#include "ops/fourier/fft_plan.h"

#include <string.h>

/* The values of some lines, and room for the next kernel's results. */
typedef struct {
    hlo_planes values, spare;
    int width;
} block;

static size_t plane_count(const hlo_fft_plan *plan, int width)
{
    const size_t count = ((size_t)plan->smooth_length + 1) * (size_t)width + HLO_FOURIER_PADDING;
    return (count + 7) / 8 * 8;
}

size_t hlo_fft_scratch_count(const hlo_fft_plan *plan, int width)
{
    return 4 * plane_count(plan, width);
}

static block make_block(const hlo_fft_plan *plan, int width, double *scratch)
{
    const size_t count = plane_count(plan, width);
    return (block){{scratch, scratch + count}, {scratch + 2 * count, scratch + 3 * count}, width};
}

static void advance(block *lines)
{
    *lines = (block){lines->spare, lines->values, lines->width};
}

/* Between two of these, a forward transform is an inverse one without its division. */
static void swap_parts(block *lines)
{
    lines->values = (hlo_planes){lines->values.im, lines->values.re};
}

/* Returns 0 if there is no small factor. */
static int first_radix(int64_t length)
{
    if (length % 4 == 0)
        return 4;
    for (int radix = 2; radix <= HLO_LARGEST_RADIX; radix++)
        if (length % radix == 0)
            return radix;
    return 0;
}

static bool is_smooth(int64_t length)
{
    for (int radix; (radix = first_radix(length));)
        length /= radix;
    return length == 1;
}

/* The least product of twos, threes and fives from `least` up. */
static int64_t quick_length(int64_t least)
{
    int64_t best = 2 * least;
    for (int64_t fives = 1; fives < best; fives *= 5) {
        for (int64_t odd = fives; odd < best; odd *= 3) {
            int64_t length = odd;
            while (length < least)
                length *= 2;
            best = length < best ? length : best;
        }
    }
    return best;
}

static void run_passes(const hlo_fft_plan *plan, block *lines)
{
    hlo_fourier_pass pass = {.groups = plan->smooth_length,
                             .done = 1,
                             .roots = plan->chirp ? plan->smooth_roots : plan->roots,
                             .root_step = plan->pairs && !plan->chirp ? 2 : 1};
    const bool is_long = plan->smooth_length > 1 << 16;
    for (; pass.groups > 1 && !(is_long && hlo_should_stop(plan->pool, 0));
         pass.done *= pass.radix) {
        pass.radix = first_radix(pass.groups);
        pass.groups /= pass.radix;
        plan->kernels->pass(lines->spare, lines->values, lines->width, &pass);
        advance(lines);
    }
}

static void scale_rows(const hlo_fft_plan *plan, block *lines, const hlo_root *factors,
                       int64_t rows)
{
    plan->kernels->scale(lines->spare, lines->values, lines->width, factors, rows);
    advance(lines);
}

static void clear_rows(const block *lines, int64_t first, int64_t end)
{
    const size_t bytes = (size_t)((end - first) * lines->width) * sizeof(double);
    memset(lines->values.re + first * lines->width, 0, bytes);
    memset(lines->values.im + first * lines->width, 0, bytes);
}

static void transform(const hlo_fft_plan *plan, block *lines)
{
    if (!plan->chirp) {
        run_passes(plan, lines);
        return;
    }
    scale_rows(plan, lines, plan->chirp, plan->points);
    clear_rows(lines, plan->points, plan->smooth_length);
    run_passes(plan, lines);
    scale_rows(plan, lines, plan->chirp_filter, plan->smooth_length);
    swap_parts(lines);
    run_passes(plan, lines);
    swap_parts(lines);
    scale_rows(plan, lines, plan->chirp, plan->points);
}

static void finish_spectrum(const hlo_fft_plan *plan, block *lines)
{
    if (plan->pairs) {
        plan->kernels->unpair(lines->spare, lines->values, lines->width, plan->roots, plan->points);
        advance(lines);
    } else {
        memset(lines->values.im, 0, (size_t)lines->width * sizeof(double));
    }
}

/* The imaginary parts of the constant term and of Nyquist's are ignored. */
static void complete_spectrum(const hlo_fft_plan *plan, block *lines)
{
    const int width = lines->width;
    if (plan->pairs) {
        plan->kernels->pair(lines->spare, lines->values, width, plan->roots, plan->points);
        advance(lines);
        return;
    }
    const hlo_planes z = lines->values;
    memset(z.im, 0, (size_t)width * sizeof(double));
    for (int64_t k = 1; k <= plan->length / 2; k++) {
        for (int j = 0; j < width; j++) {
            z.re[(plan->length - k) * width + j] = z.re[k * width + j];
            z.im[(plan->length - k) * width + j] = -z.im[k * width + j];
        }
    }
}

static void view_as_pairs(hlo_fourier_lines *reals)
{
    reals->is_complex = true;
    reals->element_step = 2;
    reals->length /= 2;
}

void hlo_fft_lines(const hlo_fft_plan *plan, hlo_fourier_lines to, hlo_fourier_lines from,
                   int width, double divisor, double *scratch)
{
    const bool is_inverse = plan->type == HLO_IFFT || plan->type == HLO_IRFFT;
    if (plan->pairs)
        view_as_pairs(is_inverse ? &to : &from);
    block lines = make_block(plan, width, scratch);
    plan->kernels->load(lines.values, &from, width);
    if (plan->type == HLO_IRFFT)
        complete_spectrum(plan, &lines);
    if (is_inverse)
        swap_parts(&lines);
    transform(plan, &lines);
    if (plan->pool->is_interrupted)
        return;
    if (is_inverse)
        swap_parts(&lines);
    if (plan->type == HLO_RFFT)
        finish_spectrum(plan, &lines);
    plan->kernels->store(&to, lines.values, width, divisor);
}

static hloref_error *allocate_roots(hlo_heap *heap, int64_t count, hlo_root **out_roots)
{
    void *memory;
    HLO_TRY(hlo_heap_alloc(heap, (size_t)count, sizeof **out_roots, &memory));
    *out_roots = memory;
    return NULL;
}

static void make_chirp(const hlo_fft_plan *plan, hlo_root *scratch)
{
    const int64_t order = 2 * plan->points;
    plan->kernels->unit_roots(order, scratch);
    for (int64_t k = 0, square = 0; k < plan->points; k++) {
        plan->chirp[k] = scratch[square];
        square = (square + 2 * k + 1) % order;
    }
}

static void make_chirp_filter(const hlo_fft_plan *plan, double *scratch)
{
    const int64_t length = plan->smooth_length;
    block line = make_block(plan, 1, scratch);
    clear_rows(&line, 0, length);
    for (int64_t k = 0; k < plan->points; k++) {
        const int64_t mirror = k ? length - k : 0;
        line.values.re[k] = line.values.re[mirror] = plan->chirp[k].re;
        line.values.im[k] = line.values.im[mirror] = -plan->chirp[k].im;
    }
    run_passes(plan, &line);
    const hlo_fourier_lines filter = {plan->chirp_filter, .is_f64 = true, .is_complex = true,
                                      .element_step = 2, .length = length};
    plan->kernels->store(&filter, line.values, 1, (double)length);
}

static hloref_error *plan_convolution(hlo_heap *heap, hlo_fft_plan *plan)
{
    plan->smooth_length = quick_length(2 * plan->points - 1);
    HLO_TRY(allocate_roots(heap, plan->smooth_length, &plan->smooth_roots));
    HLO_TRY(allocate_roots(heap, plan->smooth_length, &plan->chirp_filter));
    HLO_TRY(allocate_roots(heap, plan->points, &plan->chirp));
    void *scratch;
    HLO_TRY(hlo_heap_alloc(heap, hlo_fft_scratch_count(plan, 1), sizeof(double), &scratch));
    plan->kernels->unit_roots(plan->smooth_length, plan->smooth_roots);
    if (!hlo_should_stop(plan->pool, 0))
        make_chirp(plan, scratch);
    if (!hlo_should_stop(plan->pool, 0))
        make_chirp_filter(plan, scratch);
    hlo_heap_free(scratch);
    return hlo_check_interrupt(plan->pool);
}

hloref_error *hlo_fft_plan_init(const hloref_context *context, hlo_fft_type type, int64_t length,
                                hlo_fft_plan *out_plan)
{
    const bool pairs = (type == HLO_RFFT || type == HLO_IRFFT) && length % 2 == 0;
    const int64_t points = pairs ? length / 2 : length;
    *out_plan = (hlo_fft_plan){.kernels = hlo_fourier_kernels_for(context->isa),
                               .pool = context->pool,
                               .type = type,
                               .length = length,
                               .pairs = pairs,
                               .points = points,
                               .smooth_length = points};
    if (!is_smooth(points))
        HLO_TRY(plan_convolution(context->heap, out_plan));
    if (pairs || !out_plan->chirp) {
        HLO_TRY(allocate_roots(context->heap, length, &out_plan->roots));
        out_plan->kernels->unit_roots(length, out_plan->roots);
    }
    return NULL;
}

void hlo_fft_plan_release(hlo_fft_plan *plan)
{
    hlo_heap_free(plan->roots);
    hlo_heap_free(plan->smooth_roots);
    hlo_heap_free(plan->chirp);
    hlo_heap_free(plan->chirp_filter);
}
