#include "components/verilog/syntax_tree.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <cctype>
#include <pugixml.hpp>

#include "core/diagnostic.h"

namespace retick::verilog {
namespace {

/// Each `else if` is two levels of JSON.
constexpr std::size_t kMaxDepth = 16384;

using Renaming = std::pair<std::string_view, std::string_view>;

constexpr Renaming kKinds[] = {
    {"cell", "instance"}, {"pin", "port"}, {"genblock", "begin"}, {"assignw", "contassign"}};
/// The attributes that are kept, from JSON's name to XML's.
constexpr Renaming kAttributes[] = {{"name", "name"},
                                    {"origName", "origName"},
                                    {"loc", "loc"},
                                    {"addr", "id"},
                                    {"dtypep", "dtype_id"},
                                    {"refDTypep", "sub_dtype_id"},
                                    {"direction", "dir"},
                                    {"signed", "signed"},
                                    {"edgeType", "edgeType"},
                                    {"range", "range"},
                                    {"declRange", "range"},
                                    {"modp", "defName"},
                                    {"modVarp", "pinIndex"},
                                    {"", "left"},
                                    {"", "right"}};

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    std::transform(lower.begin(), lower.end(), lower.begin(),
                   [](unsigned char letter) { return std::tolower(letter); });
    return lower;
}

Node fromXml(const pugi::xml_node& element) {
    Node node{element.name()};
    for (const Renaming& kept : kAttributes) {
        if (const pugi::xml_attribute attribute = element.attribute(kept.second.data())) {
            node.attributes.emplace(kept.second, attribute.value());
        }
    }
    for (const pugi::xml_node& child : element.children()) {
        node.children.push_back(fromXml(child));
    }
    return node;
}

Node fromJson(simdjson::dom::object object) {
    Node node;
    for (const simdjson::dom::key_value_pair field : object) {
        const auto* kept =
            std::find_if(std::begin(kAttributes), std::end(kAttributes),
                         [&](const Renaming& pair) { return pair.first == field.key; });
        if (field.value.is_array()) {
            for (const simdjson::dom::element child : simdjson::dom::array(field.value)) {
                if (child.is_object()) {
                    node.children.push_back(fromJson(child));
                }
            }
        } else if (field.key == "type") {
            node.kind = lowerCase(field.value);
        } else if (kept != std::end(kAttributes)) {
            const std::string text = field.value.is_string()
                                         ? std::string(std::string_view(field.value))
                                         : simdjson::minify(field.value);
            node.attributes.emplace(kept->second,
                                    field.key == "direction" ? lowerCase(text) : text);
        }
    }
    for (const auto& [json, xml] : kKinds) {
        node.kind = node.kind == json ? xml : node.kind;
    }
    return node;
}

}  // namespace

const std::string& Node::operator[](std::string_view attribute) const {
    static const std::string none;
    const auto found = attributes.find(attribute);
    return found == attributes.end() ? none : found->second;
}

Node readSyntaxTree(const std::filesystem::path& file) {
    const auto unreadable = [](std::string_view reason) {
        return Error(fmt::format("cannot read Verilator's description of the design: {}", reason));
    };
    if (file.extension() == ".xml") {
        pugi::xml_document document;
        if (const pugi::xml_parse_result result = document.load_file(file.c_str()); !result) {
            throw unreadable(result.description());
        }
        return fromXml(document.document_element().child("netlist"));
    }
    try {
        simdjson::dom::parser parser;
        const simdjson::padded_string text = simdjson::padded_string::load(file.native());
        if (const simdjson::error_code error = parser.allocate(text.size(), kMaxDepth)) {
            throw simdjson::simdjson_error(error);
        }
        return fromJson(parser.parse(text));
    } catch (const simdjson::simdjson_error& error) {
        throw unreadable(error.what());
    }
}

}  // namespace retick::verilog
