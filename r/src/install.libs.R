# The engine looks for DuckDB's library beside itself.
folder <- file.path(R_PACKAGE_DIR, paste0("libs", R_ARCH))
dir.create(folder, recursive = TRUE, showWarnings = FALSE)
duckdb <- Sys.getenv("DOCALC_DUCKDB")
stopifnot(file.copy(c("docalc.so", Sys.glob("symbols.rds")), folder, overwrite = TRUE))
if (nzchar(duckdb) && !file.copy(duckdb, file.path(folder, "libduckdb.so"), overwrite = TRUE)) {
  stop("DOCALC_DUCKDB names ", duckdb, ", which cannot be read")
}
