/* Contexts, and the way from Ctrl-C to a run. */
#include "python/binding.h"

#include <time.h>

static const char context_name[] = "hloref.context";

/* Taking the GIL may mean waiting for another thread's turn to end, so it is taken seldom. */
bool hlopy_has_signal_raised(void *unused)
{
    enum { PAUSE_MS = 50 };
    static _Thread_local int64_t due_ms;
    (void)unused;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    const int64_t now_ms = now.tv_sec * 1000 + now.tv_nsec / 1000000;
    if (now_ms < due_ms)
        return false;
    due_ms = now_ms + PAUSE_MS;
    /* Python handles signals only on the process's first thread. */
    if (gettid() != getpid())
        return false;
    const PyGILState_STATE state = PyGILState_Ensure();
    const bool has_raised = PyErr_Occurred() || PyErr_CheckSignals() != 0;
    PyGILState_Release(state);
    if (has_raised)
        due_ms = 0;
    return has_raised;
}

int hlopy_to_context(PyObject *object, hloref_context **out_context)
{
    *out_context = PyCapsule_GetPointer(object, context_name);
    return *out_context != NULL;
}

static void free_context(PyObject *capsule)
{
    hloref_context_free(PyCapsule_GetPointer(capsule, context_name));
    Py_XDECREF(PyCapsule_GetContext(capsule));
}

static bool set_options(hloref_context *context, PyObject *options)
{
    for (Py_ssize_t i = 0; i < PyTuple_Size(options); i++) {
        const char *option, *value;
        if (!PyArg_ParseTuple(PyTuple_GetItem(options, i), "ss", &option, &value))
            return false;
        hloref_error *error = hloref_context_set(context, option, value);
        if (error)
            return hlopy_raise(error);
    }
    return true;
}

static PyObject *create_context(PyObject *Py_UNUSED(core), PyObject *options)
{
    hloref_context *context;
    hloref_error *error = hloref_context_create(&context);
    if (error)
        return hlopy_raise(error);
    hloref_context_interrupt_by(context, hlopy_has_signal_raised, NULL);
    PyObject *capsule =
        set_options(context, options) ? PyCapsule_New(context, context_name, free_context) : NULL;
    if (!capsule)
        hloref_context_free(context);
    return capsule;
}

static PyObject *describe_context(PyObject *Py_UNUSED(core), PyObject *object)
{
    hloref_context *context;
    hlopy_text text;
    if (!hlopy_to_context(object, &context) || !hlopy_text_open(&text))
        return NULL;
    hloref_context_describe(context, text.stream);
    return hlopy_text_close(&text, NULL);
}

static int raise_again(void *exception)
{
    PyErr_SetObject((PyObject *)Py_TYPE((PyObject *)exception), exception);
    Py_DECREF((PyObject *)exception);
    return -1;
}

/* JAX would replace the signal's exception by one of its own, so Python raises it afterwards. */
static bool has_signal_raised_for_later(void *unused)
{
    if (!hlopy_has_signal_raised(unused))
        return false;
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *type, *exception, *traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (Py_AddPendingCall(raise_again, exception) != 0)
        Py_XDECREF(exception);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    PyGILState_Release(state);
    return true;
}

/* Gives the address for the PJRT plugin, which may use the context until the process ends. */
static PyObject *lend_context(PyObject *Py_UNUSED(core), PyObject *object)
{
    hloref_context *context;
    if (!hlopy_to_context(object, &context))
        return NULL;
    hloref_context_interrupt_by(context, has_signal_raised_for_later, NULL);
    Py_INCREF(object);
    return PyLong_FromVoidPtr(context);
}

PyMethodDef hlopy_context_methods[] = {
    {"create_context", create_context, METH_VARARGS, NULL},
    {"describe_context", describe_context, METH_O, NULL},
    {"lend_context", lend_context, METH_O, NULL},
    {0},
};
