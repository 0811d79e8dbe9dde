// Reads source files, and splits them into lines as compilers count them.
#include "report/formats/source_files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "report/base/csv_writer.h"

enum { LARGEST_SOURCE = 256 << 20, LONGEST_LINE = 300, TAB_WIDTH = 4 };

struct source_files {
    char *path;
    char *problem;  // NULL if the file was read
    char *contents;
    GPtrArray *lines;  // into `contents`
    int64_t modified_ns;
};

struct source_files *source_files_new(void) {
    struct source_files *files = g_new0(struct source_files, 1);
    files->lines = g_ptr_array_new();
    return files;
}

static void forget_file(struct source_files *files) {
    g_clear_pointer(&files->path, g_free);
    g_clear_pointer(&files->problem, g_free);
    g_clear_pointer(&files->contents, g_free);
    g_ptr_array_set_size(files->lines, 0);
}

void source_files_free(struct source_files *files) {
    forget_file(files);
    g_ptr_array_unref(files->lines);
    g_free(files);
}

// A line ends at LF, CR LF or CR alone.
static void split_lines(GPtrArray *lines, char *text, size_t size) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *end = text + size;
    if (g_str_has_prefix(text, byte_order_mark)) text += strlen(byte_order_mark);
    while (text < end) {
        g_ptr_array_add(lines, text);
        while (text < end && *text != '\n' && *text != '\r') text++;
        if (text == end) break;
        bool is_pair = text[0] == '\r' && text[1] == '\n';
        *text = '\0';
        text += is_pair ? 2 : 1;
    }
}

// Returns the problem, or NULL.
static char *read_file(struct source_files *files) {
    struct stat status;
    if (stat(files->path, &status) != 0) {
        return g_strconcat("cannot be read: ", g_strerror(errno), NULL);
    }
    // A pipe or a device might never end, and the kernel's own files claim to be empty.
    if (!S_ISREG(status.st_mode) || status.st_size == 0) return g_strdup("holds no text");
    if (status.st_size > LARGEST_SOURCE) return g_strdup("is too large to show");
    size_t size = 0;
    if (!g_file_get_contents(files->path, &files->contents, &size, NULL)) {
        return g_strdup("cannot be read");
    }
    files->modified_ns = (int64_t)(status.st_mtim.tv_sec * NS_PER_SECOND + status.st_mtim.tv_nsec);
    split_lines(files->lines, files->contents, size);
    return NULL;
}

static const char *find_problem(const struct source_files *files, const struct source_line *line) {
    if (files->problem) return files->problem;
    if (line->built_ns != 0 && files->modified_ns > line->built_ns) {
        return "was changed after the program was built";
    }
    bool has_line = line->line > 0 && line->line <= files->lines->len;
    return has_line ? NULL : "lacks lines that the program was built from";
}

static char *whole_line(struct source_files *files, const struct source_line *line,
                        const char **problem) {
    if (g_strcmp0(files->path, line->file) != 0) {
        forget_file(files);
        files->path = g_strdup(line->file);
        files->problem = read_file(files);
    }
    *problem = find_problem(files, line);
    return *problem ? NULL : text_make_valid(files->lines->pdata[line->line - 1]);
}

char *source_files_text(struct source_files *files, const struct source_line *line,
                        const char **problem) {
    char *text = whole_line(files, line, problem);
    if (!text) return NULL;
    g_strdelimit(g_strstrip(text), "\t", ' ');
    text[utf8_prefix_length(text, LONGEST_LINE)] = '\0';
    return text;
}

char *source_files_indented_text(struct source_files *files, const struct source_line *line,
                                 const char **problem) {
    g_autofree char *text = whole_line(files, line, problem);
    if (!text) return NULL;
    text[utf8_prefix_length(text, LONGEST_LINE)] = '\0';
    GString *spaced = g_string_new(NULL);
    for (const char *next = g_strchomp(text); *next; next++) {
        g_string_append_c(spaced, *next == '\t' ? ' ' : *next);
        while (*next == '\t' && spaced->len % TAB_WIDTH != 0) g_string_append_c(spaced, ' ');
    }
    return g_string_free(spaced, FALSE);
}
