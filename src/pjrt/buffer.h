/* Buffers, and the tensors behind them. Any thread may use either. */
#ifndef HLO_PJRT_BUFFER_H
#define HLO_PJRT_BUFFER_H

#include <pthread.h>
#include <stdatomic.h>

#include "pjrt/devices.h"

/* A row-major tensor, shared by the buffers, runs and host arrays that see it. */
typedef struct {
    atomic_int holders;
    size_t bytes;
    hloref_tensor *tensor;
    hloref_tensor *kept; /* the same memory, for products to keep packed forms of; may be NULL */
} pjrt_storage;

typedef struct {
    pjrt_memory *memory;
    int type;
    pthread_mutex_t lock;
    pjrt_storage *storage; /* NULL once the buffer is deleted or donated */
    pjrt_storage *pinned;  /* which the host reads in place, even after that */
    int pin_count;
    size_t bytes, rank;
    int64_t dims[];
} pjrt_buffer;

/* Takes over the tensor, even if it fails. */
pjrt_error *pjrt_storage_create(hloref_tensor *tensor, int type, pjrt_storage **out_storage);
/* Accepts NULL. */
void pjrt_storage_release(pjrt_storage *storage);

/* The buffer becomes one more holder of the storage. */
pjrt_error *pjrt_buffer_create(pjrt_storage *storage, int type, pjrt_memory *memory,
                               pjrt_buffer **out_buffer);
/* Takes over the tensor, even if it fails. */
pjrt_error *pjrt_buffer_of_tensor(hloref_tensor *tensor, int type, pjrt_memory *memory,
                                  pjrt_buffer **out_buffer);
/* Makes the caller a holder. It fails if the buffer is deleted. */
pjrt_error *pjrt_buffer_hold(pjrt_buffer *buffer, pjrt_storage **out_storage);
void pjrt_buffer_delete(pjrt_buffer *buffer);
/* Accepts NULL. */
void pjrt_buffer_free(pjrt_buffer *buffer);

#endif
