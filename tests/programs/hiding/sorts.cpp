// Sorts with the standard library in two sections, and once on a thread that the library starts.
#include <callprof.h>

#include <algorithm>
#include <cstdio>
#include <thread>
#include <vector>

static thread_local unsigned long comparisons;

static bool is_less(int left, int right) {
    comparisons++;
    return left < right;
}

static void sort_numbers(int count) {
    std::vector<int> numbers;
    for (int i = 0; i < count; i++) numbers.push_back(i * 7919 % count);
    std::sort(numbers.begin(), numbers.end(), is_less);
}

static void sort_few() {
    sort_numbers(50);
}

int main() {
    callprof_section_begin("small");
    sort_few();
    callprof_section_end();
    callprof_section_begin("large");
    sort_numbers(500);
    callprof_section_end();
    std::thread(sort_few).join();
    std::printf("%lu\n", comparisons);
}
