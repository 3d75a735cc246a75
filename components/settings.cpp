#include "components/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "components/settings_node.h"

namespace retick {

using Form = Settings::Node::Form;

Settings::operator bool() const {
    return node_ != nullptr && missingKey_.empty();
}

bool Settings::isNull() const {
    return *this && node_->form == Form::Scalar && !node_->scalar.present();
}

bool Settings::isText() const {
    return *this && node_->scalar.kind() == Kind::String;
}

bool Settings::isNumber() const {
    return *this && (isInteger(node_->scalar.kind()) || isReal(node_->scalar.kind()));
}

bool Settings::isList() const {
    return *this && node_->form == Form::List;
}

bool Settings::isObject() const {
    return *this && node_->form == Form::Object;
}

Settings Settings::operator[](std::string_view key) const {
    Settings member = *this;
    member.missingKey_ = key;
    if (*this) {
        for (const Node& child : require(isObject(), "an object in { }").children) {
            if (child.key == key) {
                return at(child);
            }
        }
    }
    return member;
}

Settings Settings::at(const Node& child) const {
    Settings result;
    result.node_ = {node_, &child};
    return result;
}

std::vector<Settings> Settings::children(bool fits, std::string_view wanted) const {
    std::vector<Settings> all;
    if (*this) {
        for (const Node& child : require(fits, wanted).children) {
            all.push_back(at(child));
        }
    }
    return all;
}

std::vector<Settings> Settings::members() const {
    return children(isObject(), "an object in { }");
}

std::vector<Settings> Settings::items() const {
    return children(isList(), "a list in [ ]");
}

const std::string& Settings::key() const {
    return *this ? node_->key : missingKey_;
}

std::string Settings::text() const {
    return require(isText(), "a text in quotes").scalar.bytes();
}

std::string Settings::text(std::string_view fallback) const {
    return *this ? text() : std::string(fallback);
}

std::string Settings::choice(const std::vector<std::string>& choices) const {
    std::string chosen = text(choices.at(0));
    if (std::find(choices.begin(), choices.end(), chosen) == choices.end()) {
        fail(fmt::format("'{}' is none of '{}'", chosen, fmt::join(choices, "', '")),
             suggest(chosen, choices));
    }
    return chosen;
}

std::vector<std::string> Settings::texts() const {
    if (isText()) {
        return {text()};
    }
    std::vector<std::string> all;
    for (const Settings& item : children(isList(), "a text or a list of texts")) {
        all.push_back(item.text());
    }
    return all;
}

bool Settings::flag(bool fallback) const {
    return *this ? require(node_->scalar.kind() == Kind::Bool, "true or false").scalar.truthy()
                 : fallback;
}

double Settings::number() const {
    return require(isNumber(), "a number").scalar.asReal();
}

double Settings::number(double fallback) const {
    return *this ? number() : fallback;
}

std::uint64_t Settings::count() const {
    const auto whole =
        isNumber() ? Type::integer(64, false, true).fit(node_->scalar) : std::nullopt;
    require(whole.has_value(), "a whole number from 0 on");
    return whole->word();
}

std::uint64_t Settings::count(std::uint64_t fallback) const {
    return *this ? count() : fallback;
}

Value Settings::value() const {
    if (!isList()) {
        return require(*this && node_->scalar.present(), "a number, a text, true, false or a list")
            .scalar;
    }
    std::vector<Value> elements;
    for (const Settings& item : items()) {
        elements.push_back(item.value());
    }
    return Value::array(elements);
}

void Settings::allowOnly(const std::vector<std::string>& keys) const {
    for (const Settings& member : members()) {
        if (std::find(keys.begin(), keys.end(), member.key()) == keys.end()) {
            const std::string near = suggest(member.key(), keys);
            throw Error(member.keyDiagnostic(
                fmt::format("unknown key '{}'", member.key()),
                near.empty() ? fmt::format("the keys here are {}", fmt::join(keys, ", ")) : near));
        }
    }
}

std::string Settings::file() const {
    return node_ ? node_->source->file : std::string();
}

Place Settings::place() const {
    return node_ ? node_->place : Place();
}

Diagnostic Settings::diagnostic(std::string message, std::string help) const {
    Diagnostic result =
        node_ ? node_->source->at(node_->span.offset, node_->span.length, std::move(message))
              : Diagnostic{std::move(message)};
    result.help = std::move(help);
    return result;
}

Diagnostic Settings::keyDiagnostic(std::string message, std::string help) const {
    if (!*this || node_->keySpan.length == 0) {
        return diagnostic(std::move(message), std::move(help));
    }
    Diagnostic result =
        node_->source->at(node_->keySpan.offset, node_->keySpan.length, std::move(message));
    result.help = std::move(help);
    return result;
}

void Settings::fail(std::string message, std::string help) const {
    throw Error(diagnostic(std::move(message), std::move(help)));
}

const Settings::Node& Settings::require(bool fits, std::string_view wanted) const {
    if (!*this) {
        fail(fmt::format("the key '{}' is missing: it takes {}", missingKey_, wanted));
    }
    if (!fits) {
        fail(key().empty() ? fmt::format("expected {}", wanted)
                           : fmt::format("'{}' must be {}", key(), wanted));
    }
    return *node_;
}

}  // namespace retick
