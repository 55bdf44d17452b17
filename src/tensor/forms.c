#include "tensor/forms.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/heap.h"

/* Of one tensor. A scan over stacked weights has one for each layer. */
enum { MOST_FORMS = 256 };

struct hlo_form {
    hlo_form *older;
    int count; /* of forms, from this one on */
    atomic_bool is_claimed;
    _Atomic(void *) data;
    size_t bytes, key_bytes;
    char key[];
};

static atomic_size_t bytes_in_process;

size_t hlo_form_bytes(void)
{
    return bytes_in_process;
}

void hlo_forms_clear(void *forms)
{
    for (hlo_form *form = ((hlo_forms *)forms)->newest, *older; form; form = older) {
        older = form->older;
        if (form->data)
            bytes_in_process -= form->bytes;
        hlo_heap_free(form->data);
        free(form);
    }
}

/* If another thread adds one meanwhile, a later request will do it. */
static void add_form(hlo_forms *forms, hlo_form *newest, const hlo_form_request *request)
{
    const int count = newest ? newest->count + 1 : 1;
    hlo_form *form = count <= MOST_FORMS ? calloc(1, sizeof *form + request->key_bytes) : NULL;
    if (!form)
        return;
    form->older = newest;
    form->count = count;
    form->bytes = request->bytes;
    form->key_bytes = request->key_bytes;
    memcpy(form->key, request->key, request->key_bytes);
    if (!atomic_compare_exchange_strong(&forms->newest, &newest, form))
        free(form);
}

/* From a heap of its own, which no run's limit counts. A failure only leaves the form unmade. */
static void *allocate(size_t bytes)
{
    hlo_heap *heap = NULL;
    void *block = NULL;
    hloref_error *error = hlo_heap_create(&heap);
    if (!error)
        error = hlo_heap_alloc(heap, bytes, 1, &block);
    hloref_error_free(error);
    hlo_heap_release(heap);
    return block;
}

static void *make_form(const hlo_form_request *request)
{
    if (request->bytes > request->budget)
        return NULL;
    const size_t before = atomic_fetch_add(&bytes_in_process, request->bytes);
    void *data = before <= request->budget - request->bytes ? allocate(request->bytes) : NULL;
    if (data && request->make(request->data, data))
        return data;
    hlo_heap_free(data);
    bytes_in_process -= request->bytes;
    return NULL;
}

const void *hlo_find_form(hlo_forms *forms, const hlo_form_request *request)
{
    hlo_form *newest = forms->newest, *form = newest;
    while (form && (form->key_bytes != request->key_bytes ||
                    memcmp(form->key, request->key, request->key_bytes) != 0))
        form = form->older;
    if (!form) {
        add_form(forms, newest, request);
        return NULL;
    }
    if (!form->data && !atomic_exchange(&form->is_claimed, true)) {
        form->data = make_form(request);
        form->is_claimed = form->data != NULL;
    }
    return form->data;
}
