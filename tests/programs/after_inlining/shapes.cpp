// A call through a second base class, which takes a thunk, and an exception through two frames.
struct Named {
    virtual ~Named() = default;
    int letters = 6;
};

struct Sided {
    virtual ~Sided() = default;
    virtual int sides(bool refuse) const = 0;
};

[[gnu::noinline]] static void give_up(bool really) {
    if (really) throw 4;
}

struct Square : Named, Sided {
    [[gnu::noinline]] int sides(bool refuse) const override {
        give_up(refuse);
        return letters - 2;
    }
};

[[gnu::noinline]] static int ask(const Sided *shape, bool refuse) {
    __asm__ volatile("" : "+r"(shape), "+r"(refuse));
    try {
        return shape->sides(refuse);
    } catch (int sides) {
        return sides;
    }
}

int main() {
    Square square;
    return ask(&square, false) + ask(&square, true) + ask(&square, false) != 12;
}
