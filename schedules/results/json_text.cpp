#include "schedules/results/json_text.h"

#include "schedules/results/json_dump.h"

namespace retick {

std::string jsonText(const std::string& text) {
    return dump(nlohmann::json(text));
}

std::string jsonText(const std::vector<std::string>& texts) {
    return dump(nlohmann::json(texts));
}

}  // namespace retick
