// Kernels in the style of SYCL's device code, for the training runs of `cargo xtask dist`.
//
// Like DPC++'s headers, they use the `__spirv_*` functions and variables, and pass a lambda's
// captures by value. So clang alone can compile them. They are never run.

#define GLOBAL __attribute__((opencl_global))
#define LOCAL __attribute__((opencl_local))
#define BUILTIN [[clang::sycl_external]]

using size_t = unsigned long;
using size3 = size_t __attribute__((ext_vector_type(3)));
using float4 = float __attribute__((ext_vector_type(4)));

extern "C" const size3 __spirv_BuiltInGlobalInvocationId, __spirv_BuiltInGlobalOffset,
    __spirv_BuiltInLocalInvocationId, __spirv_BuiltInWorkgroupId, __spirv_BuiltInWorkgroupSize;

namespace spv {
struct Scopes {
  enum Flag : unsigned { Device = 1, Workgroup, Subgroup };
};
} // namespace spv
using Scope = spv::Scopes::Flag;
constexpr Scope Device = Scope::Device, Workgroup = Scope::Workgroup;
enum Semantics { Relaxed, AcquireRelease = 0x108 };

BUILTIN void __spirv_ControlBarrier(Scope, Scope, unsigned);
BUILTIN int __spirv_AtomicIAdd(GLOBAL int *, Scope, Semantics, int);
BUILTIN int __spirv_AtomicLoad(const GLOBAL int *, Scope, Semantics);
BUILTIN int __spirv_AtomicCompareExchange(GLOBAL int *, Scope, Semantics, Semantics, int, int);
BUILTIN float __spirv_AtomicFAddEXT(GLOBAL float *, Scope, Semantics, float);
BUILTIN float __spirv_GroupFAdd(Scope, unsigned, float);
template <class T, class Index> BUILTIN T __spirv_GroupBroadcast(Scope, T, Index);
template <class T> BUILTIN T __spirv_SubgroupShuffleINTEL(T, unsigned);
BUILTIN float __spirv_Dot(float4, float4);
BUILTIN float __spirv_ocl_exp(float);
BUILTIN float __spirv_ocl_rsqrt(float);
BUILTIN int __spirv_SpecConstant(int, int);

template <class Name, class Work>
[[clang::sycl_kernel_entry_point(Name)]] void run(Work work) {
  work();
}

static size_t global_id() {
  size_t id = __spirv_BuiltInGlobalInvocationId.x - __spirv_BuiltInGlobalOffset.x;
  __builtin_assume(id < 1ul << 31);
  return id;
}

static constexpr int limits[] = {3, 5};

struct Particle {
  float4 position, velocity;
  double mass;
  bool is_fixed;
};

// With `-g`, most of what DPC++'s headers yield is classes like these, whose methods are only declared.
namespace detail {
class Handler;
#define TEN(x) x##0, x##1, x##2, x##3, x##4, x##5, x##6, x##7, x##8, x##9
enum class Mode : int { Read = 1024, Write, TEN(A), TEN(B), TEN(C), TEN(D), TEN(E), TEN(F), TEN(G) };
template <class... Parts> struct Properties {
  union { char tag; unsigned flags : 3; };
  static const bool is_empty = sizeof...(Parts) == 0;
  static constexpr long lowest = -1;
  static constexpr float scale = 0.5f;
};
size_t round_up(size_t);
template <class T, int Depth, Mode Access = Mode::Write> struct Operators : Operators<T, Depth - 1> {
  void bind(Handler &, Properties<T, Mode>, T, T, T, T, T, T, T, T, T, T, T, T, T, T, T, T);
  explicit operator bool() const &;
  using value_type = T;
  using pointer = GLOBAL value_type *;
  static constexpr int depth = Depth;
  pointer get(size_t) const;
  value_type &at(const Operators &, Scope);
  bool operator==(const Operators &) const;
  Operators &operator+=(const value_type &);
  Operators operator-(Operators &&) const;
  size_t size() const { return Depth + Operators<T, Depth - 1>::size(); }
};
template <class T> struct Operators<T, 0> {
  size_t size() const { return 0; }
};
} // namespace detail

// The standard library's headers bring in hundreds of names like this.
namespace library {
using namespace detail;
using detail::Handler, detail::Mode, detail::round_up, ::size_t, ::Particle;
} // namespace library
using namespace library;

template <class T> struct Accessor : detail::Operators<T, 100> {
  GLOBAL T *data;
  size_t offset, range;
  T &operator[](size_t index) const { return data[offset + index + this->size() - 5050]; }
};

// The types of an exported function's pointers come from its mangled name.
template <class T, int Count> struct Span { T *first; };
template <class T, int Count>
__attribute__((noinline)) T *last(Span<T, Count> *span, Span<T, Count> *, const Properties<T> *) {
  return span->first + Count - 1;
}
BUILTIN float last_of_four(Span<float, 4> *span, Span<Particle, 2> *, Span<Particle, 2> *) {
  return *last<float, 4>(span, span, nullptr);
}

__attribute__((noinline)) static void attract(Particle &self, const Particle &other) {
  float4 distance = other.position - self.position;
  self.velocity += distance * __spirv_ocl_rsqrt(__spirv_Dot(distance, distance)) * (float)other.mass;
}

void submit(Accessor<Particle> particles, Accessor<float> values, GLOBAL int *counts,
            LOCAL float *tile) {
#if IMAGE == 0
  run<class Softmax>([=] {
    float term = __spirv_ocl_exp(values[global_id()]);
    values[global_id()] = term / __spirv_GroupFAdd(Workgroup, 0, term);
  });
#elif IMAGE == 1
  run<class Move>([=] {
    Particle self = particles[global_id()];
    Properties<int> properties = {};
    self.is_fixed |= properties.flags + properties.is_empty + limits[global_id() % 2];
    for (int other = 0; other < __spirv_SpecConstant(0, 64) && !self.is_fixed; ++other)
      attract(self, particles[other]);
    particles[global_id()] = self;
  });
#elif IMAGE == 2
  run<class Sum>([=] {
    size_t own = __spirv_BuiltInLocalInvocationId.x;
    tile[own] = values[global_id()];
    for (size_t half = __spirv_BuiltInWorkgroupSize.x / 2; half > 0; half /= 2) {
      __spirv_ControlBarrier(Workgroup, Workgroup, AcquireRelease);
      if (own < half)
        tile[own] += tile[own + half];
    }
    float sum = __spirv_GroupBroadcast(Workgroup, __spirv_SubgroupShuffleINTEL(tile[0], 0), 0);
    __spirv_AtomicFAddEXT(values.data + __spirv_BuiltInWorkgroupId.y, Device, Relaxed, sum);
  });
#else
  run<class Count>([=] {
    int bins[16] = {};
    for (size_t at = global_id(); at < values.range; at += 256)
      ++bins[__builtin_elementwise_min(__builtin_ctz((unsigned)values[at] | 1 << 20), 15)];
    int seen = __spirv_AtomicLoad(counts, Device, Relaxed);
    __spirv_AtomicCompareExchange(counts, Device, Relaxed, Relaxed, bins[seen & 15], seen);
    for (int bin = 1; bin < 16; ++bin)
      __spirv_AtomicIAdd(counts + bin, Device, Relaxed, bins[bin]);
  });
#endif
}
