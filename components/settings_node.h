// The tree behind Settings.
#pragma once

#include "components/settings.h"
#include "core/type.h"

namespace retick {

struct Settings::Node {
    enum class Form : std::uint8_t { Scalar, List, Object };
    struct Span {
        std::size_t offset = 0;
        std::size_t length = 0;
    };

    const SourceText* source = nullptr;
    Form form = Form::Scalar;
    /// Absent for `null`.
    Value scalar{};
    std::vector<Node> children{};
    std::string key{};
    Span span{};
    Span keySpan{};
    Place place{};
};

}  // namespace retick
