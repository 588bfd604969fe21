#include <algorithm>
#include <cmath>
#include <set>

#include <docalc/base/rational.hpp>
#include <docalc/render/style.hpp>
#include <nlohmann/json.hpp>

#include "convert.hpp"

namespace docalc::r {
namespace {

using Json = nlohmann::ordered_json;

/// Whether the JSON has exact numbers under this key, in an object that is under `outer`.
bool is_exact(std::string_view outer, std::string_view key) {
  // clang-format off
  static const std::set<std::pair<std::string_view, std::string_view>> places = {
      {"", "lower"}, {"", "upper"}, {"rows", "lower"}, {"rows", "upper"}, {"alternatives", "lower"},
      {"alternatives", "upper"}, {"broken", "observed"}, {"lower", "table"}, {"upper", "table"},
      {"rows", "value"}, {"rows", "variance"}, {"rows", "association"}, {"rows", "strata"}, {"rows", "by_formula"},
      {"strata", "share"}, {"data", "total_weight"},
      {"models", "table"}, {"witness", "values"}, {"coins", "chance"},
      {"model", "table"}, {"counter_model", "left"}, {"counter_model", "right"}, {"values", "left"}, {"values", "right"}};
  // clang-format on
  return places.contains({outer, key});
}

Json decimals(Json exact) {
  if (exact.is_array()) std::ranges::transform(exact, exact.begin(), decimals);
  if (!exact.is_string()) return exact;
  const std::optional<Rational> fraction = Rational::parse(exact.get_ref<const std::string&>());
  if (!fraction) return exact;
  // GMP truncates. One division of two doubles rounds as R's 7/10 does.
  const double rounded = fraction->numerator().get_d() / fraction->denominator().get_d();
  return std::isnormal(rounded) ? rounded : fraction->to_double();
}

/// Each exact number becomes a double, and its text moves to the field exact_NAME.
void add_decimals(Json& value, std::string_view outer) {
  if (value.is_array()) {
    for (Json& item : value) add_decimals(item, outer);
  } else if (value.is_object()) {
    Json texts = Json::object();
    for (auto& [key, item] : value.get_ref<Json::object_t&>()) {
      add_decimals(item, key);
      if (!is_exact(outer, key)) continue;
      if (Json numbers = decimals(item); numbers != item)
        texts["exact_" + key] = std::exchange(item, numbers);
    }
    value.update(texts);
  }
}

SEXP characters(const std::string& text) {
  return Rf_mkCharLenCE(text.data(), static_cast<int>(text.size()), CE_UTF8);
}

/// Scalars of one type make a vector, in which null is NA. Anything else is a list.
SEXPTYPE type_for(std::span<const Json> items) {
  const auto all = [&](auto is) {
    return std::ranges::all_of(items, [&](const Json& item) { return item.is_null() || (item.*is)(); });
  };
  if (items.empty()) return STRSXP;
  if (all(&Json::is_boolean)) return LGLSXP;
  if (all(&Json::is_number)) return REALSXP;
  return all(&Json::is_string) ? STRSXP : VECSXP;
}

/// R may jump out of this, so it holds nothing that has a destructor.
SEXP value_for_r(const Json& value) {
  if (value.is_object()) {
    const auto& fields = value.get_ref<const Json::object_t&>();
    SEXP list = PROTECT(Rf_allocVector(VECSXP, std::ssize(fields)));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, std::ssize(fields)));
    for (R_xlen_t at = 0; const auto& [key, item] : fields) {
      SET_STRING_ELT(names, at, characters(key));
      SET_VECTOR_ELT(list, at++, value_for_r(item));
    }
    Rf_setAttrib(list, R_NamesSymbol, names);
    UNPROTECT(2);
    return list;
  }
  const std::span<const Json> items =
      value.is_array() ? std::span<const Json>(value.get_ref<const Json::array_t&>()) : std::span(&value, 1);
  const SEXPTYPE type = type_for(items);
  SEXP vector = PROTECT(Rf_allocVector(type, std::ssize(items)));
  for (R_xlen_t at = 0; const Json& item : items) {
    if (type == VECSXP) {
      SET_VECTOR_ELT(vector, at, value_for_r(item));
    } else if (type == STRSXP) {
      SET_STRING_ELT(vector, at, item.is_null() ? NA_STRING : characters(item.get_ref<const std::string&>()));
    } else if (type == REALSXP) {
      REAL(vector)[at] = item.is_null() ? NA_REAL : item.get<double>();
    } else {
      LOGICAL(vector)[at] = item.is_null() ? NA_LOGICAL : static_cast<int>(item.get<bool>());
    }
    ++at;
  }
  UNPROTECT(1);
  return vector;
}

}  // namespace

cpp11::sexp answers_in(std::string_view lines) {
  Json answers = Json::array();
  for (const std::string_view line : lines_in(lines)) answers.push_back(Json::parse(line));
  add_decimals(answers, "");
  return cpp11::unwind_protect(
      [&] { return answers.empty() ? Rf_allocVector(VECSXP, 0) : value_for_r(answers); });
}

}  // namespace docalc::r
