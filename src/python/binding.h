/* What the files of the extension hloref._core share. It keeps to the stable ABI, and reaches
 * NumPy through the buffer protocol. A function that fails has set a Python exception. */
#ifndef HLO_PYTHON_BINDING_H
#define HLO_PYTHON_BINDING_H

#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

/* The limited API leaves these out. */
#include <stdlib.h>
#include <string.h>

#include "hloref/golden.h"

/* Raises the subclass of hloref.Error that fits, unless an exception is set already, as it is
 * after Ctrl-C or a failed callback. Frees `error` and returns NULL. */
PyObject *hlopy_raise(hloref_error *error);

static inline PyObject *hlopy_none_or_raise(hloref_error *error)
{
    return error ? hlopy_raise(error) : Py_NewRef(Py_None);
}

/* Runs `statement` without the GIL, and lets Ctrl-C end any run in it. */
#define HLOPY_WITHOUT_GIL(statement)                         \
    do {                                                     \
        PyThreadState *const released = PyEval_SaveThread(); \
        statement;                                           \
        PyEval_RestoreThread(released);                      \
    } while (0)

/* The interrupter that does so. It leaves the exception set. */
bool hlopy_has_signal_raised(void *unused);

/* Converters for the "O&" of PyArg_ParseTuple. The handle lasts as long as the object. */
int hlopy_to_context(PyObject *object, hloref_context **out_context);
/* Takes over the module, unless there is an error, which it raises. */
PyObject *hlopy_module(hloref_module *module, hloref_error *error);
int hlopy_to_module(PyObject *object, hloref_module **out_module);
int hlopy_to_function(PyObject *object, const hloref_function **out_function);
int hlopy_to_case(PyObject *object, hloref_case **out_case);
int hlopy_to_outputs(PyObject *object, hloref_outputs **out_outputs);
/* Takes over the case, unless there is an error, which it raises. */
PyObject *hlopy_case(hloref_error *error, hloref_case *golden);
/* From a tuple of pairs of bytes, whose memory they borrow. The caller frees the array. */
hloref_setting *hlopy_read_settings(PyObject *pairs, size_t *out_count);
/* From a tuple of settings, each a pair of bytes, over the defaults in `bounds`. */
int hlopy_to_bounds(PyObject *pairs, hloref_op_bounds *bounds);

/* Tensors over the memory of Python's arrays. */
typedef struct {
    hloref_tensor **tensors;
    size_t count;
    Py_buffer *views;
} hlopy_inputs;

/* Wraps a tuple of anything that NumPy can make an array of. `function`, unless it is NULL, tells
 * which are `index` or `tf32`. An Ellipsis among its inputs becomes NULL. After success the caller
 * releases `out_inputs`. */
bool hlopy_inputs_wrap(PyObject *arrays, const hloref_function *function, hlopy_inputs *out_inputs);
void hlopy_inputs_release(hlopy_inputs *inputs);

/* An ndarray over a row-major tensor that nothing else shares. Takes it over, also on failure. */
PyObject *hlopy_array_taking(hloref_tensor *tensor);
/* A list of those. */
PyObject *hlopy_arrays_taking(hloref_tensor *tensors[], size_t count);
/* An ndarray with a copy of any tensor. */
PyObject *hlopy_array_copying(const hloref_tensor *tensor);

/* Collects what the library writes to a stream. */
typedef struct {
    FILE *stream;
    char *text;
    size_t size, capacity;
    bool has_failed;
    bool is_binary;     /* it becomes bytes, not a str */
    const char *errors; /* how bytes that are no UTF-8 are decoded */
} hlopy_text;

bool hlopy_text_open(hlopy_text *out_text);
/* Gives a str, or raises `error` if there is one. */
PyObject *hlopy_text_close(hlopy_text *text, hloref_error *error);

/* A tuple in which None is an unknown size, or None for an unknown rank. */
PyObject *hlopy_shape(int rank, const int64_t *dims);

/* For binding.c: each file's start-up, and its table of functions. */
bool hlopy_start_arrays(void);
extern PyMethodDef hlopy_array_methods[];
extern PyMethodDef hlopy_call_methods[];
extern PyMethodDef hlopy_compare_methods[];
extern PyMethodDef hlopy_context_methods[];
extern PyMethodDef hlopy_files_methods[];
extern PyMethodDef hlopy_fuzz_methods[];
extern PyMethodDef hlopy_golden_methods[];
extern PyMethodDef hlopy_diverge_methods[];
extern PyMethodDef hlopy_module_methods[];
extern PyMethodDef hlopy_passes_methods[];
extern PyMethodDef hlopy_process_methods[];
extern PyMethodDef hlopy_weights_methods[];
extern PyMethodDef hlopy_shape_methods[];

#endif
