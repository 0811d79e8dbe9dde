// Writes a file under a temporary name and renames it.
#include "report/base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/base/error.h"
#include "report/base/staging.h"

bool fail_to_write(GError **error, const char *name) {
    return fail(error, "cannot write %s: %s", name, g_strerror(errno));
}

bool stream_finish(FILE *stream, const char *name, GError **error) {
    // After an earlier failure the flush may have nothing to do; errno then still holds the cause.
    bool written = fflush(stream) == 0 && !ferror(stream);
    if (!written) fail_to_write(error, name);
    if (stream == stdout) {
        clearerr(stream);  // a failure is reported once
    } else if (fclose(stream) != 0 && written) {
        return fail_to_write(error, name);
    }
    return written;
}

// Renaming over what such a name leads to would part the file from the descriptor that is meant.
static bool names_a_descriptor(const char *path) {
    return g_str_equal(path, "/dev/stderr") || g_str_has_prefix(path, "/dev/fd/") ||
           g_str_has_prefix(path, "/proc/");
}

// `earlier` describes the file to be replaced, and is NULL when there is none.
static FILE *open_temporary(struct output_file *file, const struct stat *earlier) {
    file->target = earlier ? realpath(file->name, NULL) : g_strdup(file->name);
    if (!file->target || (earlier && access(file->target, W_OK) != 0)) return NULL;
    g_autofree char *folder = g_path_get_dirname(file->target);
    file->lock = staging_create_file(folder, &file->temporary);
    // The stream is closed, to learn of any error, before the file is renamed.
    int descriptor = file->lock < 0 ? -1 : fcntl(file->lock, F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0) return NULL;
    if (earlier) fchmod(descriptor, earlier->st_mode & 0777);
    return fdopen(descriptor, "w");
}

struct output_file *output_file_open(const char *path, GError **error) {
    g_autoptr(OutputFile) file = g_new0(struct output_file, 1);
    file->lock = -1;
    if (!path || g_str_equal(path, "-") || g_str_equal(path, "/dev/stdout")) {
        file->name = g_strdup("standard output");
        file->stream = stdout;
        return g_steal_pointer(&file);
    }
    file->name = g_strdup(path);
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    if (names_a_descriptor(path) || (exists && !S_ISREG(earlier.st_mode))) {
        file->stream = fopen(path, "ae");
    } else {
        file->stream = open_temporary(file, exists ? &earlier : NULL);
    }
    if (file->stream) return g_steal_pointer(&file);
    fail_to_write(error, path);
    return NULL;
}

bool output_file_commit(struct output_file *file, GError **error) {
    if (!stream_finish(g_steal_pointer(&file->stream), file->name, error)) return false;
    if (file->temporary && rename(file->temporary, file->target) != 0) {
        return fail_to_write(error, file->name);
    }
    g_clear_pointer(&file->temporary, g_free);
    return true;
}

void output_file_free(struct output_file *file) {
    if (!file) return;
    if (file->stream && file->stream != stdout) fclose(file->stream);
    if (file->temporary) unlink(file->temporary);
    if (file->lock >= 0) close(file->lock);
    g_free(file->name);
    g_free(file->target);
    g_free(file->temporary);
    g_free(file);
}
