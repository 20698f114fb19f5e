/* Replaces a report in a folder that may hold other files too. */
#ifndef REPORT_HTML_FOLDER_H
#define REPORT_HTML_FOLDER_H

#include "report/status.h"

struct folder;

/* Makes the folder if need be, and waits for any other report that is being written to it. Fails
   if it has an index.html that is not a report's. */
struct folder *folder_open(const char *path, GError **error);

/* Writes a script or style sheet, as yet unseen by readers. Several threads may add at once. */
bool folder_add(struct folder *folder, const char *name, const GString *content, GError **error);

/* Moves what was added to a subfolder named after its content, and returns that name, or NULL. */
const char *folder_seal(struct folder *folder, GError **error);

/* Replaces index.html in one step, and then removes the files of earlier reports. */
bool folder_publish(struct folder *folder, const GString *index, GError **error);

/* Removes what was added but not sealed. */
void folder_close(struct folder *folder);

typedef struct folder Folder;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_close)

#endif
