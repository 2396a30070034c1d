"""CUDA C++ as text: one lexer, and what is learned without compiling."""
