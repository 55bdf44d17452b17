#include "exec/sequence.h"

#include <stdalign.h>
#include <string.h>

#include "tensor/layout.h"
#include "tensor/reader.h"

static inline char *locate(char *const spaces[2], hlo_scratch_address address)
{
    return spaces[address & 1] + (address >> 1);
}

/* One element of a usual size is one move, and no call. */
static inline void copy(char *to, const char *from, size_t bytes)
{
    if (bytes == 4)
        memcpy(to, from, 4);
    else if (bytes == 1)
        memcpy(to, from, 1);
    else if (bytes == 8)
        memcpy(to, from, 8);
    else
        memcpy(to, from, bytes);
}

static void follow(const hlo_instruction *next, char *const spaces[2], const hlo_kernels *kernels,
                   hlo_value *const slots[])
{
    char *to = locate(spaces, next->to);
    const char *from = locate(spaces, next->from[0]);
    const size_t count = (size_t)next->count, size = (size_t)next->element_bytes;
    if (next->kind == HLO_CALL) {
        const void *const in[] = {from, locate(spaces, next->from[1]),
                                  locate(spaces, next->from[2])};
        hlo_tile_step_kernel(&next->call, kernels)(to, in, count, &next->call.args);
    } else if (next->kind == HLO_COPY) {
        copy(to, from, count * size);
    } else if (next->kind == HLO_FILL) {
        hlo_copy_strided(to, next->element_bytes, from, 0, next->count, size);
    } else if (next->kind == HLO_GATHER) {
        for (size_t i = 0; i < count; i++)
            copy(to + i * size, locate(spaces, next->sources[i]), size);
    } else if (count == 1 || hlo_tensor_is_row_major(slots[next->slot])) {
        copy(to, slots[next->slot]->data, count * size);
    } else {
        hlo_tensor_read(slots[next->slot], to);
    }
}

static hloref_error *make_room(const hlo_sequence_result *result, hlo_heap *heap, hlo_value **slots)
{
    hlo_values_release(&slots[result->slot], 1);
    if (result->heir_of < 0 || !hlo_tensor_is_unshared(slots[result->heir_of]))
        return hlo_tensor_create(heap, result->type->element, result->type->rank,
                                 result->type->dims, &slots[result->slot]);
    slots[result->slot] = slots[result->heir_of];
    slots[result->heir_of] = NULL;
    return NULL;
}

hloref_error *hlo_run_sequence(const hlo_sequence *sequence, const hloref_context *context,
                               hlo_value **slots)
{
    alignas(64) char scratch[HLO_SEQUENCE_BYTES];
    char *const spaces[] = {scratch, (char *)sequence->constants};
    for (int i = 0; i < sequence->instruction_count; i++)
        follow(&sequence->instructions[i], spaces, &context->kernels, slots);
    for (int i = 0; i < sequence->result_count; i++) {
        const hlo_sequence_result *result = &sequence->results[i];
        HLO_TRY(make_room(result, context->heap, slots));
        copy(slots[result->slot]->data, locate(spaces, result->from),
             hlo_tensor_bytes(slots[result->slot]));
    }
    for (int i = 0; i < sequence->dead_slot_count; i++)
        hlo_values_release(&slots[sequence->dead_slots[i]], 1);
    return NULL;
}
