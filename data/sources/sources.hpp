#pragma once

#include <docalc/data/address.hpp>
#include <docalc/data/source.hpp>

/// The sources that need a library of their own.
namespace docalc {

std::shared_ptr<DataSource> gzip_source(const std::filesystem::path& path);
/// Stata, SPSS and SAS.
std::shared_ptr<DataSource> statistics_source(const std::filesystem::path& path);
std::shared_ptr<DataSource> workbook_source(const std::filesystem::path& path);
/// A file, or a folder of them.
std::shared_ptr<DataSource> parquet_source(const std::filesystem::path& path);
std::shared_ptr<DataSource> duckdb_source(const DataAddress& address);
std::shared_ptr<DataSource> postgresql_source(const DataAddress& address);
std::shared_ptr<DataSource> trino_source(const DataAddress& address);

/// ".dta", in lower case.
std::string suffix_of(const std::filesystem::path& path);

}  // namespace docalc
