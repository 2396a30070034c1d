// Each case is run by its name, and repaired by a second argument. The line marked with its name gets its finding.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "mistakes.cuh"

struct Pair {
    float *first, *second;
};

__managed__ int counter = 5;
__device__ float table[64];

__global__ void twice(float* x) { x[threadIdx.x] *= 2; }  // never_filled
__global__ void count() { counter += 1; }
__global__ void greet() { printf("hello\n"); }
__global__ void add(Pair pair) { pair.first[threadIdx.x] += pair.second[threadIdx.x]; }
__global__ void positive(const float* x) { assert(x[0] > 0); }  // failed_assert
__global__ void spin(volatile float* x) { while (x[0] == 0) {} }  // endless
__global__ void reverse(float* x) {
    extern __shared__ float tile[];
    tile[threadIdx.x] = x[threadIdx.x];  // no_shared_size
    __syncthreads();
    x[threadIdx.x] = tile[63 - threadIdx.x];
}

#define CASE(name) if (chosen == #name)

int main(int argc, char** argv) {
    const std::string chosen = argv[1];
    const bool ok = argc > 2;
    const size_t bytes = 64 * sizeof(float);
    std::vector<float> host(64, 1);
    float *device, *other, *pinned, *managed;
    cudaStream_t one, two;
    cudaMalloc(&device, bytes), cudaMallocHost(&pinned, bytes), cudaMallocManaged(&managed, 1 << 16);
    cudaMalloc(&other, bytes);
    cudaMemcpy(device, host.data(), bytes, cudaMemcpyHostToDevice);
    cudaStreamCreate(&one), cudaStreamCreateWithFlags(&two, cudaStreamNonBlocking);

    CASE(host_pointer) twice<<<1, 64>>>(ok ? pinned : host.data());  // host_pointer
    CASE(host_pointer_in_struct) add<<<1, 64>>>({device, ok ? managed : host.data()});  // host_pointer_in_struct
    CASE(variable_as_pointer) {
        float* address = table;
        if (ok) cudaGetSymbolAddress((void**)&address, table);
        twice<<<1, 64>>>(address);  // variable_as_pointer
    }
    CASE(device_pointer) (ok ? managed : device)[3] = 1;  // device_pointer
    CASE(late_device_pointer) {
        float* many[200];
        for (float*& each : many) cudaMalloc(&each, 4);
        if (!ok) printf("%g\n", *many[199]);  // late_device_pointer
        for (float* each : many) cudaFree(each);
    }
    CASE(short_host_buffer) {
        float* small = (float*)malloc(ok ? bytes : 64);
        cudaMemcpy(small, device, bytes, cudaMemcpyDeviceToHost);  // short_host_buffer
    }
    CASE(short_static_array) {
        static float few[63];
        cudaMemcpy(few, device, ok ? sizeof few : bytes, cudaMemcpyDeviceToHost);  // short_static_array
    }
    CASE(short_local_array) fetch(device, ok ? 16 : bytes);
    CASE(sum_in_another_stream) {
        total<<<1, 64, 0, one>>>(device);
        if (ok) total<<<1, 64, 0, two>>>(device), cudaStreamSynchronize(one);
        cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, two);  // sum_in_another_stream
    }
    CASE(launch_after_free) {
        float* brief;
        cudaMalloc(&brief, bytes), cudaMemset(brief, 0, bytes);
        if (!ok) cudaFree(brief);
        twice<<<1, 64>>>(brief);  // launch_after_free
        if (ok) cudaFree(brief);
    }
    CASE(read_after_free) {
        float* brief;
        cudaMallocManaged(&brief, bytes);
        if (!ok) cudaFree(brief);
        printf("%g\n", brief[0]);  // read_after_free
        cudaFree(brief);
    }
    CASE(plain_free) {
        float* brief;
        cudaMalloc(&brief, bytes);
        ok ? (void)cudaFree(brief) : free(brief);  // plain_free
    }
    CASE(no_ampersand) {
        float* brief = nullptr;
        cudaMalloc(ok ? (void**)&brief : (void**)brief, bytes);  // no_ampersand
        cudaFree(brief);
    }
    CASE(leak) {
        float* brief;
        cudaMalloc(&brief, bytes);  // leak
        if (ok) cudaFree(brief);
    }
    CASE(unchecked_launch) {
        twice<<<1, 2048>>>(device);  // unchecked_launch
        if (ok && cudaGetLastError() != cudaSuccess) twice<<<1, 64>>>(device);
        cudaGetLastError();
    }
    CASE(checked_launch_gives_up) {
        twice<<<ok ? 1 : 0, 64>>>(device);  // checked_launch_gives_up
        if (cudaGetLastError() != cudaSuccess) exit(1);
    }
    CASE(unchecked_call) {
        if (!ok) cudaSetDevice(3);  // unchecked_call
        if (cudaSetDevice(3) == cudaSuccess) return 1;
    }
    CASE(two_streams) {
        twice<<<1, 32, 0, one>>>(device);
        twice<<<1, 32, 0, two>>>(device + (ok ? 32 : 16));  // two_streams
    }
    CASE(non_blocking_stream) {
        twice<<<1, 64, 0, ok ? one : two>>>(device);
        cudaMemcpy(host.data(), device, bytes, cudaMemcpyDeviceToHost);  // non_blocking_stream
    }
    CASE(freed_in_another_stream) {
        float* brief;
        cudaMallocAsync(&brief, bytes, one), cudaMemsetAsync(brief, 0, bytes, one);
        cudaFreeAsync(brief, ok ? one : two);  // freed_in_another_stream
    }
    CASE(destroyed_stream) {
        if (!ok) cudaStreamDestroy(one);
        twice<<<1, 64, 0, one>>>(device);  // destroyed_stream
    }
    CASE(managed_too_early) {
        twice<<<1, 64>>>(managed);
        printf("%g\n", managed[ok ? 64 : 63]);  // managed_too_early
    }
    CASE(variable_too_early) {
        count<<<1, 1>>>();
        if (ok) cudaDeviceSynchronize();
        printf("%d\n", counter);  // variable_too_early
    }
    CASE(refilled_too_early) {
        cudaMemcpyAsync(device, pinned, bytes, cudaMemcpyHostToDevice, one);
        printf("%g\n", pinned[0]);
        if (ok) cudaStreamSynchronize(one);
        pinned[0] = 2;  // refilled_too_early
    }
    CASE(lost_output) {
        greet<<<1, 1>>>();  // lost_output
        if (!ok) _Exit(cudaPeekAtLastError());
    }
    CASE(never_filled) twice<<<1, 64>>>(ok ? device : other);
    CASE(no_shared_size) reverse<<<1, 64, ok ? bytes : 0>>>(device);
    CASE(in_a_header) shift<<<1, ok ? 63 : 64>>>(device);
    CASE(failed_assert) positive<<<1, 1>>>(ok ? device : pinned);
    CASE(endless) spin<<<1, 1>>>(ok ? device : pinned);
    CASE(null_on_host) *(ok ? pinned : (float*)nullptr) = 1;  // null_on_host
    CASE(host_assert) assert(ok);  // host_assert
    CASE(textures) ok || cudaMallocArray(nullptr, nullptr, 1);  // textures

    CASE(many_launches) for (int i = 0; i < 30; ++i) twice<<<1, 64, 0, one>>>(device), cudaStreamSynchronize(one);
    CASE(times) {
        cudaEvent_t event;
        cudaEventCreate(&event), cudaEventRecord(event), cudaEventSynchronize(event);
        cudaEventElapsedTime(&host[0], event, event);
        printf("<b>%g\n", host[0]);
    }
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(device), cudaFree(other), cudaFree(managed), cudaFreeHost(pinned);
}
