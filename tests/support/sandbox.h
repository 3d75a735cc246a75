// A scratch folder in which tests type commands as a user would.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace retick::test {

std::filesystem::path sourceFolder();
std::filesystem::path buildFolder();

struct Run {
    int status = 0;
    std::string out;
    std::string err;

    std::string all() const { return out + err; }
};

class Sandbox {
public:
    Sandbox();
    ~Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;

    std::filesystem::path path(std::string_view name = {}) const;
    /// Makes missing folders, and tells the file's path.
    std::filesystem::path write(std::string_view name, std::string_view content) const;
    std::string read(std::string_view name) const;
    /// Copies a file or a folder of the project, such as "examples/lamp", to `name`.
    void copy(std::string_view source, std::string_view name = ".") const;

    /// Runs a bash command in the folder, with this build's `retick` on the path. TMPDIR is
    /// `temporaryFolder()`, and the build cache is one that all tests share.
    Run run(std::string_view command, std::string_view input = {}) const;
    std::filesystem::path temporaryFolder() const { return root_ / "tmp"; }

private:
    std::filesystem::path root_;
};

/// Whether a program is on the path. If not, the test is reported as skipped, which fails in CI.
bool available(std::string_view program);

}  // namespace retick::test
