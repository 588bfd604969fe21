#include <iostream>

#include <docalc/api/derive.hpp>

int main() try {
  const docalc::Source source("example", "dag { X -> M -> Y  X <-> Y }  query P(Y | do(X))");
  const docalc::DeriveResult result = docalc::derive(docalc::load_problem(source));
  std::cout << docalc::render(result, docalc::Format::text);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
