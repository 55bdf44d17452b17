/* The part of PJRT's binary interface that the plugin uses, under names of its own.
 *
 * A host finds a table of functions. Each takes one struct, which holds its results too, and gives
 * an error or NULL. Many of those structs have the same layout, and share a type here. The others
 * stand beside their functions, and end with the last field that the plugin uses. */
#ifndef HLO_PJRT_ABI_H
#define HLO_PJRT_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A host asks for nothing that came after this version. */
enum { PJRT_MAJOR_VERSION = 0, PJRT_MINOR_VERSION = 91 };

/* The places of functions in the table. */
typedef enum {
    PJRT_ERROR_FREE = 0,
    PJRT_ERROR_MESSAGE = 1,
    PJRT_ERROR_CODE = 2,
    PJRT_PLUGIN_START = 3,
    PJRT_PLUGIN_ATTRIBUTES = 4,
    PJRT_EVENT_FREE = 5,
    PJRT_EVENT_IS_READY = 6,
    PJRT_EVENT_ERROR = 7,
    PJRT_EVENT_WAIT = 8,
    PJRT_EVENT_WHEN_READY = 9,
    PJRT_CLIENT_CREATE = 10,
    PJRT_CLIENT_FREE = 11,
    PJRT_CLIENT_PLATFORM = 12,
    PJRT_CLIENT_PROCESS = 13,
    PJRT_CLIENT_VERSION = 14,
    PJRT_CLIENT_DEVICES = 15,
    PJRT_CLIENT_LOCAL_DEVICES = 16,
    PJRT_CLIENT_FIND_DEVICE = 17,
    PJRT_CLIENT_FIND_LOCAL_DEVICE = 18,
    PJRT_CLIENT_MEMORIES = 19,
    PJRT_CLIENT_COMPILE = 20,
    PJRT_CLIENT_DEFAULT_ASSIGNMENT = 21,
    PJRT_BUFFER_FROM_HOST = 22,
    PJRT_DESCRIPTION_ID = 23,
    PJRT_DESCRIPTION_PROCESS = 24,
    PJRT_DESCRIPTION_ATTRIBUTES = 25,
    PJRT_DESCRIPTION_KIND = 26,
    PJRT_DESCRIPTION_DEBUG_TEXT = 27,
    PJRT_DESCRIPTION_TEXT = 28,
    PJRT_DEVICE_DESCRIPTION = 29,
    PJRT_DEVICE_IS_LOCAL = 30,
    PJRT_DEVICE_HARDWARE_ID = 31,
    PJRT_DEVICE_MEMORIES = 32,
    PJRT_DEVICE_DEFAULT_MEMORY = 33,
    PJRT_MEMORY_ID = 35,
    PJRT_MEMORY_KIND = 36,
    PJRT_MEMORY_DEBUG_TEXT = 37,
    PJRT_MEMORY_TEXT = 38,
    PJRT_MEMORY_DEVICES = 39,
    PJRT_PROGRAM_FREE = 40,
    PJRT_PROGRAM_NAME = 41,
    PJRT_PROGRAM_REPLICA_COUNT = 42,
    PJRT_PROGRAM_PARTITION_COUNT = 43,
    PJRT_PROGRAM_RESULT_COUNT = 44,
    PJRT_PROGRAM_CODE_BYTES = 45,
    PJRT_PROGRAM_RESULT_MEMORY_KINDS = 47,
    PJRT_LOADED_FREE = 50,
    PJRT_LOADED_PROGRAM = 51,
    PJRT_LOADED_DEVICES = 52,
    PJRT_LOADED_DELETE = 53,
    PJRT_LOADED_IS_DELETED = 54,
    PJRT_LOADED_EXECUTE = 55,
    PJRT_BUFFER_FREE = 58,
    PJRT_BUFFER_TYPE = 59,
    PJRT_BUFFER_DIMS = 60,
    PJRT_BUFFER_UNPADDED_DIMS = 61,
    PJRT_BUFFER_DYNAMIC_DIMS = 62,
    PJRT_BUFFER_LAYOUT = 63,
    PJRT_BUFFER_BYTES = 64,
    PJRT_BUFFER_DEVICE = 65,
    PJRT_BUFFER_MEMORY = 66,
    PJRT_BUFFER_DELETE = 67,
    PJRT_BUFFER_IS_DELETED = 68,
    PJRT_BUFFER_COPY_TO_DEVICE = 69,
    PJRT_BUFFER_TO_HOST = 70,
    PJRT_BUFFER_IS_ON_CPU = 71,
    PJRT_BUFFER_READY_EVENT = 72,
    PJRT_BUFFER_ADDRESS = 73,
    PJRT_BUFFER_PIN = 74,
    PJRT_BUFFER_UNPIN = 75,
    PJRT_BUFFER_PINNED_ADDRESS = 76,
    PJRT_PROGRAM_RESULT_TYPES = 90,
    PJRT_PROGRAM_RESULT_DIMS = 91,
    PJRT_BUFFER_COPY_TO_MEMORY = 92,
    PJRT_MEMORY_KIND_ID = 97,
    PJRT_LOADED_ASSIGNMENT = 117,
    PJRT_SLOTS_IN_VERSION = 128,
    /* A later host may look past those, and must find NULL. */
    PJRT_SLOTS_WITH_PADDING = 512,
} pjrt_slot;

typedef enum {
    PJRT_INVALID_ARGUMENT = 3,
    PJRT_RESOURCE_EXHAUSTED = 8,
    PJRT_FAILED_PRECONDITION = 9,
    PJRT_UNIMPLEMENTED = 12,
} pjrt_code;

typedef void pjrt_function(void);

/* Every struct starts with this. */
typedef struct {
    size_t bytes;
    const void *extensions;
} pjrt_header;

typedef struct {
    pjrt_header header;
    const char *name;
    size_t name_length;
    enum { PJRT_STRING, PJRT_INTEGER, PJRT_INTEGERS } kind;
    union {
        int64_t integer;
        const int64_t *integers;
    };
    size_t count;
} pjrt_named_value;

/* The order of an array's dimensions in memory. */
typedef struct {
    pjrt_header header;
    struct {
        pjrt_header header;
        const int64_t *minor_to_major;
        size_t rank;
        const void *tile_dims, *tile_ranks;
        size_t tile_count;
    } order;
    int has_strides; /* in place of `order` */
} pjrt_layout;

/* The arguments of a function on one object, without a result or with one of some type. */

typedef struct {
    pjrt_header header;
    void *self;
} pjrt_request;

#define PJRT_QUERY(type)    \
    struct {                \
        pjrt_header header; \
        void *self;         \
        type answer;        \
    }
typedef PJRT_QUERY(bool) pjrt_bool_query;
typedef PJRT_QUERY(int) pjrt_int_query;
typedef PJRT_QUERY(size_t) pjrt_size_query;
typedef PJRT_QUERY(const void *) pjrt_pointer_query;

/* For a text, too. */
typedef struct {
    pjrt_header header;
    void *self;
    const void *items;
    size_t count;
} pjrt_list_query;

/* For a list of lists, or of texts. */
typedef struct {
    pjrt_header header;
    void *self;
    size_t count;
    const void *items;
    const size_t *lengths;
} pjrt_lists_query;

#endif
