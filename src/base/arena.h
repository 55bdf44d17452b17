/* Memory that is freed all at once, for building IR and plans. Not thread-safe.
 *
 * Work that owns nothing but arena memory needs no cleanup, so it may be abandoned from any depth.
 * Allocation is therefore allowed only inside hlo_arena_run, and never returns NULL. */
#ifndef HLO_BASE_ARENA_H
#define HLO_BASE_ARENA_H

#include "base/error.h"

/* All zeros is an empty arena. */
typedef struct {
    struct hlo_arena_chunk *chunks;
    char *next;
    size_t free_bytes, chunk_bytes;
    struct hlo_arena_exit *exit;
    struct hlo_arena_cleanup *cleanups;
} hlo_arena;

/* Calls `work`, and returns the error that it was abandoned with, if any. Calls may nest. */
hloref_error *hlo_arena_run(hlo_arena *arena, void (*work)(void *data), void *data);
_Noreturn void hlo_arena_abandon(hlo_arena *arena, hloref_error *error);
/* Abandons the work if hlo_check_stack fails, which hlo_arena_run has asked first. */
void hlo_arena_check_stack(hlo_arena *arena);
void hlo_arena_free(hlo_arena *arena);
/* Has hlo_arena_free call `clean` first. It allocates. */
void hlo_arena_on_free(hlo_arena *arena, void (*clean)(void *data), void *data);

/* Zeroed, and aligned for any type. */
__attribute__((returns_nonnull)) void *hlo_arena_alloc(hlo_arena *arena, size_t count, size_t size);
__attribute__((returns_nonnull)) void *hlo_arena_copy(hlo_arena *arena, const void *from,
                                                      size_t bytes);
/* Adds a NUL. */
__attribute__((returns_nonnull)) char *hlo_arena_string(hlo_arena *arena, const char *text,
                                                        size_t length);
HLO_PRINTF(2, 3) char *hlo_arena_format(hlo_arena *arena, const char *format, ...);

/* Makes room for one more item in an array that only this function has ever allocated. */
__attribute__((returns_nonnull)) void *hlo_arena_grow(hlo_arena *arena, void *items, int count,
                                                      size_t size);

#define HLO_NEW(arena, type, count) ((type *)hlo_arena_alloc(arena, (size_t)(count), sizeof(type)))

/* The item is evaluated first, so it may itself append to the array. */
#define HLO_APPEND(arena, items, count, ...)                            \
    do {                                                                \
        __typeof__(*(items)) const appended = (__VA_ARGS__);            \
        (items) = hlo_arena_grow(arena, items, count, sizeof *(items)); \
        (items)[(count)++] = appended;                                  \
    } while (0)

#endif
