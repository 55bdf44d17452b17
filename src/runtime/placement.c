/* How a function's arguments and results lie on devices. */
#include <stdlib.h>
#include <string.h>

#include "hloref/devices.h"
#include "ir/type_text.h"
#include "passes/propagation.h"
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

/* NULL for each that states none. On one device no sharding matters. */
static const hlo_sharding **stated_shardings(placer *self, int count, const char *list)
{
    const hlo_sharding **shardings = HLO_NEW(&self->arena, const hlo_sharding *, count);
    for (int i = 0; self->device_count > 1 && i < count; i++) {
        const hlo_fields attrs = attributes_of(self->function, list, i);
        if (strstr(hlo_get_text(attrs, "mhlo.sharding", ""), "devices="))
            hlo_arena_abandon(&self->arena,
                              hlo_unsupported("GSPMD's shardings are not supported; use Shardy's"));
        shardings[i] =
            hlo_read_shardings(&self->arena, self->function->module, hlo_get(attrs, "sdy.sharding"))
                .items;
        if (shardings[i] && shardings[i]->is_unreduced)
            hlo_arena_abandon(&self->arena,
                              hlo_unsupported("an unreduced argument or result is not supported"));
    }
    return shardings;
}

static bool cuts_evenly(const placer *self, const hlo_sharding *sharding, const hlo_type *type)
{
    bool fits = sharding->rank == type->rank && (size_t)sharding->mesh.size == self->device_count;
    for (int d = 0; fits && d < type->rank; d++)
        fits = type->dims[d] % hlo_sharding_parts(sharding, d) == 0;
    return fits;
}

static void cut_port(placer *self, const hlo_sharding *sharding, hloref_port *port)
{
    size_t *shards = HLO_NEW(&self->arena, size_t, self->device_count);
    for (int d = 0; d < sharding->rank; d++) {
        port->parts[d] = hlo_sharding_parts(sharding, d);
        port->shard_count *= (size_t)port->parts[d];
        for (int position = 0; position < sharding->mesh.size; position++) {
            size_t *shard = &shards[hlo_mesh_device(&sharding->mesh, position)];
            *shard = *shard * (size_t)port->parts[d] +
                     (size_t)hlo_sharding_part_at(sharding, d, position);
        }
    }
    port->shard_of_device = shards;
}

/* `derived` may be NULL. */
static hloref_port *describe_ports(placer *self, hlo_types types, const char *list,
                                   const hlo_sharding *const stated[],
                                   const hlo_sharding *const derived[])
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
        const hlo_sharding *sharding = stated[i] || !derived ? stated[i] : derived[i];
        if (sharding && sharding->cut_count && cuts_evenly(self, sharding, type))
            cut_port(self, sharding, port);
        else if (stated[i] && stated[i]->cut_count)
            hlo_arena_abandon(&self->arena,
                              hlo_invalid("its sharding does not cut %s evenly over %zu devices",
                                          HLO_TYPE_TEXT(type), self->device_count));
    }
    return ports;
}

static void place(void *data)
{
    placer *self = data;
    const hlo_function *function = self->function;
    const hlo_sharding **arguments = stated_shardings(self, function->arguments.count, "arg_attrs");
    const hlo_sharding **results = stated_shardings(self, function->results.count, "res_attrs");
    const hlo_sharding **derived =
        self->device_count > 1 ? hlo_propagate_shardings(&self->arena, function, arguments) : NULL;
    self->placement = (hloref_placement){
        .name = function->module->name ? function->module->name : function->name,
        .argument_count = (size_t)function->arguments.count,
        .result_count = (size_t)function->results.count,
        .arguments = describe_ports(self, function->arguments, "arg_attrs", arguments, NULL),
        .results = describe_ports(self, function->results, "res_attrs", results, derived),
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
