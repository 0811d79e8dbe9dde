// Reads the counts as for any running process, adds the samples, and sends the profile.
#include "report/sampling/service.h"

#include <errno.h>
#include <unistd.h>

#include "report/base/error.h"
#include "report/live/observation.h"
#include "report/record/procfs.h"
#include "report/sampling/service_address.h"
#include "report/store/store.h"

// A reader that takes nothing for this long is given up, as samples pile up meanwhile.
enum { SEND_TIMEOUT_S = 2, MOST_CLIENTS = 16 };

struct client {
    int socket;
    struct service_request request;   // its pid is 0 until it has come
    struct observation *observation;  // NULL if no process had a record
    struct window *window;
    uint64_t since_ns;
    GHashTable *pids;  // the set of the processes that it asks about; NULL for all
};

struct service {
    struct perf_sampler *sampler;
    struct symbolizer *symbolizer;
    struct process_facts facts;
    int listener;
    GPtrArray *clients;
};

struct service *service_new(struct perf_sampler *sampler, struct symbolizer *symbolizer,
                            struct process_facts facts) {
    struct service service = {sampler, symbolizer, facts,
                              socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0),
                              g_ptr_array_new()};
    struct sockaddr_un address;
    socklen_t size = service_address(getpid(), &address);
    if (bind(service.listener, (struct sockaddr *)&address, size) == 0) {
        listen(service.listener, MOST_CLIENTS);
    }
    return g_memdup2(&service, sizeof service);
}

static void send_error(int socket, const char *message) {
    g_autofree char *text = g_strdup_printf("%c%s", SERVICE_ERROR, message);
    send(socket, text, strlen(text), MSG_NOSIGNAL | MSG_DONTWAIT);
}

static void accept_client(struct service *service) {
    int socket = service->clients->len < MOST_CLIENTS
                     ? accept4(service->listener, NULL, NULL, SOCK_CLOEXEC)
                     : -1;
    if (socket < 0) return;
    uid_t user = service_peer(socket).uid;
    if (user != 0 && user != geteuid()) {
        send_error(socket, "that process is another user's; run callprof as that user, or as root");
        close(socket);
        return;
    }
    struct timeval timeout = {.tv_sec = SEND_TIMEOUT_S};
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    g_ptr_array_add(service->clients,
                    g_memdup2(&(struct client){.socket = socket}, sizeof(struct client)));
}

static void drop_client(struct service *service, guint index) {
    struct client *client = g_ptr_array_remove_index(service->clients, index);
    if (client->window) perf_sampler_close_window(service->sampler, client->window);
    g_clear_pointer(&client->observation, observation_free);
    g_clear_pointer(&client->pids, g_hash_table_unref);
    close(client->socket);
    g_free(client);
}

// As with the other clocks, a process that has counts stands for itself alone.
static void choose_processes(struct client *client, const struct profile *counts) {
    int32_t pid = client->request.pid;
    if (pid == getpid()) return;
    if (!client->pids) client->pids = g_hash_table_new(NULL, NULL);
    if (counts && counts->processes->len && profile_process(counts, 0)->pid == pid) {
        g_hash_table_remove_all(client->pids);
    } else {
        g_autoptr(GArray) descendants = procfs_descendants(pid);
        for (guint i = 0; i < descendants->len; i++) {
            g_hash_table_add(client->pids, GINT_TO_POINTER(g_array_index(descendants, int32_t, i)));
        }
    }
    g_hash_table_add(client->pids, GINT_TO_POINTER(pid));
    for (uint32_t i = 0; counts && i < counts->processes->len; i++) {
        g_hash_table_add(client->pids, GINT_TO_POINTER(profile_process(counts, i)->pid));
    }
}

static void describe_without_counts(const struct client *client, struct profile *profile) {
    const struct process *first = profile_process(profile, 0);
    g_autofree char *ending =
        g_strconcat(first->ending, client->window ? ", and this window closed" : NULL, NULL);
    profile->run.command = first->command;
    profile->run.ending = profile_text(profile, ending);
    for (uint32_t i = 0; i < profile->processes->len; i++) {
        profile->run.wall_ns = MAX(profile->run.wall_ns, profile_process(profile, i)->wall_ns);
    }
}

static struct profile *make_profile(struct service *service, struct client *client,
                                    struct known_records records, GError **error) {
    // A record that has appeared during a window holds nothing from before it.
    if (!client->observation) {
        client->observation = observation_new(client->request.pid, service->symbolizer, NULL);
    }
    perf_sampler_catch_up(service->sampler, records);
    g_autoptr(Profile) profile =
        client->observation ? observation_read(client->observation, error) : profile_new();
    if (!profile) return NULL;
    choose_processes(client, profile);
    struct process_facts facts = service->facts;
    facts.chosen = client->pids;
    facts.since_ns = client->since_ns;
    perf_sampler_join(service->sampler, client->window, profile, &facts);
    if (profile->processes->len == 0) {
        fail(error, "process %d has had no sample yet", client->request.pid);
        return NULL;
    }
    if (!client->observation) describe_without_counts(client, profile);
    return g_steal_pointer(&profile);
}

static void send_profile(struct service *service, struct client *client,
                         struct known_records records) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile = make_profile(service, client, records, &error);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    if (!out) return;
    fputc(SERVICE_PROFILE, out);
    if (profile) store_write(out, profile, NULL, &error);
    fclose(out);
    if (error) return send_error(client->socket, error->message);
    for (ssize_t sent = 0, more = 1; (size_t)sent < size && more > 0; sent += more) {
        more = send(client->socket, bytes + sent, size - sent, MSG_NOSIGNAL);
    }
}

static void open_window(struct service *service, struct client *client) {
    choose_processes(client, NULL);
    client->observation = observation_new(client->request.pid, service->symbolizer, NULL);
    if (client->observation) observation_open_window(client->observation, &client->since_ns, NULL);
    client->window = perf_sampler_open_window(service->sampler);
    send(client->socket, &(char){SERVICE_WINDOW_OPEN}, 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

static bool stays_open(struct client *client) {
    char byte = 0;
    if (recv(client->socket, &byte, 1, MSG_DONTWAIT) >= 0 || errno != EAGAIN) return false;
    if (client->observation) return observation_update(client->observation);
    return procfs_status(client->request.pid, "Tgid") != 0;
}

// Returns whether the client is still waiting.
static bool serve(struct service *service, struct client *client, struct known_records records) {
    if (!client->request.pid) {
        struct service_request request;
        ssize_t size = recv(client->socket, &request, sizeof request, MSG_DONTWAIT);
        if (size != sizeof request || request.pid <= 0) return size < 0 && errno == EAGAIN;
        client->request = request;
        client->since_ns = record_moment_now().ns;
        if (request.wants_window) open_window(service, client);
    }
    if (client->window && stays_open(client)) return true;
    send_profile(service, client, records);
    return false;
}

void service_answer(struct service *service, struct known_records records) {
    accept_client(service);
    for (guint i = service->clients->len; i-- > 0;) {
        if (!serve(service, service->clients->pdata[i], records)) drop_client(service, i);
    }
}

void service_finish(struct service *service, struct known_records records) {
    for (guint i = service->clients->len; i-- > 0;) {
        struct client *client = service->clients->pdata[i];
        if (client->window) send_profile(service, client, records);
        drop_client(service, i);
    }
    if (service->listener >= 0) close(service->listener);
    g_ptr_array_unref(service->clients);
    g_free(service);
}
