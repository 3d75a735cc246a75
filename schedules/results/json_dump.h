// How every report turns the JSON library's values into text.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace retick {

/// On one line. Bytes that are not UTF-8 become the replacement character.
template <typename Json>
std::string dump(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace retick
