#include "base/heap.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/machine.h"

enum {
    SPARE_SLOTS = 256,
    LEAST_SPARE_BYTES = 32 << 10,     /* malloc reuses smaller blocks well enough */
    MOST_SPARE_BYTES = 512 << 20,     /* in all */
    SPARE_BYTES_ON_GROWTH = 16 << 20, /* the most that spares add to peak memory */
    HUGE_PAGE_BYTES = 2 << 20,
    ALWAYS_AVAILABLE_BYTES = 32 << 20,
};

typedef struct {
    alignas(64) hlo_heap *heap;
    size_t bytes, capacity;
    void *memory; /* what to free */
} header;

struct hlo_heap {
    atomic_size_t references;
    atomic_size_t limit; /* 0 until it is needed */
    size_t stated_limit;
    atomic_size_t used_bytes;

    /* Nobody waits for this lock, so a fork cannot leave a child stuck on it. */
    atomic_bool spares_locked;
    header *spares[SPARE_SLOTS]; /* oldest first */
    int spare_count;
    size_t spare_bytes;
    size_t peak_bytes; /* the most that has been in use */
};

hloref_error *hlo_heap_create(hlo_heap **out_heap)
{
    hlo_heap *heap = calloc(1, sizeof *heap);
    if (!heap)
        return hlo_out_of_memory();
    heap->references = 1;
    *out_heap = heap;
    return NULL;
}

void hlo_heap_set_limit(hlo_heap *heap, size_t bytes)
{
    heap->limit = heap->stated_limit = bytes;
}

size_t hlo_heap_stated_limit(const hlo_heap *heap)
{
    return heap->stated_limit;
}

static header *remove_spare(hlo_heap *heap, int index)
{
    header *block = heap->spares[index];
    heap->spare_count--;
    heap->spare_bytes -= block->capacity;
    memmove(&heap->spares[index], &heap->spares[index + 1],
            (size_t)(heap->spare_count - index) * sizeof(header *));
    return block;
}

static void trim_spares(hlo_heap *heap, size_t most_bytes)
{
    while (heap->spare_bytes > most_bytes || heap->spare_count == SPARE_SLOTS)
        free(remove_spare(heap, 0)->memory);
}

void hlo_heap_release(hlo_heap *heap)
{
    if (heap && atomic_fetch_sub(&heap->references, 1) == 1) {
        trim_spares(heap, 0);
        free(heap);
    }
}

/* Takes the newest spare that fits, which is the likeliest to be in the CPU's cache.
 * `used_bytes` includes the new block. */
static header *take_spare(hlo_heap *heap, size_t bytes, size_t used_bytes)
{
    if (bytes < LEAST_SPARE_BYTES || atomic_exchange(&heap->spares_locked, true))
        return NULL;
    header *block = NULL;
    for (int i = heap->spare_count - 1; i >= 0 && !block; i--)
        if (heap->spares[i]->capacity >= bytes && heap->spares[i]->capacity <= bytes + bytes / 8)
            block = remove_spare(heap, i);
    if (used_bytes > heap->peak_bytes)
        heap->peak_bytes = used_bytes;
    if (!block)
        trim_spares(heap, heap->peak_bytes - used_bytes + SPARE_BYTES_ON_GROWTH);
    heap->spares_locked = false;
    return block;
}

/* Aligns small blocks itself, since posix_memalign goes round malloc's quick lists. */
static header *allocate(size_t bytes)
{
    void *memory = NULL;
    if (bytes < HUGE_PAGE_BYTES)
        memory = malloc(alignof(header) - alignof(max_align_t) + sizeof(header) + bytes);
    else if (posix_memalign(&memory, HUGE_PAGE_BYTES, sizeof(header) + bytes) == 0)
        madvise(memory, bytes, MADV_HUGEPAGE);
    if (!memory)
        return NULL;
    header *block = (header *)((char *)memory + -(uintptr_t)memory % alignof(header));
    block->memory = memory;
    block->capacity = bytes;
    return block;
}

static bool is_within_limit(hlo_heap *heap, size_t used_bytes)
{
    if (!heap->limit) {
        if (used_bytes <= ALWAYS_AVAILABLE_BYTES)
            return true;
        heap->limit = hlo_available_bytes() / 5 * 4;
    }
    return used_bytes <= heap->limit;
}

hloref_error *hlo_heap_alloc(hlo_heap *heap, size_t count, size_t size, void **out_block)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        return hlo_limit("%zu elements are too many for any memory", count);
    const size_t used_bytes = atomic_fetch_add(&heap->used_bytes, bytes);
    if (!is_within_limit(heap, used_bytes + bytes)) {
        heap->used_bytes -= bytes;
        return hlo_limit("%zu more bytes, with %zu in use, exceed the memory limit of %zu "
                         "(--max-memory)",
                         bytes, used_bytes, (size_t)heap->limit);
    }
    header *block = take_spare(heap, bytes, used_bytes + bytes);
    if (!block)
        block = allocate(bytes);
    if (!block) {
        heap->used_bytes -= bytes;
        return hlo_limit("out of memory: %zu bytes could not be allocated", bytes);
    }
    heap->references++;
    block->heap = heap;
    block->bytes = bytes;
    *out_block = block + 1;
    return NULL;
}

void hlo_heap_free(void *memory)
{
    if (!memory)
        return;
    header *block = (header *)memory - 1;
    hlo_heap *heap = block->heap;
    heap->used_bytes -= block->bytes;
    if (block->capacity < LEAST_SPARE_BYTES || block->capacity > MOST_SPARE_BYTES ||
        atomic_exchange(&heap->spares_locked, true)) {
        free(block->memory);
    } else {
        trim_spares(heap, MOST_SPARE_BYTES - block->capacity);
        heap->spares[heap->spare_count++] = block;
        heap->spare_bytes += block->capacity;
        heap->spares_locked = false;
    }
    hlo_heap_release(heap);
}
