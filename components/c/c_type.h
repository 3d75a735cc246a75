// Types as the compiler sees them, read from the debugging information of an object file.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/type.h"

namespace retick::c {

struct CType {
    enum class Form : std::uint8_t {
        Other,  ///< Nothing that a trace can hold.
        Bool,
        Integer,
        Enumeration,
        Real,
        Float,
        TextPointer,
        TextArray,
        TextObject,  ///< std::string
        Array,
        Structure,
        Function,
    };

    Form form = Form::Other;
    /// For messages. That of a plain character is "char".
    std::string name{};
    /// Its name within a structure.
    std::string member{};
    /// In bits. Of a TextArray or an Array, the length.
    std::uint32_t size = 0;
    bool isSigned = false;
    /// The least and the greatest enumerator.
    std::optional<Range> range{};
    /// The element of an Array, the public members of a Structure, or the result and then the
    /// parameters of a Function.
    std::vector<CType> parts{};

    /// Of a Structure: the index of each member, and whether some share their memory.
    std::map<std::string, std::size_t, std::less<>> indexOf{};
    bool hasUnion = false;

    void addMember(CType part);
    const CType* find(std::string_view memberName) const;
};

/// The variables that an object file defines outside of functions. Of a pointer whose name starts
/// with `probePrefix`, the type is that which it points to.
std::map<std::string, CType> variablesOf(const std::filesystem::path& object,
                                         std::string_view probePrefix);

}  // namespace retick::c
