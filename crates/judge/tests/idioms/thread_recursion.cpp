#include <cstdio>
#include <future>
#include <mutex>
#include <thread>
int deep(int n) { volatile char pad[40]; pad[0] = 1; return n ? deep(n - 1) + pad[0] : 0; }
int main() {
    std::thread([] { printf("%d\n", deep(100000)); }).join();
    std::once_flag once;
    std::call_once(once, [] { puts("once"); });
    printf("%d\n", std::async(std::launch::async, deep, 9).get());
}
