// A Wide's bytes are its magnitude in 64-bit words, lowest first, and then its sign. An Array's
// bytes are, for each element, its kind and its word, or its kind, its length as a word and its
// bytes.
#include "core/value.h"

#include <gmp.h>

#include <algorithm>
#include <cctype>
#include <cstring>

namespace retick {
namespace {

constexpr std::size_t kWordSize = sizeof(mp_limb_t);

/// The kind and the word of an element.
constexpr std::size_t kElementHead = 1 + sizeof(std::uint64_t);

/// An integer of any width, for the time of one calculation.
class Big {
public:
    Big() { mpz_init(number_); }
    explicit Big(const Value& value) : Big() {
        if (value.kind() == Kind::Wide) {
            const std::string& bytes = value.bytes();
            mpz_import(number_, bytes.size() / kWordSize, -1, kWordSize, 0, 0, bytes.data());
            if (bytes.back() == '-') {
                mpz_neg(number_, number_);
            }
        } else if (value.kind() == Kind::Unsigned) {
            mpz_set_ui(number_, value.word());
        } else {
            mpz_set_si(number_, value.asInteger());
        }
    }
    ~Big() { mpz_clear(number_); }
    Big(const Big&) = delete;
    Big& operator=(const Big&) = delete;

    mpz_ptr get() { return number_; }

    Value value() const {
        if (mpz_fits_slong_p(number_) != 0) {
            return Value::integer(mpz_get_si(number_));
        }
        if (mpz_fits_ulong_p(number_) != 0) {
            return Value::unsignedInteger(mpz_get_ui(number_));
        }
        std::string bytes(mpz_size(number_) * kWordSize + 1, mpz_sgn(number_) < 0 ? '-' : '+');
        mpz_export(bytes.data(), nullptr, -1, kWordSize, 0, 0, number_);
        return {Kind::Wide, 0, std::move(bytes)};
    }

private:
    static_assert(sizeof(long) == sizeof(std::int64_t));
    mpz_t number_;
};

}  // namespace

Value Value::array(std::span<const Value> elements) {
    std::size_t size = 0;
    for (const Value& element : elements) {
        size += kElementHead + element.bytes_.size();
    }
    std::string bytes(size, '\0');
    char* next = bytes.data();
    for (const Value& element : elements) {
        const std::uint64_t word = hasBytes(element.kind_) ? element.bytes_.size() : element.word_;
        *next = static_cast<char>(element.kind_);
        std::memcpy(next + 1, &word, sizeof word);
        next = std::copy(element.bytes_.begin(), element.bytes_.end(), next + kElementHead);
    }
    return {Kind::Array, 0, std::move(bytes)};
}

std::vector<Value> Value::elements() const {
    const auto wordAt = [this](std::size_t at) {
        std::uint64_t word = 0;
        std::memcpy(&word, &bytes_[at + 1], sizeof word);
        return word;
    };
    std::size_t count = 0;
    for (std::size_t at = 0; kind_ == Kind::Array && at < bytes_.size(); ++count) {
        at += kElementHead + (hasBytes(static_cast<Kind>(bytes_[at])) ? wordAt(at) : 0);
    }
    std::vector<Value> result(count);
    std::size_t at = 0;
    for (Value& element : result) {
        element.kind_ = static_cast<Kind>(bytes_[at]);
        if (hasBytes(element.kind_)) {
            element.bytes_.assign(bytes_, at + kElementHead, wordAt(at));
        } else {
            element.word_ = wordAt(at);
        }
        at += kElementHead + element.bytes_.size();
    }
    return result;
}

std::optional<Value> Value::fromDigits(std::string_view digits, int base) {
    // GMP would skip blanks among the digits.
    const std::string_view magnitude = digits.substr(digits.starts_with('-') ? 1 : 0);
    const bool isPlain =
        std::none_of(magnitude.begin(), magnitude.end(), [](char digit) { return digit < '0'; });
    Big number;
    if (!isPlain || mpz_set_str(number.get(), std::string(digits).c_str(), base) != 0) {
        return std::nullopt;
    }
    return number.value();
}

Value Value::fromReal(double whole) {
    Big number;
    mpz_set_d(number.get(), whole);
    return number.value();
}

Value Value::fromBits(std::span<const std::uint32_t> words, std::uint32_t width, bool isSigned) {
    Big number;
    mpz_import(number.get(), words.size(), -1, sizeof words[0], 0, 0, words.data());
    if (isSigned && width > 0 && mpz_tstbit(number.get(), width - 1) != 0) {
        mpz_cdiv_r_2exp(number.get(), number.get(), width);
    } else {
        mpz_fdiv_r_2exp(number.get(), number.get(), width);
    }
    return number.value();
}

std::optional<Value> Value::fromLogic(std::string_view digits) {
    if (digits.empty() || digits.find_first_not_of("01xzXZ") != std::string_view::npos) {
        return std::nullopt;
    }
    if (digits.find_first_not_of("01") == std::string_view::npos) {
        return fromDigits(digits, 2);
    }
    std::string lower(digits);
    std::transform(lower.begin(), lower.end(), lower.begin(),
                   [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return Value(Kind::Logic, 0, std::move(lower));
}

double Value::asReal() const {
    switch (kind_) {
        case Kind::Real:
        case Kind::Float:
            return std::bit_cast<double>(word_);
        case Kind::Unsigned:
            return static_cast<double>(word_);
        case Kind::Wide:
            return mpz_get_d(Big(*this).get());
        default:
            return static_cast<double>(asInteger());
    }
}

bool Value::truthy() const {
    if (kind_ == Kind::Array) {
        const std::vector<Value> all = elements();
        return std::any_of(all.begin(), all.end(), [](const Value& v) { return v.truthy(); });
    }
    if (isReal(kind_)) {
        return asReal() != 0;
    }
    return kind_ == Kind::Pure || word_ != 0 || !bytes_.empty();
}

void Value::toBits(std::span<std::uint32_t> words) const {
    Big number(*this);
    mpz_fdiv_r_2exp(number.get(), number.get(), words.size() * 32);
    std::fill(words.begin(), words.end(), 0);
    mpz_export(words.data(), nullptr, -1, sizeof words[0], 0, 0, number.get());
}

std::string Value::digits(int base) const {
    Big number(*this);
    std::string text(mpz_sizeinbase(number.get(), base) + 2, '\0');
    text.resize(std::strlen(mpz_get_str(text.data(), base, number.get())));
    return text;
}

bool Value::fitsIn(std::uint32_t width, bool isSigned) const {
    bool isNegative = kind_ == Kind::Int && asInteger() < 0;
    std::size_t bits = std::bit_width(isNegative ? ~word_ : word_);
    if (kind_ == Kind::Wide) {
        isNegative = bytes_.back() == '-';
        bits = bytes_.size() / kWordSize * kWordSize * 8;
    }
    if (kind_ == Kind::Wide && bits + (isSigned ? 1 : 0) > width) {
        Big number(*this);
        if (isNegative) {
            mpz_com(number.get(), number.get());
        }
        bits = mpz_sizeinbase(number.get(), 2);
    }
    return isSigned ? bits < width : !isNegative && bits <= width;
}

Value difference(const Value& left, const Value& right) {
    Big result(left);
    mpz_sub(result.get(), result.get(), Big(right).get());
    return result.value();
}

Value distance(const Value& left, const Value& right) {
    Big result(difference(left, right));
    mpz_abs(result.get(), result.get());
    return result.value();
}

}  // namespace retick
