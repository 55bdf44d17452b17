#include "pjrt/messages.h"

#include <stdlib.h>

/* The numbers of fields, in the order in which their messages nest. */
enum { OPTIONS_BUILD = 3 };
enum { BUILD_REPLICAS = 4, BUILD_PARTITIONS = 5, BUILD_ASSIGNMENT = 9 };
enum { ASSIGNMENT_REPLICAS = 1, ASSIGNMENT_PARTITIONS = 2, ASSIGNMENT_PARTITION = 3 };
enum { PARTITION_IDS = 1 };
enum { SHARDING_KIND = 1, SHARDING_PARTS = 3, SHARDING_DEVICES = 4, SHARDING_HAS_COPIES = 6 };

enum { SHARDING_IS_TILED = 3 };
enum { WIRE_NUMBER = 0, WIRE_EIGHT_BYTES = 1, WIRE_BYTES = 2, WIRE_FOUR_BYTES = 5 };

typedef struct {
    const unsigned char *next;
    size_t left;
} span;

static uint64_t read_number(span *from)
{
    uint64_t number = 0;
    for (int shift = 0; from->left && shift < 64; shift += 7) {
        from->left--;
        number |= (uint64_t)(*from->next & 0x7F) << shift;
        if (*from->next++ < 0x80)
            break;
    }
    return number;
}

/* Gives the bytes of the next field with this number, or none. Those of a number and those of a
 * packed list both start with a number. */
static span next_field(span *message, unsigned field)
{
    while (message->left) {
        const uint64_t key = read_number(message);
        span value = *message;
        const unsigned wire = key & 7;
        uint64_t size = wire == WIRE_EIGHT_BYTES ? 8 : wire == WIRE_FOUR_BYTES ? 4 : 0;
        if (wire == WIRE_NUMBER) {
            read_number(message);
        } else if (wire == WIRE_BYTES) {
            size = read_number(message);
            value = *message;
        }
        size = size < message->left ? size : message->left;
        message->next += size;
        message->left -= size;
        if (key >> 3 == field)
            return (span){value.next, value.left - message->left};
    }
    return *message;
}

static span field_of(span message, unsigned field)
{
    return next_field(&message, field);
}

static int64_t number_of(span message, unsigned field)
{
    span value = field_of(message, field);
    return (int64_t)read_number(&value);
}

pjrt_error *pjrt_read_devices(const pjrt_client *client, const char *options, size_t size,
                              pjrt_device ***out_devices, size_t *out_count)
{
    const span build = field_of((span){(const unsigned char *)options, size}, OPTIONS_BUILD);
    if (number_of(build, BUILD_REPLICAS) > 1)
        return pjrt_fail(PJRT_UNIMPLEMENTED,
                         "a program may have several partitions, but only one replica");
    const int64_t stated = number_of(build, BUILD_PARTITIONS), count = stated > 1 ? stated : 1;
    PJRT_TRY(pjrt_find_device(client, count - 1, &(pjrt_device *){NULL}));
    *out_count = (size_t)count;
    *out_devices = calloc(*out_count, sizeof(pjrt_device *));
    if (!*out_devices)
        return pjrt_out_of_memory();
    span assignment = field_of(build, BUILD_ASSIGNMENT);
    for (int64_t i = 0; i < count; i++) {
        const span partition = next_field(&assignment, ASSIGNMENT_PARTITION);
        PJRT_TRY(pjrt_find_device(client, partition.left ? number_of(partition, PARTITION_IDS) : i,
                                  &(*out_devices)[i]));
    }
    return NULL;
}

/* A key and a number take at most this much. */
enum { MOST_FIELD_BYTES = 11 };

static char *put_number(char *to, unsigned field, uint64_t number)
{
    *to++ = (char)(field << 3 | WIRE_NUMBER);
    for (; number >= 0x80; number >>= 7)
        *to++ = (char)(number | 0x80);
    *to++ = (char)number;
    return to;
}

pjrt_error *pjrt_write_assignment(pjrt_device *const devices[], size_t count, char **out_bytes,
                                  size_t *out_size)
{
    char *to = *out_bytes = calloc(2 + 2 * count, MOST_FIELD_BYTES);
    if (!to)
        return pjrt_out_of_memory();
    to = put_number(to, ASSIGNMENT_REPLICAS, 1);
    to = put_number(to, ASSIGNMENT_PARTITIONS, count);
    for (size_t i = 0; i < count; i++) {
        char *start = to;
        to = put_number(start + 2, PARTITION_IDS, (uint64_t)devices[i]->id);
        start[0] = ASSIGNMENT_PARTITION << 3 | WIRE_BYTES;
        start[1] = (char)(to - start - 2);
    }
    *out_size = (size_t)(to - *out_bytes);
    return NULL;
}

pjrt_error *pjrt_write_sharding(const hloref_port *port, size_t device_count, char **out_bytes,
                                size_t *out_size)
{
    char *to = *out_bytes = calloc(3 + HLOREF_MAX_RANK + device_count, MOST_FIELD_BYTES);
    if (!to)
        return pjrt_out_of_memory();
    /* The empty message says that every device has the whole. */
    if (port->shard_count > 1) {
        to = put_number(to, SHARDING_KIND, SHARDING_IS_TILED);
        for (int d = 0; d < port->type.shape.rank; d++)
            to = put_number(to, SHARDING_PARTS, (uint64_t)port->parts[d]);
        if (port->shard_count < device_count) {
            to = put_number(to, SHARDING_PARTS, device_count / port->shard_count);
            to = put_number(to, SHARDING_HAS_COPIES, true);
        }
        for (size_t shard = 0; shard < port->shard_count; shard++)
            for (size_t device = 0; device < device_count; device++)
                if (port->shard_of_device[device] == shard)
                    to = put_number(to, SHARDING_DEVICES, device);
    }
    *out_size = (size_t)(to - *out_bytes);
    return NULL;
}
