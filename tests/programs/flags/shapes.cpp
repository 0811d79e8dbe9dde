// Tiny functions with every awkward kind of C++ name, called often from one stage.
#include <cstdio>
#include <vector>

static volatile long total;

namespace geo {
template <typename Value, typename Index>
struct Grid {
    Value cell(Index index) const { return index; }
};

struct Point {
    int x;
    ~Point() { total = total + 1; }
    int operator[](int index) const { return x + index; }
    int operator,(int other) const { return other; }
};

template <typename Value>
Value twice(Value value) {
    return value + value;
}

int größe(int value) {
    return value;
}
}  // namespace geo

namespace {
int hidden(int value) {
    return value;
}
}  // namespace

static void stage() {
    std::vector<int> values(1);
    geo::Grid<long, int> grid;
    for (int i = 0; i < 100000; i++) {
        geo::Point point{i};
        total = grid.cell(i) + point[1] + (point, 2) + geo::twice(i) + geo::größe(i) + hidden(i) +
                values[0];
    }
}

int main() {
    stage();
    std::printf("%ld\n", total);
}
