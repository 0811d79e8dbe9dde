// Makes and ends processes, and finds out their command lines.
#include "report/sampling/processes.h"

#include "report/base/shell_word.h"

enum { LONGEST_COMMAND = 2048 };

struct running_process *running_process_new(int32_t pid, uint64_t start_ns, const char *name,
                                            const struct running_process *parent) {
    struct running_process *process = g_new0(struct running_process, 1);
    process->image = g_atomic_rc_box_new0(struct image);
    process->image->pid = pid;
    process->image->start_ns = start_ns;
    process->map = parent ? g_array_copy(parent->map) : code_map_new();
    if (parent) process->image->command = g_strdup(parent->image->command);
    g_strlcpy(process->name, name, sizeof process->name);
    return process;
}

void running_process_end(struct running_process *process, uint64_t end_ns, bool was_replaced) {
    process->image->was_replaced = was_replaced;
    process->image->end_ns = end_ns;
    image_release(process->image);
    g_array_unref(process->map);
    g_free(process);
}

static char *read_about(int32_t pid, const char *file, size_t *size) {
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, file);
    char *text = NULL;
    g_file_get_contents(path, &text, size, NULL);
    return text;
}

// Events come late, so the process may have ended or become another program. Its name must do then.
static char *read_command(const struct running_process *process) {
    size_t size = 0;
    g_autofree char *text = read_about(process->image->pid, "cmdline", &size);
    g_autofree char *name = read_about(process->image->pid, "comm", NULL);
    if (!size || !name || !g_str_equal(g_strchomp(name), process->name)) {
        return shell_word(process->name);
    }
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (size_t at = 0; at < MIN(size, LONGEST_COMMAND); at += strlen(text + at) + 1) {
        g_ptr_array_add(words, text + at);
    }
    text[MIN(size, LONGEST_COMMAND)] = '\0';
    return shell_words((char **)words->pdata);
}

struct image *running_process_image(struct running_process *process) {
    if (!process->image->command) process->image->command = read_command(process);
    return g_atomic_rc_box_acquire(process->image);
}
