/* Random programs with their inputs, for testing a compiler. The conventions are those of hloref.h.
 */
#ifndef HLOREF_GENERATE_H
#define HLOREF_GENERATE_H

#include "golden.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Both are immutable, so threads may share them. */
typedef struct hloref_generator hloref_generator;
typedef struct hloref_sample hloref_sample;

/* The settings are "seed", and any number of these:
 *
 *   "op"     An op that programs are built around, with or without its dialect.
 *   "type"   An element type that they compute in.
 *   "avoid"  Words from hloref_module_describe_ops, with spaces between them. No program has an op
 *            that all the words describe.
 *
 * A generator is quick to make, so a caller that has learnt more to avoid makes a new one. */
HLOREF_API hloref_error *hloref_generator_create(const hloref_setting settings[],
                                                 size_t setting_count,
                                                 hloref_generator **out_generator);
HLOREF_API void hloref_generator_free(hloref_generator *generator);

/* Makes program number `index`, which depends on that number and the settings alone. The context
 * lends its memory and threads, but its options have no bearing on the program. */
HLOREF_API hloref_error *hloref_generator_make(const hloref_generator *generator,
                                               hloref_context *context, uint64_t index,
                                               hloref_sample **out_sample);

/* These belong to the sample. The function is `main`, whose arguments and results are tensors of
 * static shapes, and it has one input for each argument. hloref_module_print gives the text. */
HLOREF_API const hloref_module *hloref_sample_module(const hloref_sample *sample);
HLOREF_API const hloref_function *hloref_sample_function(const hloref_sample *sample);
HLOREF_API hloref_tensor *const *hloref_sample_inputs(const hloref_sample *sample);
HLOREF_API void hloref_sample_free(hloref_sample *sample);

/* Writes a line of words for each op of any module, in regions too, but not for returns:
 *
 *   stablehlo.pad f32 negative:edge_padding_low empty
 *
 * First comes the op's name. Then come the element types of its operands and results, the optional
 * attributes that it has, NAME=CHOICE for each enum, negative:NAME for each list with a negative
 * entry, and "empty" if a tensor has no elements. */
HLOREF_API hloref_error *hloref_module_describe_ops(const hloref_module *module, FILE *stream);

#ifdef __cplusplus
}
#endif

#endif
