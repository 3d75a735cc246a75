#include "schedules/results/json_text.h"

#include <nlohmann/json.hpp>

namespace retick {
namespace {

std::string dump(const nlohmann::json& json) {
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string jsonText(const std::string& text) {
    return dump(text);
}

std::string jsonText(const std::vector<std::string>& texts) {
    return dump(texts);
}

}  // namespace retick
