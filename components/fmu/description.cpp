#include "components/fmu/description.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <unordered_map>
#include <unordered_set>

#include "traces/literal.h"

namespace retick::fmu {
namespace {

using Node = pugi::xml_node;

std::string_view textOf(Node node, const char* attribute, const char* fallback = "") {
    return node.attribute(attribute).as_string(fallback);
}

/// Of an FMI 2 variable or type, the child that names the type.
Node typeElementOf(Node node) {
    return node.find_child([](Node child) {
        return child.type() == pugi::node_element &&
               child.name() != std::string_view("Annotations");
    });
}

class Parser {
public:
    explicit Parser(const SourceText& source) : source_(source) {}
    Description parse();

private:
    [[noreturn]] void fail(Node node, std::string message, std::string help = {}) const;
    std::string required(Node node, const char* attribute) const;
    std::vector<Value> values(Node node, const char* attribute, const Type& type) const;
    std::optional<Value> value(Node node, const char* attribute, const Type& type) const;
    std::optional<double> positive(Node node, const char* attribute) const;
    std::uint32_t referenceOf(Node node) const;

    void readHeader(Node root);
    Scalar scalarOf(Node typed) const;
    Variable readVariable(Node node) const;
    void readStart(Node typed, Variable& variable) const;
    void readRange(Node typed, Variable& variable) const;
    void readDimensions(const std::vector<Node>& nodes);

    const SourceText& source_;
    Description description_;
    std::unordered_map<std::string_view, Node> declaredTypes_;
};

void Parser::fail(Node node, std::string message, std::string help) const {
    const auto offset =
        std::clamp<std::ptrdiff_t>(node.offset_debug(), 0, std::ssize(source_.text));
    Diagnostic diagnostic =
        source_.at(offset, std::string_view(node.name()).size(), std::move(message));
    diagnostic.help = std::move(help);
    throw Error(std::move(diagnostic));
}

std::string Parser::required(Node node, const char* attribute) const {
    if (node.attribute(attribute).empty()) {
        fail(node, fmt::format("<{}> needs the attribute '{}'", node.name(), attribute));
    }
    return node.attribute(attribute).value();
}

std::vector<Value> Parser::values(Node node, const char* attribute, const Type& type) const {
    const std::string_view text = textOf(node, attribute);
    std::vector<Value> found;
    for (std::size_t at = 0; (at = text.find_first_not_of(' ', at)) != std::string_view::npos;) {
        const std::string_view word = text.substr(at, text.find(' ', at) - at);
        std::optional<Value> read =
            word == "true" || word == "false" ? Value::boolean(word == "true") : parseNumber(word);
        // Exporters write the limits of a real in digits that no real holds exactly.
        if (read && isInteger(read->kind()) && type.base >= Base::Real) {
            read = Value::real(read->asReal());
        }
        read = read ? type.fit(*read) : read;
        if (!read) {
            fail(node, fmt::format("'{}' has '{}', which is not {}", attribute, word.substr(0, 80),
                                   type.describe()));
        }
        found.push_back(std::move(*read));
        at += word.size();
    }
    return found;
}

std::optional<Value> Parser::value(Node node, const char* attribute, const Type& type) const {
    const std::vector<Value> found = values(node, attribute, type);
    if (found.size() > 1) {
        fail(node, fmt::format("'{}' has more than one value", attribute));
    }
    return found.empty() ? std::nullopt : std::optional(found[0]);
}

/// Exporters write 0 for what they do not know.
std::optional<double> Parser::positive(Node node, const char* attribute) const {
    const double number =
        value(node, attribute, typeOf(Scalar::Float64)).value_or(Value::real(0)).asReal();
    return number > 0 && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::uint32_t Parser::referenceOf(Node node) const {
    const std::optional<Value> reference = value(node, "valueReference", typeOf(Scalar::UInt32));
    if (!reference) {
        fail(node, fmt::format("<{}> needs the attribute 'valueReference'", node.name()));
    }
    return reference->word();
}

void Parser::readHeader(Node root) {
    if (root.name() != std::string_view("fmiModelDescription")) {
        fail(root, "expected <fmiModelDescription>");
    }
    const std::string version = required(root, "fmiVersion");
    if (!version.starts_with("2.") && !version.starts_with("3.")) {
        fail(root, fmt::format("the FMU is for FMI {}; retick runs FMI 2 and 3", version));
    }
    description_.version = version[0] - '0';
    const Node interface = root.child("CoSimulation");
    if (!interface) {
        const char* kind = root.child("ModelExchange")        ? "is for model exchange only"
                           : root.child("ScheduledExecution") ? "is for scheduled execution only"
                                                              : "names no interface";
        fail(root, fmt::format("the FMU {}; retick runs co-simulation FMUs", kind),
             "export it again for co-simulation, so that it brings its own solver");
    }
    description_.identifier = required(interface, "modelIdentifier");
    description_.token = required(root, description_.version == 2 ? "guid" : "instantiationToken");
    const Node experiment = root.child("DefaultExperiment");
    description_.tolerance = positive(experiment, "tolerance");
    description_.step = positive(experiment, "stepSize");
    if (!description_.step) {
        description_.step = positive(interface, "fixedInternalStepSize");
    }
    for (const Node type : root.child("TypeDefinitions")) {
        declaredTypes_[textOf(type, "name")] =
            description_.version == 2 ? typeElementOf(type) : type;
    }
}

Scalar Parser::scalarOf(Node typed) const {
    const std::string_view name = typed.name();
    if (name == "Enumeration") {
        return description_.version == 2 ? Scalar::Int32 : Scalar::Int64;
    }
    for (std::size_t index = 0; index < kScalars.size(); ++index) {
        if (nameOf(kScalars[index], description_.version) == name) {
            return static_cast<Scalar>(index);
        }
    }
    fail(typed, fmt::format("<{}> is no type of FMI {}", name, description_.version));
}

void Parser::readStart(Node typed, Variable& variable) const {
    if (traitsOf(variable.scalar).base != Base::String) {
        variable.start = values(typed, "start", typeOf(variable.scalar));
    } else if (!typed.attribute("start").empty()) {
        variable.start = {Value::string(required(typed, "start"))};
    } else {
        for (const Node start : typed.children("Start")) {
            variable.start.push_back(Value::string(std::string(textOf(start, "value"))));
        }
    }
}

/// A range only guides random inputs, so one that makes no sense is passed over.
void Parser::readRange(Node typed, Variable& variable) const {
    const auto found = declaredTypes_.find(textOf(typed, "declaredType"));
    const Node declared = found == declaredTypes_.end() ? Node() : found->second;
    const Type type = typeOf(variable.scalar);
    const auto number = [&](Node node, const char* attribute) {
        const std::optional<Value> read = parseNumber(textOf(node, attribute));
        return read && std::isfinite(read->asReal()) ? type.fit(*read) : std::nullopt;
    };
    std::optional<Value> low = number(typed.attribute("min").empty() ? declared : typed, "min");
    std::optional<Value> high = number(typed.attribute("max").empty() ? declared : typed, "max");
    std::vector<std::int64_t> items;
    for (const Node item : declared.children("Item")) {
        items.push_back(item.attribute("value").as_llong());
    }
    if (!items.empty()) {
        low = low ? low : type.fit(Value::integer(std::ranges::min(items)));
        high = high ? high : type.fit(Value::integer(std::ranges::max(items)));
    }
    if (low && high && low->asReal() <= high->asReal()) {
        variable.range = Range{*low, *high};
    }
}

Variable Parser::readVariable(Node node) const {
    static const std::unordered_map<std::string_view, Causality> kCausalities = {
        {"input", Causality::Input},
        {"output", Causality::Output},
        {"parameter", Causality::Parameter},
        {"structuralParameter", Causality::StructuralParameter},
        {"calculatedParameter", Causality::Other},
        {"local", Causality::Other},
        {"independent", Causality::Other}};
    const Node typed = description_.version == 2 ? typeElementOf(node) : node;
    Variable variable{required(node, "name"), referenceOf(node)};
    if (!typed) {
        fail(node, fmt::format("the variable '{}' has no type", variable.name));
    }
    variable.scalar = scalarOf(typed);
    const auto causality = kCausalities.find(textOf(node, "causality", "local"));
    if (causality == kCausalities.end()) {
        fail(node, fmt::format("unknown causality '{}'", textOf(node, "causality")));
    }
    variable.causality = causality->second;
    const std::string_view variability = textOf(node, "variability", "continuous");
    variable.isContinuous = variability == "continuous" && variable.scalar <= Scalar::Float64;
    variable.isTunable = variability == "tunable" && variable.causality == Causality::Parameter;
    readStart(typed, variable);
    variable.isSettable = variable.causality == Causality::Input ||
                          (variability != "constant" && textOf(node, "initial") != "calculated" &&
                           !variable.start.empty());
    if (variable.scalar == Scalar::Binary) {
        variable.range = Range{Value::string(""), Value::string("00ff")};
    } else if (traitsOf(variable.scalar).base != Base::String &&
               (variable.causality == Causality::Input || variable.isTunable)) {
        readRange(typed, variable);
    }
    return variable;
}

void Parser::readDimensions(const std::vector<Node>& nodes) {
    std::vector<Variable>& variables = description_.variables;
    std::unordered_map<std::uint32_t, std::size_t> lengths;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        if (variables[index].scalar == Scalar::UInt64 && variables[index].start.size() == 1 &&
            !nodes[index].child("Dimension")) {
            lengths[variables[index].reference] = index;
        }
    }
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        for (const Node node : nodes[index].children("Dimension")) {
            if (const std::optional<Value> length = value(node, "start", typeOf(Scalar::UInt64))) {
                variables[index].dimensions.push_back({length->word()});
            } else if (const auto found = lengths.find(referenceOf(node)); found != lengths.end()) {
                variables[index].dimensions.push_back({0, found->second});
            } else {
                fail(node, "the dimension names no UInt64 variable with a start value");
            }
        }
    }
}

Description Parser::parse() {
    pugi::xml_document document;
    const pugi::xml_parse_result result =
        document.load_buffer(source_.text.data(), source_.text.size());
    if (!result) {
        throw Error(source_.at(std::min<std::size_t>(result.offset, source_.text.size()), 1,
                               fmt::format("this is not valid XML: {}", result.description())));
    }
    const Node root = document.document_element();
    readHeader(root);
    std::vector<Node> nodes;
    std::unordered_set<std::string_view> names;
    for (const Node node : root.child("ModelVariables")) {
        if (node.type() != pugi::node_element || node.name() == std::string_view("Clock") ||
            !textOf(node, "clocks").empty()) {
            continue;
        }
        nodes.push_back(node);
        description_.variables.push_back(readVariable(node));
        if (!names.insert(textOf(node, "name")).second) {
            fail(node, fmt::format("two variables are named '{}'", textOf(node, "name")));
        }
    }
    readDimensions(nodes);
    return std::move(description_);
}

}  // namespace

Description Description::parse(const SourceText& source) {
    return Parser(source).parse();
}

}  // namespace retick::fmu
