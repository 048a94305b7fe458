// Runs lifelib's HashLife or StreamLife on a macrocell file under Life, in one jump, and prints the population.
// Usage: lifelib-hashlife FILE.mc EXPONENT MEGABYTES hashlife|streamlife

#include <cstdio>
#include <string>

#include "pattern2.h"
#include "streamlife.h"

template <typename Tree> static void run(char **argv) {
    Tree tree(std::stoull(argv[3]));
    apg::pattern start(&tree, std::string(argv[1]));
    apg::pattern end = start.advance("b3s23", 1ull << std::stoull(argv[2]));
    // It counts modulo a number of 32 bits, which the benchmark's populations are below.
    std::printf("%u\n", end.popcount(4294967291u));
    std::fflush(stdout);
    std::_Exit(0);
}

int main(int argc, char **argv) {
    if (argc != 5) {
        std::fprintf(stderr, "usage: lifelib-hashlife FILE.mc EXPONENT MEGABYTES hashlife|streamlife\n");
        return 2;
    }
    if (std::string(argv[4]) == "streamlife") {
        run<apg::streamtree<uint32_t, 1>>(argv);
    }
    run<apg::lifetree<uint32_t, 1>>(argv);
}
