/* The long accuracy runs, which are too slow for `make check`. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tests/accuracy/judge.h"
#include "tests/accuracy/oracle.h"
#include "tests/accuracy/samples.h"
#include "tests/accuracy/sweep.h"

enum { ORACLE_PERIOD = 1009, EXIT_USAGE = 2 };

static int usage(void)
{
    fputs(
        "usage: measure sweep FUNCTION [HARD_CASE_FILE]   every f32 operand of a unary function\n"
        "       measure TYPE FUNCTION COUNT [SEED]        samples of a float type, such as f64\n"
        "       measure list TYPE FUNCTION COUNT          samples and true values, for peers.py\n"
        "       measure given FUNCTION <HARD_CASE_FILE    those operands, in f64\n"
        "       measure open FUNCTION COUNT               the f64 samples that take the slow path\n"
        "HLOREF_ISA names an instruction set; the default is the best one.\n"
        "functions:",
        stderr);
    for (int i = 0; i < function_count; i++)
        fprintf(stderr, " %s", functions[i].name);
    fputc('\n', stderr);
    return EXIT_USAGE;
}

typedef struct {
    const function *f;
    hlo_kernel_fn *kernel;
    hlo_element element;
    verdict found;
    uint64_t slow;
    clock_t kernel_time;
} trial;

static void try_tile(trial *run, const operands in[], size_t count)
{
    uint64_t results[TILE];
    const clock_t start = clock();
    run->slow += run_tile(run->kernel, run->element, in, count, results);
    run->kernel_time += clock() - start;
    for (size_t i = 0; i < count; i++)
        judge(&run->found, run->f, run->element, in[i], results[i], ORACLE_PERIOD);
}

static bool report(const trial *run)
{
    printf("%s %s: %" PRIu64 " wrong of %" PRIu64 ", %" PRIu64 " on the slow path, %.0f ns each\n",
           hlo_elements[run->element].name, run->f->name, run->found.wrong, run->found.count,
           run->slow, 1e9 * (double)run->kernel_time / CLOCKS_PER_SEC / (double)run->found.count);
    printf("%s%s", run->found.first_wrong, run->found.wrong ? "\n" : "");
    return run->found.count > 0 && run->found.wrong == 0;
}

static bool sample(trial *run, uint64_t count, uint64_t state)
{
    while (run->found.count < count) {
        const size_t length = count - run->found.count < TILE ? count - run->found.count : TILE;
        operands in[TILE];
        for (size_t i = 0; i < length; i++)
            in[i] = mixed_sample(run->f, run->element, &state);
        try_tile(run, in, length);
    }
    return report(run);
}

static bool try_given(trial *run)
{
    for (size_t length = TILE; length == TILE;) {
        operands in[TILE];
        for (length = 0; length < TILE && read_hard_case(stdin, run->f, &in[length]);)
            length++;
        try_tile(run, in, length);
    }
    return report(run);
}

/* Prints the ordinary f64 operands that the vector passes leave open, as they are near a tie. */
static bool find_open(const trial *run, uint64_t count)
{
    for (uint64_t state = 1, done = 0; done < count; done += TILE) {
        operands in[TILE];
        uint64_t results[TILE];
        for (int i = 0; i < TILE; i++)
            in[i] = ordinary_sample(&run->f->ordinary[i % 2], HLO_F64, &state);
        uint64_t left = run_tile(run->kernel, HLO_F64, in, TILE, results);
        for (int i = 0; left > 0 && i < TILE; i++) {
            if (run_tile(run->kernel, HLO_F64, &in[i], 1, results) == 0)
                continue;
            left--;
            printf("%a", in[i].x);
            if (is_binary(run->f))
                printf(" %a", in[i].y);
            putchar('\n');
        }
    }
    return fflush(stdout) == 0;
}

/* A line holds x, y, the kernel's result and the true value in two parts. The first `count` lines
 * have ordinary operands, and as many more have mixed ones. */
static bool list(const function *f, hlo_kernel_fn *kernel, hlo_element element, uint64_t count)
{
    uint64_t state = 1, result;
    for (uint64_t i = 0; i < 2 * count; i++) {
        const operands in = i < count ? ordinary_sample(&f->ordinary[i % 2], element, &state)
                                      : mixed_sample(f, element, &state);
        run_tile(kernel, element, &in, 1, &result);
        const long double truth = oracle(f, element, in);
        printf("%a %a %a %a %a\n", in.x, in.y, hlo_load_float(computed_as(element), &result),
               (double)truth, (double)(truth - (double)truth));
    }
    return fflush(stdout) == 0;
}

/* Returns HLO_ISA_COUNT for one that is unknown, or that the CPU lacks. */
static hlo_isa chosen_isa(void)
{
    const char *name = getenv("HLOREF_ISA");
    if (!name)
        return hlo_isa_best();
    hlo_isa isa = 0;
    while (isa < HLO_ISA_COUNT &&
           (strcmp(name, hlo_isa_name(isa)) != 0 || !hlo_isa_is_available(isa)))
        isa++;
    return isa;
}

int main(int argc, char **argv)
{
    const bool is_list = argc > 1 && strcmp(argv[1], "list") == 0;
    argc -= is_list;
    argv += is_list;
    const function *f = argc >= 3 ? function_named(argv[2]) : NULL;
    if (!f)
        return usage();
    const bool is_sweep = strcmp(argv[1], "sweep") == 0;
    const bool is_given = strcmp(argv[1], "given") == 0, is_open = strcmp(argv[1], "open") == 0;
    const hlo_element element = is_sweep              ? HLO_F32
                                : is_given || is_open ? HLO_F64
                                                      : hlo_element_named(argv[1], strlen(argv[1]));
    const uint64_t count = argc > 3 ? strtoull(argv[3], NULL, 10) : 0;
    if (is_sweep ? is_binary(f) : (count == 0 && !is_given) || !hlo_element_is(element, HLO_FLOAT))
        return usage();

    const hlo_isa isa = chosen_isa();
    hlo_kernel_fn *kernel = isa < HLO_ISA_COUNT ? kernel_for(f, element, isa) : NULL;
    if (!kernel) {
        fprintf(stderr, "%s has no kernel that runs here on that instruction set\n", f->name);
        return EXIT_FAILURE;
    }
    const uint64_t seed = argc > 4 ? strtoull(argv[4], NULL, 10) : 1;
    trial run = {.f = f, .kernel = kernel, .element = element};
    const bool is_right = is_sweep   ? sweep(f, kernel, argv[3])
                          : is_list  ? list(f, kernel, element, count)
                          : is_given ? try_given(&run)
                          : is_open  ? find_open(&run, count)
                                     : sample(&run, count, seed);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
