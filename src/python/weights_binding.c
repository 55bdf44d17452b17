/* Safetensors files. */
#include "hloref/weights.h"
#include "python/binding.h"

static PyObject *named_array(const hloref_weights *weights, size_t index, hloref_context *context)
{
    hloref_tensor *tensor;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_weights_tensor(weights, index, context, &tensor));
    return error ? hlopy_raise(error)
                 : Py_BuildValue("sN", hloref_weights_name(weights, index),
                                 hlopy_array_taking(tensor));
}

static PyObject *load_weights(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    const char *path;
    hloref_context *context;
    if (!PyArg_ParseTuple(arguments, "yO&", &path, hlopy_to_context, &context))
        return NULL;
    hloref_weights *weights;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_weights_open(path, &weights));
    if (error)
        return hlopy_raise(error);
    PyObject *list = PyList_New((Py_ssize_t)hloref_weights_count(weights));
    for (size_t i = 0; list && i < hloref_weights_count(weights); i++) {
        PyObject *pair = named_array(weights, i, context);
        if (!pair || PyList_SetItem(list, (Py_ssize_t)i, pair) != 0)
            Py_CLEAR(list);
    }
    hloref_weights_free(weights);
    return list;
}

PyMethodDef hlopy_weights_methods[] = {
    {"load_weights", load_weights, METH_VARARGS, NULL},
    {0},
};
