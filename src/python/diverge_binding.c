/* Traces, and the search for a backend's wrong op. */
#include "python/diverge_binding.h"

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

enum { LEAST_LENT_BYTES = 1 << 20 };

/* A large array of the caller's is not copied, but lent as a view that cannot be written. */
static PyObject *array_for(const hloref_tensor *tensor, const hlopy_inputs *callers)
{
    for (size_t i = 0; i < callers->count; i++) {
        const Py_buffer *buffer = &callers->views[i];
        if (callers->tensors[i] != tensor || buffer->len < LEAST_LENT_BYTES ||
            !PyBuffer_IsContiguous(buffer, 'C'))
            continue;
        PyObject *view = PyObject_CallMethod(buffer->obj, "view", NULL);
        PyObject *none = view ? PyObject_CallMethod(view, "setflags", "O", Py_False) : NULL;
        if (!none)
            Py_CLEAR(view);
        Py_XDECREF(none);
        return view;
    }
    return hlopy_array_copying(tensor);
}

static PyObject *list_arrays(hloref_tensor *const tensors[], size_t count,
                             const hlopy_inputs *callers)
{
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *array = array_for(tensors[i], callers);
        if (!array || PyList_SetItem(list, (Py_ssize_t)i, array) != 0)
            Py_CLEAR(list);
    }
    return list;
}

void hlopy_end_loan(hlopy_backend *self)
{
    if (self->lent.views)
        hlopy_inputs_release(&self->lent);
    self->lent = (hlopy_inputs){0};
}

static hloref_outcome ask_with_gil(hlopy_backend *self, const hloref_request *request,
                                   hloref_reply *reply)
{
    const size_t count = hloref_function_result_count(request->function);
    PyObject *answer = PyObject_CallFunction(
        self->ask, "yNn", request->program,
        list_arrays(request->inputs, hloref_function_argument_count(request->function),
                    &self->inputs),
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

hloref_outcome hlopy_ask(void *data, const hloref_request *request, hloref_reply *reply)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    hlopy_end_loan(data);
    const hloref_outcome outcome = ask_with_gil(data, request, reply);
    PyGILState_Release(state);
    return outcome;
}

static PyObject *settings_of(const hloref_finding *finding)
{
    PyObject *pairs = PyTuple_New((Py_ssize_t)finding->setting_count);
    for (size_t i = 0; pairs && i < finding->setting_count; i++) {
        PyObject *pair = Py_BuildValue("yy", finding->settings[i].name, finding->settings[i].value);
        if (!pair || PyTuple_SetItem(pairs, (Py_ssize_t)i, pair) != 0)
            Py_CLEAR(pairs);
    }
    return pairs;
}

static PyObject *finding_fields(const hloref_finding *finding)
{
    const hlopy_inputs none = {0};
    const size_t input_count = hloref_function_argument_count(finding->function);
    const size_t count = hloref_function_result_count(finding->function);
    PyObject *inputs = list_arrays(finding->inputs, input_count, &none);
    PyObject *expected = inputs ? list_arrays(finding->expected, count, &none) : NULL;
    PyObject *actual =
        expected ? list_arrays(finding->actual, finding->actual ? count : 0, &none) : NULL;
    return Py_BuildValue("(ssisssi)yNNN{sKsdsd}LN", finding->kind, finding->site.op,
                         finding->site.line, finding->site.location, finding->site.within,
                         finding->message, finding->first_line, finding->program, inputs, expected,
                         actual, "ulp", (unsigned long long)finding->bounds.ulp, "atol",
                         finding->bounds.atol, "rtol", finding->bounds.rtol,
                         (long long)finding->unjudged, actual ? settings_of(finding) : NULL);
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

static PyObject *list_excesses(const hloref_diagnosis *diagnosis)
{
    const size_t count = hloref_diagnosis_excess_count(diagnosis);
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        const hloref_excess *excess = hloref_diagnosis_excess(diagnosis, i);
        PyObject *fields = Py_BuildValue(
            "sissndd", excess->site.op, excess->site.line, excess->site.location,
            excess->site.within, (Py_ssize_t)excess->count, excess->over_bound, excess->effect);
        if (!fields || PyList_SetItem(list, (Py_ssize_t)i, fields) != 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *report_text(const hloref_diagnosis *diagnosis, hloref_report_format format)
{
    hlopy_text text;
    return hlopy_text_open(&text)
               ? hlopy_text_close(&text, hloref_diagnosis_write(diagnosis, format, text.stream))
               : NULL;
}

PyObject *hlopy_describe_diagnosis(const hloref_diagnosis *diagnosis)
{
    PyObject *findings = list_findings(diagnosis);
    PyObject *excesses = findings ? list_excesses(diagnosis) : NULL;
    PyObject *json = excesses ? report_text(diagnosis, HLOREF_REPORT_JSON) : NULL;
    return Py_BuildValue("NNNN", findings, excesses, json,
                         json ? report_text(diagnosis, HLOREF_REPORT_HTML) : NULL);
}

static PyObject *diverge(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    const hloref_function *function;
    hloref_context *context;
    PyObject *arrays, *pairs, *description = NULL;
    hlopy_backend backend = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&OOO!", hlopy_to_function, &function, hlopy_to_context,
                          &context, &arrays, &backend.ask, &PyTuple_Type, &pairs) ||
        !hlopy_inputs_wrap(arrays, function, &backend.inputs))
        return NULL;
    size_t count;
    hloref_setting *settings = hlopy_read_settings(pairs, &count);
    hloref_diagnosis *diagnosis = NULL;
    if (settings) {
        hloref_error *error;
        HLOPY_WITHOUT_GIL(error = hloref_function_diagnose(
                              function, context, backend.inputs.tensors, backend.inputs.count,
                              settings, count, hlopy_ask, &backend, &diagnosis));
        description = error ? hlopy_raise(error) : hlopy_describe_diagnosis(diagnosis);
    }
    hloref_diagnosis_free(diagnosis);
    PyMem_Free(settings);
    hlopy_end_loan(&backend);
    hlopy_inputs_release(&backend.inputs);
    return description;
}

static PyObject *make_reproducer(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_finding finding = {0};
    hloref_context *context;
    PyObject *arrays, *pairs, *capsule = NULL;
    hlopy_inputs inputs;
    if (!PyArg_ParseTuple(arguments, "O&O&OO!", hlopy_to_function, &finding.function,
                          hlopy_to_context, &context, &arrays, &PyTuple_Type, &pairs) ||
        !hlopy_inputs_wrap(arrays, finding.function, &inputs))
        return NULL;
    hloref_setting *settings = NULL;
    if (inputs.count == hloref_function_argument_count(finding.function))
        settings = hlopy_read_settings(pairs, &finding.setting_count);
    else
        PyErr_SetString(PyExc_ValueError, "the reproducer needs one input for each argument");
    if (settings) {
        finding.inputs = inputs.tensors;
        finding.settings = settings;
        hloref_case *golden = NULL;
        hloref_error *error;
        HLOPY_WITHOUT_GIL(error = hloref_finding_make_case(&finding, context, &golden));
        capsule = hlopy_case(error, golden);
    }
    PyMem_Free(settings);
    hlopy_inputs_release(&inputs);
    return capsule;
}

PyMethodDef hlopy_diverge_methods[] = {
    {"trace", trace, METH_VARARGS, NULL},
    {"diverge", diverge, METH_VARARGS, NULL},
    {"make_reproducer", make_reproducer, METH_VARARGS, NULL},
    {0},
};
