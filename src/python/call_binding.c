/* The calls from a run into Python: custom calls, listeners and notes. Each may come on any
 * thread, and leaves no exception set. */
#include "python/binding.h"

#include "hloref/calls.h"

static PyObject *convert_option(const hloref_option *option);

static PyObject *convert_items(const hloref_option *option)
{
    const bool is_dict = option->kind == HLOREF_OPTION_DICT;
    PyObject *all = is_dict ? PyDict_New() : PyList_New(0);
    for (size_t i = 0; all && i < option->size; i++) {
        PyObject *item = convert_option(&option->items[i]);
        if (!item || (is_dict ? PyDict_SetItemString(all, option->items[i].name, item)
                              : PyList_Append(all, item)) != 0)
            Py_CLEAR(all);
        Py_XDECREF(item);
    }
    return all;
}

static PyObject *convert_option(const hloref_option *option)
{
    switch (option->kind) {
    case HLOREF_OPTION_BOOL:
        return PyBool_FromLong((long)option->integer);
    case HLOREF_OPTION_INTEGER:
        return option->tensor && strcmp(hloref_tensor_element_type(option->tensor), "ui64") == 0
                   ? PyLong_FromUnsignedLongLong((uint64_t)option->integer)
                   : PyLong_FromLongLong(option->integer);
    case HLOREF_OPTION_REAL:
        return PyFloat_FromDouble(option->real);
    case HLOREF_OPTION_TEXT:
        return PyUnicode_DecodeUTF8(option->text, (Py_ssize_t)option->size, "surrogateescape");
    case HLOREF_OPTION_TENSOR:
        return hlopy_array_copying(option->tensor);
    default:
        return convert_items(option);
    }
}

/* Copies, since Python may keep them. */
static PyObject *copy_operands(const hloref_call *call)
{
    PyObject *arrays = PyTuple_New((Py_ssize_t)call->operand_count);
    for (size_t i = 0; arrays && i < call->operand_count; i++) {
        PyObject *array = hlopy_array_copying(call->operands[i]);
        if (!array || PyTuple_SetItem(arrays, (Py_ssize_t)i, array) != 0)
            Py_CLEAR(arrays);
    }
    return arrays;
}

static hloref_error *error_from_exception(void)
{
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyObject *text = value ? PyObject_Str(value) : NULL;
    const char *message = text ? PyUnicode_AsUTF8AndSize(text, NULL) : NULL;
    hloref_error *error = hloref_error_create(HLOREF_INVALID, message ? message : "Python failed");
    PyErr_Clear();
    Py_XDECREF(text);
    Py_XDECREF(type);
    Py_XDECREF(value);
    Py_XDECREF(traceback);
    return error;
}

static hloref_error *set_results(const hloref_call *call, PyObject *arrays)
{
    hlopy_inputs results;
    if (!hlopy_inputs_wrap(arrays, NULL, &results))
        return error_from_exception();
    hloref_error *error = NULL;
    for (size_t i = 0; i < results.count && !error; i++)
        error = hloref_call_set_result(call, i, results.tensors[i]);
    hlopy_inputs_release(&results);
    return error;
}

/* `dispatch` is that of custom_calls.py. */
static hloref_error *handle_call(void *dispatch, const hloref_call *call)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *operands = copy_operands(call);
    PyObject *options = operands ? convert_option(&call->options) : NULL;
    PyObject *results = options ? PyObject_CallFunction(dispatch, "yOOn", call->target, operands,
                                                        options, (Py_ssize_t)call->result_count)
                                : NULL;
    hloref_error *error = results ? set_results(call, results) : error_from_exception();
    Py_XDECREF(operands);
    Py_XDECREF(options);
    Py_XDECREF(results);
    PyGILState_Release(state);
    return error;
}

/* The caller keeps `dispatch` alive. */
static PyObject *register_call(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_context *context;
    const char *target;
    PyObject *dispatch;
    if (!PyArg_ParseTuple(arguments, "O&yO", hlopy_to_context, &context, &target, &dispatch))
        return NULL;
    return hlopy_none_or_raise(hloref_context_register_call(
        context, target, Py_IsNone(dispatch) ? NULL : handle_call, dispatch));
}

/* A listener cannot end the run. */
static void finish_telling(PyObject *hearer, PyObject *answer)
{
    if (!answer)
        PyErr_WriteUnraisable(hearer);
    Py_XDECREF(answer);
}

static void tell_tensor(void *hearer, const char *op, int line, const char *label,
                        const hloref_tensor *tensor)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    if (!PyErr_Occurred())
        finish_telling(hearer, PyObject_CallMethod(hearer, "hear_tensor", "siyN", op, line, label,
                                                   hlopy_array_copying(tensor)));
    PyGILState_Release(state);
}

static void tell_note(void *hearer, int line, const char *note)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    if (!PyErr_Occurred())
        finish_telling(hearer, PyObject_CallMethod(hearer, "hear_note", "is", line, note));
    PyGILState_Release(state);
}

/* The context's capsule keeps the hearer alive. */
static PyObject *connect_context(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    PyObject *capsule, *hearer;
    hloref_context *context, *parent = NULL;
    if (!PyArg_ParseTuple(arguments, "OO|O&", &capsule, &hearer, hlopy_to_context, &parent) ||
        !hlopy_to_context(capsule, &context))
        return NULL;
    PyCapsule_SetContext(capsule, Py_NewRef(hearer));
    hloref_context_listen(context, tell_tensor, hearer);
    hloref_context_take_notes(context, tell_note, hearer);
    hloref_context_inherit_calls(context, parent);
    Py_RETURN_NONE;
}

PyMethodDef hlopy_call_methods[] = {
    {"register_call", register_call, METH_VARARGS, NULL},
    {"connect_context", connect_context, METH_VARARGS, NULL},
    {0},
};
