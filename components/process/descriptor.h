// An open file descriptor with one owner.
#pragma once

#include <string_view>
#include <utility>

namespace retick {

class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    /// Takes the result of a system call. If it failed, throws "cannot ACTION: " and the reason.
    Descriptor(int result, std::string_view action);
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() { close(); }

    /// Negative if it is not open.
    int number() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }
    void close() noexcept;

private:
    int number_ = -1;
};

/// Both ends block, and neither is inherited unless a Command lists it.
struct Pipe {
    Descriptor readEnd;
    Descriptor writeEnd;

    static Pipe open();
};

}  // namespace retick
