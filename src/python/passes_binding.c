/* The verdicts on a compiler's dumps. */
#include "hloref/passes.h"
#include "python/binding.h"

/* From a tuple of bytes or None, whose memory they borrow. The caller frees the array. */
static const char **read_texts(PyObject *tuple)
{
    const Py_ssize_t count = PyTuple_Size(tuple);
    const char **texts = PyMem_Calloc((size_t)count + 1, sizeof *texts);
    if (!texts)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; texts && i < count && !PyErr_Occurred(); i++) {
        PyObject *text = PyTuple_GetItem(tuple, i);
        texts[i] = Py_IsNone(text) ? NULL : PyBytes_AsString(text);
    }
    return texts;
}

static PyObject *list_stages(const hloref_passes *passes)
{
    PyObject *list = PyList_New((Py_ssize_t)hloref_passes_stage_count(passes));
    for (size_t i = 0; list && i < hloref_passes_stage_count(passes); i++) {
        const hloref_stage *stage = hloref_passes_stage(passes, i);
        PyObject *item = Py_BuildValue("yyyiy", stage->module, stage->place, stage->pass_name,
                                       (int)stage->verdict, stage->details);
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) != 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *run_job(const hloref_passes_job *job, hloref_context *context)
{
    hloref_passes *passes;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_passes_judge(job, context, &passes));
    if (error)
        return hlopy_raise(error);
    hlopy_text text;
    PyObject *report = NULL;
    if (hlopy_text_open(&text)) {
        hloref_passes_write(passes, false, text.stream);
        report = hlopy_text_close(&text, NULL);
    }
    PyObject *found = report ? Py_BuildValue("NN", list_stages(passes), report) : NULL;
    hloref_passes_free(passes);
    return found;
}

static PyObject *judge_passes(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_passes_job job = {0};
    hloref_context *context;
    PyObject *paths, *names, *arrays, *pairs;
    hlopy_inputs given;
    if (!PyArg_ParseTuple(arguments, "O!zzO!OO!O&", &PyTuple_Type, &paths, &job.module,
                          &job.function, &PyTuple_Type, &names, &arrays, &PyTuple_Type, &pairs,
                          hlopy_to_context, &context) ||
        !hlopy_inputs_wrap(arrays, NULL, &given))
        return NULL;
    const char **path_texts = read_texts(paths), **name_texts = read_texts(names);
    hloref_setting *settings =
        PyErr_Occurred() ? NULL : hlopy_read_settings(pairs, &job.setting_count);
    job.paths = path_texts;
    job.path_count = (size_t)PyTuple_Size(paths);
    job.inputs = given.tensors;
    job.input_names = name_texts;
    job.input_count = given.count;
    job.settings = settings;
    PyObject *found = settings ? run_job(&job, context) : NULL;
    PyMem_Free(settings);
    PyMem_Free(name_texts);
    PyMem_Free(path_texts);
    hlopy_inputs_release(&given);
    return found;
}

PyMethodDef hlopy_passes_methods[] = {
    {"judge_passes", judge_passes, METH_VARARGS, NULL},
    {0},
};
