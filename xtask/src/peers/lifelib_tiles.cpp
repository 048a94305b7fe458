// Times lifelib's tile engine on a two-state RLE file, under the rule for which its headers were generated.
// Usage: lifelib-tiles FILE.rle GENERATIONS
// Prints the seconds spent stepping, the population and the tiles processed, for the faster tile size.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>

#include "upattern.h"

struct Timing {
    double seconds;
    int population;
    unsigned long long tiles;
};

template <typename Universe>
Timing run(std::vector<apg::bitworld> &planes, uint64_t generations) {
    Universe universe;
    universe.insertPattern(planes);
    auto start = std::chrono::steady_clock::now();
    universe.advance(0, 0, generations);
    std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return {elapsed.count(), universe.totalPopulation(), universe.tilesProcessed};
}

int main(int argc, char **argv) {
    std::ifstream file(argc == 3 ? argv[1] : "");
    if (!file) {
        std::fprintf(stderr, "usage: lifelib-tiles FILE.rle GENERATIONS\n");
        return 2;
    }
    std::string cells;
    for (std::string line; std::getline(file, line);) {
        if (line[0] != '#' && line[0] != 'x') cells += line;
    }
    std::vector<apg::bitworld> planes = apg::rle2vec(cells);
    uint64_t generations = std::stoull(argv[2]);

#ifndef __AVX512F__
    // lifelib asks the processor, whatever it was compiled for. 10 is its number for AVX2.
    apg::__best_instruction_set = std::min(apg::best_instruction_set(), 10);
#endif
    Timing best = run<apg::upattern<apg::VTile28, 28, 28>>(planes, generations);
#ifdef __AVX512F__
    // It has taller tiles for Life alone.
    if (apg::rule2int("b3s23") == 0) {
        Timing tall = run<apg::upattern<apg::VTile44, 28, 44>>(planes, generations);
        if (tall.seconds < best.seconds) best = tall;
    }
#endif
    std::printf("%.6f %d %llu\n", best.seconds, best.population, best.tiles);
}
