#include "pjrt/buffer.h"

#include <stdlib.h>
#include <string.h>

#include "hloref/devices.h"
#include "pjrt/element_types.h"

/* Less is packed again at little cost. */
enum { LEAST_KEPT_BYTES = 1024 };

pjrt_error *pjrt_storage_create(hloref_tensor *tensor, int type, pjrt_storage **out_storage)
{
    pjrt_storage *storage = malloc(sizeof *storage);
    if (!storage) {
        hloref_tensor_free(tensor);
        return pjrt_out_of_memory();
    }
    *storage = (pjrt_storage){.holders = 1, .bytes = pjrt_element_bytes(type), .tensor = tensor};
    const int rank = hloref_tensor_rank(tensor);
    for (int d = 0; d < rank; d++)
        storage->bytes *= (size_t)hloref_tensor_dims(tensor)[d];
    pjrt_error *error = NULL;
    if (storage->bytes >= LEAST_KEPT_BYTES)
        error = pjrt_adopt(hloref_tensor_keep_in_place(tensor, &storage->kept));
    if (error)
        pjrt_storage_release(storage);
    else
        *out_storage = storage;
    return error;
}

void pjrt_storage_release(pjrt_storage *storage)
{
    if (!storage || atomic_fetch_sub(&storage->holders, 1) > 1)
        return;
    hloref_tensor_free(storage->kept);
    hloref_tensor_free(storage->tensor);
    free(storage);
}

pjrt_error *pjrt_buffer_create(pjrt_storage *storage, int type, pjrt_memory *memory,
                               pjrt_buffer **out_buffer)
{
    const size_t rank = (size_t)hloref_tensor_rank(storage->tensor);
    pjrt_buffer *buffer = malloc(sizeof *buffer + rank * sizeof *buffer->dims);
    if (!buffer)
        return pjrt_out_of_memory();
    *buffer = (pjrt_buffer){.memory = memory,
                            .type = type,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .storage = storage,
                            .bytes = storage->bytes,
                            .rank = rank};
    memcpy(buffer->dims, hloref_tensor_dims(storage->tensor), rank * sizeof *buffer->dims);
    storage->holders++;
    *out_buffer = buffer;
    return NULL;
}

pjrt_error *pjrt_buffer_of_tensor(hloref_tensor *tensor, int type, pjrt_memory *memory,
                                  pjrt_buffer **out_buffer)
{
    pjrt_storage *storage = NULL;
    pjrt_error *error = pjrt_storage_create(tensor, type, &storage);
    if (storage)
        error = pjrt_buffer_create(storage, type, memory, out_buffer);
    pjrt_storage_release(storage);
    return error;
}

static pjrt_error *refuse_deleted(void)
{
    return pjrt_fail(PJRT_INVALID_ARGUMENT, "the buffer has been deleted or donated");
}

pjrt_error *pjrt_buffer_hold(pjrt_buffer *buffer, pjrt_storage **out_storage)
{
    pthread_mutex_lock(&buffer->lock);
    pjrt_storage *storage = buffer->storage;
    if (storage)
        storage->holders++;
    pthread_mutex_unlock(&buffer->lock);
    if (!storage)
        return refuse_deleted();
    *out_storage = storage;
    return NULL;
}

void pjrt_buffer_delete(pjrt_buffer *buffer)
{
    pthread_mutex_lock(&buffer->lock);
    pjrt_storage *storage = buffer->storage;
    buffer->storage = NULL;
    pthread_mutex_unlock(&buffer->lock);
    pjrt_storage_release(storage);
}

void pjrt_buffer_free(pjrt_buffer *buffer)
{
    if (!buffer)
        return;
    pjrt_storage_release(buffer->storage);
    pjrt_storage_release(buffer->pinned);
    free(buffer);
}

static pjrt_error *free_buffer(pjrt_request *request)
{
    pjrt_buffer_free(request->self);
    return NULL;
}

static pjrt_error *delete_buffer(pjrt_request *request)
{
    pjrt_buffer_delete(request->self);
    return NULL;
}

static pjrt_error *is_deleted(pjrt_bool_query *query)
{
    pjrt_buffer *buffer = query->self;
    pthread_mutex_lock(&buffer->lock);
    query->answer = !buffer->storage;
    pthread_mutex_unlock(&buffer->lock);
    return NULL;
}

static pjrt_error *pin(pjrt_request *request)
{
    pjrt_buffer *buffer = request->self;
    pthread_mutex_lock(&buffer->lock);
    pjrt_storage *storage = buffer->storage;
    if (storage && buffer->pin_count++ == 0) {
        buffer->pinned = storage;
        storage->holders++;
    }
    pthread_mutex_unlock(&buffer->lock);
    return storage ? NULL : refuse_deleted();
}

static pjrt_error *unpin(pjrt_request *request)
{
    pjrt_buffer *buffer = request->self;
    pthread_mutex_lock(&buffer->lock);
    if (buffer->pin_count > 0 && --buffer->pin_count == 0) {
        pjrt_storage_release(buffer->pinned);
        buffer->pinned = NULL;
    }
    pthread_mutex_unlock(&buffer->lock);
    return NULL;
}

static pjrt_error *get_address(pjrt_pointer_query *query)
{
    pjrt_buffer *buffer = query->self;
    pthread_mutex_lock(&buffer->lock);
    const pjrt_storage *storage = buffer->storage ? buffer->storage : buffer->pinned;
    query->answer = storage ? hloref_tensor_data(storage->tensor) : NULL;
    pthread_mutex_unlock(&buffer->lock);
    return storage ? NULL : refuse_deleted();
}

static pjrt_error *get_type(pjrt_int_query *query)
{
    query->answer = ((const pjrt_buffer *)query->self)->type;
    return NULL;
}

static pjrt_error *get_dims(pjrt_list_query *query)
{
    const pjrt_buffer *buffer = query->self;
    return pjrt_answer_list(query, buffer->dims, buffer->rank);
}

static pjrt_error *get_dynamic_dims(pjrt_list_query *query)
{
    return pjrt_answer_list(query, NULL, 0);
}

typedef PJRT_QUERY(pjrt_layout) layout_query;

static pjrt_error *get_layout(layout_query *query)
{
    static const int64_t descending[HLOREF_MAX_RANK] = {31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21,
                                                        20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10,
                                                        9,  8,  7,  6,  5,  4,  3,  2,  1,  0};
    const size_t rank = ((const pjrt_buffer *)query->self)->rank;
    query->answer = (pjrt_layout){.header.bytes = sizeof query->answer,
                                  .order = {.header.bytes = sizeof query->answer.order,
                                            .minor_to_major = descending + HLOREF_MAX_RANK - rank,
                                            .rank = rank}};
    return NULL;
}

static pjrt_error *get_bytes(pjrt_size_query *query)
{
    query->answer = ((const pjrt_buffer *)query->self)->bytes;
    return NULL;
}

static pjrt_error *get_device(pjrt_pointer_query *query)
{
    query->answer = ((const pjrt_buffer *)query->self)->memory->device;
    return NULL;
}

static pjrt_error *get_memory(pjrt_pointer_query *query)
{
    query->answer = ((const pjrt_buffer *)query->self)->memory;
    return NULL;
}

static pjrt_error *get_ready_event(pjrt_pointer_query *query)
{
    query->answer = pjrt_ready_event();
    return NULL;
}

const pjrt_entry pjrt_buffer_entries[] = {
    PJRT_ENTRY(PJRT_BUFFER_FREE, free_buffer),
    PJRT_ENTRY(PJRT_BUFFER_DELETE, delete_buffer),
    PJRT_ENTRY(PJRT_BUFFER_IS_DELETED, is_deleted),
    PJRT_ENTRY(PJRT_BUFFER_PIN, pin),
    PJRT_ENTRY(PJRT_BUFFER_UNPIN, unpin),
    PJRT_ENTRY(PJRT_BUFFER_ADDRESS, get_address),
    PJRT_ENTRY(PJRT_BUFFER_PINNED_ADDRESS, get_address),
    PJRT_ENTRY(PJRT_BUFFER_IS_ON_CPU, pjrt_answer_true),
    PJRT_ENTRY(PJRT_BUFFER_TYPE, get_type),
    PJRT_ENTRY(PJRT_BUFFER_DIMS, get_dims),
    PJRT_ENTRY(PJRT_BUFFER_UNPADDED_DIMS, get_dims),
    PJRT_ENTRY(PJRT_BUFFER_DYNAMIC_DIMS, get_dynamic_dims),
    PJRT_ENTRY(PJRT_BUFFER_LAYOUT, get_layout),
    PJRT_ENTRY(PJRT_BUFFER_BYTES, get_bytes),
    PJRT_ENTRY(PJRT_BUFFER_DEVICE, get_device),
    PJRT_ENTRY(PJRT_BUFFER_MEMORY, get_memory),
    PJRT_ENTRY(PJRT_BUFFER_READY_EVENT, get_ready_event),
    {0},
};
