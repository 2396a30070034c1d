// Read after the options' macros, which may define NDEBUG.
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assertfail(#__VA_ARGS__, "kernel.cu", __LINE__, "", 1))
#endif
