/* The pytrees of a jax.export, as JSON. */
#include <jansson.h>

#include "formats/jax_export/read_export.h"
#include "runtime/handles.h"

/* Text that is not UTF-8 becomes null. */
static json_t *describe_text(const char *text)
{
    json_t *string = json_string(text);
    return string ? string : json_null();
}

/* NULL if memory runs out. */
static json_t *describe_node(const hlo_attr *node)
{
    json_t *children = json_array(), *keys = json_array();
    bool has_failed = false;
    for (int i = 0; i < node->fields.count; i++) {
        has_failed |=
            json_array_append_new(children, describe_node(node->fields.items[i].value)) != 0;
        if (hlo_span_is(node->text, "dict"))
            has_failed |=
                json_array_append_new(keys, describe_text(node->fields.items[i].name)) != 0;
    }
    json_t *object =
        json_pack("{s:s, s:o, s:o, s:o*, s:o*}", "kind", node->text.text, "children", children,
                  "keys", keys, "name", node->name ? describe_text(node->name) : NULL, "data",
                  node->name ? describe_text(node->mnemonic) : NULL);
    if (has_failed)
        json_decref(object);
    return has_failed ? NULL : object;
}

hloref_error *hloref_module_print_pytrees(const hloref_module *module, FILE *stream)
{
    const hlo_attr *arguments = hlo_export_pytree(module->ir, false);
    if (!arguments)
        return NULL;
    json_t *both = json_pack("{s:o, s:o}", "arguments", describe_node(arguments), "results",
                             describe_node(hlo_export_pytree(module->ir, true)));
    if (!both)
        return hlo_out_of_memory();
    json_dumpf(both, stream, JSON_COMPACT);
    json_decref(both);
    return NULL;
}
