#include <docalc/base/files.hpp>
#include <docalc/data/sources/library.hpp>
#include <docalc/data/sources/sources.hpp>
#include <zlib.h>

namespace docalc {
namespace {

struct Zlib {
  SharedLibrary library = required_library({"libz.so.1"}, "a compressed file", "zlib1g");
  DOCALC_IMPORT(gzopen);
  DOCALC_IMPORT(gzfread);
  DOCALC_IMPORT(gzerror);
  DOCALC_IMPORT(gzclose);
};

class GzipFile final : public TextSource {
 public:
  explicit GzipFile(std::filesystem::path path) : path_(std::move(path)) {}

  std::string name() const override { return path_.string(); }

 private:
  ByteStream bytes(const ReadOptions& /*options*/) override {
    const Zlib& zlib = loaded<Zlib>();
    open_for_reading(path_);
    const std::shared_ptr<gzFile_s> file = owned(zlib.gzopen(path_.c_str(), "rb"), zlib.gzclose);
    if (!file) throw InputError("cannot read " + name());
    return {name(), [&zlib, file, name = name()](std::span<char> buffer) {
              const std::size_t count = zlib.gzfread(buffer.data(), 1, buffer.size(), file.get());
              int fault = Z_OK;
              std::string_view cause = zlib.gzerror(file.get(), &fault);
              if (cause.starts_with(name + ": ")) cause.remove_prefix(name.size() + 2);
              if (fault != Z_OK) refuse_damaged(name, "a gzip file", cause);
              return count;
            }};
  }

  std::filesystem::path path_;
};

}  // namespace

std::shared_ptr<DataSource> gzip_source(const std::filesystem::path& path) {
  return std::make_shared<GzipFile>(path);
}

}  // namespace docalc
