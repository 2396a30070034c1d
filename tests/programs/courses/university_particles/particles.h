#pragma once
#include <vector>

struct Particle {
    float position, speed;
};

void advance(std::vector<Particle>& particles, int steps);
int count_moving_right(const std::vector<Particle>& particles);
