/* Copies between the host and the devices. */
#include <string.h>

#include "hloref/devices.h"
#include "pjrt/buffer.h"
#include "pjrt/element_types.h"

static pjrt_error *require_row_major(const pjrt_layout *layout)
{
    if (!layout)
        return NULL;
    bool is_row_major = !layout->has_strides && !layout->order.tile_count;
    for (size_t i = 0; is_row_major && i < layout->order.rank; i++)
        is_row_major = layout->order.minor_to_major[i] == (int64_t)(layout->order.rank - 1 - i);
    return is_row_major ? NULL
                        : pjrt_fail(PJRT_UNIMPLEMENTED, "only row-major layouts are supported");
}

typedef struct {
    pjrt_header header;
    const pjrt_client *client;
    const void *data;
    int type;
    const int64_t *dims;
    size_t rank;
    const int64_t *byte_strides;
    size_t stride_count; /* 0 for row-major order */
    int lifetime;
    pjrt_device *device;
    pjrt_memory *memory;
    const pjrt_layout *layout;
    void *event;
    pjrt_buffer *buffer;
} upload;

static hloref_error *copy_array(const char *type, size_t rank, const int64_t *dims,
                                const int64_t *strides, const void *data, hloref_context *context,
                                hloref_tensor **out_copy)
{
    hloref_tensor *view = NULL;
    hloref_error *error = hloref_tensor_wrap(type, (int)rank, dims, strides, data, &view);
    if (!error)
        error = hloref_tensor_copy(view, context, out_copy);
    hloref_tensor_free(view);
    return error;
}

/* For data that cannot be wrapped as it is: it is not aligned, or may have bits to spare set. */
static hloref_error *copy_bytewise(const upload *request, pjrt_element_type type,
                                   hloref_tensor **out_copy)
{
    hloref_context *context = request->client->context;
    int64_t dims[HLOREF_MAX_RANK + 1], strides[HLOREF_MAX_RANK + 1];
    size_t rank = request->rank;
    int64_t count = dims[rank] = (int64_t)pjrt_element_bytes(request->type);
    strides[rank] = 1;
    for (size_t d = rank; d-- > 0; count *= dims[d]) {
        dims[d] = request->dims[d];
        strides[d] = request->stride_count ? request->byte_strides[d] : count;
    }
    hloref_tensor *bytes;
    hloref_error *error =
        copy_array("ui8", rank + (type.bits > 8), dims, strides, request->data, context, &bytes);
    if (error)
        return error;
    unsigned char *data = (unsigned char *)hloref_tensor_data(bytes);
    for (int64_t i = 0; type.bits < 8 && i < count; i++)
        data[i] = request->type == PJRT_BOOL ? data[i] != 0 : data[i] & ((1 << type.bits) - 1);
    error = copy_array(type.name, rank, dims, NULL, data, context, out_copy);
    hloref_tensor_free(bytes);
    return error;
}

static pjrt_error *copy_from_host(upload *request)
{
    pjrt_element_type type;
    PJRT_TRY(pjrt_type_by_number(request->type, &type));
    PJRT_TRY(require_row_major(request->layout));
    if (request->rank > HLOREF_MAX_RANK)
        return pjrt_fail(PJRT_RESOURCE_EXHAUSTED, "the rank %zu is over the limit of %d",
                         request->rank, HLOREF_MAX_RANK);
    const int64_t size = (int64_t)pjrt_element_bytes(request->type);
    int64_t strides[HLOREF_MAX_RANK];
    bool can_be_wrapped = type.bits >= 8 && (intptr_t)request->data % (size < 8 ? size : 8) == 0;
    for (size_t d = 0; d < request->stride_count && d < request->rank; d++) {
        strides[d] = request->byte_strides[d] / size;
        can_be_wrapped &= request->byte_strides[d] % size == 0;
    }
    hloref_tensor *copy = NULL;
    PJRT_TRY(pjrt_adopt(can_be_wrapped ? copy_array(type.name, request->rank, request->dims,
                                                    request->stride_count ? strides : NULL,
                                                    request->data, request->client->context, &copy)
                                       : copy_bytewise(request, type, &copy)));
    request->event = pjrt_ready_event();
    return pjrt_buffer_of_tensor(copy, request->type,
                                 request->memory ? request->memory : request->device->memories,
                                 &request->buffer);
}

typedef struct {
    pjrt_header header;
    pjrt_buffer *buffer;
    const pjrt_layout *layout;
    void *data; /* NULL to ask for the size */
    size_t bytes;
    void *event;
} download;

static pjrt_error *copy_to_host(download *request)
{
    const size_t bytes = request->buffer->bytes;
    PJRT_TRY(require_row_major(request->layout));
    request->event = pjrt_ready_event();
    if (!request->data) {
        request->bytes = bytes;
        return NULL;
    }
    if (request->bytes < bytes)
        return pjrt_fail(PJRT_INVALID_ARGUMENT, "%zu bytes cannot hold a buffer of %zu",
                         request->bytes, bytes);
    pjrt_storage *storage = NULL;
    PJRT_TRY(pjrt_buffer_hold(request->buffer, &storage));
    memcpy(request->data, hloref_tensor_data(storage->tensor), bytes);
    pjrt_storage_release(storage);
    return NULL;
}

typedef struct {
    pjrt_header header;
    pjrt_buffer *buffer;
    void *target;
    pjrt_buffer *copy;
} relocation;

/* Another memory shares the storage. Within one memory, only a real copy can be meant. */
static pjrt_error *relocate(relocation *request, pjrt_memory *memory)
{
    const int type = request->buffer->type;
    pjrt_storage *storage = NULL;
    PJRT_TRY(pjrt_buffer_hold(request->buffer, &storage));
    pjrt_error *error;
    if (memory == request->buffer->memory) {
        hloref_tensor *copy = NULL;
        error =
            pjrt_adopt(hloref_tensor_copy(storage->tensor, memory->device->client->context, &copy));
        if (!error)
            error = pjrt_buffer_of_tensor(copy, type, memory, &request->copy);
    } else {
        error = pjrt_buffer_create(storage, type, memory, &request->copy);
    }
    pjrt_storage_release(storage);
    return error;
}

static pjrt_error *copy_to_memory(relocation *request)
{
    return relocate(request, request->target);
}

static pjrt_error *copy_to_device(relocation *request)
{
    return relocate(request, ((pjrt_device *)request->target)->memories);
}

const pjrt_entry pjrt_transfer_entries[] = {
    PJRT_ENTRY(PJRT_BUFFER_FROM_HOST, copy_from_host),
    PJRT_ENTRY(PJRT_BUFFER_TO_HOST, copy_to_host),
    PJRT_ENTRY(PJRT_BUFFER_COPY_TO_MEMORY, copy_to_memory),
    PJRT_ENTRY(PJRT_BUFFER_COPY_TO_DEVICE, copy_to_device),
    {0},
};
