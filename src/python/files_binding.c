/* Sets of outputs, and what is saved through them. */
#include "python/binding.h"

static const char outputs_name[] = "hloref.outputs";

int hlopy_to_outputs(PyObject *object, hloref_outputs **out_outputs)
{
    return (*out_outputs = PyCapsule_GetPointer(object, outputs_name)) != NULL;
}

/* A traceback may keep the capsule alive, so end_outputs frees it and no destructor does. */
static PyObject *create_outputs(PyObject *Py_UNUSED(core), PyObject *Py_UNUSED(nothing))
{
    hloref_outputs *outputs;
    hloref_error *error = hloref_outputs_create(&outputs);
    if (error)
        return hlopy_raise(error);
    PyObject *capsule = PyCapsule_New(outputs, outputs_name, NULL);
    if (!capsule)
        hloref_outputs_free(outputs);
    return capsule;
}

static PyObject *end_outputs(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    PyObject *capsule;
    hloref_outputs *outputs;
    int commits;
    if (!PyArg_ParseTuple(arguments, "Op", &capsule, &commits) ||
        !hlopy_to_outputs(capsule, &outputs))
        return NULL;
    PyCapsule_SetName(capsule, "hloref.ended_outputs");
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = commits ? hloref_outputs_commit(outputs) : NULL;
                      hloref_outputs_free(outputs));
    return hlopy_none_or_raise(error);
}

static hloref_error *write_file(hloref_outputs *outputs, const char *path, hloref_file_kind kind,
                                const char *content, size_t size)
{
    FILE *stream;
    hloref_error *error = hloref_outputs_open(outputs, path, kind, &stream);
    if (error)
        return error;
    fwrite(content, 1, size, stream);
    return hloref_outputs_close(stream, path);
}

static PyObject *save_file(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_outputs *outputs;
    const char *path, *content;
    int kind;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "O&yiy#", hlopy_to_outputs, &outputs, &path, &kind, &content,
                          &size))
        return NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = write_file(outputs, path, kind, content, (size_t)size));
    return hlopy_none_or_raise(error);
}

static PyObject *save_results(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_outputs *outputs;
    const char *folder;
    PyObject *arrays;
    hlopy_inputs results;
    if (!PyArg_ParseTuple(arguments, "O&yO", hlopy_to_outputs, &outputs, &folder, &arrays) ||
        !hlopy_inputs_wrap(arrays, NULL, &results))
        return NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_results_save(results.tensors, results.count, outputs, folder));
    hlopy_inputs_release(&results);
    return hlopy_none_or_raise(error);
}

static PyObject *save_failure(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_outputs *outputs;
    const char *folder, *kind, *message;
    if (!PyArg_ParseTuple(arguments, "O&ysy", hlopy_to_outputs, &outputs, &folder, &kind, &message))
        return NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_failure_save(kind, message, outputs, folder));
    return hlopy_none_or_raise(error);
}

PyMethodDef hlopy_files_methods[] = {
    {"create_outputs", create_outputs, METH_NOARGS, NULL},
    {"end_outputs", end_outputs, METH_VARARGS, NULL},
    {"save_file", save_file, METH_VARARGS, NULL},
    {"save_results", save_results, METH_VARARGS, NULL},
    {"save_failure", save_failure, METH_VARARGS, NULL},
    {0},
};
