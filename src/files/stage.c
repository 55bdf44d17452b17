#include "files/stage.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static hlo_path stage_path(const char *folder, int number)
{
    return hlo_path_in(folder, ".hloref-%d.tmp", number);
}

/* Gives the lock, or -1 with errno EWOULDBLOCK if another process has the stage. Where the file
 * system has no locks, a stage stays with its maker. */
static int lock_stage(const char *stage, bool is_maker)
{
    const hlo_path path = hlo_path_in(stage, "lock");
    const int lock =
        open(path.text, O_RDWR | (is_maker ? O_CREAT : 0) | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (lock < 0) {
        errno = errno == ENOENT ? EWOULDBLOCK : errno;
        return -1;
    }
    struct stat held, named;
    if ((flock(lock, LOCK_EX | LOCK_NB) == 0 || (is_maker && errno != EWOULDBLOCK)) &&
        fstat(lock, &held) == 0 && stat(path.text, &named) == 0 && hlo_is_same_file(&held, &named))
        return lock;
    close(lock);
    errno = EWOULDBLOCK;
    return -1;
}

/* The numbers are counted up, not listed, since the folder may be huge. */
void hlo_sweep_stages(const char *folder)
{
    enum { MOST_GAPS = 4 };
    for (int number = 0, gaps = 0; gaps < MOST_GAPS; number++) {
        const hlo_path path = stage_path(folder, number);
        struct stat status;
        if (lstat(path.text, &status) != 0) {
            gaps++;
            continue;
        }
        const int lock = S_ISDIR(status.st_mode) ? lock_stage(path.text, false) : -1;
        if (lock >= 0)
            hlo_stage_remove(path.text, lock);
        else
            rmdir(path.text); /* one that never got its lock is empty */
    }
}

bool hlo_stage_create(const char *folder, hlo_stage *out_stage)
{
    for (int number = 0;; number++) {
        const hlo_path path = stage_path(folder, number);
        if (mkdir(path.text, 0700) != 0) {
            if (errno == EEXIST)
                continue;
            return false;
        }
        const int lock = lock_stage(path.text, true);
        if (lock < 0 && errno == EWOULDBLOCK)
            continue;
        struct stat status;
        if (lock >= 0 && fstat(lock, &status) == 0 &&
            mkdir(hlo_path_in(path.text, "items").text, 0700) == 0) {
            *out_stage = (hlo_stage){strdup(path.text), status.st_dev, lock};
            if (out_stage->path)
                return true;
        }
        const int reason = errno;
        hlo_stage_remove(path.text, lock);
        errno = reason;
        return false;
    }
}

/* The lock's file goes last, so that no other process takes the name while this one works. */
void hlo_stage_remove(const char *path, int lock)
{
    const int stage = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (stage >= 0) {
        hlo_remove_tree(stage, "items");
        unlinkat(stage, "lock", 0);
        close(stage);
    }
    if (lock >= 0)
        close(lock);
    rmdir(path);
}
