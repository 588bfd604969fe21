#include <algorithm>

#include <docalc/api/estimation/report.hpp>
#include <docalc/base/text.hpp>
#include <fmt/core.h>

namespace docalc {
namespace {

std::string table_text(const EstimateReport::Table& table, const Style& style) {
  std::vector<std::size_t> widths(table.rows.front().size());
  for (const auto& row : table.rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], display_width(row[column]));
  }
  std::string text;
  for (const auto& row : table.rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - display_width(row[column]), ' ');
      line += "  " + (column == 0 ? printable(row[column]) + padding : padding + row[column]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += (text.empty() ? style.paint(Ink::faint, line) : line) + '\n';
  }
  return text;
}

std::string report_text(const EstimateReport& report, bool refused, const Style& style) {
  std::string text = printable(report.title) + '\n';
  if (!report.headline.empty())
    text += fmt::format("  {}{}\n", refused ? "" : "= ",
                        style.paint(refused ? Ink::doubtful : Ink::strong, report.headline));
  if (style.detail == Detail::brief)
    return report.headline.empty() ? text + table_text(report.tables.front(), style) : text;
  text += '\n';
  std::size_t indent = 0;
  for (const auto& [name, words] : report.facts) indent = std::max(indent, name.size() + 4);
  for (const auto& [name, words] : report.facts) {
    text += "  " + style.paint(name == "Warning" ? Ink::doubtful : Ink::faint, name) +
            style.wrap(printable(words), indent).substr(name.size() + 2);
  }
  for (const EstimateReport::Table& table : report.tables) text += '\n' + table_text(table, style);
  return text;
}

}  // namespace

std::string render(const EstimateResult& result, Format format, const Style& style) {
  if (result.across) return render(*result.across, format, style);
  if (format == Format::html) return estimates_html(result, style);
  if (format != Format::json && format != Format::text)
    throw InputError(fmt::format("an estimate has no {} form", name_of(format)));
  std::string text;
  for (const Estimate& estimate : result.estimates) {
    if (format == Format::text && !text.empty()) text += '\n';
    text += format == Format::json
                ? estimate_json(result, estimate)
                : report_text(report_of(result, estimate), estimate.refusal.has_value(), style);
  }
  return text;
}

}  // namespace docalc
