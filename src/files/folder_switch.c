#include "files/folder_switch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define SWITCH ".hloref-switch"

enum { OPEN_FOLDER = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC };

typedef struct {
    const char *folder;
    int source; /* a folder's descriptor */
} transfer;

static bool is_link_to(int folder, const char *name, const char *target)
{
    char link[PATH_MAX];
    const ssize_t length = readlinkat(folder, name, link, sizeof link);
    return length == (ssize_t)strlen(target) && memcmp(link, target, (size_t)length) == 0;
}

/* A name that the source lacks goes away. */
static hloref_error *move_in(const void *data, const char *name)
{
    const transfer *self = data;
    const hlo_path path = hlo_path_in(self->folder, "%s", name);
    return renameat(self->source, name, AT_FDCWD, path.text) == 0 ||
                   (errno == ENOENT && unlink(path.text) == 0)
               ? NULL
               : hlo_file_error("write", path.text);
}

static hloref_error *replace_link(const void *data, const char *name)
{
    const transfer *self = data;
    return is_link_to(AT_FDCWD, hlo_path_in(self->folder, "%s", name).text,
                      hlo_path_in(SWITCH "/now", "%s", name).text)
               ? move_in(data, name)
               : NULL;
}

/* Keeps whichever side `now` leads to. */
static hloref_error *end_switch(const char *folder, int the_switch)
{
    const hlo_path path = hlo_path_in(folder, SWITCH);
    const char *side = is_link_to(the_switch, "now", "new") ? "new" : "old";
    const transfer self = {folder, openat(the_switch, side, OPEN_FOLDER)};
    if (self.source < 0 && errno != ENOENT)
        return hlo_file_error("read", path.text);
    if (self.source >= 0) {
        hloref_error *error = hlo_visit_names(folder, replace_link, &self);
        close(self.source);
        HLO_TRY(error);
    }
    return hlo_remove_tree(AT_FDCWD, path.text) ? NULL : hlo_file_error("remove", path.text);
}

hloref_error *hlo_settle_folder(const char *folder)
{
    const hlo_path path = hlo_path_in(folder, SWITCH);
    const int the_switch = open(path.text, OPEN_FOLDER);
    if (the_switch < 0)
        return errno == ENOENT ? NULL : hlo_file_error("read", path.text);
    while (flock(the_switch, LOCK_EX) != 0 && errno == EINTR)
        ;
    struct stat held, named;
    const bool is_left = fstat(the_switch, &held) == 0 && lstat(path.text, &named) == 0 &&
                         hlo_is_same_file(&held, &named);
    hloref_error *error = is_left ? end_switch(folder, the_switch) : NULL;
    close(the_switch);
    return error;
}

static hloref_error *put_link(int the_switch, const char *target, const char *path)
{
    return symlinkat(target, the_switch, "link") == 0 &&
                   renameat(the_switch, "link", AT_FDCWD, path) == 0
               ? NULL
               : hlo_file_error("write", path);
}

static hloref_error *link_through_now(const void *data, const char *name)
{
    const transfer *self = data;
    const hlo_path path = hlo_path_in(self->folder, "%s", name);
    const hlo_path target = hlo_path_in(SWITCH "/now", "%s", name);
    return is_link_to(AT_FDCWD, path.text, target.text)
               ? NULL
               : put_link(self->source, target.text, path.text);
}

static hloref_error *turn(const char *folder, int the_switch)
{
    const transfer self = {folder, the_switch};
    HLO_TRY(hlo_visit_names(hlo_path_in(folder, SWITCH "/old").text, link_through_now, &self));
    HLO_TRY(hlo_visit_names(hlo_path_in(folder, SWITCH "/new").text, link_through_now, &self));
    return put_link(the_switch, "new", hlo_path_in(folder, SWITCH "/now").text);
}

static hloref_error *switch_by_links(const char *folder, const char *staged, int the_switch)
{
    flock(the_switch, LOCK_EX);
    while (rename(staged, hlo_path_in(folder, SWITCH).text) != 0) {
        if (errno != ENOTEMPTY && errno != EEXIST)
            return hlo_file_error("write", folder);
        HLO_TRY(hlo_settle_folder(folder));
    }
    hloref_error *error = turn(folder, the_switch), *later = end_switch(folder, the_switch);
    if (error)
        hloref_error_free(later);
    return error ? error : later;
}

static hloref_error *remove_file(const void *folder, const char *name)
{
    const hlo_path path = hlo_path_in(folder, "%s", name);
    return unlink(path.text) == 0 || errno == ENOENT ? NULL : hlo_file_error("remove", path.text);
}

hloref_error *hlo_remove_old_files(const char *folder, const char *staged)
{
    return hlo_visit_names(hlo_path_in(staged, "old").text, remove_file, folder);
}

hloref_error *hlo_switch_folder(const char *folder, const char *staged, bool has_hard_links)
{
    const bool has_links = has_hard_links && symlink("old", hlo_path_in(staged, "now").text) == 0;
    if (!has_links)
        HLO_TRY(hlo_remove_old_files(folder, staged));
    const hlo_path source = hlo_path_in(staged, "%s", has_links ? "." : "new");
    const transfer self = {folder, open(source.text, OPEN_FOLDER)};
    if (self.source < 0)
        return hlo_file_error("write", folder);
    hloref_error *error = has_links ? switch_by_links(folder, staged, self.source)
                                    : hlo_visit_names(source.text, move_in, &self);
    close(self.source);
    return error;
}
