#include "ir/sharding.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MESH_SIZE = 1 << 20, MOST_AXES = 64 };

typedef struct {
    hlo_arena *arena;
    const hlo_module *module;
    const char *text, *at;
} reader;

static _Noreturn void refuse(const reader *self, const char *fault)
{
    hlo_arena_abandon(self->arena, hlo_invalid("%s in %.200s", fault, self->text));
}

static bool accept(reader *self, const char *token)
{
    self->at += strspn(self->at, " \t\r\n");
    const bool is_next = strncmp(self->at, token, strlen(token)) == 0;
    self->at += is_next ? strlen(token) : 0;
    return is_next;
}

static void expect(reader *self, const char *token)
{
    if (!accept(self, token))
        refuse(self, hlo_arena_format(self->arena, "expected '%s'", token));
}

/* For the head of a loop over the items of a list. */
static bool has_more(reader *self, int count, const char *end)
{
    if (accept(self, end))
        return false;
    if (count)
        expect(self, ",");
    return true;
}

static int read_number(reader *self, int least)
{
    char *end;
    const long number = strtol(self->at, &end, 10);
    if (end == self->at || number < least || number > MOST_MESH_SIZE)
        refuse(self, "a number is missing or out of range");
    self->at = end;
    return (int)number;
}

static hlo_span read_quoted(reader *self)
{
    expect(self, "\"");
    const hlo_span name = {self->at, strcspn(self->at, "\"")};
    self->at += name.length;
    expect(self, "\"");
    return name;
}

/* Starts at the first of `brackets`, which leaves out the name of the attribute's kind. */
static reader start_reading(hlo_arena *arena, const hlo_module *module, const hlo_attr *attr,
                            const char *brackets)
{
    if (attr->kind != HLO_ATTR_OPAQUE)
        hlo_arena_abandon(arena, hlo_invalid("expected one of Shardy's attributes"));
    if (attr->fields.count)
        hlo_arena_abandon(arena, hlo_unsupported("an alias within a sharding is not supported"));
    const char *text = attr->text.text;
    return (reader){arena, module, text, text + strcspn(text, brackets)};
}

static void add_axis(const reader *self, hlo_mesh *mesh, hlo_span name, int64_t size)
{
    if (size < 1 || size > MOST_MESH_SIZE / mesh->size || mesh->axis_count == MOST_AXES)
        refuse(self, "the mesh is empty or too large");
    mesh->size *= (int)size;
    HLO_APPEND(self->arena, mesh->axes, mesh->axis_count, (hlo_mesh_axis){name, (int)size, 0});
}

static void finish_mesh(const reader *self, hlo_mesh *mesh)
{
    for (int i = 0, stride = mesh->size; i < mesh->axis_count; i++)
        mesh->axes[i].stride = stride /= mesh->axes[i].size;
    if (!mesh->device_ids.count)
        return;
    if (mesh->device_ids.count != mesh->size)
        refuse(self, "there must be one id for each device");
    bool *is_seen = HLO_NEW(self->arena, bool, mesh->size);
    for (int i = 0; mesh->axis_count && i < mesh->size; i++) {
        const int64_t id = mesh->device_ids.items[i];
        if (id < 0 || id >= mesh->size || is_seen[id])
            refuse(self, "the ids must number the devices");
        is_seen[id] = true;
    }
}

/* <["x"=2, "y"=3], device_ids=[...]> */
static hlo_mesh read_mesh(reader *self)
{
    hlo_mesh mesh = {.size = 1};
    expect(self, "<");
    expect(self, "[");
    while (has_more(self, mesh.axis_count, "]")) {
        const hlo_span name = read_quoted(self);
        expect(self, "=");
        add_axis(self, &mesh, name, read_number(self, 1));
    }
    if (accept(self, ",")) {
        expect(self, "device_ids");
        expect(self, "=");
        expect(self, "[");
        while (has_more(self, mesh.device_ids.count, "]"))
            HLO_APPEND(self->arena, mesh.device_ids.items, mesh.device_ids.count,
                       read_number(self, 0));
    }
    expect(self, ">");
    finish_mesh(self, &mesh);
    return mesh;
}

static hlo_mesh find_mesh(const reader *self, hlo_span name)
{
    const hlo_attr *found = NULL;
    for (const hlo_op *op = self->module->globals.body.blocks[0]->first; op; op = op->next) {
        const hlo_attr *mesh = hlo_get(op->attrs, "mesh");
        if (!mesh || !hlo_span_is(name, hlo_get_text(op->attrs, "sym_name", "")))
            continue;
        if (found && !(mesh->text.text && hlo_span_is(found->text, mesh->text.text)))
            hlo_arena_abandon(self->arena, hlo_unsupported("two different meshes are named @%.*s",
                                                           HLO_SPAN(name)));
        found = mesh;
    }
    if (!found)
        refuse(self, "there is no such mesh");
    reader inner = start_reading(self->arena, self->module, found, "<");
    return read_mesh(&inner);
}

static hlo_span read_symbol(reader *self)
{
    expect(self, "@");
    if (*self->at == '"')
        return read_quoted(self);
    const hlo_span name = {self->at, strcspn(self->at, ", \t\r\n>")};
    self->at += name.length;
    return name;
}

static bool have_one_name(hlo_span a, hlo_span b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static hlo_mesh_axis find_axis(const reader *self, const hlo_mesh *mesh, hlo_span name)
{
    for (int i = 0; i < mesh->axis_count; i++)
        if (have_one_name(mesh->axes[i].name, name))
            return mesh->axes[i];
    refuse(self, "the mesh has no such axis");
}

/* (2)4, for the part of size 4 that follows a coarser one of size 2 */
static hlo_mesh_axis read_part(reader *self, hlo_mesh_axis axis)
{
    expect(self, "(");
    const int64_t coarser = read_number(self, 1);
    expect(self, ")");
    const int size = read_number(self, 1);
    if (axis.size % (coarser * size))
        refuse(self, "a part does not divide its axis");
    axis.stride *= (int)(axis.size / (coarser * size));
    axis.size = size;
    return axis;
}

/* "x" or "x":(2)4 */
static hlo_mesh_axis read_axis(reader *self, const hlo_mesh *mesh)
{
    const hlo_mesh_axis axis = find_axis(self, mesh, read_quoted(self));
    return accept(self, ":") ? read_part(self, axis) : axis;
}

bool hlo_mesh_axes_overlap(hlo_mesh_axis a, hlo_mesh_axis b)
{
    return a.size > 1 && b.size > 1 && a.stride % (b.stride * b.size) &&
           b.stride % (a.stride * a.size);
}

/* To the dimension that is being read. */
static void add_cut(const reader *self, hlo_sharding *sharding, hlo_mesh_axis axis)
{
    for (int i = 0; i < sharding->cut_count; i++)
        if (hlo_mesh_axes_overlap(sharding->cuts[i].axis, axis))
            refuse(self, "an axis is used twice");
    if (axis.size > 1)
        HLO_APPEND(self->arena, sharding->cuts, sharding->cut_count,
                   (hlo_cut_axis){axis, sharding->rank});
}

/* {"x", "y", ?}p1 */
static void read_dimension(reader *self, hlo_sharding *sharding)
{
    expect(self, "{");
    for (int count = 0; has_more(self, count, "}"); count++) {
        if (!accept(self, "?"))
            add_cut(self, sharding, read_axis(self, &sharding->mesh));
    }
    if (accept(self, "p"))
        read_number(self, 0);
    sharding->rank++;
}

/* <@mesh, [{"x"}, {}], replicated={"y"}, unreduced={"z"}> */
static hlo_sharding read_sharding(reader *self)
{
    expect(self, "<");
    hlo_sharding sharding = {.mesh = accept(self, "mesh") ? read_mesh(self)
                                                          : find_mesh(self, read_symbol(self))};
    expect(self, ",");
    expect(self, "[");
    while (has_more(self, sharding.rank, "]"))
        read_dimension(self, &sharding);
    while (has_more(self, 1, ">")) {
        const bool is_unreduced = accept(self, "unreduced");
        self->at += strcspn(self->at, "{");
        expect(self, "{");
        for (int count = 0; has_more(self, count, "}"); count++)
            sharding.is_unreduced |= read_axis(self, &sharding.mesh).size > 1 && is_unreduced;
    }
    return sharding;
}

hlo_shardings hlo_read_shardings(hlo_arena *arena, const hlo_module *module, const hlo_attr *attr)
{
    hlo_shardings list = {0};
    if (!attr)
        return list;
    reader self = start_reading(arena, module, attr, "<"), ahead = self;
    if (accept(&ahead, "<") && accept(&ahead, "["))
        while (has_more(&ahead, list.count, "]"))
            HLO_APPEND(arena, list.items, list.count, read_sharding(&ahead));
    else
        HLO_APPEND(arena, list.items, list.count, read_sharding(&self));
    return list;
}

static bool is_manual(const hlo_manual_shardings *manual, hlo_mesh_axis axis)
{
    for (int i = 0; i < manual->axis_count; i++)
        if (have_one_name(manual->axes[i].name, axis.name))
            return true;
    return false;
}

static bool are_alike(const hlo_mesh *a, const hlo_mesh *b)
{
    bool holds = a->axis_count == b->axis_count;
    for (int i = 0; holds && i < a->axis_count; i++)
        holds =
            have_one_name(a->axes[i].name, b->axes[i].name) && a->axes[i].size == b->axes[i].size;
    for (int i = 0; holds && i < a->size; i++)
        holds = hlo_mesh_device(a, i) == hlo_mesh_device(b, i);
    return holds;
}

static void keep_manual_cuts(const reader *self, const hlo_manual_shardings *manual,
                             hlo_shardings list)
{
    for (int index = 0; index < list.count; index++) {
        hlo_sharding *sharding = &list.items[index];
        if (sharding->mesh.size > 1 && !are_alike(&sharding->mesh, &manual->mesh))
            refuse(self, "the shardings must have one mesh, for the axes");
        int kept = 0;
        for (int i = 0; i < sharding->cut_count; i++)
            if (is_manual(manual, sharding->cuts[i].axis))
                sharding->cuts[kept++] = sharding->cuts[i];
        sharding->cut_count = kept;
    }
}

static void adopt_larger_mesh(hlo_mesh *mesh, hlo_shardings list)
{
    for (int i = 0; i < list.count; i++)
        if (list.items[i].mesh.axis_count > mesh->axis_count)
            *mesh = list.items[i].mesh;
}

hlo_manual_shardings hlo_read_manual_shardings(hlo_arena *arena, const hlo_op *op)
{
    const hlo_module *module = hlo_op_module(op);
    hlo_manual_shardings manual = {
        .mesh.size = 1,
        .operands = hlo_read_shardings(arena, module, hlo_get(op->attrs, "in_shardings")),
        .results = hlo_read_shardings(arena, module, hlo_get(op->attrs, "out_shardings"))};
    adopt_larger_mesh(&manual.mesh, manual.operands);
    adopt_larger_mesh(&manual.mesh, manual.results);
    if (!manual.operands.count && !manual.results.count) /* nothing names its mesh */
        return manual;
    reader self = start_reading(arena, module, hlo_get(op->attrs, "manual_axes"), "{");
    expect(&self, "{");
    while (has_more(&self, manual.axis_count, "}"))
        HLO_APPEND(arena, manual.axes, manual.axis_count, read_axis(&self, &manual.mesh));
    keep_manual_cuts(&self, &manual, manual.operands);
    keep_manual_cuts(&self, &manual, manual.results);
    return manual;
}

/* StableHLO's own meshes and axes are dictionaries, but for a part of an axis. */

static hlo_mesh mesh_of_groups(const reader *self, const hlo_attr *attr)
{
    if (attr->kind == HLO_ATTR_SYMBOL || attr->kind == HLO_ATTR_STRING)
        return find_mesh(self, attr->text);
    hlo_mesh mesh = {.size = 1};
    const hlo_fields axes = hlo_get_fields(attr->fields, "axes");
    for (int i = 0; i < axes.count; i++) {
        const hlo_fields axis = axes.items[i].value->fields;
        add_axis(self, &mesh, hlo_span_of(hlo_get_text(axis, "name", "")),
                 hlo_get_integer(axis, "size", 0));
    }
    const hlo_attr *listed = hlo_get(attr->fields, "device_ids");
    const hlo_value *ids = listed ? listed->tensor : NULL;
    if (listed && (!ids || ids->element != HLO_I64 || ids->count > mesh.size))
        refuse(self, "device_ids must have one i64 for each device");
    for (int i = 0; ids && i < ids->count; i++)
        HLO_APPEND(self->arena, mesh.device_ids.items, mesh.device_ids.count,
                   hlo_load_integer(HLO_I64, hlo_tensor_element(ids, i)));
    finish_mesh(self, &mesh);
    return mesh;
}

static hlo_mesh_axis axis_of_groups(const reader *outer, const hlo_mesh *mesh, const hlo_attr *attr)
{
    if (attr->kind == HLO_ATTR_DICT && attr->fields.count == 1)
        return find_axis(outer, mesh, hlo_span_of(hlo_get_text(attr->fields, "name", "")));
    reader self = start_reading(outer->arena, outer->module, attr, "\"");
    const hlo_mesh_axis axis = read_axis(&self, mesh);
    self.at += strcspn(self.at, "(");
    return *self.at ? read_part(&self, axis) : axis;
}

const hlo_value *hlo_list_mesh_groups(hlo_arena *arena, const hlo_module *module,
                                      const hlo_attr *attr)
{
    const reader self = {arena, module, "replica_groups", ""};
    const hlo_fields listed = hlo_get_fields(attr->fields, "axes");
    hlo_sharding along = {.mesh = mesh_of_groups(&self, hlo_get(attr->fields, "mesh"))};
    for (int i = 0; i < listed.count; i++)
        add_cut(&self, &along, axis_of_groups(&self, &along.mesh, listed.items[i].value));
    const int size = along.mesh.size, members = hlo_sharding_parts(&along, 0);
    hlo_value *table =
        hlo_tensor_constant(arena, HLO_I64, 2, (int64_t[]){size / members, members}, false);
    int *rows = HLO_NEW(arena, int, size), row_count = 0; /* by the position of the first member */
    for (int position = 0; position < size; position++) {
        int first = position;
        for (int i = 0; i < along.cut_count; i++)
            first -= hlo_mesh_coordinate(along.cuts[i].axis, position) * along.cuts[i].axis.stride;
        if (first == position)
            rows[first] = row_count++;
        ((int64_t *)
             table->data)[rows[first] * members + hlo_sharding_part_at(&along, 0, position)] =
            hlo_mesh_device(&along.mesh, position);
    }
    return table;
}

int hlo_sharding_parts(const hlo_sharding *sharding, int dimension)
{
    int parts = 1;
    for (int i = 0; i < sharding->cut_count; i++)
        if (sharding->cuts[i].dimension == dimension)
            parts *= sharding->cuts[i].axis.size;
    return parts;
}

int hlo_sharding_part_at(const hlo_sharding *sharding, int dimension, int position)
{
    int part = 0;
    for (int i = 0; i < sharding->cut_count; i++) {
        const hlo_cut_axis cut = sharding->cuts[i];
        if (cut.dimension == dimension)
            part = part * cut.axis.size + hlo_mesh_coordinate(cut.axis, position);
    }
    return part;
}
