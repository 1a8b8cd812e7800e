// Reads the operands from the file that the argument names. Then, for each line of standard input,
// times one pass of that operation of QD over them, and writes the nanoseconds for one.

// The library's source is part of this file, so that its root is inlined too.
#include <dd_real.cpp>

#include <chrono>
#include <fstream>
#include <vector>

struct Operands {
    dd_real left, right;
};

template <class Operation>
[[gnu::flatten, gnu::noinline]] static double pass(const std::vector<Operands> &all, Operation operation) {
    const auto start = std::chrono::steady_clock::now();
    for (const auto &[left, right] : all) {
        const dd_real result = operation(left, right);
        // The result is stored, as Rust's `black_box` stores it.
        asm volatile("" : : "r"(&result) : "memory");
    }
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    return time.count() / all.size();
}

int main(int, char **argv) {
    std::vector<Operands> all;
    std::ifstream file(argv[1], std::ios::binary);
    for (Operands next; file.read(reinterpret_cast<char *>(&next), sizeof next);) {
        all.push_back(next);
    }
    for (std::string name; std::cin >> name;) {
        const double time = name == "add"   ? pass(all, [](auto &a, auto &b) { return a + b; })
                            : name == "mul" ? pass(all, [](auto &a, auto &b) { return a * b; })
                            : name == "div" ? pass(all, [](auto &a, auto &b) { return a / b; })
                                            : pass(all, [](auto &a, auto &) { return sqrt(a); });
        std::cout << time << std::endl;
    }
}
