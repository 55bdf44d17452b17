#include "formats/mlir_text/forward_uses.h"

#include <inttypes.h>

#include "ir/type_text.h"

typedef struct {
    hlo_span name;
    hlo_ssa value;
} forward_use;

struct hlo_forward_uses {
    hlo_names unresolved;
    forward_use **items;
    int count;
};

static const hlo_type not_yet_known = {.kind = HLO_OPAQUE, .name = "?"};

static hlo_span key_of(hlo_parser *p, hlo_span name, uint64_t index)
{
    return hlo_span_of(hlo_arena_format(p->arena, "%s#%" PRIu64,
                                        hlo_arena_string(p->arena, name.text, name.length), index));
}

hlo_ssa *hlo_use_forward(hlo_parser *p, hlo_span name, uint64_t index)
{
    if (!p->forward_uses)
        p->forward_uses = HLO_NEW(p->arena, struct hlo_forward_uses, 1);
    struct hlo_forward_uses *uses = p->forward_uses;
    const hlo_span key = key_of(p, name, index);
    forward_use *use = hlo_names_get(&uses->unresolved, key);
    if (!use) {
        use = HLO_NEW(p->arena, forward_use, 1);
        *use = (forward_use){name, {.type = &not_yet_known}};
        hlo_names_set(&uses->unresolved, p->arena, key, use);
        HLO_APPEND(p->arena, uses->items, uses->count, use);
    }
    return &use->value;
}

void hlo_assume_type(hlo_ssa *value, const hlo_type *type)
{
    if (value->type == &not_yet_known)
        value->type = type;
}

void hlo_resolve_forward_use(hlo_parser *p, hlo_span name, int index, hlo_ssa *value)
{
    if (!p->forward_uses)
        return;
    const hlo_span key = key_of(p, name, (uint64_t)index);
    forward_use *use = hlo_names_get(&p->forward_uses->unresolved, key);
    if (!use)
        return;
    hlo_assume_type(&use->value, value->type);
    if (!hlo_types_equal(use->value.type, value->type))
        hlo_fail(p, use->name.text, "type mismatch: %.*s is %s, but is used as %s", HLO_SPAN(name),
                 HLO_TYPE_TEXT(value->type), HLO_TYPE_TEXT(use->value.type));
    hlo_replace_uses(&use->value, value);
    hlo_names_set(&p->forward_uses->unresolved, p->arena, key, NULL);
}

void hlo_require_forward_uses_resolved(hlo_parser *p)
{
    for (int i = 0; p->forward_uses && i < p->forward_uses->count; i++) {
        const forward_use *use = p->forward_uses->items[i];
        if (use->value.uses)
            hlo_fail(p, use->name.text, "%.*s is undefined", HLO_SPAN(use->name));
    }
    p->forward_uses = NULL;
}
