/* Cases and suites. */
#include "python/binding.h"

static const char case_name[] = "hloref.case", suite_name[] = "hloref.suite";

int hlopy_to_case(PyObject *object, hloref_case **out_case)
{
    return (*out_case = PyCapsule_GetPointer(object, case_name)) != NULL;
}

static int to_suite(PyObject *object, hloref_suite **out_suite)
{
    return (*out_suite = PyCapsule_GetPointer(object, suite_name)) != NULL;
}

static void free_case(PyObject *capsule)
{
    hloref_case_free(PyCapsule_GetPointer(capsule, case_name));
}

/* A suite's capsule keeps its context's alive. */
static void free_suite(PyObject *capsule)
{
    hloref_suite_free(PyCapsule_GetPointer(capsule, suite_name));
    Py_XDECREF(PyCapsule_GetContext(capsule));
}

PyObject *hlopy_case(hloref_error *error, hloref_case *golden)
{
    if (error)
        return hlopy_raise(error);
    PyObject *capsule = PyCapsule_New(golden, case_name, free_case);
    if (!capsule)
        hloref_case_free(golden);
    return capsule;
}

hloref_setting *hlopy_read_settings(PyObject *pairs, size_t *out_count)
{
    *out_count = (size_t)PyTuple_Size(pairs);
    hloref_setting *settings = PyMem_Calloc(*out_count + 1, sizeof *settings);
    if (!settings)
        PyErr_NoMemory();
    for (size_t i = 0; settings && i < *out_count; i++) {
        if (!PyArg_ParseTuple(PyTuple_GetItem(pairs, (Py_ssize_t)i), "yy", &settings[i].name,
                              &settings[i].value)) {
            PyMem_Free(settings);
            return NULL;
        }
    }
    return settings;
}

int hlopy_to_bounds(PyObject *pairs, hloref_op_bounds *bounds)
{
    size_t count;
    hloref_setting *settings = hlopy_read_settings(pairs, &count);
    if (!settings)
        return 0;
    hloref_error *error = NULL;
    for (size_t i = 0; i < count && !error; i++)
        error = hloref_bounds_set(bounds, settings[i]);
    PyMem_Free(settings);
    return !error || hlopy_raise(error);
}

static PyObject *create_from(const hloref_function *function, hloref_context *context,
                             const hlopy_inputs *given, PyObject *pairs)
{
    size_t count;
    hloref_setting *settings = hlopy_read_settings(pairs, &count);
    if (!settings)
        return NULL;
    hloref_case *golden = NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_case_create(function, context, given->tensors, given->count,
                                                 settings, count, &golden));
    PyMem_Free(settings);
    return hlopy_case(error, golden);
}

static PyObject *create_case(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    const hloref_function *function;
    hloref_context *context;
    PyObject *arrays, *pairs;
    hlopy_inputs given;
    if (!PyArg_ParseTuple(arguments, "O&O&OO!", hlopy_to_function, &function, hlopy_to_context,
                          &context, &arrays, &PyTuple_Type, &pairs) ||
        !hlopy_inputs_wrap(arrays, function, &given))
        return NULL;
    PyObject *capsule = create_from(function, context, &given, pairs);
    hlopy_inputs_release(&given);
    return capsule;
}

static PyObject *file_bytes(const hloref_case *golden, size_t index)
{
    hlopy_text file;
    if (!hlopy_text_open(&file))
        return NULL;
    hloref_case_write_file(golden, index, file.stream);
    fclose(file.stream);
    PyObject *bytes = file.has_failed ? PyErr_NoMemory()
                                      : PyBytes_FromStringAndSize(file.text, (Py_ssize_t)file.size);
    free(file.text);
    return bytes;
}

static PyObject *case_file(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_case *golden;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "O&s", hlopy_to_case, &golden, &name))
        return NULL;
    for (size_t i = 0; i < hloref_case_file_count(golden); i++)
        if (strcmp(hloref_case_file_name(golden, i), name) == 0)
            return file_bytes(golden, i);
    return Py_NewRef(Py_None);
}

static PyObject *case_array(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_case *golden;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "O&s", hlopy_to_case, &golden, &name))
        return NULL;
    const hloref_tensor *tensor = hloref_case_tensor(golden, name);
    return tensor ? hlopy_array_copying(tensor) : Py_NewRef(Py_None);
}

static PyObject *describe_case(PyObject *Py_UNUSED(core), PyObject *object)
{
    hloref_case *golden;
    if (!hlopy_to_case(object, &golden))
        return NULL;
    const size_t count = hloref_case_file_count(golden);
    PyObject *names = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; names && i < count; i++) {
        PyObject *name = PyUnicode_FromString(hloref_case_file_name(golden, i));
        if (!name || PyList_SetItem(names, (Py_ssize_t)i, name) != 0)
            Py_CLEAR(names);
    }
    return Py_BuildValue("NL", names, (long long)hloref_case_count(golden).unstable);
}

static PyObject *load_case(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    const char *folder;
    int with_results;
    hloref_context *context;
    if (!PyArg_ParseTuple(arguments, "ypO&", &folder, &with_results, hlopy_to_context, &context))
        return NULL;
    hloref_case *golden = NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_case_load(folder, with_results, context, &golden));
    return hlopy_case(error, golden);
}

static PyObject *save_case(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_outputs *outputs;
    const char *folder;
    hloref_case *golden;
    PyObject *arrays = NULL;
    hlopy_inputs actual = {0};
    if (!PyArg_ParseTuple(arguments, "O&yO&|O", hlopy_to_outputs, &outputs, &folder, hlopy_to_case,
                          &golden, &arrays) ||
        (arrays && !hlopy_inputs_wrap(arrays, NULL, &actual)))
        return NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = arrays ? hloref_case_save_with_actual(golden, actual.tensors,
                                                                    actual.count, outputs, folder)
                                     : hloref_case_save(golden, outputs, folder));
    hlopy_inputs_release(&actual);
    return hlopy_none_or_raise(error);
}

static PyObject *create_suite(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    PyObject *owner, *pairs;
    hloref_context *context;
    if (!PyArg_ParseTuple(arguments, "OO!", &owner, &PyTuple_Type, &pairs) ||
        !hlopy_to_context(owner, &context))
        return NULL;
    size_t count;
    hloref_setting *settings = hlopy_read_settings(pairs, &count);
    if (!settings)
        return NULL;
    hloref_suite *suite;
    hloref_error *error = hloref_suite_create(context, settings, count, &suite);
    PyMem_Free(settings);
    if (error)
        return hlopy_raise(error);
    PyObject *capsule = PyCapsule_New(suite, suite_name, free_suite);
    if (capsule)
        PyCapsule_SetContext(capsule, Py_NewRef(owner));
    else
        hloref_suite_free(suite);
    return capsule;
}

static PyObject *suite_folders(PyObject *Py_UNUSED(core), PyObject *object)
{
    hloref_suite *suite;
    if (!to_suite(object, &suite))
        return NULL;
    const size_t count = hloref_suite_case_count(suite);
    PyObject *folders = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; folders && i < count; i++) {
        PyObject *folder = PyUnicode_FromString(hloref_suite_case_folder(suite, i));
        if (!folder || PyList_SetItem(folders, (Py_ssize_t)i, folder) != 0)
            Py_CLEAR(folders);
    }
    return folders;
}

static PyObject *suite_case(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_suite *suite;
    Py_ssize_t index;
    if (!PyArg_ParseTuple(arguments, "O&n", to_suite, &suite, &index))
        return NULL;
    hloref_case *golden = NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_suite_make_case(suite, (size_t)index, &golden));
    return hlopy_case(error, golden);
}

PyMethodDef hlopy_golden_methods[] = {
    {"create_case", create_case, METH_VARARGS, NULL},
    {"describe_case", describe_case, METH_O, NULL},
    {"case_file", case_file, METH_VARARGS, NULL},
    {"case_array", case_array, METH_VARARGS, NULL},
    {"load_case", load_case, METH_VARARGS, NULL},
    {"save_case", save_case, METH_VARARGS, NULL},
    {"create_suite", create_suite, METH_VARARGS, NULL},
    {"suite_folders", suite_folders, METH_O, NULL},
    {"suite_case", suite_case, METH_VARARGS, NULL},
    {0},
};
