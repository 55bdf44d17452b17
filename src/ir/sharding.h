/* Shardy's meshes and shardings, read from the text that their attributes keep.
 *
 * The readers run under `arena`, and abandon it with an error that has no place yet. */
#ifndef HLO_IR_SHARDING_H
#define HLO_IR_SHARDING_H

#include "ir/module.h"

typedef struct {
    hlo_span name;
    int size;
    int stride; /* between the positions of neighbours along it */
} hlo_mesh_axis;

/* The positions in a mesh count in row-major order. */
typedef struct {
    hlo_mesh_axis *axes;
    int axis_count;
    int size;
    hlo_integers device_ids; /* by position; empty if they are the positions */
} hlo_mesh;

/* An axis, or a part of one, along which a dimension of a tensor is cut. */
typedef struct {
    hlo_mesh_axis axis;
    int dimension;
} hlo_cut_axis;

/* The cuts of one dimension stand in order, from the coarsest. */
typedef struct {
    hlo_mesh mesh;
    hlo_cut_axis *cuts;
    int cut_count, rank;
    bool is_unreduced; /* the devices along some axis hold partial sums */
} hlo_sharding;

typedef struct {
    hlo_sharding *items;
    int count;
} hlo_shardings;

/* Reads one sharding, or a list of them. NULL gives none. */
hlo_shardings hlo_read_shardings(hlo_arena *arena, const hlo_module *module, const hlo_attr *attr);

/* What an sdy.manual_computation says, with the cuts along its manual axes alone. */
typedef struct {
    hlo_mesh mesh;
    hlo_mesh_axis *axes; /* the manual ones */
    int axis_count;
    hlo_shardings operands, results;
} hlo_manual_shardings;

hlo_manual_shardings hlo_read_manual_shardings(hlo_arena *arena, const hlo_op *op);

/* The table of ids that a #stablehlo.replica_group_mesh_axes stands for. */
const hlo_value *hlo_list_mesh_groups(hlo_arena *arena, const hlo_module *module,
                                      const hlo_attr *attr);

static inline int hlo_mesh_coordinate(hlo_mesh_axis axis, int position)
{
    return position / axis.stride % axis.size;
}

static inline int64_t hlo_mesh_device(const hlo_mesh *mesh, int position)
{
    return mesh->device_ids.count ? mesh->device_ids.items[position] : position;
}

/* Into how many parts a dimension is cut, and which of them lies at a position of the mesh. */
int hlo_sharding_parts(const hlo_sharding *sharding, int dimension);
int hlo_sharding_part_at(const hlo_sharding *sharding, int dimension, int position);

/* Whether cutting along both would use some part of the mesh twice. */
bool hlo_mesh_axes_overlap(hlo_mesh_axis a, hlo_mesh_axis b);

#endif
