/* Traces, and the search for a backend's first wrong op. */
#include "python/binding.h"

#include "hloref/diverge.h"

static bool append_step(void *list, const hloref_site *site, int result,
                        const hloref_tensor *tensor)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *step = Py_BuildValue("sissiN", site->op, site->line, site->location, site->within,
                                   result, hlopy_array_copying(tensor));
    const bool is_added = step && PyList_Append(list, step) == 0;
    Py_XDECREF(step);
    PyGILState_Release(state);
    return is_added;
}

/* Appends to the caller's list, which so keeps the steps before a stop. */
static PyObject *trace(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    const hloref_function *function;
    hloref_context *context;
    const char *stop_at;
    PyObject *arrays, *steps;
    hlopy_inputs inputs;
    if (!PyArg_ParseTuple(arguments, "O&O&OzO!", hlopy_to_function, &function, hlopy_to_context,
                          &context, &arrays, &stop_at, &PyList_Type, &steps) ||
        !hlopy_inputs_wrap(arrays, function, &inputs))
        return NULL;
    const size_t count = hloref_function_result_count(function);
    hloref_tensor **results = PyMem_Calloc(count, sizeof *results);
    hloref_error *error = NULL;
    if (results)
        HLOPY_WITHOUT_GIL(error =
                              hloref_function_trace(function, context, inputs.tensors, inputs.count,
                                                    stop_at, append_step, steps, results));
    hlopy_inputs_release(&inputs);
    if (!results)
        return PyErr_NoMemory();
    for (size_t i = 0; i < count; i++)
        hloref_tensor_free(results[i]);
    PyMem_Free(results);
    return hlopy_none_or_raise(error);
}

static PyObject *copy_arrays(hloref_tensor *const tensors[], size_t count)
{
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *array = hlopy_array_copying(tensors[i]);
        if (!array || PyList_SetItem(list, (Py_ssize_t)i, array) != 0)
            Py_CLEAR(list);
    }
    return list;
}

typedef struct {
    PyObject *ask;     /* (text, inputs, result count) -> (outcome, message, results) */
    hlopy_inputs lent; /* the memory of the last reply, which the library copies after the call */
} python_backend;

static void end_loan(python_backend *self)
{
    if (self->lent.views)
        hlopy_inputs_release(&self->lent);
    self->lent = (hlopy_inputs){0};
}

static hloref_outcome ask_with_gil(python_backend *self, const hloref_request *request,
                                   hloref_reply *reply)
{
    const size_t count = hloref_function_result_count(request->function);
    PyObject *answer = PyObject_CallFunction(
        self->ask, "yNn", request->program,
        copy_arrays(request->inputs, hloref_function_argument_count(request->function)),
        (Py_ssize_t)count);
    int outcome;
    const char *message;
    PyObject *results;
    hlopy_inputs wrapped;
    if (answer && PyArg_ParseTuple(answer, "iyO", &outcome, &message, &results) &&
        hlopy_inputs_wrap(results, NULL, &wrapped)) {
        self->lent = wrapped;
        snprintf(reply->message, sizeof reply->message, "%s", message);
        for (size_t i = 0; i < count && i < wrapped.count; i++) {
            reply->results[i] = wrapped.tensors[i];
            wrapped.tensors[i] = NULL;
        }
    } else {
        outcome = HLOREF_BACKEND_CANCELLED;
    }
    Py_XDECREF(answer);
    return (hloref_outcome)outcome;
}

static hloref_outcome ask_python(void *data, const hloref_request *request, hloref_reply *reply)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    end_loan(data);
    const hloref_outcome outcome = ask_with_gil(data, request, reply);
    PyGILState_Release(state);
    return outcome;
}

static PyObject *finding_fields(const hloref_finding *finding)
{
    const size_t input_count = hloref_function_argument_count(finding->function);
    const size_t count = hloref_function_result_count(finding->function);
    PyObject *inputs = copy_arrays(finding->inputs, input_count);
    PyObject *expected = inputs ? copy_arrays(finding->expected, count) : NULL;
    PyObject *actual = expected ? copy_arrays(finding->actual, finding->actual ? count : 0) : NULL;
    return Py_BuildValue("(ssisssi)yNNN{sKsdsd}", finding->kind, finding->site.op,
                         finding->site.line, finding->site.location, finding->site.within,
                         finding->message, finding->first_line, finding->program, inputs, expected,
                         actual, "ulp", (unsigned long long)finding->bounds.ulp, "atol",
                         finding->bounds.atol, "rtol", finding->bounds.rtol);
}

static PyObject *list_findings(const hloref_diagnosis *diagnosis)
{
    const size_t count = hloref_diagnosis_finding_count(diagnosis);
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *fields = finding_fields(hloref_diagnosis_finding(diagnosis, i));
        if (!fields || PyList_SetItem(list, (Py_ssize_t)i, fields) != 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *diverge(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    const hloref_function *function;
    hloref_context *context;
    PyObject *arrays;
    python_backend backend = {0};
    hloref_op_bounds bounds = {0};
    hlopy_inputs inputs;
    if (!PyArg_ParseTuple(arguments, "O&O&OOO&", hlopy_to_function, &function, hlopy_to_context,
                          &context, &arrays, &backend.ask, hlopy_to_bounds, &bounds) ||
        !hlopy_inputs_wrap(arrays, function, &inputs))
        return NULL;
    hloref_diagnosis *diagnosis = NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error =
                          hloref_function_diverge(function, context, inputs.tensors, inputs.count,
                                                  bounds, ask_python, &backend, &diagnosis));
    PyObject *findings = error ? hlopy_raise(error) : list_findings(diagnosis);
    hloref_diagnosis_free(diagnosis);
    end_loan(&backend);
    hlopy_inputs_release(&inputs);
    return findings;
}

PyMethodDef hlopy_diverge_methods[] = {
    {"trace", trace, METH_VARARGS, NULL},
    {"diverge", diverge, METH_VARARGS, NULL},
    {0},
};
