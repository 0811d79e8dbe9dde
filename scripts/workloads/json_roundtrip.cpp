// A real C++ program, heavy with templates: nlohmann/json writes and reads text and CBOR.
// Usage: json_roundtrip [REPEATS]
#include <cstdio>
#include <nlohmann/json.hpp>
#include <string>

#include "workload.h"

namespace {

using Json = nlohmann::json;

constexpr int ORDER_COUNT = 30000;
constexpr int ROUND_TRIPS = 3;

Json make_orders() {
    Json orders = Json::array();
    uint32_t state = 7;
    for (int number = 0; number < ORDER_COUNT; number++) {
        const uint32_t random = next_random(&state);
        orders.push_back({{"no", number},
                          {"code", "c" + std::to_string(random)},
                          {"cost", (random % 1000) / 4.0},
                          {"bins", {4, 5, 6}}});
    }
    return orders;
}

}  // namespace

int main(int argc, char **argv) {
    const Json orders = make_orders();
    size_t orders_read = 0;
    for (long left = ROUND_TRIPS * argument_or(argc, argv, 1, 1); left > 0; left--) {
        orders_read += Json::parse(orders.dump()).size();
        orders_read += Json::from_cbor(Json::to_cbor(orders)).size();
    }
    std::printf("%zu\n", orders_read);
}
