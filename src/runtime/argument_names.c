#include "runtime/argument_names.h"

#include <inttypes.h>
#include <string.h>

static const char *const naming_attributes[] = {
    "jax.arg_info",               // older JAX; today it writes locations
    "tf_saved_model.index_path",  // TensorFlow and LiteRT
    "tf_saved_model.bound_input", //
    "tf._user_specified_name",    //
    "ml_program.identifier",      // IREE's importers
    "iree.identifier",            //
    "iree.abi.name",              //
    "ttir.name",                  // torch-xla for Tenstorrent
    "onnx.name",                  // onnx-mlir
};

static void add_name(hlo_arena *arena, hlo_argument_names *names, const char *name)
{
    if (name && *name)
        HLO_APPEND(arena, names->items, names->count, name);
}

/* An array is a path into nested arguments, as ["layer", 0, "w"]. */
static const char *name_in(hlo_arena *arena, const hlo_attr *attr)
{
    enum { LONGEST_PATH = 32 };
    const char *path = NULL;
    for (int i = 0; attr->kind == HLO_ATTR_ARRAY && i < attr->fields.count; i++) {
        const hlo_attr *step = attr->fields.items[i].value;
        const char *text = step->kind == HLO_ATTR_INTEGER
                               ? hlo_arena_format(arena, "%" PRId64, step->integer)
                               : step->text.text;
        if (!text || i == LONGEST_PATH)
            return NULL;
        path = path ? hlo_arena_format(arena, "%s.%s", path, text) : text;
    }
    return path ? path : attr->text.text;
}

/* XLA calls a parameter without a name "Arg_0.1", and torch-xla "p0.1". */
static bool is_only_a_number(const char *name)
{
    const size_t prefix = strncmp(name, "Arg_", 4) == 0 ? 4 : *name == 'p';
    return prefix && strchr(name, '.') && !name[prefix + strspn(name + prefix, "0123456789.")];
}

static const char *located_name(const hlo_function *function, int index)
{
    const char *name = hlo_argument_label(hlo_region_arguments(&function->body).items[index]);
    return name && !is_only_a_number(name) ? name : NULL;
}

static void spread_over_tensors(hlo_arena *arena, const hlo_type *type, hlo_argument_names names,
                                hlo_argument_names **next)
{
    for (int m = 0; type->kind == HLO_TUPLE && m < type->members.count; m++) {
        hlo_argument_names members = {0};
        for (int i = 0; i < names.count; i++)
            add_name(arena, &members, hlo_arena_format(arena, "%s[%d]", names.items[i], m));
        spread_over_tensors(arena, type->members.items[m], members, next);
    }
    if (type->kind != HLO_TUPLE && type->kind != HLO_TOKEN)
        *(*next)++ = names;
}

const hlo_argument_names *hlo_name_arguments(hlo_arena *arena, const hlo_function *function,
                                             int tensor_count)
{
    const hlo_fields dicts = hlo_get_fields(function->attrs, "arg_attrs");
    /* TensorFlow also lists the names of the graph's nodes, with commas between them. */
    const char *nodes =
        hlo_get_text(hlo_get_fields(function->attrs, "tf.entry_function"), "inputs", "");
    hlo_argument_names *all = HLO_NEW(arena, hlo_argument_names, tensor_count), *next = all;
    for (int i = 0; i < function->arguments.count; i++) {
        hlo_argument_names names = {0};
        const hlo_fields attrs = i < dicts.count ? dicts.items[i].value->fields : (hlo_fields){0};
        for (size_t k = 0; k < sizeof naming_attributes / sizeof *naming_attributes; k++) {
            const hlo_attr *attr = hlo_get(attrs, naming_attributes[k]);
            add_name(arena, &names, attr ? name_in(arena, attr) : NULL);
        }
        const size_t length = strcspn(nodes, ",");
        add_name(arena, &names, length ? hlo_arena_string(arena, nodes, length) : NULL);
        nodes += length + (nodes[length] == ',');
        add_name(arena, &names, function->body.block_count ? located_name(function, i) : NULL);
        spread_over_tensors(arena, function->arguments.items[i], names, &next);
    }
    for (int i = 0; i < tensor_count; i++)
        if (all[i].count)
            return all;
    return NULL;
}
