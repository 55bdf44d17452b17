/* The extension's entry point, its errors and its text. */
#include "python/binding.h"

static PyMethodDef *const method_tables[] = {
    hlopy_array_methods,   //
    hlopy_call_methods,    //
    hlopy_compare_methods, //
    hlopy_context_methods, //
    hlopy_files_methods,   //
    hlopy_fuzz_methods,    //
    hlopy_golden_methods,  //
    hlopy_diverge_methods, //
    hlopy_module_methods,  //
    hlopy_passes_methods,  //
    hlopy_process_methods, //
    hlopy_weights_methods, //
    hlopy_shape_methods,   //
};

static PyObject *make_error; /* errors.from_status */

PyObject *hlopy_raise(hloref_error *error)
{
    if (!PyErr_Occurred()) {
        PyObject *exception = PyObject_CallFunction(
            make_error, "iyiy", hloref_error_status(error), hloref_error_message(error),
            hloref_error_line(error), hloref_error_diagnostic(error));
        if (exception)
            PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
        Py_XDECREF(exception);
    }
    hloref_error_free(error);
    return NULL;
}

/* When open_memstream runs out of memory, it drops text and tells nobody. */
static ssize_t append(void *data, const char *bytes, size_t count)
{
    hlopy_text *text = data;
    if (count > text->capacity - text->size) {
        const size_t capacity = 2 * text->capacity + count;
        char *larger = realloc(text->text, capacity);
        text->has_failed |= !larger;
        if (!larger)
            return 0;
        text->text = larger;
        text->capacity = capacity;
    }
    memcpy(text->text + text->size, bytes, count);
    text->size += count;
    return (ssize_t)count;
}

bool hlopy_text_open(hlopy_text *out_text)
{
    *out_text = (hlopy_text){.errors = "backslashreplace"};
    out_text->stream = fopencookie(out_text, "w", (cookie_io_functions_t){.write = append});
    if (!out_text->stream)
        PyErr_NoMemory();
    return out_text->stream;
}

PyObject *hlopy_text_close(hlopy_text *text, hloref_error *error)
{
    fclose(text->stream);
    PyObject *string;
    if (error)
        string = hlopy_raise(error);
    else if (text->has_failed)
        string = PyErr_NoMemory();
    else if (text->is_binary)
        string = PyBytes_FromStringAndSize(text->text, (Py_ssize_t)text->size);
    else
        string = PyUnicode_DecodeUTF8(text->size ? text->text : "", (Py_ssize_t)text->size,
                                      text->errors);
    free(text->text);
    return string;
}

static bool start(PyObject *core)
{
    PyObject *errors = PyImport_ImportModule("hloref.errors");
    make_error = errors ? PyObject_GetAttrString(errors, "from_status") : NULL;
    Py_XDECREF(errors);
    if (!make_error || !hlopy_start_arrays())
        return false;
    for (size_t i = 0; i < sizeof method_tables / sizeof *method_tables; i++)
        if (PyModule_AddFunctions(core, method_tables[i]) != 0)
            return false;
    return PyModule_AddStringConstant(core, "version", hloref_version()) == 0;
}

HLOREF_API PyObject *PyInit__core(void); /* NOLINT(bugprone-reserved-identifier) */

PyObject *PyInit__core(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "hloref._core", .m_size = -1};
    PyObject *core = PyModule_Create(&definition);
    if (core && !start(core))
        Py_CLEAR(core);
    return core;
}
