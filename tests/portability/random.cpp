// Draws from the standard library: a float, which must compile, or a DRAW in one of our types, which must not.
#include <half16/bfloat16.hpp>
#include <random>

#if !defined(DRAW)
#define DRAW std::generate_canonical<float, 8>
#endif

float draw(std::mt19937& generator) { return std::uniform_real_distribution<float>()(generator) + DRAW(generator); }
