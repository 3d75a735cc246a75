#include "tests/support/sandbox.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "tests/support/catch.h"

namespace retick::test {
namespace fs = std::filesystem;

Sandbox::Sandbox() {
    std::string name = (fs::temp_directory_path() / "retick-test-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) {
        throw std::runtime_error("cannot make a scratch folder");
    }
    root_ = fs::canonical(name);
    fs::create_directory(path());
    fs::create_directory(temporaryFolder());
}

Sandbox::~Sandbox() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
}

fs::path Sandbox::path(std::string_view name) const {
    return name.empty() ? root_ / "work" : root_ / "work" / name;
}

fs::path Sandbox::write(std::string_view name, std::string_view content) const {
    fs::create_directories(path(name).parent_path());
    std::ofstream(path(name), std::ios::binary) << content;
    return path(name);
}

std::string Sandbox::read(std::string_view name) const {
    std::ifstream file(path(name), std::ios::binary);
    if (!file) {
        throw std::runtime_error(fmt::format("there is no file {}", name));
    }
    std::ostringstream content;
    content << file.rdbuf();
    return content.str();
}

void Sandbox::copy(std::string_view source, std::string_view name) const {
    fs::create_directories(path(name).parent_path());
    fs::copy(sourceFolder() / source, path(name), fs::copy_options::recursive);
}

Run Sandbox::run(std::string_view command, std::string_view input) const {
    write("../command", command);
    write("../in", input);
    const std::string line = fmt::format(
        "cd '{0}/work' && PATH='{1}':\"$PATH\" TMPDIR='{0}/tmp' XDG_CACHE_HOME='{1}/test-cache' "
        "env -u GITHUB_ACTIONS bash ../command <../in >../out 2>../err",
        root_.string(), buildFolder().string());
    // NOLINTNEXTLINE(bugprone-command-processor): tests type their commands into a shell.
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read("../out"),
            read("../err")};
}

bool available(std::string_view program) {
    if (Sandbox().run(fmt::format("command -v '{}'", program)).status == 0) {
        return true;
    }
    if (std::getenv("CI") != nullptr) {
        FAIL(program << " is not installed, and CI allows no skip");
    }
    WARN("SKIPPED: " << program << " is not installed");
    return false;
}

}  // namespace retick::test
