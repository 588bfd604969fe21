#include <algorithm>
#include <new>

#include <csv.h>
#include <docalc/base/option.hpp>
#include <docalc/base/text.hpp>
#include <docalc/data/records.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

constexpr std::size_t none = std::string_view::npos;

bool is_break(char byte) { return byte == '\n' || byte == '\r'; }

struct Extent {
  std::size_t end;    ///< The record's line break, or the end of the text; `none` inside quotes.
  bool sound = true;  ///< False if text follows a closing quote.
  std::size_t fields = 0;
};

/// libcsv cannot be started in the middle of a file, so threads need to be told where records end. As
/// there, a quote opens only at the start of a field. `on_quote` learns which fields have one, which libcsv
/// does not say.
template <class OnQuote>
Extent record_extent(std::string_view text, std::size_t at, char separator, OnQuote on_quote) {
  std::size_t field = 0;
  bool fresh = true;
  bool closed = false;
  bool sound = true;
  for (; at < text.size() && !is_break(text[at]); ++at) {
    const char byte = text[at];
    if (byte == separator) {
      ++field;
      fresh = true;
      closed = false;
    } else if (byte == '"' && (fresh || (closed && text[at - 1] == '"'))) {
      at = text.find('"', at + 1);
      if (at == none) return {none};
      on_quote(field);
      fresh = false;
      closed = true;
    } else if (byte != ' ' && byte != '\t') {
      fresh = false;
      sound = sound && !closed;
    }
  }
  return {at, sound, field + 1};
}

std::size_t past_break(std::string_view text, std::size_t at) {
  return std::min(text.size(), at + (text.substr(at).starts_with("\r\n") ? 2 : 1));
}

}  // namespace

std::string Origin::within(std::size_t line) const {
  return places == Places::none ? ""
                                : fmt::format(" in {} {}", places == Places::lines ? "line" : "row", line);
}

std::string Origin::at(std::size_t line) const {
  return places == Places::none ? name : name + "," + within(line).substr(std::string_view(" in").size());
}

std::string Origin::at(std::size_t line, std::string_view column) const {
  return fmt::format("{}, column {}", at(line), printable(column));
}

std::string shown_cell(std::string_view text) {
  constexpr std::size_t longest = 40;
  const std::string_view start = text.substr(0, valid_utf8_prefix(text.substr(0, longest)));
  return fmt::format("\"{}{}\"", printable(start), start.size() < text.size() ? "..." : "");
}

std::string encoding_help() {
  return with_options(
      "Save it as \"CSV UTF-8\", or name its encoding, as in `encoding windows-1252` or `encoding utf-16`.");
}

std::size_t whole_records(std::string_view text, char separator) {
  if (text.ends_with('\r')) text.remove_suffix(1);  // Its LF may be yet to come.
  if (text.find('"') == none) return text.find_last_of("\r\n") + 1;
  std::size_t whole = 0;
  while (true) {
    const std::size_t end = record_extent(text, whole, separator, [](std::size_t /*field*/) {}).end;
    if (end >= text.size()) return whole;
    whole = past_break(text, end);
  }
}

std::size_t count_line_breaks(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = text.find('\n'); at != none; at = text.find('\n', at + 1)) ++count;
  for (std::size_t at = text.find('\r'); at != none; at = text.find('\r', at + 1)) {
    if (!text.substr(at).starts_with("\r\n")) ++count;
  }
  return count;
}

bool Records::next() {
  while (end_ < text_.size()) {
    begin_ = end_;
    line_ = next_line_++;
    std::size_t stop = split_plain();
    if (stop == none) stop = split_quoted();
    end_ = past_break(text_, stop);
    const auto filled = [](std::string_view field) {
      return !field.empty() && (field.front() > ' ' || !trimmed(field).empty());
    };
    if (std::ranges::any_of(fields_, filled)) return true;
  }
  return false;
}

/// A record without quotes is its separators and nothing more, and needs no copy. `none` at a quote.
std::size_t Records::split_plain() {
  fields_.clear();
  quoted_.clear();
  const char separator = separator_;
  const char* const last = text_.data() + text_.size();
  const char* field = text_.data() + begin_;
  const char* at = field;
  for (; at != last; ++at) {
    if (*at == separator) {
      fields_.emplace_back(field, at);
      field = at + 1;
    } else if (*at <= '"') {
      if (*at == '"') return none;
      if (is_break(*at)) break;
    }
  }
  fields_.emplace_back(field, at);
  return static_cast<std::size_t>(at - text_.data());
}

std::size_t Records::split_quoted() {
  const auto [stop, sound, fields] = record_extent(text_, begin_, separator_, [&](std::size_t field) {
    while (quoted_.size() <= field) quoted_.push_back(0);
    quoted_[field] = 1;
  });
  if (stop == none || !sound) {
    throw InputError(
        fmt::format("{}: {}", origin_.at(line_),
                    sound ? "a quote is opened and never closed" : "text follows a closing quote"),
        "Inside a quoted field, write a quote twice: \"5\"\" nail\".");
  }
  const std::string_view record = text_.substr(begin_, stop - begin_);
  next_line_ += count_line_breaks(record);
  // With room made first, the views stay valid and nothing is thrown through libcsv.
  fields_.clear();
  fields_.reserve(fields);
  unquoted_.clear();
  unquoted_.reserve(record.size());
  const auto keep = [](void* bytes, std::size_t size, void* self) {
    Records& records = *static_cast<Records*>(self);
    const std::size_t start = records.unquoted_.size();
    if (size > 0) records.unquoted_.append(static_cast<const char*>(bytes), size);
    records.fields_.emplace_back(records.unquoted_.data() + start, size);
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, static_cast<unsigned char>(separator_));
  csv_set_blk_size(&parser, record.size() + 1);
  const bool read = csv_parse(&parser, record.data(), record.size(), keep, nullptr, this) == record.size();
  csv_fini(&parser, keep, nullptr, this);
  csv_free(&parser);
  if (!read) throw std::bad_alloc();
  return stop;
}

}  // namespace docalc
