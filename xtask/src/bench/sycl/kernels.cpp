// Ten everyday SYCL kernels. The benchmark only compiles them, and never runs the program.

#include <sycl/sycl.hpp>

constexpr size_t SIDE = 64, COUNT = SIDE * SIDE, TILE = 8, GROUP = 64, BINS = 32;

void saxpy(sycl::queue &queue, float scale, const float *x, float *y) {
    queue.parallel_for(COUNT, [=](sycl::id<1> i) { y[i] += scale * x[i]; });
}

void dot_product(sycl::queue &queue, const float *x, const float *y, float *total) {
    queue.parallel_for(sycl::nd_range<1>(COUNT, GROUP), [=](sycl::nd_item<1> item) {
        size_t i = item.get_global_id(0);
        float part = sycl::reduce_over_group(item.get_group(), x[i] * y[i], sycl::plus<>());
        if (item.get_group().leader())
            sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>(*total) += part;
    });
}

void prefix_sums(sycl::queue &queue, int *values) {
    queue.parallel_for(sycl::nd_range<1>(COUNT, GROUP), [=](sycl::nd_item<1> item) {
        int &value = values[item.get_global_id(0)];
        value = sycl::exclusive_scan_over_group(item.get_group(), value, sycl::plus<>());
    });
}

void differences(sycl::queue &queue, int *values) {
    queue.parallel_for(sycl::nd_range<1>(COUNT, GROUP), [=](sycl::nd_item<1> item) {
        sycl::sub_group lanes = item.get_sub_group();
        int &value = values[item.get_global_id(0)];
        int before = sycl::shift_group_right(lanes, value);
        value -= lanes.leader() ? 0 : before;
    });
}

void histogram(sycl::queue &queue, const int *values, int *counts) {
    using Counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;
    queue.submit([&](sycl::handler &handler) {
        sycl::local_accessor<int> bins(BINS, handler);
        handler.parallel_for(sycl::nd_range<1>(COUNT, GROUP), [=](sycl::nd_item<1> item) {
            size_t own = item.get_local_id(0);
            if (own < BINS) bins[own] = 0;
            sycl::group_barrier(item.get_group());
            Counter(bins[unsigned(values[item.get_global_id(0)]) % BINS]).fetch_add(1);
            sycl::group_barrier(item.get_group());
            if (own < BINS) Counter(counts[own]).fetch_add(bins[own]);
        });
    });
}

void square_matrix(sycl::queue &queue, sycl::buffer<float, 2> &from, sycl::buffer<float, 2> &to) {
    queue.submit([&](sycl::handler &handler) {
        sycl::accessor in(from, handler, sycl::read_only);
        sycl::accessor out(to, handler, sycl::write_only);
        sycl::local_accessor<float, 2> left({TILE, TILE}, handler), right({TILE, TILE}, handler);
        handler.parallel_for(sycl::nd_range<2>({SIDE, SIDE}, {TILE, TILE}), [=](sycl::nd_item<2> item) {
            size_t row = item.get_global_id(0), column = item.get_global_id(1);
            size_t y = item.get_local_id(0), x = item.get_local_id(1);
            float sum = 0;
            for (size_t start = 0; start < SIDE; start += TILE) {
                left[y][x] = in[row][start + x];
                right[y][x] = in[start + y][column];
                sycl::group_barrier(item.get_group());
                for (size_t k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
                sycl::group_barrier(item.get_group());
            }
            out[row][column] = sum;
        });
    });
}

void diffuse(sycl::queue &queue, sycl::buffer<float, 2> &from, sycl::buffer<float, 2> &to) {
    queue.submit([&](sycl::handler &handler) {
        sycl::accessor in(from, handler, sycl::read_only);
        sycl::accessor out(to, handler, sycl::write_only);
        handler.parallel_for(sycl::range<2>(SIDE - 2, SIDE - 2), [=](sycl::id<2> at) {
            size_t y = at[0] + 1, x = at[1] + 1;
            out[y][x] = 0.2f * (in[y][x] + in[y - 1][x] + in[y + 1][x] + in[y][x - 1] + in[y][x + 1]);
        });
    });
}

void attract(sycl::queue &queue, const sycl::float4 *bodies, sycl::float4 *pulls) {
    queue.parallel_for(COUNT, [=](sycl::id<1> i) {
        sycl::float3 pull(0.0f), own = bodies[i].swizzle<0, 1, 2>();
        for (size_t other = 0; other < COUNT; other++) {
            sycl::float3 gap = sycl::float3(bodies[other].swizzle<0, 1, 2>()) - own;
            float nearness = sycl::rsqrt(sycl::dot(gap, gap) + 0.01f);
            pull += gap * (bodies[other].w() * nearness * nearness * nearness);
        }
        pulls[i] = sycl::float4(pull, 0.0f);
    });
}

void price_options(sycl::queue &queue, const float *spots, float *prices) {
    queue.parallel_for(COUNT, [=](sycl::id<1> i) {
        auto normal = [](float x) { return 0.5f * sycl::erfc(-x * 0.70710678f); };
        float years = 0.25f + i[0] % 8, spread = 0.3f * sycl::sqrt(years);
        float high = (sycl::log(spots[i] / 100) + 0.065f * years) / spread;
        prices[i] = spots[i] * normal(high) - 100 * sycl::exp(-0.02f * years) * normal(high - spread);
    });
}

void mandelbrot(sycl::queue &queue, int *rounds) {
    queue.parallel_for(sycl::range<2>(SIDE, SIDE), [=](sycl::item<2> item) {
        sycl::float2 c(3.0f * item[1] / SIDE - 2, 2.0f * item[0] / SIDE - 1), z(0.0f);
        int round = 0;
        for (; round < 256 && sycl::dot(z, z) < 4; round++)
            z = sycl::float2(z.x() * z.x() - z.y() * z.y(), 2 * z.x() * z.y()) + c;
        rounds[item.get_linear_id()] = round;
    });
}

int main() {}
