// The raw bytes below a ByteSource and a ByteSink: files and Zstandard.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

struct ZSTD_CCtx_s;

namespace retick {

/// Owns a file descriptor. Negative means none.
class FileHandle {
public:
    explicit FileHandle(int descriptor = -1) : descriptor_(descriptor) {}
    FileHandle(FileHandle&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
    FileHandle& operator=(FileHandle&& other) noexcept {
        std::swap(descriptor_, other.descriptor_);
        return *this;
    }
    ~FileHandle();

    int get() const { return descriptor_; }
    explicit operator bool() const { return descriptor_ >= 0; }

private:
    int descriptor_;
};

/// A fault is an Error, and comes again if reading goes on.
class ByteStream {
public:
    virtual ~ByteStream() = default;

    /// Gives no bytes only at the end.
    virtual std::size_t read(char* into, std::size_t size) = 0;
    /// The bytes still to come, or UINT64_MAX if that is not known.
    virtual std::uint64_t remaining() const { return UINT64_MAX; }
    /// Passes over bytes without reading them, if it can.
    virtual bool skip(std::uint64_t /*count*/) { return false; }
};

/// Whether the name ends in `.zst`, in any letter case.
bool isCompressed(std::string_view fileName);

/// Reads a regular file from its start, and decompresses it if `path` says so.
std::unique_ptr<ByteStream> fileStream(FileHandle file, const std::filesystem::path& path);
/// The same by name. "-" is standard input.
std::unique_ptr<ByteStream> fileStream(const std::filesystem::path& path);
std::unique_ptr<ByteStream> textStream(std::string text);

/// Makes one Zstandard frame with a checksum.
class Compressor {
public:
    explicit Compressor(std::function<void(std::string_view)> drain);

    void write(std::string_view bytes) { compress(bytes, false); }
    void finish() { compress({}, true); }

private:
    void compress(std::string_view bytes, bool isLast);

    std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
    std::function<void(std::string_view)> drain_;
    std::string buffer_;
};

}  // namespace retick
