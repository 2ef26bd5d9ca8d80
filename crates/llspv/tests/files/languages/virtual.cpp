// `area` calls `side`, which has the same type but another slot, so there is no recursion to warn of.
// The vtables also lead to `typeid`, `operator delete` and a pure function, none of which is imported.
// expect: 25 7 3 11 9
#include "inputs/device.h"

inline void *operator new(unsigned long, void *place) noexcept { return place; }

struct Shape {
    virtual ~Shape() {}
    virtual int side() const = 0;
    virtual int area() const { return side() * side(); }
};
struct Tagged { virtual int tag(int x) { return x; } int base = 2; };
struct Square : Shape, Tagged {
    int length = 5, &log;
    Square(int &log) : log(log) {}
    ~Square() override { log += 3; }
    int side() const override { return length; }
    int tag(int x) override { return x + length + base; }
};

struct Root { virtual long id() { return 1; } int value = 11; };
struct Left : virtual Root {};
struct Right : virtual Root { long id() override { return value; } };
struct Diamond : Left, Right {};

NOINLINE int area(const Shape &shape) { return shape.area(); }
NOINLINE int tag(Tagged *tagged) { return tagged->tag(0); }
NOINLINE void destroy(Shape *shape) { shape->~Shape(); }
NOINLINE int id(Root *root) { return root->id(); }

KERNEL void k(GLOBAL int *out) {
    int log = out[0];
    alignas(Square) char room[sizeof(Square)];
    Square *square = new (room) Square(log);
    out[0] = area(*square);
    out[1] = tag(square);
    destroy(square);
    out[2] = log;
    Diamond diamond;
    out[3] = id(&diamond);
    short (*volatile squared)(short) = [](short x) -> short { return x * x; };
    out[4] = squared(3);
}
