/* Shapes, inference and rewrites. */
#include "python/binding.h"

PyObject *hlopy_shape(int rank, const int64_t *dims)
{
    if (rank == HLOREF_UNKNOWN)
        Py_RETURN_NONE;
    PyObject *sizes = PyTuple_New(rank);
    for (int d = 0; sizes && d < rank; d++) {
        PyObject *size =
            dims[d] == HLOREF_UNKNOWN ? Py_NewRef(Py_None) : PyLong_FromLongLong(dims[d]);
        if (!size || PyTuple_SetItem(sizes, d, size) != 0)
            Py_CLEAR(sizes);
    }
    return sizes;
}

/* The library refuses a rank that is too high, so such a shape's last sizes are not needed. */
static bool read_shape(PyObject *sizes, hloref_shape *out_shape)
{
    const Py_ssize_t rank = PyTuple_Size(sizes);
    out_shape->rank = rank < INT_MAX ? (int)rank : INT_MAX;
    for (int d = 0; d < rank && d < HLOREF_MAX_RANK && !PyErr_Occurred(); d++)
        out_shape->dims[d] = PyLong_AsLongLong(PyTuple_GetItem(sizes, d));
    return !PyErr_Occurred();
}

static PyObject *broadcast_shapes(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    const Py_ssize_t count = PyTuple_Size(arguments);
    hloref_shape *shapes = PyMem_Calloc((size_t)count, sizeof *shapes), result;
    if (!shapes)
        return PyErr_NoMemory();
    bool is_read = true;
    for (Py_ssize_t i = 0; is_read && i < count; i++)
        is_read = read_shape(PyTuple_GetItem(arguments, i), &shapes[i]);
    hloref_error *error = is_read ? hloref_broadcast_shapes(shapes, (size_t)count, &result) : NULL;
    PyMem_Free(shapes);
    return error || !is_read ? hlopy_raise(error) : hlopy_shape(result.rank, result.dims);
}

/* Reads a tuple of a function's name, or None, and the input types. The caller frees the array. */
static bool read_entry(PyObject *texts, hloref_entry *out_entry, const char ***out_array)
{
    const Py_ssize_t count = PyTuple_Size(texts);
    const char **array = *out_array = count > 0 ? PyMem_Calloc((size_t)count, sizeof *array) : NULL;
    if (!array)
        return PyErr_NoMemory();
    for (Py_ssize_t i = PyTuple_GetItem(texts, 0) == Py_None; i < count; i++) {
        array[i] = PyBytes_AsString(PyTuple_GetItem(texts, i));
        if (!array[i])
            return false;
    }
    *out_entry = (hloref_entry){array[0], array + 1, (size_t)count - 1};
    return true;
}

static PyObject *infer(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_module *module;
    PyObject *texts, *string = NULL;
    hloref_entry entry;
    const char **array = NULL;
    hlopy_text text;
    if (PyArg_ParseTuple(arguments, "O&O!", hlopy_to_module, &module, &PyTuple_Type, &texts) &&
        read_entry(texts, &entry, &array) && hlopy_text_open(&text)) {
        hloref_error *error;
        HLOPY_WITHOUT_GIL(error = hloref_module_infer(module, &entry, text.stream));
        string = hlopy_text_close(&text, error);
    }
    PyMem_Free(array);
    return string;
}

static PyObject *rewrite(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_module *module, *rewritten = NULL;
    PyObject *texts, *handle = NULL;
    unsigned rewrites;
    hloref_entry entry;
    const char **array = NULL;
    if (PyArg_ParseTuple(arguments, "O&O!I", hlopy_to_module, &module, &PyTuple_Type, &texts,
                         &rewrites) &&
        read_entry(texts, &entry, &array)) {
        hloref_error *error;
        HLOPY_WITHOUT_GIL(error = hloref_module_rewrite(module, &entry, rewrites, &rewritten));
        handle = hlopy_module(rewritten, error);
    }
    PyMem_Free(array);
    return handle;
}

PyMethodDef hlopy_shape_methods[] = {
    {"broadcast_shapes", broadcast_shapes, METH_VARARGS, NULL},
    {"infer", infer, METH_VARARGS, NULL},
    {"rewrite", rewrite, METH_VARARGS, NULL},
    {0},
};
