#include "tests/robustness/failing_memory.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/wrap.h"

enum { MOST_BLOCKS = 1 << 16 };

/* Programs with collectives run on several threads. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static bool is_armed, keeps_failing, has_failed;
static long passes_left;
static void *blocks[MOST_BLOCKS];
static int block_count;

void fail_allocation_after(long count, bool is_lasting)
{
    passes_left = count;
    keeps_failing = is_lasting;
    has_failed = false;
    is_armed = true;
}

bool stop_failing(void)
{
    is_armed = false;
    return has_failed;
}

int live_block_count(void)
{
    return block_count;
}

static bool must_fail(void)
{
    pthread_mutex_lock(&mutex);
    const bool fails = is_armed && (passes_left-- == 0 || (has_failed && keeps_failing));
    has_failed |= fails;
    pthread_mutex_unlock(&mutex);
    if (fails)
        errno = ENOMEM;
    return fails;
}

static void *remember(void *block)
{
    pthread_mutex_lock(&mutex);
    if (block_count == MOST_BLOCKS)
        abort();
    if (block)
        blocks[block_count++] = block;
    pthread_mutex_unlock(&mutex);
    return block;
}

static void forget(const void *block)
{
    pthread_mutex_lock(&mutex);
    for (int i = block_count - 1; block && i >= 0; i--) {
        if (blocks[i] == block) {
            blocks[i] = blocks[--block_count];
            break;
        }
    }
    pthread_mutex_unlock(&mutex);
}

WRAP(void *, malloc, size_t bytes)
{
    return must_fail() ? NULL : remember(__real_malloc(bytes));
}

WRAP(void *, calloc, size_t count, size_t size)
{
    return must_fail() ? NULL : remember(__real_calloc(count, size));
}

WRAP(void *, realloc, void *block, size_t bytes)
{
    if (must_fail())
        return NULL;
    forget(block);
    return remember(__real_realloc(block, bytes));
}

WRAP(char *, strdup, const char *text)
{
    return must_fail() ? NULL : remember(__real_strdup(text));
}

WRAP(int, posix_memalign, void **out_block, size_t alignment, size_t bytes)
{
    const int code = must_fail() ? ENOMEM : __real_posix_memalign(out_block, alignment, bytes);
    if (code == 0)
        remember(*out_block);
    return code;
}

WRAP(void, free, void *block)
{
    forget(block);
    __real_free(block);
}

WRAP(FILE *, fopencookie, void *cookie, const char *mode, cookie_io_functions_t functions)
{
    return must_fail() ? NULL : __real_fopencookie(cookie, mode, functions);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
     void *(*start)(void *), void *data)
{
    return must_fail() ? EAGAIN : __real_pthread_create(thread, attributes, start, data);
}
