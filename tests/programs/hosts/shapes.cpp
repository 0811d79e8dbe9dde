// Overloads, an operator and a template.
namespace geo {

struct Point {
    int x;
    Point operator+(Point other) const { return {x + other.x}; }
};

int area(int width, int height) {
    return width * height;
}

double area(double side) {
    return side * side;
}

template <typename Number>
Number twice(Number value) {
    return value + value;
}

}  // namespace geo

int main() {
    geo::Point sum = geo::Point{geo::area(1, 2)} + geo::Point{geo::area(3, 4)};
    return geo::twice(sum.x) + geo::twice(geo::area(1.0)) != 30;
}
