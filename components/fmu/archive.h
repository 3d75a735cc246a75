// The zip archive that an FMU comes in.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/abort.h"
#include "core/diagnostic.h"

struct zip;

namespace retick::fmu {

class Archive {
public:
    /// Throws Error if it is broken or too large, or if a path in it leaves its folder.
    explicit Archive(std::filesystem::path file);

    /// Its files, with `/` between folders.
    std::vector<std::string> names() const;
    /// Throws Error if there is no such file.
    SourceText read(const std::string& name) const;
    /// Writes all that the FMU may need at run time into an empty folder.
    void unpack(const std::filesystem::path& folder, const Abort& abort) const;

    [[noreturn]] void fail(std::string message, std::string help = {}) const;

private:
    struct Entry {
        std::string name;
        std::uint64_t index;
        std::uint64_t size;
        bool isLink;
    };

    void copy(const Entry& entry, const std::function<void(std::string_view)>& take) const;
    std::string content(const Entry& entry, std::uint64_t limit) const;

    std::filesystem::path file_;
    std::unique_ptr<zip, void (*)(zip*)> zip_;
    std::vector<Entry> entries_;
};

}  // namespace retick::fmu
