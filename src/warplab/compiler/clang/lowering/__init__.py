"""IR to PTX text, which the parser reads as it reads NVRTC's. It is for the simulator, not for an assembler."""
