#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <docalc/data/input.hpp>
#include <docalc/data/records.hpp>

/// Finding the wanted columns.
namespace docalc {

struct Selection {
  std::vector<std::string> names;   ///< As the request spells them. A weight column is the last.
  std::vector<std::size_t> fields;  ///< The position of each among the headings.
  std::vector<bool> categorical;    ///< Whether the request says so of each.
  std::vector<ValueLabels> labels;  ///< Those of each, if the data have any.
};

/// A name takes the heading that equals it, or else the only one that differs just in letter case, spaces
/// and punctuation between words. Throws InputError for a name with no heading or with two.
Selection select_columns(const Origin& origin, std::span<const std::string> headings,
                         const ColumnRequest& request);

/// The position of that heading, if there is one.
std::optional<std::size_t> find_column(const Origin& origin, std::span<const std::string> headings,
                                       const std::string& name);

/// How a CSV file is laid out.
struct CsvLayout {
  char separator = ',';
  std::size_t body = 0;       ///< The offset of the record after the header.
  std::size_t body_line = 0;  ///< Its line.
  std::size_t named = 0;      ///< A record must have this many fields.
  std::size_t headed = 0;     ///< Fields past these must be empty.
  std::size_t widest = 0;     ///< It may have this many.
  std::vector<std::string> headings;
  bool headings_are_values = false;  ///< As where the column smoker holds smoker and nonsmoker.
  Selection selection;

  /// Whether a record of at least `named` fields is the header again, as it is in joined files.
  bool repeats_header(std::span<const std::string_view> fields) const {
    // The last field's last byte settles nearly every row.
    return named > 1 && fields[named - 1].ends_with(headings[named - 1].back()) && spells_header(fields);
  }
  bool spells_header(std::span<const std::string_view> fields) const;
};

/// The header is the first line that holds the wanted names, which also tells the separator. Where no names
/// are asked for, it is the first that is as full as the rows under it.
CsvLayout find_layout(const Origin& origin, std::string_view start_of_file, const ColumnRequest& request);

}  // namespace docalc
