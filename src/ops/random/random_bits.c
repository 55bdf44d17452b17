#include "ops/random/random_bits.h"

#include <string.h>

#include "base/integers.h"

enum { TASK_COUNTERS = 128 * HLO_RNG_COUNTERS };

typedef struct {
    bool is_threefry;
    uint64_t key;
    hlo_counter first;
    int64_t counters;
    hlo_value *tensor;
    int share; /* the elements that one counter gives */
    /* Where Threefry's two words are elements: the size of the dimension along which they are
     * neighbours, and the number of elements that follow it. */
    int64_t paired_size, paired_stride;
} fill_job;

/* An element of under 32 bits keeps the low bits of its word. */
static void store_word(const hlo_value *tensor, int64_t index, uint32_t word)
{
    const hlo_element_info *info = &hlo_elements[tensor->element];
    if (info->bits == 32)
        memcpy(tensor->data + index * (int64_t)sizeof word, &word, sizeof word);
    else
        hlo_store_bits(tensor->element, tensor->data + index * info->bytes, word);
}

static void store_in_order(const fill_job *job, const hlo_random_words *words, int64_t first,
                           int count)
{
    const hlo_value *tensor = job->tensor;
    const bool is_wide = hlo_element_bytes(tensor->element) == sizeof(uint64_t);
    int64_t index = first * job->share;
    for (int i = 0; i < count; i++) {
        for (int w = 0; w < job->share && index < tensor->count; w++, index++) {
            if (is_wide)
                ((uint64_t *)tensor->data)[index] = hlo_random_pair(words, w, i);
            else
                store_word(tensor, index, words->of[w][i]);
        }
    }
}

static void store_as_neighbours(const fill_job *job, const hlo_random_words *words, int64_t first,
                                int count)
{
    const int64_t size = job->paired_size, stride = job->paired_stride, pairs = (size + 1) / 2;
    int64_t inner = first % stride, along = first / stride % pairs * 2;
    int64_t outer = first / stride / pairs;
    for (int i = 0; i < count; i++) {
        const int64_t index = (outer * size + along) * stride + inner;
        store_word(job->tensor, index, words->of[0][i]);
        if (along + 1 < size)
            store_word(job->tensor, index + stride, words->of[1][i]);
        if (++inner < stride)
            continue;
        inner = 0;
        along = along + 2 < size ? along + 2 : 0;
        outer += !along;
    }
}

static void fill_part(void *data, int64_t task, int worker)
{
    (void)worker;
    const fill_job *job = data;
    const int64_t end = hlo_lesser((task + 1) * TASK_COUNTERS, job->counters);
    for (int64_t i = task * TASK_COUNTERS; i < end; i += HLO_RNG_COUNTERS) {
        const hlo_counter counter = hlo_counter_plus(job->first, (uint64_t)i);
        const int count = (int)hlo_lesser(HLO_RNG_COUNTERS, end - i);
        hlo_random_words words;
        if (job->is_threefry)
            hlo_threefry(job->key, counter.low, &words);
        else
            hlo_philox(job->key, counter, &words);
        if (job->paired_size)
            store_as_neighbours(job, &words, i, count);
        else
            store_in_order(job, &words, i, count);
    }
}

/* The first of even size, or else the first of the largest. */
static int paired_dimension(const hlo_value *tensor)
{
    int largest = 0;
    for (int d = 0; d < tensor->rank; d++) {
        if (tensor->dims[d] % 2 == 0)
            return d;
        largest = tensor->dims[d] > tensor->dims[largest] ? d : largest;
    }
    return largest;
}

hlo_counter hlo_fill_random_bits(hlo_pool *pool, bool is_threefry, uint64_t key, hlo_counter first,
                                 hlo_value *tensor)
{
    const int words = hlo_element_bytes(tensor->element) == sizeof(uint64_t) ? 2 : 1;
    fill_job job = {is_threefry, key, first, .tensor = tensor,
                    .share = (is_threefry ? 2 : 4) / words};
    job.counters = hlo_divide_up(tensor->count, job.share);
    if (is_threefry && words == 1 && tensor->count > 1) {
        const int d = paired_dimension(tensor);
        job.paired_size = tensor->dims[d];
        job.paired_stride = tensor->strides[d];
        job.counters = tensor->count / job.paired_size * hlo_divide_up(job.paired_size, 2);
    }
    hlo_pool_run(pool, hlo_divide_up(job.counters, TASK_COUNTERS), fill_part, &job);
    return hlo_counter_plus(first, (uint64_t)job.counters);
}
