// Derives the seeds of <random>'s engines (clocks and random_device) from rand(), so that runs are reproducible. It
// is linked only into games that name an engine, since others read clocks only for the time.
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <random>

namespace {

// Returns a strictly increasing time, so that a busy-wait on the clock terminates.
long long advance_clock() {
    static long long now = 0;
    return now += 1 + std::rand() % 100003;
}

} // namespace

extern "C" __attribute__((weak)) time_t time(time_t *output) {
    const time_t now = static_cast<time_t>(advance_clock());
    if (output) *output = now;
    return now;
}

std::chrono::system_clock::time_point std::chrono::system_clock::now() noexcept {
    return time_point(duration(advance_clock()));
}

#ifdef __GLIBCXX__
std::random_device::result_type std::random_device::_M_getval() {
    return static_cast<result_type>(std::rand()) * 65537U + static_cast<result_type>(std::rand());
}
#else
std::random_device::result_type std::random_device::operator()() {
    return static_cast<result_type>(std::rand()) * 65537U + static_cast<result_type>(std::rand());
}
#endif
