#include "traces/vcd/vcd.h"

namespace retick {
namespace {

bool isOctal(char byte) {
    return byte >= '0' && byte <= '7';
}

}  // namespace

void appendVcdWord(std::string& out, std::string_view text) {
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte > ' ' && byte < 0x7f && byte != '\\' && byte != '$') {
            out += letter;
            continue;
        }
        out += '\\';
        for (const int shift : {6, 3, 0}) {
            out += static_cast<char>('0' + (byte >> shift & 7));
        }
    }
}

std::string unescapeVcdWord(std::string_view word) {
    constexpr std::string_view kLetters = "abfnrtv";
    constexpr std::string_view kControls = "\a\b\f\n\r\t\v";
    std::string text;
    for (std::size_t at = 0; at < word.size(); ++at) {
        const std::string_view rest = word.substr(at + 1);
        if (word[at] != '\\' || rest.empty()) {
            text += word[at];
        } else if (rest.size() >= 3 && isOctal(rest[0]) && isOctal(rest[1]) && isOctal(rest[2])) {
            text +=
                static_cast<char>((rest[0] - '0') << 6 | (rest[1] - '0') << 3 | (rest[2] - '0'));
            at += 3;
        } else {
            const std::size_t control = kLetters.find(rest[0]);
            text += control == std::string_view::npos ? rest[0] : kControls[control];
            ++at;
        }
    }
    return text;
}

}  // namespace retick
