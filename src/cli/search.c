#include "cli/search.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

#include "hloref/golden.h"

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Returns whether to look inside the entry. */
static bool visit_entry(const FTSENT *entry, cli_find_visitor *visit, void *data)
{
    const bool is_root = entry->fts_level == FTS_ROOTLEVEL;
    const char *suffix = strrchr(entry->fts_name, '.');
    if (!is_root && entry->fts_name[0] == '.')
        return false;
    switch (entry->fts_info) {
    case FTS_D:
        if (!hloref_folder_is_case(entry->fts_path))
            return true;
        visit(data, entry->fts_path, CLI_CASE);
        break;
    case FTS_DP:
    case FTS_DC:
        break;
    case FTS_DNR:
    case FTS_ERR:
        errno = entry->fts_errno;
        visit(data, entry->fts_path, CLI_UNREADABLE);
        break;
    default:
        if (is_root || (suffix && strcmp(suffix, ".mlir") == 0))
            visit(data, entry->fts_path, CLI_PROGRAM);
    }
    return false;
}

void cli_search(const char *root, cli_find_visitor *visit, void *data)
{
    if (strcmp(root, "-") == 0) {
        visit(data, root, CLI_PROGRAM);
        return;
    }
    char *roots[] = {(char *)root, NULL};
    FTS *tree = fts_open(roots, FTS_LOGICAL, compare_names);
    for (FTSENT *entry; tree && (entry = fts_read(tree));)
        if (!visit_entry(entry, visit, data))
            fts_set(tree, entry, FTS_SKIP);
    if (!tree || errno)
        visit(data, root, CLI_UNREADABLE);
    if (tree)
        fts_close(tree);
}
