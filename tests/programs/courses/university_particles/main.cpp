// In the style of a university assignment: the driver is plain C++, and the kernels are in other files.
#include <cstdio>
#include <string>

#include "particles.h"

int main(int argc, char** argv) {
    std::vector<Particle> particles(argc > 1 ? std::stoi(argv[1]) : 10);
    for (size_t i = 0; i < particles.size(); ++i) particles[i] = {0.25f * i, 1.0f - i % 3};
    advance(particles, 5);
    std::printf("%zu particles, the last at %g, %d moving right\n", particles.size(), particles.back().position,
                count_moving_right(particles));
}
