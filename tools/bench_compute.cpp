// Times the matrix product beside CLBlast's, and the reduction beside a buffer copy, and prints the seconds as JSON.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <numeric>
#include <random>

#include <fmt/format.h>

#include "compute/matmul.hpp"
#include "compute/reduction.hpp"
#include "core/stopwatch.hpp"
#include "device/opencl.hpp"
#include "ibl/error.hpp"

// After device/opencl.hpp, which picks the version of OpenCL.
#include <clblast_c.h>

namespace ibl {
namespace {

using Work = std::function<void()>;

/// The shortest time of each, until the device is done. They take turns, so that a busy machine slows all alike.
std::vector<double> best_seconds(const std::vector<Work>& rivals) {
    constexpr int rounds = 21;
    std::vector<double> best(rivals.size(), INFINITY);
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < rivals.size(); ++i) {
            const Stopwatch watch;
            rivals[i]();
            best[i] = std::min(best[i], watch.seconds());
        }
    }
    return best;
}

/// Small whole numbers, whose products add up exactly in any order.
std::vector<float> random_matrix(std::size_t size) {
    std::mt19937 random(size);
    std::vector<float> values(size);
    std::ranges::generate(values, [&] { return static_cast<float>(random() % 5) - 2; });
    return values;
}

/// CLBlast's SGEMM, with a queue and buffers of its own on the same device.
class PeerProduct {
public:
    PeerProduct(const DeviceInfo& info, std::vector<float>& a, std::vector<float>& b, MatmulShape shape)
        : shape_(shape),
          context_(opencl::all_devices().at(info.index)),
          queue_(context_),
          a_(queue_, a.begin(), a.end(), true),
          b_(queue_, b.begin(), b.end(), true),
          c_(context_, CL_MEM_READ_WRITE, shape.m * shape.n * sizeof(float)) {
        opencl::check(queue_.enqueueFillBuffer(c_, 0.0F, 0, shape.m * shape.n * sizeof(float)), "clearing a buffer");
    }

    void run() {
        const auto [m, k, n] = shape_;
        opencl::check(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, m, n, k, 1, a_(), 0,
                                   k, b_(), 0, n, 0, c_(), 0, n, &queue_(), nullptr),
                      "queueing CLBlast's product");
        opencl::check(queue_.finish(), "running CLBlast's product");
    }

    std::vector<float> result() const {
        std::vector<float> c(shape_.m * shape_.n);
        opencl::check(queue_.enqueueReadBuffer(c_, CL_TRUE, 0, c.size() * sizeof(float), c.data()), "reading a buffer");
        return c;
    }

private:
    MatmulShape shape_;
    cl::Context context_;
    cl::CommandQueue queue_;
    cl::Buffer a_;
    cl::Buffer b_;
    cl::Buffer c_;
};

std::string time_product(Device& device, MatmulShape shape) {
    std::vector<float> a = random_matrix(shape.m * shape.k);
    std::vector<float> b = random_matrix(shape.k * shape.n);
    std::vector<float> c(shape.m * shape.n);
    const Memory a_there = device.upload(a);
    const Memory b_there = device.upload(b);
    const Memory c_there = device.upload(c);
    PeerProduct peer(device.info(), a, b, shape);
    const auto ours = [&] {
        multiply(device, a_there, b_there, c_there, shape);
        device.finish();
    };
    const std::vector<double> seconds = best_seconds({ours, [&] { peer.run(); }});
    device.download(c_there, c);
    if (c != peer.result()) throw DeviceError("the product differs from CLBlast's");
    return fmt::format(R"({{"m": {}, "k": {}, "n": {}, "seconds": {:.4g}, "clblast_seconds": {:.4g}}})", shape.m,
                       shape.k, shape.n, seconds[0], seconds[1]);
}

std::string time_reduction(Device& device, std::size_t count) {
    const std::vector<float> values = random_matrix(count);
    const Memory from = device.upload(values);
    const Memory to = device.allocate(from.bytes());
    Reduction found;
    const auto copy = [&] {
        device.copy(from, to);
        device.finish();
    };
    const std::vector<double> seconds = best_seconds({[&] { found = reduce(device, {}, count, from, from); }, copy});
    if (found.sum != std::accumulate(values.begin(), values.end(), 0.0)) throw DeviceError("the sum is wrong");
    return fmt::format(R"({{"bytes": {}, "seconds": {:.4g}, "copy_seconds": {:.4g}}})", from.bytes(), seconds[0],
                       seconds[1]);
}

void run(std::string_view spec) {
    Device device(spec);
    std::string name = device.info().name;
    std::erase_if(name, [](char letter) { return letter == '"' || letter == '\\' || letter < ' '; });
    // Far more than any cache holds.
    const std::size_t many = std::min<std::size_t>(1 << 30, device.info().largest_buffer_bytes / 2) / sizeof(float);
    fmt::print("{{\"device\": \"{}\",\n \"products\": [{},\n  {},\n  {}],\n \"reductions\": [{},\n  {}]}}\n", name,
               time_product(device, {1024, 1024, 1024}), time_product(device, {1'000'000, 4, 4}),
               time_product(device, {9, 500'000, 3}), time_reduction(device, many), time_reduction(device, 1024));
}

}  // namespace
}  // namespace ibl

int main(int argc, char** argv) {
    if (argc != 1 && (argc != 3 || std::string_view(argv[1]) != "--device")) {
        std::fputs("usage: bench-compute [--device SPEC]\n", stderr);
        return 2;
    }
    try {
        ibl::run(argc == 3 ? argv[2] : "");
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bench-compute: %s\n", error.what());
        return 3;
    }
    return 0;
}
