/* Arrays in and out, without copies. What is rare is left to _arrays.py. */
#include "python/binding.h"

/* From hloref._arrays. */
static PyObject *ndarray, *names_by_dtype, *dtypes_by_name, *make_wrappable, *refuse_input;
static PyObject *dtype_attribute, *base_attribute;

/* The base of an ndarray: it offers a tensor's bytes, and frees the tensor when it dies. */
typedef struct {
    PyObject head;
    hloref_tensor *tensor;
    char *start;
    Py_ssize_t bytes;
    bool is_kept;
} memory;

static PyTypeObject *memory_type;

/* Inputs */

/* NumPy has no index or tf32. */
static const char *element_for(const char *element, const char *declared)
{
    const bool stands_in =
        declared && ((strcmp(declared, "index") == 0 && strcmp(element, "i64") == 0) ||
                     (strcmp(declared, "tf32") == 0 && strcmp(element, "f32") == 0));
    return stands_in ? declared : element;
}

static const char *element_of(PyObject *array)
{
    if (Py_TYPE(array) != (PyTypeObject *)ndarray)
        return NULL;
    PyObject *dtype = PyObject_GetAttr(array, dtype_attribute);
    PyObject *name = dtype ? PyDict_GetItemWithError(names_by_dtype, dtype) : NULL;
    Py_XDECREF(dtype);
    return name ? PyBytes_AsString(name) : NULL;
}

static bool read_layout(const Py_buffer *view, int64_t *out_dims, int64_t *out_strides)
{
    for (int d = 0; d < view->ndim; d++) {
        if (view->strides[d] % view->itemsize && view->shape[d] > 1)
            return false;
        out_dims[d] = view->shape[d];
        out_strides[d] = view->strides[d] / view->itemsize;
    }
    return true;
}

/* Another handle on the tensor that hloref.keep made this array over, or NULL. The base of a view
 * is that array instead. An array's shape and dtype can be assigned to, so they are compared. */
static hloref_tensor *kept_tensor(PyObject *array, const hloref_tensor *wrapped)
{
    PyObject *base = PyObject_GetAttr(array, base_attribute);
    const memory *owner = base && Py_TYPE(base) == memory_type ? (memory *)base : NULL;
    hloref_tensor *kept = NULL;
    if (owner && owner->is_kept) {
        const hloref_tensor *own = owner->tensor;
        const size_t bytes = (size_t)hloref_tensor_rank(own) * sizeof(int64_t);
        if (hloref_tensor_data(own) == hloref_tensor_data(wrapped) &&
            hloref_tensor_rank(own) == hloref_tensor_rank(wrapped) &&
            strcmp(hloref_tensor_element_type(own), hloref_tensor_element_type(wrapped)) == 0 &&
            memcmp(hloref_tensor_dims(own), hloref_tensor_dims(wrapped), bytes) == 0 &&
            memcmp(hloref_tensor_strides(own), hloref_tensor_strides(wrapped), bytes) == 0)
            hloref_error_free(hloref_tensor_keep(own, &kept));
    }
    Py_XDECREF(base);
    return kept;
}

/* Gives NULL for an array that cannot be used as it is, perhaps with the library's reason. */
static hloref_tensor *wrap(PyObject *array, const char *declared, Py_buffer *out_view,
                           hloref_error **out_reason)
{
    const char *element = element_of(array);
    /* No format is asked for, because the types of ml_dtypes have none. */
    if (!element || PyObject_GetBuffer(array, out_view, PyBUF_STRIDES) != 0)
        return NULL;
    int64_t dims[PyBUF_MAX_NDIM], strides[PyBUF_MAX_NDIM];
    hloref_tensor *tensor = NULL;
    if (read_layout(out_view, dims, strides))
        *out_reason = hloref_tensor_wrap(element_for(element, declared), out_view->ndim, dims,
                                         strides, out_view->buf, &tensor);
    if (!tensor)
        PyBuffer_Release(out_view);
    hloref_tensor *kept = tensor && out_view->readonly ? kept_tensor(array, tensor) : NULL;
    if (kept)
        hloref_tensor_free(tensor);
    return kept ? kept : tensor;
}

static hloref_tensor *wrap_or_convert(PyObject *object, Py_ssize_t index, const char *declared,
                                      Py_buffer *out_view)
{
    /* The first try is on the object, the second on its ndarray, and the last on a copy. */
    hloref_tensor *tensor = NULL;
    hloref_error *reason = NULL;
    for (int attempt = 0; attempt < 3 && !tensor && !PyErr_Occurred(); attempt++) {
        hloref_error_free(reason);
        reason = NULL;
        PyObject *array =
            attempt ? PyObject_CallFunction(make_wrappable, "Oni", object, index, attempt == 2)
                    : Py_NewRef(object);
        tensor = array ? wrap(array, declared, out_view, &reason) : NULL;
        Py_XDECREF(array);
    }
    if (reason)
        Py_XDECREF(PyObject_CallFunction(refuse_input, "nis", index, hloref_error_status(reason),
                                         hloref_error_message(reason)));
    hloref_error_free(reason);
    return tensor;
}

bool hlopy_inputs_wrap(PyObject *arrays, const hloref_function *function, hlopy_inputs *out_inputs)
{
    const Py_ssize_t count = PyTuple_Size(arrays);
    if (count < 0)
        return false;
    Py_buffer *views = PyMem_Malloc((size_t)count * (sizeof *views + sizeof(hloref_tensor *)));
    if (!views)
        return PyErr_NoMemory();
    *out_inputs = (hlopy_inputs){.tensors = (hloref_tensor **)(views + count), .views = views};
    for (Py_ssize_t i = 0; i < count; i++, out_inputs->count++) {
        const char *declared =
            function ? hloref_function_argument(function, (size_t)i).element_type : NULL;
        PyObject *array = PyTuple_GetItem(arrays, i);
        const bool is_missing = declared && array == Py_Ellipsis;
        views[i].obj = NULL;
        out_inputs->tensors[i] = is_missing ? NULL : wrap_or_convert(array, i, declared, &views[i]);
        if (!out_inputs->tensors[i] && !is_missing) {
            hlopy_inputs_release(out_inputs);
            return false;
        }
    }
    return true;
}

void hlopy_inputs_release(hlopy_inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        hloref_tensor_free(inputs->tensors[i]);
        PyBuffer_Release(&inputs->views[i]);
    }
    PyMem_Free(inputs->views);
}

/* Results */

static int memory_get_buffer(PyObject *object, Py_buffer *view, int flags)
{
    const memory *self = (memory *)object;
    return PyBuffer_FillInfo(view, object, self->start, self->bytes, !self->tensor || self->is_kept,
                             flags);
}

static void memory_free(PyObject *object)
{
    hloref_tensor_free(((memory *)object)->tensor);
    PyObject_Free(object);
    Py_DECREF(memory_type);
}

/* Borrows the dtype. */
static bool find_dtype(const hloref_tensor *tensor, PyObject **out_dtype, Py_ssize_t *out_bytes)
{
    const char *name = hloref_tensor_element_type(tensor);
    PyObject *entry = PyDict_GetItemString(dtypes_by_name, name);
    if (!entry) {
        PyErr_Format(PyExc_SystemError, "there is no dtype for %s", name);
        return false;
    }
    *out_dtype = PyTuple_GetItem(entry, 0);
    *out_bytes = PyLong_AsSsize_t(PyTuple_GetItem(entry, 1));
    return true;
}

/* The bytes that a tensor spans, and how many of them lie before its first element. */
static Py_ssize_t span(const hloref_tensor *tensor, Py_ssize_t element_bytes,
                       Py_ssize_t *out_offset)
{
    const int64_t *dims = hloref_tensor_dims(tensor), *strides = hloref_tensor_strides(tensor);
    int64_t before = 0, after = 0;
    *out_offset = 0;
    for (int d = 0, rank = hloref_tensor_rank(tensor); d < rank; d++) {
        if (dims[d] == 0)
            return 0;
        *(strides[d] < 0 ? &before : &after) += (dims[d] - 1) * llabs(strides[d]);
    }
    *out_offset = before * element_bytes;
    return (before + after + 1) * element_bytes;
}

static PyObject *byte_strides(const hloref_tensor *tensor, Py_ssize_t element_bytes)
{
    PyObject *strides = PyTuple_New(hloref_tensor_rank(tensor));
    for (int d = 0; strides && d < hloref_tensor_rank(tensor); d++) {
        PyObject *stride = PyLong_FromLongLong(hloref_tensor_strides(tensor)[d] * element_bytes);
        if (!stride || PyTuple_SetItem(strides, d, stride) != 0)
            Py_CLEAR(strides);
    }
    return strides;
}

/* `owned` is `tensor` or NULL. An array that is kept, or does not own its tensor, is read-only. */
static PyObject *array_over(const hloref_tensor *tensor, hloref_tensor *owned, bool is_kept)
{
    PyObject *dtype;
    Py_ssize_t element_bytes, offset;
    memory *base =
        find_dtype(tensor, &dtype, &element_bytes) ? PyObject_New(memory, memory_type) : NULL;
    if (!base) {
        hloref_tensor_free(owned);
        return NULL;
    }
    base->tensor = owned;
    base->is_kept = is_kept;
    base->bytes = span(tensor, element_bytes, &offset);
    base->start = base->bytes ? (char *)hloref_tensor_data(tensor) - offset : (char *)base;

    PyObject *shape = hlopy_shape(hloref_tensor_rank(tensor), hloref_tensor_dims(tensor));
    PyObject *array = NULL;
    if (shape && (owned || !base->bytes))
        array = PyObject_CallFunctionObjArgs(ndarray, shape, dtype, base, NULL);
    else if (shape)
        array = PyObject_CallFunction(ndarray, "OOOnN", shape, dtype, base, offset,
                                      byte_strides(tensor, element_bytes));
    Py_XDECREF(shape);
    Py_DECREF(base);
    return array;
}

PyObject *hlopy_array_taking(hloref_tensor *tensor)
{
    return array_over(tensor, tensor, false);
}

PyObject *hlopy_arrays_taking(hloref_tensor *tensors[], size_t count)
{
    /* Ctrl-C may have come just as the run ended. */
    PyObject *list = PyErr_Occurred() ? NULL : PyList_New((Py_ssize_t)count);
    size_t taken = 0;
    for (; list && taken < count; taken++) {
        PyObject *array = hlopy_array_taking(tensors[taken]);
        if (!array || PyList_SetItem(list, (Py_ssize_t)taken, array) != 0)
            Py_CLEAR(list);
    }
    for (; taken < count; taken++)
        hloref_tensor_free(tensors[taken]);
    return list;
}

PyObject *hlopy_array_copying(const hloref_tensor *tensor)
{
    PyObject *view = array_over(tensor, NULL, false);
    PyObject *copy = view ? PyObject_CallMethod(view, "copy", NULL) : NULL;
    Py_XDECREF(view);
    return copy;
}

static PyObject *keep(PyObject *Py_UNUSED(core), PyObject *array)
{
    Py_buffer view;
    hloref_tensor *given = wrap_or_convert(array, 0, NULL, &view), *kept;
    if (!given)
        return NULL;
    hloref_error *error;
    HLOPY_WITHOUT_GIL(error = hloref_tensor_keep(given, &kept));
    hloref_tensor_free(given);
    PyBuffer_Release(&view);
    return error ? hlopy_raise(error) : array_over(kept, kept, true);
}

PyMethodDef hlopy_array_methods[] = {{"keep", keep, METH_O, NULL}, {0}};

bool hlopy_start_arrays(void)
{
    static PyType_Slot slots[] = {
        {Py_bf_getbuffer, memory_get_buffer}, {Py_tp_dealloc, memory_free}, {0}};
    static PyType_Spec spec = {"hloref._core.Memory", sizeof(memory), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    const struct {
        const char *name;
        PyObject **object;
    } imports[] = {{"NDARRAY", &ndarray},
                   {"NAMES_BY_DTYPE", &names_by_dtype},
                   {"DTYPES_AND_SIZES", &dtypes_by_name},
                   {"make_wrappable", &make_wrappable},
                   {"refuse_input", &refuse_input}};
    PyObject *arrays = PyImport_ImportModule("hloref._arrays");
    for (size_t i = 0; !PyErr_Occurred() && i < sizeof imports / sizeof *imports; i++)
        *imports[i].object = PyObject_GetAttrString(arrays, imports[i].name);
    Py_XDECREF(arrays);
    dtype_attribute = PyErr_Occurred() ? NULL : PyUnicode_InternFromString("dtype");
    base_attribute = dtype_attribute ? PyUnicode_InternFromString("base") : NULL;
    memory_type = base_attribute ? (PyTypeObject *)PyType_FromSpec(&spec) : NULL;
    return memory_type;
}
