// Programs, values and diagnostics as bytes, between retick and a worker of the same build.
#pragma once

#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "components/explainer.h"
#include "components/reaction/model.h"

namespace retick::reaction {

/// Gives `wire` each member of `whole`. The bindings stop compiling when a struct gains one.
template <typename Wire, typename Whole>
void eachMember(Wire& wire, Whole& whole) {
    using Plain = std::remove_const_t<Whole>;
    if constexpr (std::is_same_v<Plain, Program>) {
        auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o] = whole;
        wire(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o);
    } else if constexpr (std::is_same_v<Plain, Statement>) {
        auto& [a, b, c, d, e, f, g, h, i, j, k, l] = whole;
        wire(a, b, c, d, e, f, g, h, i, j, k, l);
    } else if constexpr (std::is_same_v<Plain, Signal>) {
        auto& [a, b, c, d, e, f, g, h, i, j, k] = whole;
        wire(a, b, c, d, e, f, g, h, i, j, k);
    } else if constexpr (std::is_same_v<Plain, Diagnostic>) {
        auto& [a, b, c, d, e, f, g, h] = whole;
        wire(a, b, c, d, e, f, g, h);
    } else if constexpr (std::is_same_v<Plain, Expression> || std::is_same_v<Plain, Variable>) {
        auto& [a, b, c, d, e, f, g] = whole;
        wire(a, b, c, d, e, f, g);
    } else if constexpr (std::is_same_v<Plain, HostRoutine>) {
        auto& [a, b, c] = whole;
        wire(a, b, c);
    } else {
        auto& [a, b] = whole;
        wire(a, b);
    }
}

/// Writes into an area of a worker's memory. Throws Error when that is full.
class Packer {
public:
    explicit Packer(std::span<unsigned char> area) : area_(area) {}

    template <typename... Parts>
    void operator()(const Parts&... parts) {
        (put(parts), ...);
    }

    void putBytes(const void* bytes, std::size_t size) {
        if (size > area_.size() - size_) {
            throw Error("the model or its values are too large to run with host code");
        }
        std::memcpy(area_.data() + size_, bytes, size);
        size_ += size;
    }

    std::size_t size() const { return size_; }

private:
    void put(std::string_view text) {
        put(static_cast<std::uint32_t>(text.size()));
        putBytes(text.empty() ? "" : text.data(), text.size());
    }
    void put(const std::string& text) { put(std::string_view(text)); }
    void put(const Value& value) { (*this)(value.kind(), value.word(), value.bytes()); }
    void put(const std::shared_ptr<const SourceText>& source) { put(*source); }

    template <typename Element>
    void put(const std::vector<Element>& elements) {
        put(static_cast<std::uint32_t>(elements.size()));
        for (const Element& element : elements) {
            put(element);
        }
    }

    template <typename Part>
    void put(const Part& part) {
        if constexpr (std::is_trivially_copyable_v<Part>) {
            putBytes(&part, sizeof part);
        } else {
            eachMember(*this, part);
        }
    }

    std::span<unsigned char> area_;
    std::size_t size_ = 0;
};

/// Reads what a Packer wrote. Host code can damage that, so it never leaves the area.
class Unpacker {
public:
    explicit Unpacker(std::span<const unsigned char> area) : rest_(area) {}

    template <typename... Parts>
    void operator()(Parts&... parts) {
        (get(parts), ...);
    }

    template <typename Part>
    Part take() {
        Part part{};
        get(part);
        return part;
    }

    const unsigned char* takeBytes(std::size_t size) {
        require(size <= rest_.size());
        return std::exchange(rest_, rest_.subspan(size)).data();
    }

    static void require(bool isSound) {
        if (!isSound) {
            throw Error("the host code wrote to memory that is not its own");
        }
    }

private:
    void get(std::string_view& text) {
        const auto size = take<std::uint32_t>();
        text = {reinterpret_cast<const char*>(takeBytes(size)), size};
    }
    void get(std::string& text) { text = take<std::string_view>(); }

    void get(Value& value) {
        const auto kind = take<Kind>();
        const auto word = take<std::uint64_t>();
        require(kind <= Kind::String);
        value = {kind, word, take<std::string>()};
    }

    void get(std::shared_ptr<const SourceText>& source) {
        source = std::make_shared<const SourceText>(take<SourceText>());
    }

    template <typename Element>
    void get(std::vector<Element>& elements) {
        elements.clear();
        for (auto left = take<std::uint32_t>(); left > 0; --left) {
            get(elements.emplace_back());
        }
    }

    template <typename Part>
    void get(Part& part) {
        if constexpr (std::is_trivially_copyable_v<Part>) {
            std::memcpy(&part, takeBytes(sizeof part), sizeof part);
        } else {
            eachMember(*this, part);
        }
    }

    std::span<const unsigned char> rest_;
};

}  // namespace retick::reaction
