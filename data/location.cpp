#include <docalc/base/files.hpp>
#include <docalc/data/source.hpp>

namespace docalc {

std::shared_ptr<DataSource> source_at(std::filesystem::path location) {
  protect_input(location);  // A job may answer without opening it.
  return csv_source(std::move(location));
}

}  // namespace docalc
