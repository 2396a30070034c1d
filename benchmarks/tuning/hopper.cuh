// Hopper's instructions, one to a function: barriers in shared memory, bulk copies, wgmma.

using Half = unsigned short;                    // only ever moved, so no header is needed
using Barrier = unsigned long long;
struct __align__(64) TensorMap { char opaque[128]; };   // a matrix and a box, made by the host

__device__ unsigned shared_address(const void* p) { return __cvta_generic_to_shared(p); }

// A barrier's phase ends when it has had its arrivals, and all the bytes that it expects.
__device__ void initialize(Barrier& barrier, int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;"
                 "fence.mbarrier_init.release.cluster;"
                 :: "r"(shared_address(&barrier)), "r"(arrivals) : "memory");
}

__device__ void arrive_expecting(Barrier& barrier, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                 :: "r"(shared_address(&barrier)), "r"(bytes) : "memory");
}

// Arrives at the barrier's twin in the cluster's block of this rank.
__device__ void arrive_in_block(Barrier& barrier, int rank) {
    asm volatile("{ .reg .b32 twin; mapa.shared::cluster.u32 twin, %0, %1;"
                 "mbarrier.arrive.shared::cluster.b64 _, [twin]; }"
                 :: "r"(shared_address(&barrier)), "r"(rank) : "memory");
}

// Waits for the end of the phase of this parity. A new barrier has just ended phase 1.
__device__ void wait(Barrier& barrier, int parity) {
    unsigned done = 0;
    while (!done)
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
                     "selp.u32 %0, 1, 0, p; }"
                     : "=r"(done) : "r"(shared_address(&barrier)), "r"(parity) : "memory");
}

__device__ void sync_cluster() {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// Starts to copy the box at (row, col), swizzled, with zeros where it overhangs.
__device__ void start_load(void* to, const TensorMap& map, int row, int col, Barrier& barrier) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];"
                 :: "r"(shared_address(to)), "l"(&map), "r"(col), "r"(row),
                    "r"(shared_address(&barrier)) : "memory");
}

// The same, into both blocks of a cluster. Each block's own barrier counts the bytes.
__device__ void start_load_for_both(void* to, const TensorMap& map, int row, int col,
                                    Barrier& barrier) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 ".multicast::cluster [%0], [%1, {%2, %3}], [%4], 3;"
                 :: "r"(shared_address(to)), "l"(&map), "r"(col), "r"(row),
                    "r"(shared_address(&barrier)) : "memory");
}

// Starts to write a box, less what overhangs.
__device__ void start_store(const TensorMap& map, int row, int col, const void* from) {
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                 "cp.async.bulk.commit_group;"
                 :: "l"(&map), "r"(col), "r"(row), "r"(shared_address(from)) : "memory");
}

// Waits until this thread's stores, but for the newest PENDING, have read their boxes.
template <int PENDING>
__device__ void wait_for_stores() {
    asm volatile("cp.async.bulk.wait_group.read %0;" :: "n"(PENDING) : "memory");
}

// Lets bulk copies see what this thread has written to shared memory.
__device__ void fence_for_stores() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

// The reverse of ldmatrix: a warp writes 16 by 16 halves, and each lane names a row of 8.
__device__ void stmatrix(void* row, const unsigned* pairs) {
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%2,%3,%4};"
                 :: "r"(shared_address(row)),
                    "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3]) : "memory");
}

__device__ unsigned pair_of(float low, float high) {
    unsigned pair;
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    return pair;
}

// How wgmma finds a factor: its address, 1,024 bytes to each 8 rows, and their swizzle.
__device__ unsigned long long describe(const Half* corner) {
    return shared_address(corner) % (1 << 18) / 16 | (1024ull / 16) << 32 | 1ull << 62;
}

#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 16), SUMS_16(i + 32), SUMS_16(i + 48)

// Four warps start a 64 by 256 product, 16 deep. It is added to `sums`, or replaces them.
__device__ void wgmma(float (&sums)[128], const Half* a, const Half* b, bool add) {
    asm volatile(
        "{ .reg .pred add; setp.ne.b32 add, %130, 0;"
        "wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {"
        "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,"
        "%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,"
        "%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,"
        "%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63,"
        "%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,"
        "%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95,"
        "%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111,"
        "%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"
        "}, %128, %129, add, 1, 1, 0, 0; }"
        : SUMS_64(0), SUMS_64(64) : "l"(describe(a)), "l"(describe(b)), "r"(int(add)) : "memory");
}

__device__ void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ void commit_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

// Naming the sums keeps the compiler from reading them before the wait.
__device__ void wait_for_products(float (&sums)[128]) {
    asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS_64(0), SUMS_64(64) :: "memory");
}
