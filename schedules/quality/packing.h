// Joins saved states into one string, and takes them apart again.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace retick::quality {

inline void pack(std::string& packed, std::string_view part) {
    const auto size = static_cast<std::uint32_t>(part.size());
    packed.append(reinterpret_cast<const char*>(&size), sizeof size).append(part);
}

/// Takes the first part off the front.
inline std::string_view unpack(std::string_view& packed) {
    std::uint32_t size = 0;
    std::memcpy(&size, packed.data(), sizeof size);
    const std::string_view part = packed.substr(sizeof size, size);
    packed.remove_prefix(sizeof size + size);
    return part;
}

}  // namespace retick::quality
