#include "components/native/c_text.h"

#include <fmt/format.h>

#include "core/diagnostic.h"

namespace retick {
namespace fs = std::filesystem;

std::string cString(std::string_view text) {
    std::string literal = "\"";
    for (const unsigned char byte : text) {
        const bool isPlain = byte >= ' ' && byte != '"' && byte != '\\' && byte != '?';
        literal +=
            isPlain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\{:03o}", byte);
    }
    return literal + '"';
}

std::string includeLine(const fs::path& file) {
    const std::string& name = file.native();
    if (name.find_first_of("\"\r\n") == std::string::npos) {
        return fmt::format("#include \"{}\"\n", name);
    }
    if (name.find_first_of(">\r\n") == std::string::npos) {
        return fmt::format("#include <{}>\n", name);
    }
    throw Error(fmt::format("C cannot include a file named '{}'", name), "rename it");
}

std::string recordFunction(std::string_view name, const std::vector<std::string>& statements) {
    constexpr std::size_t kLongest = 32;
    const auto define = [](std::string_view head, const std::string& body) {
        return fmt::format(
            "static {}(const unsigned char* retick_in, unsigned char* retick_out) {{\n"
            "    (void)retick_in, (void)retick_out;\n{}}}\n",
            head, body);
    };
    std::string parts;
    std::string body;
    std::string calls;
    for (std::size_t index = 0; index < statements.size(); ++index) {
        if (index > 0 && index % kLongest == 0) {
            parts +=
                define(fmt::format("__attribute__((__noinline__)) void {}_{}", name, index), body);
            calls += fmt::format("    {}_{}(retick_in, retick_out);\n", name, index);
            body.clear();
        }
        body += statements[index] + '\n';
    }
    return parts + define(fmt::format("void {}", name), calls + body);
}

}  // namespace retick
