/* Python's backends as the library calls them, and its diagnoses as Python takes them. */
#ifndef HLO_PYTHON_DIVERGE_BINDING_H
#define HLO_PYTHON_DIVERGE_BINDING_H

#include "python/binding.h"

#include "hloref/diverge.h"

typedef struct {
    PyObject *ask; /* (text, inputs, result count) -> (outcome, message, results) */
    hlopy_inputs inputs;
    hlopy_inputs lent; /* the memory of the last reply, which the library copies after the call */
} hlopy_backend;

/* `data` is a hlopy_backend. Call the second once the search is over. */
hloref_backend hlopy_ask;
void hlopy_end_loan(hlopy_backend *self);

/* The findings, the excesses, the JSON and the page. */
PyObject *hlopy_describe_diagnosis(const hloref_diagnosis *diagnosis);

#endif
