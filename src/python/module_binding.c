/* Modules and their functions. */
#include "python/binding.h"

static const char module_name[] = "hloref.module", function_name[] = "hloref.function";

int hlopy_to_module(PyObject *object, hloref_module **out_module)
{
    *out_module = PyCapsule_GetPointer(object, module_name);
    return *out_module != NULL;
}

int hlopy_to_function(PyObject *object, const hloref_function **out_function)
{
    *out_function = PyCapsule_GetPointer(object, function_name);
    return *out_function != NULL;
}

static void free_module(PyObject *capsule)
{
    hloref_module_free(PyCapsule_GetPointer(capsule, module_name));
}

PyObject *hlopy_module(hloref_module *module, hloref_error *error)
{
    if (error)
        return hlopy_raise(error);
    PyObject *capsule = PyCapsule_New(module, module_name, free_module);
    if (!capsule)
        hloref_module_free(module);
    return capsule;
}

static PyObject *parse(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    const char *text, *name;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "y#y", &text, &size, &name))
        return NULL;
    hloref_module *module = NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_module_parse(text, (size_t)size, name, 1, &module));
    return hlopy_module(module, error);
}

static PyObject *load(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    const char *path;
    if (!PyArg_ParseTuple(arguments, "y", &path))
        return NULL;
    hloref_module *module = NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_module_load(path, &module));
    return hlopy_module(module, error);
}

static PyObject *pytrees(PyObject *Py_UNUSED(core), PyObject *object)
{
    hloref_module *module;
    hlopy_text text;
    if (!hlopy_to_module(object, &module) || !hlopy_text_open(&text))
        return NULL;
    return hlopy_text_close(&text, hloref_module_print_pytrees(module, text.stream));
}

static PyObject *portable_artifact(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_module *module;
    const char *version;
    hlopy_text out;
    if (!PyArg_ParseTuple(arguments, "O&y", hlopy_to_module, &module, &version) ||
        !hlopy_text_open(&out))
        return NULL;
    out.is_binary = true;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_module_write_portable(module, version, out.stream));
    return hlopy_text_close(&out, error);
}

static PyObject *source(PyObject *Py_UNUSED(core), PyObject *object)
{
    hloref_module *module;
    hlopy_text text;
    if (!hlopy_to_module(object, &module) || !hlopy_text_open(&text))
        return NULL;
    text.errors = "surrogateescape";
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_module_print_source(module, text.stream));
    return hlopy_text_close(&text, error);
}

static PyObject *inspect(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_module *module;
    hloref_context *context;
    hlopy_text text;
    if (!PyArg_ParseTuple(arguments, "O&O&", hlopy_to_module, &module, hlopy_to_context,
                          &context) ||
        !hlopy_text_open(&text))
        return NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_module_inspect(module, context, text.stream));
    return hlopy_text_close(&text, error);
}

static PyObject *name_of(const hloref_function *function)
{
    const char *name = hloref_function_name(function);
    return PyUnicode_DecodeUTF8(name, (Py_ssize_t)strlen(name), "surrogateescape");
}

static PyObject *public_functions(PyObject *Py_UNUSED(core), PyObject *object)
{
    hloref_module *module;
    PyObject *names = hlopy_to_module(object, &module) ? PyList_New(0) : NULL;
    for (size_t i = 0; names && i < hloref_module_function_count(module); i++) {
        const hloref_function *function = hloref_module_function(module, i);
        if (!hloref_function_is_public(function))
            continue;
        PyObject *name = name_of(function);
        if (!name || PyList_Append(names, name) != 0)
            Py_CLEAR(names);
        Py_XDECREF(name);
    }
    return names;
}

/* A function's capsule keeps its module's alive. */
static void release_module(PyObject *capsule)
{
    Py_XDECREF(PyCapsule_GetContext(capsule));
}

static PyObject *find_function(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    PyObject *owner;
    hloref_module *module;
    const char *name = NULL;
    if (!PyArg_ParseTuple(arguments, "O|y", &owner, &name) || !hlopy_to_module(owner, &module))
        return NULL;
    const hloref_function *function;
    hloref_error *error = hloref_module_find_function(module, name, &function);
    if (error)
        return hlopy_raise(error);
    PyObject *capsule = PyCapsule_New((void *)function, function_name, release_module);
    if (capsule)
        PyCapsule_SetContext(capsule, Py_NewRef(owner));
    return capsule;
}

static PyObject *describe_types(const hloref_function *function, size_t count,
                                const char *(*text_at)(const hloref_function *, size_t),
                                hloref_tensor_type (*type_at)(const hloref_function *, size_t))
{
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        const hloref_tensor_type type = type_at(function, i);
        PyObject *item = Py_BuildValue("yzN", text_at(function, i), type.element_type,
                                       hlopy_shape(type.shape.rank, type.shape.dims));
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) != 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *argument_names(const hloref_function *function)
{
    const size_t count = hloref_function_argument_count(function);
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *name = Py_BuildValue("y", hloref_function_argument_name(function, i));
        if (!name || PyList_SetItem(list, (Py_ssize_t)i, name) != 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *bind_names(const hloref_function *function, PyObject *tuple, const char *names[],
                            size_t places[])
{
    const Py_ssize_t count = PyTuple_Size(tuple);
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *name = PyTuple_GetItem(tuple, i);
        names[i] = Py_IsNone(name) ? NULL : PyBytes_AsString(name);
        if (PyErr_Occurred())
            return NULL;
    }
    hloref_error *error = hloref_function_bind(function, names, (size_t)count, places);
    PyObject *list = error ? hlopy_raise(error) : PyList_New(count);
    for (Py_ssize_t i = 0; list && i < count; i++) {
        PyObject *place = PyLong_FromSize_t(places[i]);
        if (!place || PyList_SetItem(list, i, place) != 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *bind_inputs(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    const hloref_function *function;
    PyObject *tuple;
    if (!PyArg_ParseTuple(arguments, "O&O!", hlopy_to_function, &function, &PyTuple_Type, &tuple))
        return NULL;
    const char **names = PyMem_Calloc((size_t)PyTuple_Size(tuple), sizeof *names);
    size_t *places = PyMem_Calloc((size_t)PyTuple_Size(tuple), sizeof *places);
    PyObject *list =
        names && places ? bind_names(function, tuple, names, places) : PyErr_NoMemory();
    PyMem_Free(names);
    PyMem_Free(places);
    return list;
}

static PyObject *signature(PyObject *Py_UNUSED(core), PyObject *object)
{
    const hloref_function *function;
    if (!hlopy_to_function(object, &function))
        return NULL;
    return Py_BuildValue("NNNN", name_of(function), argument_names(function),
                         describe_types(function, hloref_function_argument_count(function),
                                        hloref_function_argument_type, hloref_function_argument),
                         describe_types(function, hloref_function_result_count(function),
                                        hloref_function_result_type, hloref_function_result));
}

/* Only the caller's own array can be donated: a copy of it would not outlive the call. */
static void find_donated(PyObject *arrays, const hlopy_inputs *inputs, const char *flags,
                         Py_ssize_t flag_count, bool out_donated[])
{
    for (Py_ssize_t i = 0; i < flag_count && (size_t)i < inputs->count; i++)
        out_donated[i] = flags[i] && inputs->views[i].obj == PyTuple_GetItem(arrays, i) &&
                         !inputs->views[i].readonly;
}

static PyObject *run(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    const hloref_function *function;
    hloref_context *context;
    PyObject *arrays;
    const char *flags = NULL;
    Py_ssize_t flag_count = 0;
    hlopy_inputs inputs;
    if (!PyArg_ParseTuple(arguments, "O&O&O|y#", hlopy_to_function, &function, hlopy_to_context,
                          &context, &arrays, &flags, &flag_count) ||
        !hlopy_inputs_wrap(arrays, function, &inputs))
        return NULL;
    const size_t count = hloref_function_result_count(function);
    hloref_tensor **results = PyMem_Calloc(1, count * sizeof *results + inputs.count);
    hloref_error *error = NULL;
    if (results) {
        bool *donated = (bool *)(results + count);
        find_donated(arrays, &inputs, flags, flag_count, donated);
        HLOPY_WITHOUT_GIL(error = hloref_function_run_donating(function, context, inputs.tensors,
                                                               flags ? donated : NULL, inputs.count,
                                                               results));
    }
    hlopy_inputs_release(&inputs);
    if (!results)
        return PyErr_NoMemory();
    PyObject *list = error ? hlopy_raise(error) : hlopy_arrays_taking(results, count);
    PyMem_Free(results);
    return list;
}

PyMethodDef hlopy_module_methods[] = {
    {"parse", parse, METH_VARARGS, NULL},
    {"load", load, METH_VARARGS, NULL},
    {"pytrees", pytrees, METH_O, NULL},
    {"portable_artifact", portable_artifact, METH_VARARGS, NULL},
    {"source", source, METH_O, NULL},
    {"inspect", inspect, METH_VARARGS, NULL},
    {"public_functions", public_functions, METH_O, NULL},
    {"find_function", find_function, METH_VARARGS, NULL},
    {"signature", signature, METH_O, NULL},
    {"bind", bind_inputs, METH_VARARGS, NULL},
    {"run", run, METH_VARARGS, NULL},
    {0},
};
