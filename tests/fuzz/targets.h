/* The fuzz targets. Each takes any bytes, and aborts if hloref breaks a promise on them. */
#ifndef HLO_TESTS_FUZZ_TARGETS_H
#define HLO_TESTS_FUZZ_TARGETS_H

#include "runtime/handles.h"

typedef struct {
    const char *name;
    void (*run)(const char *data, size_t size);
} fuzz_target;

/* Ends with a NULL name. */
extern const fuzz_target fuzz_targets[];

void fuzz_program(const char *data, size_t size);
void fuzz_bytecode(const char *data, size_t size);
void fuzz_export(const char *data, size_t size);

/* Holds a valid module to the promises about it, and frees it. */
void examine_module(hloref_module *module);

_Noreturn void broken(const char *promise, const hloref_error *error);
/* Frees the error, which must have a message. */
bool succeeds(hloref_error *error);
/* Aborts on any error but a limit, for which it returns false. */
bool is_within_limits(hloref_error *error, const char *promise);
bool are_identical(const hlo_value *a, const hlo_value *b);

#endif
