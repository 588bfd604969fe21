#include <algorithm>
#include <stdexcept>
#include <tuple>

#include <docalc/base/hash.hpp>
#include <docalc/base/limits.hpp>
#include <docalc/symbolic/expression.hpp>

namespace docalc {

struct Expression::Data {
  Kind kind;
  std::vector<Expression> parts;
  std::vector<Symbol> bound;
  Term term;
  std::string literal;

  std::vector<Symbol> free;
  std::size_t term_count = 0;
  std::uint64_t hash = 0;
};

namespace {

using Kind = Expression::Kind;

/// Expressions are ordered by their hashes, and some proofs follow that order. So it is the same everywhere.
std::uint64_t text_digest(std::string_view text) {
  std::uint64_t hash = 0;
  for (const unsigned char byte : text) hash = mix(hash, byte);
  return hash;
}

/// Sorts the events and their worlds, collects their symbols, and returns their hash.
std::uint64_t digest(Events& events, std::vector<Symbol>& symbols) {
  std::uint64_t hash = 0;
  for (Event& event : events) {
    if (event.has_symbol()) symbols.push_back(event.symbol());
    const std::uint64_t value = event.has_symbol() ? event.value.primes : text_digest(event.value.constant);
    hash += mix(mix(mix(0, event.variable), value), event.world.empty() ? 0 : digest(event.world, symbols));
  }
  if (!std::ranges::is_sorted(events)) std::ranges::sort(events);
  return hash;
}

std::vector<Expression> flattened(std::vector<Expression> parts, Kind kind) {
  if (std::ranges::none_of(parts, [&](const Expression& part) { return part.is(kind); })) return parts;
  std::vector<Expression> flat;
  for (Expression& part : parts) {
    if (part.is(kind)) {
      flat.insert(flat.end(), part.parts().begin(), part.parts().end());
    } else {
      flat.push_back(std::move(part));
    }
  }
  return flat;
}

int place_in_product(const Expression& factor) {
  if (factor.is(Kind::number) || factor.is(Kind::value)) return 0;
  return factor.is(Kind::sum) ? 2 : 1;
}

void collect_terms(const Expression& expression, std::vector<Expression>& found) {
  if (expression.is(Kind::term)) found.push_back(expression);
  for (const Expression& part : expression.parts()) collect_terms(part, found);
}

}  // namespace

Expression::Expression(Data data) {
  data.hash = mix(static_cast<std::size_t>(data.kind), text_digest(data.literal));
  for (Events* events : {&data.term.outcomes, &data.term.actions, &data.term.observations}) {
    data.hash = mix(data.hash, digest(*events, data.free));
  }
  data.term_count = data.kind == Kind::term ? 1 : 0;
  for (const Expression& part : data.parts) {
    data.hash = mix(data.hash, part.data_->hash);
    data.term_count = std::min(limits::count, data.term_count + part.term_count());
    data.free.insert(data.free.end(), part.free_symbols().begin(), part.free_symbols().end());
  }
  for (const Symbol symbol : data.bound) data.hash = mix(mix(data.hash, symbol.variable), symbol.primes);
  std::ranges::sort(data.free);
  data.free.erase(std::unique(data.free.begin(), data.free.end()), data.free.end());
  std::erase_if(data.free, [&](Symbol symbol) { return std::ranges::binary_search(data.bound, symbol); });
  data_ = std::make_shared<Data>(std::move(data));
}

Expression::Expression() : Expression(Data{Kind::product}) {}

Expression Expression::term(Term term) {
  return term.outcomes.empty() ? Expression() : Expression(Data{.kind = Kind::term, .term = std::move(term)});
}

Expression Expression::number(std::string literal) {
  return literal == "1" ? Expression()
                        : Expression(Data{.kind = Kind::number, .literal = std::move(literal)});
}

Expression Expression::value(Event event) {
  return Expression(Data{.kind = Kind::value, .term = {{std::move(event)}}});
}

Expression Expression::product(std::vector<Expression> factors) {
  factors = flattened(std::move(factors), Kind::product);
  if (!std::ranges::is_sorted(factors, {}, place_in_product))
    std::ranges::stable_sort(factors, {}, place_in_product);
  return factors.size() == 1 ? factors.front() : Expression(Data{Kind::product, std::move(factors)});
}

Expression Expression::ratio(Expression top, Expression bottom) {
  return Expression(Data{Kind::ratio, {std::move(top), std::move(bottom)}});
}

Expression Expression::addition(std::vector<Expression> addends) {
  addends = flattened(std::move(addends), Kind::addition);
  if (addends.empty()) return number("0");
  return addends.size() == 1 ? addends.front() : Expression(Data{Kind::addition, std::move(addends)});
}

Expression Expression::negation(Expression operand) {
  return Expression(Data{Kind::negation, {std::move(operand)}});
}

Expression Expression::sum(std::vector<Symbol> over, Expression body) {
  if (over.empty()) return body;
  std::ranges::sort(over);
  if (std::ranges::adjacent_find(over) != over.end())
    throw std::invalid_argument("a sum binds a symbol twice");
  const auto shadows = [&](Symbol symbol) { return std::ranges::binary_search(over, symbol); };
  if (body.is(Kind::sum) && std::ranges::none_of(body.bound(), shadows)) {
    over.insert(over.end(), body.bound().begin(), body.bound().end());
    return sum(std::move(over), body.parts().front());
  }
  return Expression(Data{Kind::sum, {std::move(body)}, std::move(over)});
}

Expression Expression::call(std::string name, std::vector<Expression> arguments) {
  return Expression(Data{.kind = Kind::call, .parts = std::move(arguments), .literal = std::move(name)});
}

Expression Expression::with_parts(std::vector<Expression> parts) const {
  if (parts.size() != data_->parts.size()) throw std::invalid_argument("the number of parts differs");
  switch (kind()) {
    case Kind::product:
      return product(std::move(parts));
    case Kind::addition:
      return addition(std::move(parts));
    case Kind::sum:
      return sum(bound(), parts.front());
    case Kind::call:
      return call(literal(), std::move(parts));
    case Kind::ratio:
    case Kind::negation:
      return Expression(Data{kind(), std::move(parts)});
    default:
      return *this;
  }
}

Kind Expression::kind() const { return data_->kind; }
const Term& Expression::term() const { return data_->term; }
const std::string& Expression::literal() const { return data_->literal; }
const std::vector<Symbol>& Expression::bound() const { return data_->bound; }
const std::vector<Expression>& Expression::parts() const { return data_->parts; }
const std::vector<Symbol>& Expression::free_symbols() const { return data_->free; }
bool Expression::mentions(Symbol symbol) const { return std::ranges::binary_search(data_->free, symbol); }
std::size_t Expression::term_count() const { return data_->term_count; }
std::size_t Expression::hash() const { return static_cast<std::size_t>(data_->hash); }

std::strong_ordering Expression::operator<=>(const Expression& other) const {
  if (data_ == other.data_) return std::strong_ordering::equal;
  const auto key = [](const Data& data) {
    return std::tie(data.hash, data.kind, data.literal, data.bound, data.term);
  };
  if (const auto order = key(*data_) <=> key(*other.data_); order != 0) return order;
  return std::lexicographical_compare_three_way(parts().begin(), parts().end(), other.parts().begin(),
                                                other.parts().end());
}

bool compares(std::string_view relation, int sign) {
  if (relation == "!=") return sign != 0;
  return sign == 0 ? relation.ends_with('=') : relation.starts_with(sign < 0 ? '<' : '>');
}

std::vector<Expression> terms_of(const Expression& expression) {
  std::vector<Expression> found;
  collect_terms(expression, found);
  return found;
}

std::vector<Expression> factors_of(const Expression& expression) {
  return expression.is(Kind::product) ? expression.parts() : std::vector{expression};
}

}  // namespace docalc
