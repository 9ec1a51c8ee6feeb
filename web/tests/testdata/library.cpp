// The parts of the C++ library that lean most on the C headers.
#include <cmath>
#include <fstream>
#include <iostream>
#include <random>
#include <thread>

static_assert(sizeof(std::size_t) == 8 && SIZE_MAX == std::numeric_limits<std::size_t>::max());

void greet() { std::cout.put('!'); }
