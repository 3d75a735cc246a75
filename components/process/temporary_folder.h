// A private folder that is removed with this object, and also if retick is killed.
#pragma once

#include <filesystem>

#include "components/process/warden.h"

namespace retick {

class TemporaryFolder {
public:
    /// Made in `parent`, or else in TMPDIR. Throws Error.
    explicit TemporaryFolder(const std::filesystem::path& parent = {});
    /// It is no fault if the folder has been renamed, so one can be filled and then published.
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    /// Absolute.
    const std::filesystem::path& path() const { return path_; }

private:
    Ward ward_{Ward::Form::Folder};
    std::filesystem::path path_;
};

}  // namespace retick
