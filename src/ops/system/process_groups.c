#include "ops/system/process_groups.h"

#include "infer/system/collective_rules.h"
#include "ir/sharding.h"

const hlo_attr_schema hlo_channel_fields[] = {
    {.name = "handle", .kind = HLO_ATTR_INTEGER},
    {.name = "type", .kind = HLO_ATTR_INTEGER},
    {0},
};

/* The processes along one line of the grid: the one with id i is first + i * stride. */
typedef struct {
    const char *noun;
    int count, first, stride, own_id;
} grid_line;

static grid_line line_through(const hlo_run *run, hlo_grouping grouping)
{
    const int replicas = run->world->replicas, partitions = run->world->partitions;
    const int replica = run->process / partitions, partition = run->process % partitions;
    if (grouping == HLO_FLATTENED_IDS)
        return (grid_line){"process", replicas * partitions, 0, 1, run->process};
    if (grouping == HLO_CROSS_PARTITION)
        return (grid_line){"partition", partitions, replica * partitions, 1, partition};
    return (grid_line){"replica", replicas, partition, partitions, replica};
}

static hloref_error *require_within(grid_line line, hlo_id_table table, const char *name)
{
    for (int64_t i = 0; i < table.rows * table.columns; i++) {
        const int64_t id = hlo_id_at(table, i / table.columns, i % table.columns);
        /* Run by itself, a program for several devices is valid, and lacks only the others. */
        if (id >= line.count)
            return hlo_error(line.count == 1 ? HLOREF_UNSUPPORTED : HLOREF_INVALID,
                             "%s names %s %" PRId64
                             ", but the grid has only %d; interpreter.run_parallel "
                             "starts more",
                             name, line.noun, id, line.count);
    }
    return NULL;
}

/* The row that has `id` in one of `width` columns from `first_column` on, or -1. */
static int64_t find_row(hlo_id_table table, int64_t first_column, int64_t width, int id)
{
    for (int64_t i = 0; i < table.rows * width; i++)
        if (hlo_id_at(table, i / width, first_column + i % width) == id)
            return i / width;
    return -1;
}

/* Without groups, the whole line is one. */
static void add_members(hlo_group *group, grid_line line, hlo_id_table table, int64_t row)
{
    for (int64_t i = 0; i < (table.rows ? table.columns : line.count); i++) {
        const int64_t id = table.rows ? hlo_id_at(table, row, i) : i;
        if (id >= 0)
            group->members[group->count++] = line.first + (int)id * line.stride;
    }
}

static hloref_error *find_in_table(const hlo_step *step, hlo_grouping with_channel,
                                   hlo_id_table table, hlo_group *out_group)
{
    HLO_TRY(hlo_world_open(step->run));
    const hlo_grouping grouping = hlo_has_flag(step->op, "use_global_device_ids")
                                      ? HLO_FLATTENED_IDS
                                  : hlo_channel_field(step->op, "handle") > 0 ? with_channel
                                                                              : HLO_CROSS_REPLICA;
    grid_line line = line_through(step->run, grouping);
    HLO_TRY(require_within(line, table, "replica_groups"));
    const int64_t row = find_row(table, 0, table.columns, line.own_id);
    out_group->count = out_group->own_index = 0;
    if (table.rows && row < 0)
        return NULL;
    if (grouping != HLO_CROSS_REPLICA_AND_PARTITION)
        add_members(out_group, line, table, row);
    else
        for (line.first = 0; line.first < step->run->world->partitions; line.first++)
            add_members(out_group, line, table, row);
    for (int i = 0; i < out_group->count; i++)
        if (out_group->members[i] == step->run->process)
            out_group->own_index = i;
    return NULL;
}

typedef struct {
    const hlo_op *op;
    hlo_arena arena;
    hlo_id_table table;
} listing;

static void list_groups(void *data)
{
    listing *self = data;
    const hlo_value *ids = hlo_list_mesh_groups(&self->arena, hlo_op_module(self->op),
                                                hlo_get(self->op->attrs, "replica_groups"));
    self->table = (hlo_id_table){ids, ids->dims[0], ids->dims[1]};
}

hloref_error *hlo_find_group(const hlo_step *step, hlo_grouping with_channel, hlo_group *out_group)
{
    listing groups = {step->op, .table = hlo_get_id_table(step->op, "replica_groups")};
    hloref_error *error =
        groups.table.ids ? NULL : hlo_arena_run(&groups.arena, list_groups, &groups);
    if (!error)
        error = find_in_table(step, with_channel, groups.table, out_group);
    hlo_arena_free(&groups.arena);
    return error;
}

static int find_peer(grid_line line, hlo_id_table pairs, int own_column)
{
    const int64_t row = find_row(pairs, own_column, 1, line.own_id);
    return row < 0 ? -1 : line.first + (int)hlo_id_at(pairs, row, !own_column) * line.stride;
}

hloref_error *hlo_find_peers(const hlo_step *step, hlo_grouping grouping, int *out_source,
                             int *out_target)
{
    HLO_TRY(hlo_world_open(step->run));
    const grid_line line = line_through(step->run, grouping);
    const hlo_id_table pairs = hlo_get_id_table(step->op, "source_target_pairs");
    HLO_TRY(require_within(line, pairs, "source_target_pairs"));
    *out_source = find_peer(line, pairs, 1);
    *out_target = find_peer(line, pairs, 0);
    return NULL;
}

hlo_address hlo_op_address(const hlo_op *op, int sender, int receiver)
{
    return (hlo_address){op->def->name, hlo_channel_field(op, "handle"), sender, receiver};
}

hloref_error *hlo_receive_like(const hlo_step *step, int sender, const hlo_value *like,
                               hlo_value **out_tensor)
{
    const int self = step->run->process;
    HLO_TRY(hlo_receive(step->run, hlo_op_address(step->op, sender, self), out_tensor));
    const hlo_type type = hlo_tensor_type(like->element, like->rank, like->dims);
    HLO_REQUIRE(hlo_type_admits(&type, *out_tensor), "process %d gives %s, but process %d gives %s",
                sender, HLO_VALUE_TYPE_TEXT(*out_tensor), self, HLO_TYPE_TEXT(&type));
    return NULL;
}

hloref_error *hlo_share(const hlo_step *step, const hlo_group *group, hlo_value *tensor,
                        hlo_value *out_tensors[])
{
    for (int i = 0; i < group->count; i++)
        HLO_TRY(hlo_post(step->run, hlo_op_address(step->op, step->run->process, group->members[i]),
                         tensor));
    for (int i = 0; i < group->count; i++)
        HLO_TRY(hlo_receive_like(step, group->members[i], tensor, &out_tensors[i]));
    return NULL;
}
