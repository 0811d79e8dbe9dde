// C++ functions of each kind. A comment on the line that defines one gives its expected name.
// clang-format off
using Size = decltype(sizeof 0);
using Callback = int (*)(int);

namespace geo {
int area(int side) { return side * side; }  // is geo::area
int area(int width, int height) { return width * height; }  // is geo::area
}

namespace {
int unseen(int value) { return value + 1; }  // is (anonymous namespace)::unseen
}

template <class T> struct Box {
    Box() {}  // is Box::Box
    ~Box() {}  // is Box::~Box
    bool operator<(const Box &) const { return false; }  // is Box::operator<
    template <class U> int operator<<(U) { return 1; }  // is Box::operator<<
    template <class U> int operator>(U) { return 2; }  // is Box::operator>
    int operator<=>(int) const { return 3; }  // is Box::operator<=>
    int operator()(int) && { return 4; }  // is Box::operator()
    int operator[](int) { return 5; }  // is Box::operator[]
    Box *operator->() { return this; }  // is Box::operator->
    explicit operator Box<char> *() { return nullptr; }  // is Box::operator Box*
    explicit operator Callback() { return nullptr; }  // is Box::operator int (*)(int)
    static void *operator new[](Size) noexcept { return nullptr; }  // is Box::operator new[]
    int value = 0;
};

int operator""_km(unsigned long long count) { return count; }  // is operator"" _km
template <class T> int (*chooser(T))(int) { return nullptr; }  // is chooser
template <class T> auto below(T a) -> decltype(a < 1) { return a < 1; }  // is below
[[gnu::abi_tag("v2")]] int tagged() { return 6; }  // is tagged

template <class T> auto host(T value) -> decltype(value >> 1) {  // is host
    struct Local {
        static int run() { return 7; }  // is host::Local::run
    };
    auto add = [](auto more) { return more + 1; };  // is host::{lambda#1}::operator()
    return Local::run() + add(value);
}

int main() {  // is main
    auto square = [](int value) { return value * value; };  // is main::{lambda#1}::operator()
    Box<Box<int>> box;
    Box<int> small;
    (void)small;
    int sum = geo::area(1) + geo::area(1, 2) + unseen(1) + (box < box) + (box << 1) + (box > 1);
    sum += (box <=> 1) + static_cast<decltype(box) &&>(box)(1) + box[1] + box->value;
    sum += !static_cast<Box<char> *>(box) + !static_cast<Callback>(box) + !box.operator new[](1);
    return sum + 2_km + !chooser('c') + below(1) + tagged() + host(1) + square(sum) == 0;
}
