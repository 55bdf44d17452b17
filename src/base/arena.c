#include "base/arena.h"

#include <limits.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "base/stack.h"

/* Chunks start small, because each of a module's many functions has a plan with an arena. */
enum { FIRST_CHUNK_BYTES = 1 << 10, CHUNK_BYTES = 32 << 10 };

struct hlo_arena_chunk {
    struct hlo_arena_chunk *previous;
    alignas(max_align_t) char bytes[];
};

struct hlo_arena_cleanup {
    struct hlo_arena_cleanup *previous;
    void (*clean)(void *data);
    void *data;
};

struct hlo_arena_exit {
    jmp_buf jump;
    hloref_error *volatile error;
};

hloref_error *hlo_arena_run(hlo_arena *arena, void (*work)(void *data), void *data)
{
    HLO_TRY(hlo_check_stack());
    struct hlo_arena_exit *const outer = arena->exit;
    struct hlo_arena_exit inner = {.error = NULL};
    arena->exit = &inner;
    if (!setjmp(inner.jump))
        work(data);
    arena->exit = outer;
    return inner.error;
}

void hlo_arena_abandon(hlo_arena *arena, hloref_error *error)
{
    arena->exit->error = error;
    longjmp(arena->exit->jump, 1);
}

void hlo_arena_check_stack(hlo_arena *arena)
{
    hloref_error *error = hlo_check_stack();
    if (error)
        hlo_arena_abandon(arena, error);
}

void hlo_arena_on_free(hlo_arena *arena, void (*clean)(void *data), void *data)
{
    const struct hlo_arena_cleanup cleanup = {arena->cleanups, clean, data};
    arena->cleanups = hlo_arena_copy(arena, &cleanup, sizeof cleanup);
}

void hlo_arena_free(hlo_arena *arena)
{
    for (const struct hlo_arena_cleanup *each = arena->cleanups; each; each = each->previous)
        each->clean(each->data);
    for (struct hlo_arena_chunk *chunk = arena->chunks, *previous; chunk; chunk = previous) {
        previous = chunk->previous;
        free(chunk);
    }
}

static char *add_chunk(hlo_arena *arena, size_t bytes)
{
    struct hlo_arena_chunk *chunk = calloc(1, sizeof *chunk + bytes);
    if (!chunk)
        hlo_arena_abandon(arena, hlo_out_of_memory());
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

void *hlo_arena_alloc(hlo_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        hlo_arena_abandon(arena, hlo_out_of_memory());
    if (bytes > CHUNK_BYTES / 4)
        return add_chunk(arena, bytes);

    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (bytes >= arena->free_bytes) {
        if (arena->chunk_bytes < CHUNK_BYTES)
            arena->chunk_bytes = arena->chunk_bytes ? 2 * arena->chunk_bytes : FIRST_CHUNK_BYTES;
        arena->next = add_chunk(arena, arena->chunk_bytes + bytes);
        arena->free_bytes = arena->chunk_bytes + bytes;
    }
    void *memory = arena->next;
    arena->next += bytes;
    arena->free_bytes -= bytes;
    return memory;
}

void *hlo_arena_copy(hlo_arena *arena, const void *from, size_t bytes)
{
    void *copy = hlo_arena_alloc(arena, bytes, 1);
    return bytes ? memcpy(copy, from, bytes) : copy;
}

char *hlo_arena_string(hlo_arena *arena, const char *text, size_t length)
{
    char *copy = hlo_arena_alloc(arena, length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *hlo_arena_format(hlo_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = hlo_arena_alloc(arena, bytes, 1);
    va_start(arguments, format);
    vsnprintf(text, bytes, format, arguments);
    va_end(arguments);
    return text;
}

void *hlo_arena_grow(hlo_arena *arena, void *items, int count, size_t size)
{
    /* The capacity is implied: the least power of two that holds `count`. */
    if (count & (count - 1))
        return items;
    if (count > INT_MAX / 2)
        hlo_arena_abandon(arena, hlo_out_of_memory());
    void *larger = hlo_arena_alloc(arena, count ? 2 * (size_t)count : 1, size);
    return count ? memcpy(larger, items, (size_t)count * size) : larger;
}
