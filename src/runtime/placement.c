/* How a function's arguments and results lie on devices. */
#include <stdlib.h>

#include "hloref/devices.h"
#include "ir/type_text.h"
#include "runtime/handles.h"

typedef struct {
    hloref_placement placement;
    hlo_arena arena;
    const hlo_function *function;
    size_t device_count;
} placer;

static hlo_fields attributes_of(const hlo_function *function, const char *list, int index)
{
    const hlo_fields dicts = hlo_get_fields(function->attrs, list);
    return index < dicts.count ? dicts.items[index].value->fields : (hlo_fields){0};
}

static hloref_port *describe_ports(placer *self, hlo_types types, const char *list)
{
    hloref_port *ports = HLO_NEW(&self->arena, hloref_port, types.count);
    const size_t *first_shard = HLO_NEW(&self->arena, size_t, self->device_count);
    for (int i = 0; i < types.count; i++) {
        const hlo_type *type = types.items[i];
        if (type->kind != HLO_TOKEN && (type->kind != HLO_TENSOR || !hlo_type_is_static(type)))
            hlo_arena_abandon(&self->arena,
                              hlo_unsupported("a device cannot hold a %s", HLO_TYPE_TEXT(type)));
        const hlo_fields attrs = attributes_of(self->function, list, i);
        hloref_port *port = &ports[i];
        *port = (hloref_port){.is_donated = hlo_get(attrs, "tf.aliasing_output") ||
                                            hlo_get_integer(attrs, "jax.buffer_donor", false),
                              .memory_kind = hlo_get_text(attrs, "mhlo.memory_kind", NULL),
                              .shard_count = 1,
                              .shard_of_device = first_shard};
        if (type->kind == HLO_TOKEN)
            continue;
        port->type.element_type = hlo_elements[type->element].name;
        port->type.shape.rank = type->rank;
        for (int d = 0; d < type->rank; d++) {
            port->type.shape.dims[d] = type->dims[d];
            port->parts[d] = 1;
        }
    }
    return ports;
}

static void place(void *data)
{
    placer *self = data;
    const hlo_function *function = self->function;
    if (self->device_count > 1)
        hlo_arena_abandon(&self->arena, hlo_unsupported("several devices are not supported"));
    self->placement = (hloref_placement){
        .name = function->module->name ? function->module->name : function->name,
        .argument_count = (size_t)function->arguments.count,
        .result_count = (size_t)function->results.count,
        .arguments = describe_ports(self, function->arguments, "arg_attrs"),
        .results = describe_ports(self, function->results, "res_attrs"),
    };
}

hloref_error *hloref_function_place(const hloref_function *function, size_t device_count,
                                    hloref_placement **out_placement)
{
    if (device_count == 0)
        return hlo_invalid("there must be a device");
    placer *self = malloc(sizeof *self);
    if (!self)
        return hlo_out_of_memory();
    *self = (placer){.function = function->ir, .device_count = device_count};
    hloref_error *error = hlo_arena_run(&self->arena, place, self);
    if (error)
        hloref_placement_free(&self->placement);
    else
        *out_placement = &self->placement;
    return error;
}

void hloref_placement_free(hloref_placement *placement)
{
    if (placement)
        hlo_arena_free(&((placer *)placement)->arena);
    free(placement);
}
