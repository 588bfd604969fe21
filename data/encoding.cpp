#include <algorithm>
#include <cstdint>

#include <docalc/base/option.hpp>
#include <docalc/base/text.hpp>
#include <docalc/data/source.hpp>
#include <fmt/format.h>
#include <iconv.h>

namespace docalc {
namespace {

class Decoder {
 public:
  Decoder(ByteStream source, const std::string& encoding)
      : source_(std::move(source)),
        encoding_(printable(encoding)),
        iconv_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<std::intptr_t>(iconv_) != -1) return;
    throw InputError(fmt::format("there is no encoding {}", encoding_),
                     "Common ones are windows-1252, latin1, macintosh and utf-16. iconv --list names all.");
  }
  ~Decoder() { iconv_close(iconv_); }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  std::size_t read(std::span<char> buffer) {
    while (text_.size() < buffer.size() && !ended_) decode_block();
    const std::size_t count = text_.copy(buffer.data(), buffer.size());
    text_.erase(0, count);
    return count;
  }

 private:
  void decode_block() {
    constexpr std::size_t block = std::size_t{1} << 16U;
    const std::size_t kept = bytes_.size();
    bytes_.resize(block);
    bytes_.resize(kept + source_.read(std::span(bytes_).subspan(kept)));
    ended_ = bytes_.empty();
    std::string text(4 * block, '\0');
    // Null asks for a letter that was held back for its accent.
    char* from = ended_ ? nullptr : bytes_.data();
    char* to = text.data();
    std::size_t left = bytes_.size();
    std::size_t room = text.size();
    iconv(iconv_, &from, &left, &to, &room);
    text.resize(text.size() - room);
    line_ += static_cast<std::size_t>(std::ranges::count(text, '\n'));
    // A character that the block cuts in two is read with the next. One that stops that too is none.
    if (!ended_ && left == bytes_.size()) {
      throw InputError(fmt::format("{}: this is not {} text", Origin{source_.name}.at(line_), encoding_),
                       with_options("Give `encoding` the one that the file was saved in."));
    }
    bytes_.erase(0, bytes_.size() - left);
    text_ += text;
  }

  ByteStream source_;
  std::string encoding_;
  iconv_t iconv_;
  std::string bytes_;  ///< Read, and not yet decoded.
  std::string text_;   ///< Decoded, and not yet given out.
  std::size_t line_ = 1;
  bool ended_ = false;
};

}  // namespace

ByteStream decoded(ByteStream stream, const std::string& encoding) {
  const auto decoder = std::make_shared<Decoder>(stream, encoding);
  stream.read = [decoder](std::span<char> buffer) { return decoder->read(buffer); };
  return stream;
}

}  // namespace docalc
