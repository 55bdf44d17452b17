/* rng and rng_bit_generator. */
#include "exec/world.h"
#include "infer/random/random_rules.h"
#include "ops/random/distributions.h"
#include "ops/random/random_bits.h"
#include "ops/reduce/arrange.h"
#include "ops/registry.h"

/* The counter belongs to the run, so every run draws the same numbers. */
static hloref_error *eval_rng(hlo_step *step)
{
    HLO_TRY(hlo_world_open(step->run));
    HLO_TRY(hlo_step_create_result(step, 0));
    uint64_t *state = step->run->world->rng_state;
    const hlo_counter first = {state[0], state[1]};
    hlo_value *result = step->results[0];
    if (hlo_rng_is_normal(step->op))
        hlo_fill_normal(step->context, step->operands[0], step->operands[1], first, result);
    else
        hlo_fill_uniform(step->context->pool, step->operands[0], step->operands[1], first, result);
    const hlo_counter next = hlo_counter_plus(first, (uint64_t)result->count);
    state[0] = next.low;
    state[1] = next.high;
    return NULL;
}

/* The state is the key, then the counter. With two words the key is also Philox's high counter. */
static hloref_error *eval_rng_bit_generator(hlo_step *step)
{
    const hlo_value *initial = step->operands[0];
    HLO_REQUIRE_MEANING(initial->rank == 1 &&
                            (initial->element == HLO_U64 || initial->element == HLO_I64),
                        "(I2) the state %s is not supported: it must be a vector of ui64 or i64",
                        HLO_VALUE_TYPE_TEXT(initial));
    HLO_TRY(hlo_step_create_result(step, 0));
    HLO_TRY(hlo_step_create_result(step, 1));
    uint64_t *state = (uint64_t *)step->results[0]->data;
    for (int i = 0; i < initial->count; i++)
        state[i] = hlo_load_bits(HLO_U64, hlo_tensor_element(initial, i));
    const bool has_long_counter = initial->count == 3;
    const hlo_counter next = hlo_fill_random_bits(
        step->context->pool, hlo_rng_is_threefry(step->op), state[0],
        (hlo_counter){state[1], state[has_long_counter ? 2 : 0]}, step->results[1]);
    state[1] = next.low;
    if (has_long_counter)
        state[2] = next.high;
    return NULL;
}

/* The operands are the halves of the keys, and then those of the counters. */
static hloref_error *eval_threefry(hlo_step *step)
{
    const uint32_t *words[4];
    for (int i = 0; i < 4; i++) {
        HLO_TRY(hlo_make_row_major(step->context->heap, &step->operands[i]));
        words[i] = (const uint32_t *)step->operands[i]->data;
    }
    HLO_TRY(hlo_step_create_result(step, 0));
    HLO_TRY(hlo_step_create_result(step, 1));
    uint32_t *x = (uint32_t *)step->results[0]->data, *y = (uint32_t *)step->results[1]->data;
    for (int64_t i = 0; i < step->results[0]->count && !hlo_should_stop(step->context->pool, i);
         i++)
        hlo_threefry_block(words[0][i], words[1][i], words[2][i], words[3][i], &x[i], &y[i]);
    return NULL;
}

#define THREEFRY(target)                                                              \
    {                                                                                 \
        HLO_OP(target, HLO_CALL_TARGET, HLO_AT_LEAST(4), 2),                          \
            .role = HLO_COMPUTES, .types = HLO_UNSIGNED, .infer = hlo_infer_threefry, \
            .eval = eval_threefry, .summary = "Threefry of each key and counter"      \
    }
#define CHOICE(key, ...)               \
    HLO_SCHEMA({.name = (key),         \
                .kind = HLO_ATTR_ENUM, \
                .required = true,      \
                .mnemonic = (key),     \
                .choices = HLO_CHOICES(__VA_ARGS__)})

const hlo_op_def hlo_random_ops[] = {
    {.name = "rng",
     .dialects = HLO_CORE,
     .role = HLO_DRAWS_NUMBERS,
     .operands = 3,
     .results = 1,
     .traits =
         HLO_SIDE_EFFECT | HLO_READS_VALUES | HLO_EXACT_TYPE | HLO_TAKES_SHAPE | HLO_HAS_STATE,
     .types = HLO_BOOL | HLO_INTEGER | HLO_FLOAT,
     .attrs = CHOICE("rng_distribution", "UNIFORM", "NORMAL"),
     .syntax = "% , % , % , distribution = $rng_distribution attrs :function",
     .infer = hlo_infer_rng,
     .eval = eval_rng,
     .accuracy = HLO_REPRODUCIBLE,
     .summary = "Uniform or normal random numbers, from a fixed seed"},
    {.name = "rng_bit_generator",
     .dialects = HLO_CORE,
     .role = HLO_DRAWS_BITS,
     .operands = 1,
     .results = 2,
     .traits = HLO_EXACT_TYPE,
     .types = HLO_INTEGER | HLO_FLOAT,
     .attrs = CHOICE("rng_algorithm", "DEFAULT", "THREE_FRY", "PHILOX"),
     .syntax = "% , algorithm = $rng_algorithm attrs :function",
     .infer = hlo_infer_rng_bit_generator,
     .eval = eval_rng_bit_generator,
     .summary = "The random bits of Threefry or Philox, as in XLA"},
    {.name = "stablehlo.dynamic_rng_bit_generator",
     .dialects = HLO_CALL_TARGET,
     .role = HLO_DRAWS_BITS,
     .operands = 2,
     .results = 2,
     .traits = HLO_EXACT_TYPE | HLO_READS_VALUES,
     .types = HLO_INTEGER | HLO_FLOAT,
     .infer = hlo_infer_dynamic_rng_bit_generator,
     .eval = eval_rng_bit_generator,
     .summary = "rng_bit_generator, with an operand for the shape"},
    THREEFRY("cu_threefry2x32_ffi"),
    THREEFRY("hip_threefry2x32_ffi"),
    {0},
};
