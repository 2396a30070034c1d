"""Clang, to LLVM IR, to our program: the compiler for browsers, and for machines without NVRTC."""
