// Builds the Settings tree from nlohmann/json's events, which come without positions. So the text
// is handed over through an iterator that tells how far the parser has read.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "components/settings_node.h"

namespace retick {
namespace {

using Node = Settings::Node;
using Json = nlohmann::json;

constexpr std::size_t kMaxNesting = 64;

struct WatchedIterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char* at;
    const char** reached;

    reference operator*() const { return *at; }
    WatchedIterator& operator++() {
        *reached = ++at;
        return *this;
    }
    bool operator==(const WatchedIterator& other) const { return at == other.at; }
};

class TreeBuilder : public nlohmann::json_sax<Json> {
public:
    TreeBuilder(const SourceText& source, Node& root) : source_(source), root_(root) {}

    void build() {
        const std::string& text = source_.text;
        reached_ = text.data();
        Json::sax_parse(WatchedIterator{text.data(), &reached_},
                        WatchedIterator{text.data() + text.size(), &reached_}, this,
                        Json::input_format_t::json, true, true);
    }

    bool null() override { return scalar({}); }
    bool boolean(bool value) override { return scalar(Value::boolean(value)); }
    bool number_integer(number_integer_t value) override { return scalar(Value::integer(value)); }
    bool number_unsigned(number_unsigned_t value) override {
        return scalar(Value::unsignedInteger(value));
    }
    bool number_float(number_float_t value, const string_t& text) override {
        return scalar(Value::fromDigits(text).value_or(Value::real(value)));
    }
    bool string(string_t& value) override { return scalar(Value::string(std::move(value))); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Node::Form::Object); }
    bool start_array(std::size_t /*size*/) override { return open(Node::Form::List); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        keySpan_ = token();
        if (!open_.back().keys.insert(name).second) {
            throw Error(source_.at(keySpan_.offset, keySpan_.length,
                                   fmt::format("the key '{}' is given twice", name)));
        }
        key_ = std::move(name);
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const Json::exception& error) override {
        std::string reason = error.what();
        const std::size_t dash = reason.find(" - ");
        reason.erase(0, dash != std::string::npos ? dash + 3 : reason.find("] ") + 2);
        throw Error(source_.at(position - 1, 1,
                               "not valid JSON: " + reason.substr(0, reason.find("; last read"))));
    }

private:
    struct Open {
        Node* node;
        std::set<std::string> keys{};
    };

    /// The token just read: it starts behind the last one's separators and comments.
    Node::Span token(bool isNumber = false) {
        const std::string& text = source_.text;
        std::size_t start = text.find_first_not_of(" \t\r\n,:", consumed_);
        while (text[start] == '/') {
            const std::size_t end = text[start + 1] == '*' ? text.find("*/", start + 2) + 2
                                                           : text.find_first_of("\r\n", start);
            start = text.find_first_not_of(" \t\r\n,:", end);
        }
        // The parser has to read past a number to find its end.
        consumed_ = isNumber
                        ? std::min(text.find_first_not_of("+-.0123456789eE", start), text.size())
                        : reached_ - text.data();
        return {start, consumed_ - start};
    }

    Node& add(Node::Form form, bool isNumber) {
        Node& node = open_.empty() ? root_ : open_.back().node->children.emplace_back();
        node = {.source = &source_,
                .form = form,
                .key = std::exchange(key_, {}),
                .span = token(isNumber),
                .keySpan = std::exchange(keySpan_, {})};
        for (; placed_ < node.span.offset; ++placed_) {
            place_ = source_.text[placed_] == '\n' ? Place{place_.line + 1, 1}
                                                   : Place{place_.line, place_.column + 1};
        }
        node.place = place_;
        return node;
    }

    bool scalar(Value value) {
        Node& node = add(Node::Form::Scalar, isInteger(value.kind()) || isReal(value.kind()));
        node.scalar = std::move(value);
        return true;
    }

    bool open(Node::Form form) {
        Node& node = add(form, false);
        if (open_.size() == kMaxNesting) {
            throw Error(source_.at(node.span.offset, 1,
                                   fmt::format("nested deeper than the limit of {}", kMaxNesting)));
        }
        open_.push_back({&node});
        return true;
    }

    bool close() {
        token();
        open_.pop_back();
        return true;
    }

    const SourceText& source_;
    Node& root_;
    const char* reached_ = nullptr;
    std::size_t consumed_ = 0;
    /// The offset of the last node, and its place.
    std::size_t placed_ = 0;
    Place place_{1, 1};
    std::vector<Open> open_;
    std::string key_;
    Node::Span keySpan_;
};

}  // namespace

Settings Settings::parse(SourceText source) {
    struct Document {
        SourceText source;
        Node root;
    };
    const auto document = std::make_shared<Document>(Document{std::move(source), {}});
    TreeBuilder(document->source, document->root).build();
    Settings settings;
    settings.node_ = {document, &document->root};
    return settings;
}

}  // namespace retick
