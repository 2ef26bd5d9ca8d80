// One small kernel that needs DPC++'s device libraries: for <cmath>, for <complex>, and for Intel's
// own math functions.

#include <cmath>
#include <complex>
#include <sycl/ext/intel/math.hpp>
#include <sycl/sycl.hpp>

void transform(sycl::queue &queue, std::complex<float> *waves, double *levels, sycl::nd_range<1> all) {
  queue.parallel_for(all, [=](sycl::nd_item<1> item) {
    size_t i = item.get_global_id(0);
    std::complex<float> wave = std::exp(waves[i]) * waves[i];
    waves[i] = wave / std::sqrt(wave);
    levels[i] = std::log1p(std::abs(wave)) + std::erf(levels[i]) + sycl::ext::intel::math::cdfnorm(levels[i]);
  });
}
