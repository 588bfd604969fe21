#include <cerrno>
#include <system_error>

#include <docalc/base/files.hpp>
#include <docalc/data/source.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

[[noreturn]] void fail(const std::string& name, std::string_view deed = "read") {
  throw InputError(fmt::format("cannot {} {}: {}", deed, name, std::generic_category().message(errno)));
}

std::size_t read_bytes(std::FILE* file, std::span<char> buffer, const std::string& name) {
  const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file);
  if (std::ferror(file) != 0) fail(name);
  return count;
}

class CsvFile final : public TextSource {
 public:
  explicit CsvFile(std::filesystem::path path) : path_(std::move(path)) {}

  std::string name() const override { return path_ == "-" ? "<stdin>" : path_.string(); }

 private:
  ByteStream bytes(const ReadOptions& /*options*/) override {
    const std::string name = this->name();
    std::error_code irregular;
    const auto size = static_cast<std::size_t>(std::filesystem::file_size(path_, irregular));
    if (!irregular && path_ != "-") {
      const std::shared_ptr<std::FILE> file = open_for_reading(path_);
      return {name, [=](std::span<char> buffer) { return read_bytes(file.get(), buffer, name); }, size};
    }
    constexpr const char* copying = "keep a temporary copy of";
    if (!copy_) {
      pipe_ = open_for_reading(path_);
      copy_ = File(std::tmpfile(), &std::fclose);
    }
    if (!copy_ || std::fseek(copy_.get(), 0, SEEK_SET) != 0) fail(name, copying);
    return {name, [this, name](std::span<char> buffer) {
              const std::span rest = buffer.subspan(read_bytes(copy_.get(), buffer, name));
              const std::size_t fresh = read_bytes(pipe_.get(), rest, name);
              if (std::fwrite(rest.data(), 1, fresh, copy_.get()) != fresh) fail(name, copying);
              if (fresh > 0 && std::fflush(copy_.get()) != 0) fail(name, copying);
              return buffer.size() - rest.size() + fresh;
            }};
  }

  std::filesystem::path path_;
  std::shared_ptr<std::FILE> pipe_;
  std::shared_ptr<std::FILE> copy_;  ///< What has come through the pipe, in a temporary file.
};

}  // namespace

ByteStream TextSource::text(const ReadOptions& options) {
  return options.encoding ? decoded(bytes(options), *options.encoding) : bytes(options);
}

std::shared_ptr<DataSource> csv_source(std::filesystem::path path) {
  return std::make_shared<CsvFile>(std::move(path));
}

}  // namespace docalc
