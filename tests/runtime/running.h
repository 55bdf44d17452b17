/* Runs programs for tests. Each function fails the test on an error. */
#ifndef HLO_TESTS_RUNNING_H
#define HLO_TESTS_RUNNING_H

#include "hloref/generate.h"
#include "tensor/value.h"

void must(hloref_error *error);

/* Takes options and their values in pairs, then NULL. */
__attribute__((sentinel)) hloref_context *context_with(const char *option, ...);
/* The same for a generator's settings. */
__attribute__((sentinel)) hloref_generator *generator_with(const char *name, ...);

/* Parses `text` and runs its main. */
void run_text(const char *text, hloref_context *context, hlo_value *const inputs[],
              size_t input_count, hlo_value *out_results[]);

/* Fails unless both row-major tensors have one type and the same bits. */
void must_be_identical(const hlo_value *actual, const hlo_value *expected, const char *about);

#endif
