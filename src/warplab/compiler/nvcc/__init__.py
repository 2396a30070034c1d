"""nvcc, for whole programs: their host code becomes object files, and their kernels modules for the simulator."""
