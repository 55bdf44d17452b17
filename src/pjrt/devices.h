/* A client: one context, with its simulated devices and their memories. Nothing in it changes. */
#ifndef HLO_PJRT_DEVICES_H
#define HLO_PJRT_DEVICES_H

#include "pjrt/plugin.h"

enum { PJRT_MEMORY_KINDS = 3 };
/* All are the host's memory. The first is the default. */
extern const char *const pjrt_memory_kinds[PJRT_MEMORY_KINDS];

typedef struct pjrt_client pjrt_client;
typedef struct pjrt_device pjrt_device;

typedef struct {
    const void *methods; /* where later hosts look for functions, and take NULL for none */
    pjrt_device *device;
    int kind;
    char text[48];
} pjrt_memory;

/* It is its own description. */
struct pjrt_device {
    pjrt_client *client;
    int id;
    pjrt_memory memories[PJRT_MEMORY_KINDS];
    char name[24], text[32];
};

struct pjrt_client {
    hloref_context *context;
    bool owns_context;
    size_t device_count;
    pjrt_device *devices;
    pjrt_device **device_list;
    pjrt_memory **memory_list; /* by device, then by kind */
};

pjrt_error *pjrt_find_device(const pjrt_client *client, int64_t id, pjrt_device **out_device);

#endif
