// In the style of the OLCF homework: structures that hold pointers, copied deeply.
#include <cstdio>
#include <vector>

struct Node {
    char mark;
    double value;
    Node *next;
};
struct Rows {
    int count;
    int **rows;
};

__host__ __device__ double total(const Node *node) { return node ? node->value + total(node->next) : 0; }
__global__ void walk(const Node *head, double *out) { *out = total(head); }
__global__ void diagonal(Rows table, int *out) { out[threadIdx.x] = table.rows[threadIdx.x][threadIdx.x] * table.count; }

int main() {
    std::vector<void *> owned;
    auto upload = [&](const void *from, size_t bytes) {
        cudaMalloc(&owned.emplace_back(), bytes);
        cudaMemcpy(owned.back(), from, bytes, cudaMemcpyHostToDevice);
        return owned.back();
    };
    Node *head = nullptr;
    for (int i = 1; i <= 5; ++i) {
        Node node = {'n', 1.0 / i, head};
        head = (Node *)upload(&node, sizeof node);
    }
    double sum = 0, *d_sum = (double *)upload(&sum, sizeof sum);
    walk<<<1, 1>>>(head, d_sum);
    cudaMemcpy(&sum, d_sum, sizeof sum, cudaMemcpyDeviceToHost);

    const int n = 150;
    std::vector<int *> rows;
    std::vector<int> row(n);
    for (int r = 0; r < n; ++r) {
        row[r] = r;
        rows.push_back((int *)upload(row.data(), n * sizeof(int)));
    }
    int *out = (int *)upload(row.data(), n * sizeof(int));
    diagonal<<<1, n>>>({n, (int **)upload(rows.data(), n * sizeof(int *))}, out);
    cudaMemcpy(row.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost);
    printf("%.15f %d %d\n", sum, row[1], row[n - 1]);
    for (void *each : owned) cudaFree(each);
}
