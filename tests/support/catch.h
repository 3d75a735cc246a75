// Catch2 2 and 3 behind one include.
#pragma once

#include <string>

#if RETICK_CATCH2 >= 3
#include <catch2/catch_all.hpp>
inline auto contains(const std::string& text) {
    return Catch::Matchers::ContainsSubstring(text);
}
#else
#include <catch2/catch.hpp>
inline auto contains(const std::string& text) {
    return Catch::Matchers::Contains(text);
}
#endif
