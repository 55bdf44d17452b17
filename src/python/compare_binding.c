/* Comparisons with golden values. */
#include "python/binding.h"

#include "hloref/compare.h"

static const char capsule_name[] = "hloref.Comparison";

static void free_comparison(PyObject *capsule)
{
    hloref_comparison_free(PyCapsule_GetPointer(capsule, capsule_name));
}

/* Takes over both. */
static PyObject *give(hloref_error *error, hloref_comparison *comparison)
{
    if (error)
        return hlopy_raise(error);
    PyObject *capsule = PyCapsule_New(comparison, capsule_name, free_comparison);
    if (!capsule)
        hloref_comparison_free(comparison);
    return capsule;
}

static int to_options(PyObject *tuple, hloref_compare_options *out_options)
{
    PyObject *settings;
    int signed_zeros;
    hloref_op_bounds bounds = {0};
    if (!PyArg_ParseTuple(tuple, "O!p", &PyTuple_Type, &settings, &signed_zeros) ||
        !hlopy_to_bounds(settings, &bounds))
        return 0;
    *out_options = (hloref_compare_options){.has_bounds = PyTuple_Size(settings) > 0,
                                            .ulp = bounds.ulp,
                                            .atol = bounds.atol,
                                            .rtol = bounds.rtol,
                                            .signed_zeros = signed_zeros};
    return 1;
}

static PyObject *compare_arrays(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    enum { ACTUAL, GOLDEN, INPUTS, LISTS };
    PyObject *arrays[LISTS], *result = NULL;
    hloref_compare_options options;
    if (!PyArg_ParseTuple(arguments, "OOOO&", &arrays[ACTUAL], &arrays[GOLDEN], &arrays[INPUTS],
                          to_options, &options))
        return NULL;
    hlopy_inputs wrapped[LISTS];
    hloref_tensor_list lists[LISTS];
    int count = 0;
    for (; count < LISTS && hlopy_inputs_wrap(arrays[count], NULL, &wrapped[count]); count++)
        lists[count] = (hloref_tensor_list){wrapped[count].tensors, wrapped[count].count};
    if (count == LISTS) {
        hloref_comparison *comparison = NULL;
        hloref_error *error;
        HLOPY_WITHOUT_GIL(error = hloref_compare_tensors(lists[ACTUAL], lists[GOLDEN],
                                                         lists[INPUTS], &options, &comparison));
        result = give(error, comparison);
    }
    while (count)
        hlopy_inputs_release(&wrapped[--count]);
    return result;
}

/* Each side is a path as bytes, or else a case or a tuple of arrays. */
static PyObject *compare_with_case(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    PyObject *actual, *golden;
    const char *element_type;
    int explains, flushing_is_a_trait;
    hloref_compare_job job = {0};
    hloref_compare_options options;
    hloref_context *context;
    hloref_case *made = NULL;
    hlopy_inputs arrays = {0};
    if (!PyArg_ParseTuple(arguments, "OOzO&zppO&", &actual, &golden, &element_type, to_options,
                          &options, &job.allow, &explains, &flushing_is_a_trait, hlopy_to_context,
                          &context) ||
        !(PyBytes_Check(golden) ? PyArg_Parse(golden, "y", &job.golden_path)
                                : hlopy_to_case(golden, &made)) ||
        !(PyBytes_Check(actual) ? PyArg_Parse(actual, "y", &job.actual_path)
                                : hlopy_inputs_wrap(actual, NULL, &arrays)))
        return NULL;
    options.element_type = element_type;
    job.golden_case = made;
    job.actual = (hloref_tensor_list){arrays.tensors, arrays.count};
    job.skips_explanation = !explains;
    job.flushing_is_a_trait = flushing_is_a_trait;
    hloref_comparison *comparison = NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_compare(&job, &options, context, &comparison));
    hlopy_inputs_release(&arrays);
    return give(error, comparison);
}

static PyObject *comparison_passed(PyObject *Py_UNUSED(core), PyObject *capsule)
{
    const hloref_comparison *comparison = PyCapsule_GetPointer(capsule, capsule_name);
    return comparison ? PyBool_FromLong(hloref_comparison_passed(comparison)) : NULL;
}

static PyObject *write_comparison(PyObject *Py_UNUSED(core), PyObject *arguments)
{
    PyObject *capsule;
    int format;
    if (!PyArg_ParseTuple(arguments, "Oi", &capsule, &format))
        return NULL;
    const hloref_comparison *comparison = PyCapsule_GetPointer(capsule, capsule_name);
    hlopy_text text;
    if (!comparison || !hlopy_text_open(&text))
        return NULL;
    return hlopy_text_close(&text, hloref_comparison_write(comparison, format, text.stream));
}

PyMethodDef hlopy_compare_methods[] = {
    {"compare_arrays", compare_arrays, METH_VARARGS, NULL},
    {"compare_with_case", compare_with_case, METH_VARARGS, NULL},
    {"comparison_passed", comparison_passed, METH_O, NULL},
    {"write_comparison", write_comparison, METH_VARARGS, NULL},
    {0},
};
