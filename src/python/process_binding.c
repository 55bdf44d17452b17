/* Backends in processes of their own. Freeing the capsule ends the process. */
#include "python/binding.h"

#include "hloref/process.h"

static const char process_name[] = "hloref.process";

static void free_process(PyObject *capsule)
{
    hloref_process_free(PyCapsule_GetPointer(capsule, process_name));
}

static PyObject *start_process(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    PyObject *tuple;
    int has_channel;
    if (!PyArg_ParseTuple(arguments, "O!p", &PyTuple_Type, &tuple, &has_channel))
        return NULL;
    const char **words = PyMem_Calloc((size_t)PyTuple_Size(tuple) + 1, sizeof *words);
    if (!words)
        return PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < PyTuple_Size(tuple) && !PyErr_Occurred(); i++)
        words[i] = PyBytes_AsString(PyTuple_GetItem(tuple, i));
    hloref_process *process = NULL;
    hloref_error *error =
        PyErr_Occurred() ? NULL : hloref_process_start(words, has_channel, &process);
    PyMem_Free(words);
    if (!process)
        return hlopy_raise(error);
    PyObject *capsule = PyCapsule_New(process, process_name, free_process);
    if (capsule)
        return Py_BuildValue("Ni", capsule, hloref_process_channel(process));
    hloref_process_free(process);
    return NULL;
}

static PyObject *await_process(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    PyObject *capsule;
    double timeout;
    if (!PyArg_ParseTuple(arguments, "Od", &capsule, &timeout))
        return NULL;
    hloref_process *process = PyCapsule_GetPointer(capsule, process_name);
    if (!process)
        return NULL;
    hloref_reply reply = {0};
    hloref_outcome outcome;
    HLOPY_WITHOUT_GIL(
        outcome = hloref_process_await(process, timeout, hlopy_has_signal_raised, NULL, &reply));
    return outcome == HLOREF_BACKEND_CANCELLED ? NULL : Py_BuildValue("iy", outcome, reply.message);
}

PyMethodDef hlopy_process_methods[] = {
    {"start_process", start_process, METH_VARARGS, NULL},
    {"await_process", await_process, METH_VARARGS, NULL},
    {0},
};
