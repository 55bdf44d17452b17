#include "ir/scopes.h"

typedef struct {
    const hlo_scope *scope;
    const char *name;
    hlo_function *function; /* or else */
    hlo_op *op;
} symbol;

typedef struct {
    const hlo_scope *scope;
    hlo_attr *attr;
} reference;

/* What all the scopes of a file share. */
typedef struct {
    hlo_module *module;
    symbol **symbols;
    reference *references;
    int symbol_count, reference_count, scope_count;
} ledger;

struct hlo_scope {
    ledger *all;
    hlo_scope *parent;
    const char *name;
    int number, depth;
    hlo_names symbols, children;
};

/* The symbols of one name that are nested least deeply. */
typedef struct {
    int depth, count;
} claim;

hlo_scope *hlo_scope_of_file(hlo_module *module)
{
    hlo_scope *file = HLO_NEW(&module->arena, hlo_scope, 1);
    file->all = HLO_NEW(&module->arena, ledger, 1);
    file->all->module = module;
    return file;
}

static hlo_arena *arena_of(const hlo_scope *scope)
{
    return &scope->all->module->arena;
}

hlo_scope *hlo_scope_open(hlo_scope *parent)
{
    hlo_scope *scope = HLO_NEW(arena_of(parent), hlo_scope, 1);
    *scope = (hlo_scope){.all = parent->all,
                         .parent = parent,
                         .number = ++parent->all->scope_count,
                         .depth = parent->depth + 1};
    return scope;
}

hlo_scope *hlo_scope_close(hlo_scope *scope, const char *name)
{
    scope->name = name;
    if (name)
        hlo_names_set(&scope->parent->children, arena_of(scope), hlo_span_of(name), scope);
    return scope->parent;
}

static bool add_symbol(hlo_scope *scope, symbol model)
{
    if (hlo_names_get(&scope->symbols, hlo_span_of(model.name)))
        return false;
    hlo_arena *arena = arena_of(scope);
    symbol *kept = hlo_arena_copy(arena, &model, sizeof model);
    hlo_names_set(&scope->symbols, arena, hlo_span_of(kept->name), kept);
    HLO_APPEND(arena, scope->all->symbols, scope->all->symbol_count, kept);
    return true;
}

bool hlo_scope_add_function(hlo_scope *scope, hlo_function *function, const char *name)
{
    function->scope = scope->number;
    return add_symbol(scope, (symbol){.scope = scope, .name = name, .function = function});
}

void hlo_scope_add_op(hlo_scope *scope, hlo_op *op)
{
    const hlo_attr *name = hlo_get(op->attrs, "sym_name");
    if (name && name->kind == HLO_ATTR_STRING && op->dialect == HLO_MEMREF_DIALECT)
        add_symbol(scope, (symbol){.scope = scope, .name = name->text.text, .op = op});
}

void hlo_scope_add_reference(hlo_scope *scope, hlo_attr *attr)
{
    HLO_APPEND(arena_of(scope), scope->all->references, scope->all->reference_count,
               (reference){scope, attr});
}

static hlo_names claim_names(const ledger *all)
{
    hlo_arena *arena = &all->module->arena;
    hlo_names claims = {0};
    for (int i = 0; i < all->symbol_count; i++) {
        const symbol *next = all->symbols[i];
        claim *best = hlo_names_get(&claims, hlo_span_of(next->name));
        if (!best) {
            best = HLO_NEW(arena, claim, 1);
            hlo_names_set(&claims, arena, hlo_span_of(next->name), best);
        }
        if (!best->count || next->scope->depth < best->depth)
            *best = (claim){next->scope->depth, 0};
        best->count += next->scope->depth == best->depth;
    }
    return claims;
}

static const char *final_name(const symbol *self, hlo_names *claims)
{
    const hlo_scope *scope = self->scope;
    claim *best = hlo_names_get(claims, hlo_span_of(self->name));
    if (best->depth == scope->depth && best->count == 1)
        return self->name;
    hlo_arena *arena = arena_of(scope);
    const char *name = scope->name
                           ? hlo_arena_format(arena, "%s::%s", scope->name, self->name)
                           : hlo_arena_format(arena, "module%d::%s", scope->number, self->name);
    while (hlo_names_get(claims, hlo_span_of(name)))
        name = hlo_arena_format(arena, "module%d::%s", scope->number, name);
    hlo_names_set(claims, arena, hlo_span_of(name), best);
    return name;
}

static void name_symbol(const symbol *self)
{
    if (self->function) {
        hlo_function_set_name(self->function, self->name);
        return;
    }
    hlo_arena *arena = arena_of(self->scope);
    hlo_set(arena, &self->op->attrs, "sym_name", hlo_attr_text(arena, HLO_ATTR_STRING, self->name));
}

static void resolve(const reference *use)
{
    const hlo_scope *scope = use->scope;
    const hlo_module *module = scope->all->module;
    const bool may_be_alias = !scope->parent; /* which any module may use */
    for (int i = 0; scope && i < use->attr->fields.count; i++)
        scope = hlo_names_get(&scope->children, hlo_span_of(use->attr->fields.items[i].name));
    const symbol *found = scope ? hlo_names_get(&scope->symbols, use->attr->text) : NULL;
    if (found) {
        use->attr->text = hlo_span_of(found->name);
        use->attr->function = found->function;
        use->attr->fields = (hlo_fields){0};
    } else if (may_be_alias) {
        use->attr->function = hlo_names_get(&module->functions_by_name, use->attr->text);
    }
}

void hlo_scope_flatten(hlo_scope *file)
{
    const ledger *all = file->all;
    hlo_names claims = claim_names(all);
    for (int i = 0; i < all->symbol_count; i++) {
        all->symbols[i]->name = final_name(all->symbols[i], &claims);
        name_symbol(all->symbols[i]);
    }
    for (int i = 0; i < all->reference_count; i++)
        resolve(&all->references[i]);
}
