// C++20 coroutines of several kinds, each of which calls `leaf` once for each of ten resumptions.
#include <coroutine>

struct Job {
    struct promise_type {
        Job get_return_object() {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<promise_type> handle;
};

#define OWN_FRAME __attribute__((noinline))

OWN_FRAME void leaf() {
    __asm__ volatile("");
}

#define BODY                            \
    for (int i = 0; i < rounds; i++) {  \
        leaf();                         \
        co_await std::suspend_always{}; \
    }

OWN_FRAME Job plain(int rounds) {
    BODY
}

namespace net {
struct Server {
    OWN_FRAME Job serve(int rounds) { BODY }
};
}  // namespace net

template <typename Count>
OWN_FRAME Job generic(Count rounds){BODY}

OWN_FRAME static Job local(int rounds){BODY}

OWN_FRAME void drain(Job job) {
    for (int i = 0; i < 10; i++) job.handle.resume();
    job.handle.destroy();
}

int main() {
    net::Server server;
    drain(plain(10));
    drain(server.serve(10));
    drain(generic(10L));
    drain(local(10));
}
