// How `callprof report --pid` reaches the `callprof run --fast` that holds a process's samples.
//
// The launcher listens on a Unix socket that is named after its pid and has no file. It is sent a
// struct service_request. For a window, it answers SERVICE_WINDOW_OPEN, and waits until the other
// side stops writing or the process ends. Then it sends SERVICE_PROFILE and a profile.db, or
// SERVICE_ERROR and a message, and hangs up.
#ifndef CALLPROF_SERVICE_ADDRESS_H
#define CALLPROF_SERVICE_ADDRESS_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

struct service_request {
    int32_t pid;
    uint32_t wants_window;
};

enum { SERVICE_WINDOW_OPEN = 'W', SERVICE_PROFILE = 'P', SERVICE_ERROR = 'E' };

// Returns its length.
static inline socklen_t service_address(int32_t launcher, struct sockaddr_un *address) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    int length =
        snprintf(address->sun_path + 1, sizeof address->sun_path - 1, "callprof-%d", launcher);
    return offsetof(struct sockaddr_un, sun_path) + 1 + length;
}

// Who is at the other end. The pid is 0 if that is unknown.
static inline struct ucred service_peer(int socket) {
    struct ucred peer = {.uid = (uid_t)-1};
    socklen_t size = sizeof peer;
    getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size);
    return peer;
}

#endif
