#include <docalc/api/derive.hpp>
#include <docalc/base/error.hpp>
#include <docalc/render/answer_json.hpp>
#include <docalc/render/answer_text.hpp>
#include <fmt/core.h>

namespace docalc {

std::string render(const DeriveResult& result, Format format, const Style& style) {
  const Graph& graph = result.problem.graph();
  std::string text;
  for (const Answer& answer : result.answers) {
    switch (format) {
      case Format::json:
        text += json_line(to_json(graph, answer));
        break;
      case Format::text:
        if (!text.empty() && style.detail != Detail::brief) text += '\n';
        text += to_text(graph, answer, style);
        break;
      default:
        throw InputError(fmt::format("a derivation has no {} form", name_of(format)));
    }
  }
  return text;
}

}  // namespace docalc
