// The grammar is that of the Java Object Serialization Specification, section 6.4. Proxy classes,
// enumerations, long strings, arrays of primitives and externalizable classes are refused, since
// KIEM writes none.
#include "schedules/kieler/java_stream.h"

#include <fmt/format.h>

#include <unordered_map>

#include "core/diagnostic.h"

namespace retick {
namespace {

using Form = JavaItem::Form;

constexpr std::uint8_t kNull = 0x70;
constexpr std::uint8_t kReference = 0x71;
constexpr std::uint8_t kClass = 0x72;
constexpr std::uint8_t kObject = 0x73;
constexpr std::uint8_t kString = 0x74;
constexpr std::uint8_t kArray = 0x75;
constexpr std::uint8_t kBlockData = 0x77;
constexpr std::uint8_t kEndOfBlock = 0x78;
constexpr std::size_t kFirstHandle = 0x7e0000;
constexpr std::uint8_t kWritesItself = 1;
constexpr std::uint8_t kSerializable = 2;

const JavaItem kNullItem;

class JavaParser {
public:
    JavaParser(const std::string& file, std::string_view bytes, std::deque<JavaItem>& items)
        : file_(file), bytes_(bytes), items_(items) {}

    const JavaItem* parse() {
        if (!bytes_.starts_with(std::string_view("\xAC\xED\x00\x05", 4))) {
            throw error("this is no Java serialization");
        }
        take(4);
        const JavaItem* root = readItem(0);
        if (at_ != bytes_.size()) {
            throw error("more follows the end of the data");
        }
        return root;
    }

private:
    struct Class {
        bool writesItself = false;
        /// The name of each field, and its size if it is a primitive.
        std::vector<std::pair<std::string_view, std::size_t>> fields{};
        const Class* parent = nullptr;
        std::size_t depth = 0;
    };

    Error error(const std::string& message) const {
        return Error({.message = fmt::format("{} (at byte {})", message, at_), .file = file_});
    }
    std::string_view take(std::size_t size) {
        if (size > bytes_.size() - at_) {
            throw error("the file ends too early");
        }
        at_ += size;
        return bytes_.substr(at_ - size, size);
    }
    std::size_t takeNumber(std::size_t size) {
        std::size_t number = 0;
        for (const char byte : take(size)) {
            number = number << 8 | static_cast<unsigned char>(byte);
        }
        return number;
    }
    std::string_view takeText() { return take(takeNumber(2)); }
    JavaItem& addHandle(Form form, std::string_view text) {
        handles_.push_back(&items_.emplace_back(JavaItem{form, text}));
        return items_.back();
    }

    const JavaItem* readItem(std::size_t depth);
    const JavaItem* readClass(std::size_t depth);
    const Class& classOf(const JavaItem* item) const;
    void readFields(JavaItem& object, const Class& type, std::size_t depth);
    std::vector<const JavaItem*> readBlock(std::size_t depth);

    const std::string& file_;
    std::string_view bytes_;
    std::size_t at_ = 0;
    std::deque<JavaItem>& items_;
    std::vector<const JavaItem*> handles_;
    /// Only those that are complete, so no class descends from itself.
    std::unordered_map<const JavaItem*, Class> classes_;
};

const JavaItem* JavaParser::readItem(std::size_t depth) {
    if (depth > kMaxJavaNesting) {
        throw error(fmt::format("objects are nested deeper than the limit of {}", kMaxJavaNesting));
    }
    const std::size_t tag = takeNumber(1);
    switch (tag) {
        case kNull:
            return &kNullItem;
        case kReference: {
            const std::size_t handle = takeNumber(4) - kFirstHandle;
            if (handle >= handles_.size()) {
                throw error("a reference leads nowhere");
            }
            return handles_[handle];
        }
        case kString:
            return &addHandle(Form::String, takeText());
        case kClass:
            return readClass(depth + 1);
        case kObject: {
            const JavaItem* type = readItem(depth + 1);
            JavaItem& object = addHandle(Form::Object, type->text);
            readFields(object, classOf(type), depth + 1);
            return &object;
        }
        case kArray: {
            JavaItem& array = addHandle(Form::Array, readItem(depth + 1)->text);
            if (!array.text.starts_with("[L")) {
                throw error("expected an array of objects");
            }
            for (std::size_t count = takeNumber(4); count > 0; --count) {
                array.elements.push_back(readItem(depth + 1));
            }
            return &array;
        }
        default:
            --at_;
            throw error(fmt::format("a KIEM schedule has no record of the kind {:#04x} here", tag));
    }
}

const JavaParser::Class& JavaParser::classOf(const JavaItem* item) const {
    const auto found = classes_.find(item);
    if (found == classes_.end()) {
        throw error("expected the description of a class");
    }
    return found->second;
}

const JavaItem* JavaParser::readClass(std::size_t depth) {
    const JavaItem& item = addHandle(Form::Class, takeText());
    take(sizeof(std::uint64_t));
    const std::size_t flags = takeNumber(1);
    if ((flags & ~std::size_t{kWritesItself}) != kSerializable) {
        throw error("only the code of this class could read its objects");
    }
    Class type{(flags & kWritesItself) != 0};
    for (std::size_t count = takeNumber(2); count > 0; --count) {
        constexpr std::string_view kLetters = "L[BZCSFIDJ";
        constexpr std::size_t kSizes[] = {0, 0, 1, 1, 2, 2, 4, 4, 8, 8};
        const std::size_t letter = kLetters.find(take(1));
        if (letter == std::string_view::npos) {
            throw error("a field has no known type");
        }
        type.fields.emplace_back(takeText(), kSizes[letter]);
        if (kSizes[letter] == 0 && readItem(depth)->form != Form::String) {
            throw error("expected the name of a field's class");
        }
    }
    readBlock(depth);
    if (const JavaItem* parent = readItem(depth); parent != &kNullItem) {
        type.parent = &classOf(parent);
        type.depth = type.parent->depth + 1;
    }
    if (type.depth > kMaxJavaNesting) {
        throw error(
            fmt::format("a class has more ancestors than the limit of {}", kMaxJavaNesting));
    }
    classes_.emplace(&item, std::move(type));
    return &item;
}

void JavaParser::readFields(JavaItem& object, const Class& type, std::size_t depth) {
    if (type.parent != nullptr) {
        readFields(object, *type.parent, depth + 1);
    }
    for (const auto& [name, size] : type.fields) {
        const JavaItem* value = size == 0
                                    ? readItem(depth)
                                    : &items_.emplace_back(JavaItem{Form::Primitive, take(size)});
        object.fields.emplace_back(name, value);
    }
    if (type.writesItself) {
        object.elements = readBlock(depth);
    }
}

/// The objects up to the end of the block. Plain data between them is passed over.
std::vector<const JavaItem*> JavaParser::readBlock(std::size_t depth) {
    std::vector<const JavaItem*> objects;
    for (std::size_t tag = 0; (tag = takeNumber(1)) != kEndOfBlock;) {
        if (tag == kBlockData) {
            take(takeNumber(1));
        } else {
            --at_;
            objects.push_back(readItem(depth));
        }
    }
    return objects;
}

}  // namespace

const JavaItem& JavaItem::field(std::string_view name) const {
    for (const auto& [own, value] : fields) {
        if (own == name) {
            return *value;
        }
    }
    return kNullItem;
}

JavaStream::JavaStream(const std::string& file, std::string_view bytes)
    : root_(JavaParser(file, bytes, items_).parse()) {}

}  // namespace retick
