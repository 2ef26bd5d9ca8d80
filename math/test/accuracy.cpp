// Compares each function of the math library with a more precise reference from the C library.
//
//     accuracy COUNT [FUNCTION...]
//
// It prints the rows of the table in docs/math.md, and fails if an error is above its bound.
// xtask/src/math/accuracy.rs links it with the committed IR.

#include <future>
#include <map>
#include <set>

#include "measure.h"

namespace {

struct Run {
    long count;
    // The functions to measure, or none for all.
    std::set<std::string> chosen;
    // Each function's cells of the table, for one type.
    std::map<std::string, std::string> rows;
    bool has_failed = false;

    template <class T, class Reference> void check(const Function &function, Reference exact) {
        if (!chosen.empty() && !chosen.contains(function.name)) {
            return;
        }
        auto worst = measure<T>(function, +exact, count);
        for (size_t i = 0; i < worst.size(); i++) {
            auto [error, it] = worst[i];
            // The only division in rsqrt is its last step, so its error adds to the result's.
            bool is_excused = function.name == "rsqrt" && TARGETS[i].is_inexact;
            if (error > function.bound + (is_excused ? 2 : 0)) {
                has_failed = true;
                std::fprintf(stderr,
                             "%s for %zu bits, %s: %.2f ulp at x = %a, y = %a, z = %a, n = %d\n",
                             function.name.c_str(), 8 * sizeof(T), TARGETS[i].name, error,
                             double(it.x), double(it.y), double(it.z), it.n);
            }
        }
        std::string &row = rows[function.name];
        auto add_cell = [&](double ulp, const char *format) {
            std::array<char, 32> cell{};
            std::snprintf(cell.data(), cell.size(), function.bound == 0 ? " %g |" : format, ulp);
            row += cell.data();
        };
        if (sizeof(T) == 4) {
            add_cell(function.bound, " %g |");
        }
        add_cell(worst[0].error, " %.2f |");
        add_cell(worst[1].error, " %.2f |");
        if (sizeof(T) == 4) {
            add_cell(std::max(worst[2].error, worst[3].error), " %.2f |");
        }
    }
};

// The bounds are those of OpenCL's full profile, which has none for lgamma.
template <class T> Run check_all(Run run) {
    using R = Precise<T>;
    using reference::PI;
    auto check = [&](const char *name, double bound, Domain domain, auto exact) {
        run.check<T>({name, bound, domain}, exact);
    };
    // Returns the arguments that take an exponential from underflow to overflow.
    auto exponents = [](double base) {
        double largest = std::numeric_limits<T>::max_exponent / std::log2(base);
        return Domain{-1.2 * largest, 1.05 * largest};
    };
    Domain unit = {-1, 1};
    Domain small = {-4, 4};
    Domain positive = {0, 4};
    Domain large = {-100, 100};
    Domain gamma = sizeof(T) == 4 ? Domain{-45, 36} : Domain{-190, 172};

    check("acos", 4, unit, [](R x) { return std::acos(x); });
    check("acosh", 4, {1, 4}, [](R x) { return std::acosh(x); });
    check("acospi", 5, unit, [](R x) { return std::acos(x) / PI<R>; });
    check("asin", 4, unit, [](R x) { return std::asin(x); });
    check("asinh", 4, small, [](R x) { return std::asinh(x); });
    check("asinpi", 5, unit, [](R x) { return std::asin(x) / PI<R>; });
    check("atan", 5, small, [](R x) { return std::atan(x); });
    check("atan2", 6, small, [](R y, R x) { return std::atan2(y, x); });
    check("atan2pi", 6, small, [](R y, R x) { return std::atan2(y, x) / PI<R>; });
    check("atanh", 5, unit, [](R x) { return std::atanh(x); });
    check("atanpi", 5, small, [](R x) { return std::atan(x) / PI<R>; });
    check("cbrt", 2, large, [](R x) { return std::cbrt(x); });
    check("cos", 4, large, [](R x) { return std::cos(x); });
    check("cosh", 4, exponents(M_E), [](R x) { return std::cosh(x); });
    check("cospi", 4, small, reference::cospi<R>);
    check("erf", 16, small, [](R x) { return std::erf(x); });
    check("erfc", 16, {-2, sizeof(T) == 4 ? 11.0 : 28.0}, [](R x) { return std::erfc(x); });
    check("exp", 3, exponents(M_E), [](R x) { return std::exp(x); });
    check("exp10", 3, exponents(10), [](R x) { return std::pow(R(10), x); });
    check("exp2", 3, exponents(2), [](R x) { return std::exp2(x); });
    check("expm1", 3, exponents(M_E), [](R x) { return std::expm1(x); });
    check("divide", 0, small, [](R x, R y) { return R(T(x) / T(y)); });
    check("fma", 0, small, [](R x, R y, R z) { return R(std::fma(T(x), T(y), T(z))); });
    check("fmod", 0, large, [](R x, R y) { return std::fmod(x, y); });
    check("fract", 0, small, reference::fract<T, R>);
    check("frexp", 0, large, reference::frexp<R>);
    check("hypot", 4, small, [](R x, R y) { return std::hypot(x, y); });
    check("ilogb", 0, large, reference::ilogb<R>);
    check("ldexp", 0, small, [](R x, int n) { return std::ldexp(x, n); });
    check("lgamma", 16, {-20, 20}, [](R x) { return std::lgamma(x); });
    check("lgamma_r", 16, gamma, reference::lgamma_r<R>);
    check("log", 3, positive, [](R x) { return std::log(x); });
    check("log10", 3, positive, [](R x) { return std::log10(x); });
    check("log1p", 2, {-1, 2}, [](R x) { return std::log1p(x); });
    check("log2", 3, positive, [](R x) { return std::log2(x); });
    check("logb", 0, large, [](R x) { return std::logb(x); });
    check("modf", 0, small, reference::modf<R>);
    check("nextafter", 0, small, [](R x, R y) { return R(std::nextafter(T(x), T(y))); });
    check("pow", 16, positive, [](R x, R y) { return std::pow(x, y); });
    check("pown", 16, small, [](R x, int n) { return std::pow(x, R(n)); });
    check("powr", 16, positive, reference::powr<R>);
    check("remainder", 0, large, [](R x, R y) { return std::remainder(x, y); });
    check("remquo", 0, large, reference::remquo<R>);
    check("rootn", 16, large, reference::rootn<R>);
    check("round", 0, large, [](R x) { return std::round(x); });
    check("rsqrt", 2, positive, [](R x) { return 1 / std::sqrt(x); });
    check("sin", 4, large, [](R x) { return std::sin(x); });
    check("sincos", 4, {-7000, 7000}, [](R x) { return std::array{std::sin(x), std::cos(x)}; });
    check("sinh", 4, exponents(M_E), [](R x) { return std::sinh(x); });
    check("sinpi", 4, small, reference::sinpi<R>);
    check("sqrt", 0, positive, [](R x) { return R(std::sqrt(T(x))); });
    check("tan", 5, large, [](R x) { return std::tan(x); });
    check("tanh", 5, small, [](R x) { return std::tanh(x); });
    check("tanpi", 6, small, reference::tanpi<R>);
    check("tgamma", 16, gamma, [](R x) { return std::tgamma(x); });
    return run;
}

} // namespace

int main(int argc, char **argv) try {
    std::vector<std::string> arguments(argv, argv + argc);
    long count = std::stol(arguments.at(1));
    Run run = {count, {arguments.begin() + 2, arguments.end()}, {}};
    auto pending = std::async(std::launch::async, check_all<float>, run);
    Run doubles = check_all<double>(run);
    Run floats = pending.get();
    for (const auto &[name, cells] : floats.rows) {
        std::printf("| `%s` |%s%s\n", name.c_str(), cells.c_str(), doubles.rows[name].c_str());
        run.chosen.erase(name);
    }
    if (!run.chosen.empty()) {
        throw std::runtime_error("there is no function " + *run.chosen.begin());
    }
    return floats.has_failed || doubles.has_failed ? 1 : 0;
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
