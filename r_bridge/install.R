# Install the R package and its Python side. From a clone, run: Rscript r_bridge/install.R
#
# The Python side goes into the virtual environment "r-pyl1kde", where the package looks for it.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
package <- normalizePath(dirname(gsub("~+~", " ", script, fixed = TRUE)))
setwd(tempdir()) # Older versions of reticulate take pyproject.toml for a Poetry project.

# Rscript does not offer to make a personal library, as an interactive R would.
if (file.access(.libPaths()[1], 2) != 0) {
  personal <- path.expand(strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1])
  dir.create(personal, recursive = TRUE, showWarnings = FALSE)
  .libPaths(personal)
}
if (!nzchar(system.file(package = "reticulate"))) {
  if (identical(unname(getOption("repos")), "@CRAN@")) chooseCRANmirror(ind = 1)
  install.packages("reticulate")
}

# R puts the system's libraries first, which would hand another Python the system's libpython.
folders <- strsplit(Sys.getenv("LD_LIBRARY_PATH"), ":")[[1]]
Sys.setenv(LD_LIBRARY_PATH = paste(folders[!startsWith(folders, "/usr/lib")], collapse = ":"))

run <- function(program, ...) {
  if (system2(program, shQuote(c(...))) != 0) stop(program, " failed; see above", call. = FALSE)
}

if (!reticulate::virtualenv_exists("r-pyl1kde")) {
  recent <- function(python) {
    test <- shQuote("import sys; sys.exit(sys.version_info < (3, 11))")
    nzchar(python) && system2(python, c("-c", test)) == 0
  }
  python <- Find(recent, Sys.which(c(Sys.getenv("PYTHON", "python3"), "python")))
  if (is.null(python)) stop("Python 3.11 or later is needed; set PYTHON to its path", call. = FALSE)
  run(python, "-m", "venv", path.expand(file.path(reticulate::virtualenv_root(), "r-pyl1kde")))
}
run(reticulate::virtualenv_python("r-pyl1kde"), "-m", "pip", "install", "--quiet", dirname(package))
run(file.path(R.home("bin"), "R"), "CMD", "INSTALL", "-l", .libPaths()[1], package)

invisible(pyl1kde::bw.yatracos(precip))
message("pyl1kde is installed, and uses ", reticulate::py_config()$python)
