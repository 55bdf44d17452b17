/* Campaigns, their tasks, and the reducer. */
#include "python/diverge_binding.h"

#include "hloref/fuzz.h"

static const char campaign_name[] = "hloref.campaign";

static PyObject *reduce(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_case *golden;
    hloref_context *context;
    PyObject *pairs;
    hlopy_backend backend = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&OO!", hlopy_to_case, &golden, hlopy_to_context, &context,
                          &backend.ask, &PyTuple_Type, &pairs))
        return NULL;
    size_t count;
    hloref_setting *settings = hlopy_read_settings(pairs, &count);
    if (!settings)
        return NULL;
    hloref_diagnosis *diagnosis = NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_case_reduce(golden, context, settings, count, hlopy_ask,
                                                 &backend, &diagnosis));
    PyObject *description = error ? hlopy_raise(error) : hlopy_describe_diagnosis(diagnosis);
    hloref_diagnosis_free(diagnosis);
    PyMem_Free(settings);
    hlopy_end_loan(&backend);
    return description;
}

static int to_campaign(PyObject *object, hloref_campaign **out_campaign)
{
    *out_campaign = PyCapsule_GetPointer(object, campaign_name);
    return *out_campaign != NULL;
}

static void free_campaign(PyObject *capsule)
{
    hloref_campaign_free(PyCapsule_GetPointer(capsule, campaign_name));
    Py_XDECREF(PyCapsule_GetContext(capsule));
}

static PyObject *open_campaign(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    const char *folder;
    hloref_context *context;
    PyObject *context_object, *pairs;
    if (!PyArg_ParseTuple(arguments, "yOO!", &folder, &context_object, &PyTuple_Type, &pairs) ||
        !hlopy_to_context(context_object, &context))
        return NULL;
    size_t count;
    hloref_setting *settings = hlopy_read_settings(pairs, &count);
    if (!settings)
        return NULL;
    hloref_campaign *campaign;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_campaign_open(folder, context, settings, count, &campaign));
    PyMem_Free(settings);
    if (error)
        return hlopy_raise(error);
    PyObject *capsule = PyCapsule_New(campaign, campaign_name, free_campaign);
    if (capsule)
        PyCapsule_SetContext(capsule, Py_NewRef(context_object));
    else
        hloref_campaign_free(campaign);
    return capsule;
}

static PyObject *next_task(PyObject *Py_UNUSED(core), PyObject *object)
{
    hloref_campaign *campaign;
    if (!to_campaign(object, &campaign))
        return NULL;
    const char *task;
    hloref_error *error = hloref_campaign_next_task(campaign, &task);
    return error ? hlopy_raise(error) : Py_BuildValue("z", task);
}

static PyObject *run_task(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    const char *task;
    hloref_context *context;
    hlopy_backend backend = {0};
    hlopy_text answer;
    if (!PyArg_ParseTuple(arguments, "sO&O", &task, hlopy_to_context, &context, &backend.ask) ||
        !hlopy_text_open(&answer))
        return NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_task_run(task, context, hlopy_ask, &backend, answer.stream));
    hlopy_end_loan(&backend);
    return hlopy_text_close(&answer, error);
}

static PyObject *take_answer(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_campaign *campaign;
    const char *answer;
    if (!PyArg_ParseTuple(arguments, "O&s", to_campaign, &campaign, &answer))
        return NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_campaign_take_answer(campaign, answer));
    return hlopy_none_or_raise(error);
}

static PyObject *save_campaign(PyObject *Py_UNUSED(core), PyObject *object)
{
    hloref_campaign *campaign;
    return to_campaign(object, &campaign) ? hlopy_none_or_raise(hloref_campaign_save(campaign))
                                          : NULL;
}

static PyObject *count_campaign(PyObject *Py_UNUSED(core), PyObject *object)
{
    hloref_campaign *campaign;
    if (!to_campaign(object, &campaign))
        return NULL;
    const hloref_campaign_counts counts = hloref_campaign_count(campaign);
    return Py_BuildValue("LLLLLnN", (long long)counts.count, (long long)counts.done,
                         (long long)counts.refused, (long long)counts.unjudged,
                         (long long)counts.requests, (Py_ssize_t)counts.findings,
                         PyBool_FromLong(counts.has_enough));
}

static PyObject *campaign_group(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    hloref_campaign *campaign;
    Py_ssize_t index;
    if (!PyArg_ParseTuple(arguments, "O&n", to_campaign, &campaign, &index))
        return NULL;
    const hloref_group group = hloref_campaign_group(campaign, (size_t)index);
    if (!group.diagnosis)
        return PyErr_Format(PyExc_IndexError, "the campaign has no group %zd", index);
    return Py_BuildValue("NssL", hlopy_describe_diagnosis(group.diagnosis), group.folder,
                         group.cause, (long long)group.programs);
}

PyMethodDef hlopy_fuzz_methods[] = {
    {"reduce", reduce, METH_VARARGS, NULL},
    {"open_campaign", open_campaign, METH_VARARGS, NULL},
    {"next_task", next_task, METH_O, NULL},
    {"run_task", run_task, METH_VARARGS, NULL},
    {"take_answer", take_answer, METH_VARARGS, NULL},
    {"save_campaign", save_campaign, METH_O, NULL},
    {"count_campaign", count_campaign, METH_O, NULL},
    {"campaign_group", campaign_group, METH_VARARGS, NULL},
    {0},
};
