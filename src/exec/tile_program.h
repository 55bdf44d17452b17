/* Tile programs: straight-line calls of kernels on tiles. One element-wise op is a short program,
 * and several ops, such as a reducer's body, are their programs one after another.
 *
 * A tiler builds a program on registers, each written once. Between ops a register holds stored
 * elements, so every op rounds as it would alone. */
#ifndef HLO_EXEC_TILE_PROGRAM_H
#define HLO_EXEC_TILE_PROGRAM_H

#include "ir/module.h"
#include "kernels/kernels.h"

enum { HLO_MAX_TILE_STEPS = 256, HLO_MAX_TILE_PLACES = 64, HLO_NO_REGISTER = -1 };
enum { HLO_LEAST_SLOW_COST = 64 }; /* of a program whose slow paths could take long over a tile */

typedef struct {
    hlo_kernel kernel; /* HLO_K_NONE for a conversion from `compute` to args.element */
    hlo_compute compute;
    hlo_kernel_args args;
    int out, in[3]; /* registers while building, then places */
} hlo_tile_step;

/* Its places are the inputs, then the outputs, then the temporaries. */
typedef struct {
    const hlo_tile_step *steps;
    int step_count;
    int input_count, output_count, place_count;
    uint8_t element_bytes[HLO_MAX_TILE_PLACES]; /* of each input and output */
    size_t widest_bytes;                        /* of any element in any place */
    uint64_t splat_takers; /* a bit for each input whose readers all take splats */
    int cost;              /* per element, in additions, roughly */
} hlo_tile_program;

struct hlo_tiler {
    bool flushes_denormals;
    bool is_too_large;
    hlo_tile_program program;
    int output_registers[HLO_MAX_TILE_PLACES];
    hlo_tile_step steps[HLO_MAX_TILE_STEPS];
};

void hlo_tiler_start(hlo_tiler *tiler, bool flushes_denormals);
/* Returns the input's register. */
int hlo_tiler_add_input(hlo_tiler *tiler, hlo_element element);
/* Outputs come after all inputs. */
void hlo_tiler_add_output(hlo_tiler *tiler, int source, hlo_element element);
/* The program lives in the tiler. Returns NULL if it is too large. */
const hlo_tile_program *hlo_tiler_finish(hlo_tiler *tiler);
const hlo_tile_program *hlo_tile_program_keep(hlo_arena *arena, const hlo_tile_program *program);

/* Each of these adds steps, and returns the register of their result. */
int hlo_tile_step_add(hlo_tiler *tiler, hlo_tile_step step);
/* A kernel of the element's compute type, on one or two registers. */
int hlo_tile_kernel(hlo_tiler *tiler, hlo_kernel kernel, hlo_element element, int a, int b);
/* From stored elements to their compute type, and back. */
int hlo_tile_widen(hlo_tiler *tiler, int stored, hlo_element element);
int hlo_tile_narrow(hlo_tiler *tiler, int computed, hlo_element element);
/* The same for the operands and results of arithmetic, which --denormals applies to. */
int hlo_tile_operand(hlo_tiler *tiler, int stored, hlo_element element);
int hlo_tile_result(hlo_tiler *tiler, int computed, hlo_element element);
int hlo_tile_convert(hlo_tiler *tiler, int stored, hlo_element from, hlo_element to);

static inline hlo_kernel_fn *hlo_tile_step_kernel(const hlo_tile_step *step,
                                                  const hlo_kernels *kernels)
{
    if (step->args.pair.first)
        return kernels->pair[step->compute];
    return step->kernel ? kernels->map[step->kernel][step->compute]
                        : kernels->convert[step->compute][hlo_elements[step->args.element].compute];
}

/* Whether the table has every kernel that the program calls. */
bool hlo_tile_program_is_runnable(const hlo_tile_program *program, const hlo_kernels *kernels);

/* Each place has room for `count` elements and a kernel's padding. A sole output may be an input
 * of the same element size; otherwise no two places overlap. */
void hlo_tile_program_run(const hlo_tile_program *program, const hlo_kernels *kernels,
                          void *const places[], size_t count);
/* `splats` are those of the splat takers that hold only HLO_SPLAT_BYTES of one repeated value. */
void hlo_tile_program_run_on_splats(const hlo_tile_program *program, const hlo_kernels *kernels,
                                    void *const places[], uint64_t splats, size_t count);

#endif
