// All that a kernel can use of this header is in the prelude.
