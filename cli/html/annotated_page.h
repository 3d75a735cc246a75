// A page of figures and of source files with notes below their lines.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace retick {

struct Figure {
    std::string label;
    std::string value;
};

struct LineNote {
    std::uint32_t line = 0;
    bool isGood = false;
    /// With no text, it only marks the line. What follows a line break is shown as code.
    std::string text{};
};

struct AnnotatedFile {
    /// Read as the page is made. If that fails, the notes stand alone.
    std::string path;
    std::string summary{};
    std::vector<LineNote> notes{};
};

/// All arguments are plain text.
std::string annotatedPage(const std::string& title, const std::vector<Figure>& figures,
                          const std::vector<AnnotatedFile>& files);

}  // namespace retick
