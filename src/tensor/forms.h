/* Other forms of a tensor's data, such as packed weights, which are kept for as long as the data.
 *
 * Only data that stays and never changes has them: a large constant, or a tensor from
 * hloref_tensor_keep. Any thread may use them, and none ever waits for another. */
#ifndef HLO_TENSOR_FORMS_H
#define HLO_TENSOR_FORMS_H

#include "base/error.h"

/* Fewer elements are packed again at little cost. */
enum { HLO_LEAST_FORM_ELEMENTS = 1024 };

typedef struct hlo_form hlo_form;

/* All zeros is the empty set. */
typedef struct hlo_forms {
    _Atomic(hlo_form *) newest;
} hlo_forms;

/* Frees the forms in an hlo_forms, which nobody may be using. */
void hlo_forms_clear(void *forms);

typedef struct {
    const void *key; /* whose bytes tell this form from the others */
    size_t key_bytes;
    size_t bytes;
    size_t budget; /* for all the forms in the process */
    /* Fills in the form, which is aligned to 64 bytes. Returns false if it gave up. */
    bool (*make)(void *data, void *form);
    void *data;
} hlo_form_request;

/* Gives the form, or NULL if the caller must do without. It is made at the second request, so that
 * data which is used once costs nothing. */
const void *hlo_find_form(hlo_forms *forms, const hlo_form_request *request);

/* Of all the forms in the process. */
size_t hlo_form_bytes(void);

#endif
