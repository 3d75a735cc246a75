// Reads Java's object serialization strictly as data: a class is a name, and nothing of it runs.
#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace retick {

inline constexpr std::size_t kMaxJavaStreamSize = std::size_t{1} << 20;
inline constexpr std::size_t kMaxJavaNesting = 64;

/// Items may refer to each other in a circle.
struct JavaItem {
    enum class Form : std::uint8_t { Null, Primitive, String, Array, Object, Class };

    Form form = Form::Null;
    /// The content of a string, the bytes of a primitive, or else the name of the class.
    std::string_view text{};
    std::vector<std::pair<std::string_view, const JavaItem*>> fields{};
    /// Those of an array, or the objects that a class such as a list has written itself.
    std::vector<const JavaItem*> elements{};

    /// A Null if there is none.
    const JavaItem& field(std::string_view name) const;
};

/// The items point into the bytes.
class JavaStream {
public:
    /// Throws Error, which names `file` and the byte.
    JavaStream(const std::string& file, std::string_view bytes);

    const JavaItem& root() const { return *root_; }

private:
    std::deque<JavaItem> items_;
    const JavaItem* root_;
};

}  // namespace retick
