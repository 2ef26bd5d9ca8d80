// Virtual calls that really recurse, one of them through a pointer to a member.
// warning: may call itself
// expect: 23 120 20
#include "inputs/device.h"

struct Node { virtual int value() const = 0; };
struct Number : Node {
    int number;
    Number(int number) : number(number) {}
    int value() const override { return number; }
};
template <bool IS_SUM> struct Binary : Node {
    const Node &left, &right;
    Binary(const Node &left, const Node &right) : left(left), right(right) {}
    int value() const override {
        return IS_SUM ? left.value() + right.value() : left.value() * right.value();
    }
};

NOINLINE int evaluate(const Node &node) { return node.value(); }

KERNEL void k(GLOBAL int *out) {
    Number three(3 + out[0]), four(4), five(5);
    Binary<false> twenty(four, five);
    Binary<true> six(three, three);
    out[0] = evaluate(Binary<true>(three, twenty));
    out[1] = evaluate(Binary<false>(six, twenty));
    int (Node::*volatile member)() const = &Node::value;
    out[2] = (twenty.*member)();
}
