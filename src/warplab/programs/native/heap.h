// Remembers the sizes of what malloc and new gave out, so that a copy can be held against its host buffer.
#pragma once
#include <stddef.h>
#include <stdint.h>

extern "C" {
void* __libc_malloc(size_t);
void* __libc_calloc(size_t, size_t);
void* __libc_realloc(void*, size_t);
void __libc_free(void*);
}

namespace warplab {

struct Block {
    uint64_t start, size;
};

// Where two blocks want one entry, the older is forgotten, and its copies go unchecked.
constexpr int ENTRY_BITS = 12;
static Block blocks[1 << ENTRY_BITS];
static bool blocks_in_use;

struct BlocksLock {
    BlocksLock() {
        while (__atomic_test_and_set(&blocks_in_use, __ATOMIC_ACQUIRE)) {}
    }
    ~BlocksLock() { __atomic_clear(&blocks_in_use, __ATOMIC_RELEASE); }
};

static Block& entry_for(void* start) { return blocks[(uint64_t)start * 0x9E3779B97F4A7C15 >> (64 - ENTRY_BITS)]; }

static void* remember(void* start, size_t size) {
    BlocksLock lock;
    if (start) entry_for(start) = {(uint64_t)start, size};
    return start;
}

static void* forget(void* start) {
    BlocksLock lock;
    if (entry_for(start).start == (uint64_t)start) entry_for(start) = {};
    return start;
}

static Block block_around(uint64_t address) {
    BlocksLock lock;
    for (const Block& block : blocks) {
        if (address - block.start < block.size) return block;
    }
    return {};
}

}  // namespace warplab

extern "C" {
void* malloc(size_t size) noexcept { return warplab::remember(__libc_malloc(size), size); }
void* calloc(size_t count, size_t size) noexcept { return warplab::remember(__libc_calloc(count, size), count * size); }
void* realloc(void* old, size_t size) noexcept { return warplab::remember(__libc_realloc(warplab::forget(old), size), size); }
void free(void* start) noexcept { __libc_free(warplab::forget(start)); }
}
