#include "formats/jax_export/read_export.h"

#include <stdlib.h>
#include <string.h>

#include "formats/bytecode/read_bytecode.h"
#include "formats/jax_export/flatbuffer.h"
#include "formats/jax_export/platform_choice.h"

/* The fields of the tables Exported, PyTreeDef and AbstractValue. */
enum {
    FORMAT_VERSION = 0,
    FUNCTION_NAME = 1,
    ARGUMENT_TREE = 2,
    ARGUMENT_TYPES = 3,
    RESULT_TREE = 4,
    PLATFORMS = 9,
    ORDERED_EFFECTS = 10,
    ARTIFACT = 13,
    CONVENTION = 14,
    KEPT_ARGUMENTS = 15,
    DISTINCT_TYPES = 19,
    ARGUMENT_TYPE_INDICES = 22,
};
enum { NODE_KIND, CHILDREN, KEYS, CUSTOM_NAME, CUSTOM_DATA };
enum { TYPE_KIND, SHAPE, DTYPE };

enum { NEWEST_FORMAT = 13, OLDEST_CONVENTION = 9, NEWEST_CONVENTION = 10 };

typedef struct {
    hlo_flatbuffer file;
    hlo_arena *arena;
    size_t root;
    int64_t allowance; /* of bytes to keep, since parts of a flatbuffer can be shared */
    size_t leaf_count;
} export;

static void spend(export *self, size_t offset, size_t bytes)
{
    if ((self->allowance -= (int64_t)bytes) < 0)
        hlo_flat_fail(&self->file, offset,
                      hlo_invalid("the export is damaged: it repeats parts of itself"));
}

static const char *keep_text(export *self, size_t offset)
{
    const hlo_span text = hlo_flat_text(&self->file, offset);
    spend(self, offset, text.length);
    return hlo_arena_string(self->arena, text.text, text.length);
}

static const hlo_attr *read_tree(export *self, size_t node, int depth)
{
    enum { LEAF, NONE, TUPLE, LIST, DICT, CUSTOM };
    static const char *const kinds[] = {"leaf", "none", "tuple", "list", "dict", "custom"};
    const hlo_flatbuffer *file = &self->file;
    if (!node)
        hlo_flat_fail(file, self->root, hlo_invalid("the export is damaged: it lacks a pytree"));
    if (depth > HLO_MAX_NESTING)
        hlo_flat_fail(file, node,
                      hlo_limit("a pytree is nested more than %d deep", HLO_MAX_NESTING));
    spend(self, node, 4);
    const uint32_t kind = hlo_flat_scalar(file, node, NODE_KIND, 1);
    if (kind > CUSTOM)
        hlo_flat_fail(file, node,
                      hlo_unsupported("pytree nodes of kind %u are not supported", kind));
    hlo_attr *tree = hlo_attr_text(self->arena, HLO_ATTR_DICT, kinds[kind]);
    self->leaf_count += kind == LEAF;
    if (kind == CUSTOM) {
        tree->name = keep_text(self, hlo_flat_table(file, node, CUSTOM_NAME));
        tree->mnemonic = keep_text(self, hlo_flat_table(file, node, CUSTOM_DATA));
    }
    const hlo_flat_vector children = hlo_flat_items(file, node, CHILDREN, 4);
    const hlo_flat_vector keys = hlo_flat_items(file, node, KEYS, 4);
    for (size_t i = 0; kind > NONE && i < children.count; i++) {
        const char *key = kind == DICT ? keep_text(self, hlo_flat_item(file, keys, i)) : "";
        HLO_APPEND(self->arena, tree->fields.items, tree->fields.count,
                   (hlo_field){key, read_tree(self, hlo_flat_item(file, children, i), depth + 1)});
    }
    return tree;
}

/* A size is a number, or a formula of symbols. */
static int64_t read_size(export *self, size_t offset)
{
    enum { MOST_DIGITS = 18 };
    const hlo_span text = hlo_flat_text(&self->file, offset);
    int64_t size = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.text[i] < '0' || text.text[i] > '9' || i == MOST_DIGITS)
            return HLO_DYNAMIC;
        size = 10 * size + (text.text[i] - '0');
    }
    return size;
}

static const hlo_type *read_type(export *self, size_t table)
{
    /* A random key is a row of integers. A float0, which holds nothing, is lowered to a boolean. */
    enum { FIRST_KEY = 27 };
    static const hlo_element elements[] = {
        HLO_I1,       HLO_I8,         HLO_I16,      HLO_I32,        HLO_I64, HLO_U8,
        HLO_U16,      HLO_U32,        HLO_U64,      HLO_F16,        HLO_F32, HLO_F64,
        HLO_C64,      HLO_C128,       HLO_BF16,     HLO_I4,         HLO_U4,  HLO_F8E4M3B11FNUZ,
        HLO_F8E4M3FN, HLO_F8E4M3FNUZ, HLO_F8E5M2,   HLO_F8E5M2FNUZ, HLO_I1,  HLO_F8E4M3,
        HLO_F8E3M4,   HLO_F8E8M0FNU,  HLO_F4E2M1FN, HLO_U32,        HLO_U32, HLO_U32,
    };
    const hlo_flatbuffer *file = &self->file;
    const uint32_t dtype = hlo_flat_scalar(file, table, DTYPE, 1);
    const hlo_flat_vector shape = hlo_flat_items(file, table, SHAPE, 4);
    if (dtype >= sizeof elements / sizeof *elements || hlo_flat_scalar(file, table, TYPE_KIND, 1))
        hlo_flat_fail(
            file, table,
            hlo_unsupported("an argument's type, JAX's dtype %u, is not supported", dtype));
    if (shape.count + (dtype >= FIRST_KEY) > HLO_MAX_RANK)
        hlo_flat_fail(file, table, hlo_limit("the rank is over the limit of %d", HLO_MAX_RANK));
    hlo_type type = hlo_tensor_type(elements[dtype], 0, NULL);
    for (size_t d = 0; d < shape.count; d++)
        type.dims[type.rank++] = read_size(self, hlo_flat_item(file, shape, d));
    if (dtype >= FIRST_KEY)
        type.dims[type.rank++] = dtype == FIRST_KEY ? 2 : 4;
    int64_t known[HLO_MAX_RANK];
    for (int d = 0; d < type.rank; d++)
        known[d] = llabs(type.dims[d]);
    hloref_error *error = hlo_count_elements(type.rank, known, &(int64_t){0});
    if (error)
        hlo_flat_fail(file, table, error);
    return hlo_type_keep(file->module, &type);
}

static const hlo_type *read_argument_type(export *self, size_t index)
{
    const hlo_flatbuffer *file = &self->file;
    const hlo_flat_vector indices = hlo_flat_items(file, self->root, ARGUMENT_TYPE_INDICES, 4);
    const bool is_shared = index < indices.count;
    const hlo_flat_vector types =
        hlo_flat_items(file, self->root, is_shared ? DISTINCT_TYPES : ARGUMENT_TYPES, 4);
    return read_type(
        self,
        hlo_flat_item(file, types,
                      is_shared ? hlo_flat_number(file, indices.first + 4 * index, 4) : index));
}

typedef struct {
    hlo_ssas values;
    hlo_fields dicts;
} parameters;

/* Gives `main` its old argument `index` again, or else a new one of that type. */
static void add_parameter(hlo_function *main, const parameters *old, size_t index,
                          const hlo_type *type, hlo_attr *dicts)
{
    hlo_arena *arena = &main->module->arena;
    hlo_block *entry = main->body.blocks[0];
    hlo_field dict = {"", hlo_attr_create(arena, HLO_ATTR_DICT)};
    if (type) {
        hlo_block_add_argument(entry, type);
    } else {
        HLO_APPEND(arena, entry->arguments.items, entry->arguments.count, old->values.items[index]);
        type = old->values.items[index]->type;
        dict = index < (size_t)old->dicts.count ? old->dicts.items[index] : dict;
    }
    HLO_APPEND(arena, main->arguments.items, main->arguments.count, type);
    HLO_APPEND(arena, dicts->fields.items, dicts->fields.count, dict);
}

static int index_of_cpu(const export *self, hlo_flat_vector platforms)
{
    for (size_t i = 0; i < platforms.count; i++)
        if (hlo_span_is(hlo_flat_text(&self->file, hlo_flat_item(&self->file, platforms, i)),
                        "cpu"))
            return (int)i;
    return 0;
}

/* The artifact takes a platform index if there are several, a token for each ordered effect, and
 * the arguments that it uses. */
static void restore_signature(export *self, hlo_function *main, size_t argument_count)
{
    const hlo_flatbuffer *file = &self->file;
    const hlo_flat_vector platforms = hlo_flat_items(file, self->root, PLATFORMS, 4);
    const hlo_flat_vector kept = hlo_flat_items(file, self->root, KEPT_ARGUMENTS, 2);
    const size_t first_token = platforms.count > 1;
    const size_t first_array =
        first_token + hlo_flat_items(file, self->root, ORDERED_EFFECTS, 4).count;
    const parameters old = {hlo_region_arguments(&main->body),
                            hlo_get_fields(main->attrs, "arg_attrs")};
    if ((size_t)old.values.count != first_array + kept.count)
        hlo_flat_fail(file, self->root,
                      hlo_invalid("the export is damaged: @main has %d arguments, not %zu",
                                  old.values.count, first_array + kept.count));
    if (first_token)
        hlo_choose_platform(main, index_of_cpu(self, platforms));

    hlo_attr *dicts = hlo_attr_create(self->arena, HLO_ATTR_ARRAY);
    main->body.blocks[0]->arguments = (hlo_ssas){0};
    main->arguments = (hlo_types){0};
    for (size_t i = first_token; i < first_array; i++)
        add_parameter(main, &old, i, NULL, dicts);
    size_t used = 0;
    for (size_t i = 0; i < argument_count; i++) {
        if (used < kept.count && hlo_flat_number(file, kept.first + 2 * used, 2) == i)
            add_parameter(main, &old, first_array + used++, NULL, dicts);
        else
            add_parameter(main, &old, 0, read_argument_type(self, i), dicts);
    }
    if (used < kept.count)
        hlo_flat_fail(file, kept.first,
                      hlo_invalid("the export is damaged: it keeps an argument that it lacks"));
    if (old.dicts.count)
        hlo_set(self->arena, &main->attrs, "arg_attrs", dicts);
}

static void check_versions(const export *self)
{
    const uint32_t format = hlo_flat_scalar(&self->file, self->root, FORMAT_VERSION, 2);
    const uint32_t convention = hlo_flat_scalar(&self->file, self->root, CONVENTION, 2);
    if (format > NEWEST_FORMAT)
        hlo_flat_fail(
            &self->file, self->root,
            hlo_unsupported("this export has the serialisation version %u, and hloref knows "
                            "the versions up to %d",
                            format, NEWEST_FORMAT));
    if (convention < OLDEST_CONVENTION || convention > NEWEST_CONVENTION)
        hlo_flat_fail(
            &self->file, self->root,
            hlo_unsupported("this export has the calling convention %u, and hloref knows %d to %d",
                            convention, OLDEST_CONVENTION, NEWEST_CONVENTION));
}

void hlo_read_export(hlo_module *module, char *bytes, size_t size)
{
    export self = {
        .file = {module, {bytes, size}}, .arena = &module->arena, .allowance = (int64_t)size};
    self.root = hlo_flat_follow(&self.file, 0);
    const hlo_flat_vector artifact = hlo_flat_items(&self.file, self.root, ARTIFACT, 1);
    if (!hlo_is_bytecode((hlo_span){bytes + artifact.first, artifact.count}))
        hlo_flat_fail(
            &self.file, self.root,
            hlo_invalid(
                "this file is binary, but is neither MLIR bytecode nor a whole jax.export"));
    check_versions(&self);
    /* It is the last thing in a whole file. */
    hlo_flat_items(&self.file, self.root, FUNCTION_NAME, 1);
    hlo_fields *trees = &module->globals.attrs;
    hlo_set(self.arena, trees, "argument_tree",
            read_tree(&self, hlo_flat_table(&self.file, self.root, ARGUMENT_TREE), 0));
    const size_t argument_count = self.leaf_count;
    hlo_set(self.arena, trees, "result_tree",
            read_tree(&self, hlo_flat_table(&self.file, self.root, RESULT_TREE), 0));
    const size_t result_count = self.leaf_count - argument_count;

    hlo_read_bytecode_within(module, bytes, artifact.first, artifact.count);
    hlo_function *main = hlo_names_get(&module->functions_by_name, hlo_span_of("main"));
    if (!main || !main->body.block_count ||
        (size_t)main->results.count !=
            result_count + hlo_flat_items(&self.file, self.root, ORDERED_EFFECTS, 4).count)
        hlo_flat_fail(
            &self.file, artifact.first,
            hlo_invalid("the export is damaged: it has no @main with %zu results", result_count));
    restore_signature(&self, main, argument_count);
}

/* The format has no signature. Its root table stands right after its layout, near the start. */
bool hlo_is_export(hlo_span content)
{
    enum { FARTHEST_ROOT = 256, SMALLEST_LAYOUT = 4 + 2 * (KEPT_ARGUMENTS + 1) };
    uint32_t root, distance;
    uint16_t layout_bytes;
    if (content.length < sizeof root)
        return false;
    memcpy(&root, content.text, sizeof root);
    if (root > FARTHEST_ROOT || root + sizeof distance > content.length)
        return false;
    memcpy(&distance, content.text + root, sizeof distance);
    if (distance < SMALLEST_LAYOUT || distance > root)
        return false;
    memcpy(&layout_bytes, content.text + root - distance, sizeof layout_bytes);
    return layout_bytes == distance;
}

const hlo_attr *hlo_export_pytree(const hlo_module *module, bool of_results)
{
    while (module->origin && !module->globals.attrs.count)
        module = module->origin;
    return hlo_get(module->globals.attrs, of_results ? "result_tree" : "argument_tree");
}
