/* Paths, and small operations on them. */
#ifndef HLO_FILES_PATH_H
#define HLO_FILES_PATH_H

#include <limits.h>
#include <sys/stat.h>

#include "base/error.h"

/* Returned by value. A path that does not fit is cut to a length that no file can have. */
typedef struct {
    char text[PATH_MAX + 1];
} hlo_path;

/* `folder` may be "", for the name alone. */
HLO_PRINTF(2, 3) hlo_path hlo_path_in(const char *folder, const char *name_format, ...);
/* All up to the last slash, with it, or "". */
hlo_path hlo_path_parent(const char *path);

bool hlo_path_exists(const char *path);

static inline bool hlo_is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* "cannot ACTION PATH: " and the meaning of errno. */
HLO_MAKES_ERROR hloref_error *hlo_file_error(const char *action, const char *path);

/* Calls `visit` on the names that a folder has now, up to the first error. */
typedef hloref_error *hlo_name_visitor(const void *data, const char *name);
hloref_error *hlo_visit_names(const char *folder, hlo_name_visitor *visit, const void *data);

/* `parent` is as for unlinkat. Follows no link, and is safe in a signal handler. */
bool hlo_remove_tree(int parent, const char *path);

#endif
