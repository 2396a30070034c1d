"""Whole CUDA C++ programs: their host code runs in a child process, and their calls of CUDA on a simulated device."""
