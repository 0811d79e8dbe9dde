// The other end of service.c.
#include "report/sampling/inquiry.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "report/base/error.h"
#include "report/model/merge.h"
#include "report/record/procfs.h"
#include "report/sampling/service_address.h"
#include "report/store/store.h"

// A launcher answers within milliseconds, unless it has been stopped, as by Ctrl-Z.
enum { ANSWER_TIMEOUT_S = 30 };

struct inquiry {
    GArray *sockets;  // int
};

static void close_socket(void *socket) {
    close(*(int *)socket);
}

// Anyone can listen under any name, so the pid at the other end is checked.
static bool ask(struct inquiry *inquiry, int32_t launcher, struct service_request request) {
    struct sockaddr_un address;
    socklen_t size = service_address(launcher, &address);
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0) return false;
    struct timeval timeout = {.tv_sec = ANSWER_TIMEOUT_S};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    if (connect(connection, (struct sockaddr *)&address, size) != 0 ||
        service_peer(connection).pid != launcher) {
        close(connection);
        return false;
    }
    send(connection, &request, sizeof request, MSG_NOSIGNAL);
    g_array_append_val(inquiry->sockets, connection);
    return true;
}

struct inquiry *inquiry_new(int32_t pid, bool wants_window) {
    g_autoptr(Inquiry) inquiry = g_new(struct inquiry, 1);
    inquiry->sockets = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_set_clear_func(inquiry->sockets, close_socket);
    int32_t process = procfs_status(pid, "Tgid");  // `top -H` shows the ids of threads
    for (int32_t above = process; above > 0; above = procfs_status(above, "PPid")) {
        if (ask(inquiry, above, (struct service_request){process, wants_window})) {
            return g_steal_pointer(&inquiry);
        }
    }
    g_autoptr(GArray) descendants = procfs_descendants(process ? process : pid);
    for (guint i = 0; i < descendants->len; i++) {
        int32_t below = g_array_index(descendants, int32_t, i);
        ask(inquiry, below, (struct service_request){below, wants_window});
    }
    return inquiry->sockets->len ? g_steal_pointer(&inquiry) : NULL;
}

void inquiry_free(struct inquiry *inquiry) {
    g_array_unref(inquiry->sockets);
    g_free(inquiry);
}

static GString *read_rest(int socket) {
    GString *bytes = g_string_new(NULL);
    char buffer[1 << 16];
    for (ssize_t size; (size = recv(socket, buffer, sizeof buffer, 0)) > 0;) {
        g_string_append_len(bytes, buffer, size);
    }
    return bytes;
}

static bool expect(int socket, char wanted, GError **error) {
    char kind = 0;
    ssize_t size = recv(socket, &kind, 1, 0);
    if (kind == wanted) return true;
    if (kind != SERVICE_ERROR) {
        return fail(
            error, "the `callprof run --fast` that holds the samples %s",
            size < 0 && errno == EAGAIN ? "does not answer; has it been stopped?" : "has ended");
    }
    g_autoptr(GString) message = read_rest(socket);
    return fail(error, "%s", message->str);
}

bool inquiry_await_window(struct inquiry *inquiry, GError **error) {
    for (guint i = 0; i < inquiry->sockets->len; i++) {
        if (!expect(g_array_index(inquiry->sockets, int, i), SERVICE_WINDOW_OPEN, error))
            return false;
    }
    return true;
}

bool inquiry_is_open(const struct inquiry *inquiry) {
    for (guint i = 0; i < inquiry->sockets->len; i++) {
        struct pollfd source = {g_array_index(inquiry->sockets, int, i), POLLIN, 0};
        if (poll(&source, 1, 0) != 0) return false;
    }
    return true;
}

static struct profile *receive_profile(int socket, GError **error) {
    if (!expect(socket, SERVICE_PROFILE, error)) return NULL;
    g_autoptr(GString) bytes = read_rest(socket);
    g_autofree char *path = NULL;
    int descriptor = g_file_open_tmp("callprof-XXXXXX.db", &path, error);
    if (descriptor < 0) return NULL;
    close(descriptor);
    bool is_saved = g_file_set_contents_full(path, bytes->str, (gssize)bytes->len,
                                             G_FILE_SET_CONTENTS_NONE, 0600, error);
    struct profile *profile = is_saved ? store_read(path, ALL_PATHS, error) : NULL;
    unlink(path);
    return profile;
}

struct profile *inquiry_read(struct inquiry *inquiry, GError **error) {
    const GArray *sockets = inquiry->sockets;
    for (guint i = 0; i < sockets->len; i++) shutdown(g_array_index(sockets, int, i), SHUT_WR);
    g_autoptr(Profile) sum = receive_profile(g_array_index(sockets, int, 0), error);
    for (guint i = 1; sum && i < sockets->len; i++) {
        g_autoptr(Profile) part = receive_profile(g_array_index(sockets, int, i), error);
        if (!part) return NULL;
        uint64_t wall_ns = MAX(sum->run.wall_ns, part->run.wall_ns);  // they run side by side
        profile_merge(sum, part);
        sum->run.wall_ns = wall_ns;
    }
    return g_steal_pointer(&sum);
}
