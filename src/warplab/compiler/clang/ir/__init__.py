"""LLVM IR as clang prints it: its types, its data model, the reader, and the metadata."""
