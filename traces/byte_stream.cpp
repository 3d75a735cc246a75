#include "traces/byte_stream.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>

#include "traces/files.h"
#include "traces/literal.h"

namespace retick {
namespace {

/// Reads with system calls. A mapping would crash the program if the file were cut meanwhile.
class FileStream : public ByteStream {
public:
    FileStream(FileHandle file, std::filesystem::path path)
        : file_(std::move(file)), path_(std::move(path)) {
        if (!file_ || fstat(file_.get(), &opened_) != 0) {
            throw systemError("read", path_);
        }
        isRegular_ = S_ISREG(opened_.st_mode) && path_.native() != "-";
    }

    std::size_t read(char* into, std::size_t size) override {
        const ssize_t count = isRegular_ ? pread(file_.get(), into, size, position_)
                                         : ::read(file_.get(), into, size);
        if (count < 0) {
            throw errno == EINTR ? Error("interrupted") : systemError("read", path_);
        }
        if (isRegular_) {
            requireUnchanged();
        }
        position_ += count;
        return static_cast<std::size_t>(count);
    }

    std::uint64_t remaining() const override {
        return isRegular_ ? std::max<off_t>(opened_.st_size - position_, 0) : UINT64_MAX;
    }

    bool skip(std::uint64_t count) override {
        if (!isRegular_ || count > remaining()) {
            return false;
        }
        position_ += static_cast<off_t>(count);
        return true;
    }

private:
    /// Asked behind each read, so that all bytes handed out are of one version of the file.
    void requireUnchanged() const {
        struct stat now {};
        if (fstat(file_.get(), &now) != 0) {
            throw systemError("read", path_);
        }
        if (now.st_size != opened_.st_size || now.st_mtim.tv_sec != opened_.st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != opened_.st_mtim.tv_nsec) {
            throw Error({.message = now.st_size < opened_.st_size
                                        ? "the file was cut while it was being read"
                                        : "the file changed while it was being read",
                         .file = displayPath(path_).string(),
                         .help = "run again when nothing writes to it"});
        }
    }

    FileHandle file_;
    std::filesystem::path path_;
    struct stat opened_ {};
    off_t position_ = 0;
    bool isRegular_ = false;
};

class Decompressor : public ByteStream {
public:
    Decompressor(std::unique_ptr<ByteStream> compressed, std::string name)
        : compressed_(std::move(compressed)),
          name_(std::move(name)),
          buffer_(std::min<std::uint64_t>(compressed_->remaining(), ZSTD_DStreamInSize()) + 1, 0) {}

    std::size_t read(char* into, std::size_t size) override {
        ZSTD_outBuffer out{into, size, 0};
        while (out.pos == 0) {
            if (ZSTD_isError(status_) != 0) {
                throw fault(fmt::format("cannot decompress it: {}", ZSTD_getErrorName(status_)));
            }
            if (in_.pos == in_.size) {
                in_ = {buffer_.data(), compressed_->read(buffer_.data(), buffer_.size()), 0};
            }
            if (in_.size == 0 && status_ == 0) {
                return 0;
            }
            status_ = ZSTD_decompressStream(context_.get(), &out, &in_);
            if (ZSTD_isError(status_) != 0) {
                out.pos = 0;
            } else if (in_.size == 0 && out.pos == 0) {
                throw fault("the compressed file is cut off");
            }
        }
        return out.pos;
    }

private:
    Error fault(std::string message) const {
        return Error({.message = std::move(message), .file = name_});
    }

    std::unique_ptr<ByteStream> compressed_;
    std::string name_;
    std::string buffer_;
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
    ZSTD_inBuffer in_{};
    /// Zero between two frames.
    std::size_t status_ = 0;
};

class TextStream : public ByteStream {
public:
    explicit TextStream(std::string text) : text_(std::move(text)) {}

    std::size_t read(char* into, std::size_t size) override {
        const std::size_t count = text_.copy(into, size, position_);
        position_ += count;
        return count;
    }
    std::uint64_t remaining() const override { return text_.size() - position_; }

private:
    std::string text_;
    std::size_t position_ = 0;
};

}  // namespace

FileHandle::~FileHandle() {
    if (descriptor_ >= 0) {
        close(descriptor_);
    }
}

bool isCompressed(std::string_view fileName) {
    return fileName.size() > 4 && equalsIgnoringCase(fileName.substr(fileName.size() - 4), ".zst");
}

std::unique_ptr<ByteStream> fileStream(FileHandle file, const std::filesystem::path& path) {
    auto stream = std::make_unique<FileStream>(std::move(file), path);
    if (isCompressed(path.native())) {
        return std::make_unique<Decompressor>(std::move(stream), displayPath(path).string());
    }
    return stream;
}

std::unique_ptr<ByteStream> fileStream(const std::filesystem::path& path) {
    const int descriptor = path.native() == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                : open(path.c_str(), O_RDONLY | O_CLOEXEC);
    return fileStream(FileHandle(descriptor), path);
}

std::unique_ptr<ByteStream> textStream(std::string text) {
    return std::make_unique<TextStream>(std::move(text));
}

Compressor::Compressor(std::function<void(std::string_view)> drain)
    : context_(ZSTD_createCCtx(), ZSTD_freeCCtx),
      drain_(std::move(drain)),
      buffer_(ZSTD_CStreamOutSize(), 0) {
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
}

void Compressor::compress(std::string_view bytes, bool isLast) {
    ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
    std::size_t unflushed = 0;
    do {
        ZSTD_outBuffer out{buffer_.data(), buffer_.size(), 0};
        unflushed =
            ZSTD_compressStream2(context_.get(), &out, &in, isLast ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(unflushed) != 0) {
            throw Error(fmt::format("cannot compress: {}", ZSTD_getErrorName(unflushed)));
        }
        drain_({buffer_.data(), out.pos});
    } while (isLast ? unflushed != 0 : in.pos < in.size);
}

}  // namespace retick
