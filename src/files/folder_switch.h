/* Changes several files of a folder in one step, and in place: the folder may be someone's working
 * directory or a mount point, and its other files are never moved.
 *
 * Each name first becomes a link through .hloref-switch/now, which leads to the old files. One
 * rename then turns `now` to the new files, and those replace the links. Whenever the process
 * dies, any reader finds all the old files or all the new ones. */
#ifndef HLO_FILES_FOLDER_SWITCH_H
#define HLO_FILES_FOLDER_SWITCH_H

#include "files/path.h"

/* `staged` holds the folders new/, with the new files, and old/, with a hard link to each file
 * that goes. If the file system has no links, the old files are removed before the new ones come,
 * so that they still never mix. */
hloref_error *hlo_switch_folder(const char *folder, const char *staged, bool has_hard_links);

/* Removes the files that `staged`/old names. */
hloref_error *hlo_remove_old_files(const char *folder, const char *staged);

/* Waits for a switch that is under way, or completes one whose process died. */
hloref_error *hlo_settle_folder(const char *folder);

#endif
