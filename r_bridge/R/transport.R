# Starting Python, and calling it. pyl1kde.r.export() replaces transport() and takes_arrays().

# These are pyproject.toml's. The core itself is in the package, and is never installed by name.
least_python <- "3.11"
python_packages <- c(
  "formulaic>=1.0", "narwhals>=1.36", "numpy>=2.0", "pandas>=2.2.2", "scipy>=1.15",
  "statsmodels>=0.14.4", "tqdm>=4.66"
)
python_itself <- paste0("python>=", least_python)
own_environment <- "r-pyl1kde"

python <- new.env()

.onLoad <- function(libname, pkgname) {
  if (reticulate_is("1.41")) {
    declare <- getExportedValue("reticulate", "py_require")
    declare(python_packages, python_version = paste0(">=", least_python))
  }
}

reticulate_is <- function(least) {
  package_version(getNamespaceVersion(asNamespace("reticulate"))) >= least
}

transport <- function(operation, arguments) {
  if (is.null(python$call)) python$call <- load_core()$call
  python$call(operation, arguments)
}

# Earlier versions of reticulate cannot use NumPy 2.
takes_arrays <- function() reticulate_is("1.39")

carried <- function(...) file.path(system.file("python", package = "pyl1kde"), ...)

load_core <- function() {
  if (!dir.exists(carried("pyl1kde"))) {
    refuse(
      "unavailable_error", "pyl1kde was installed without its Python code, from a checkout that ",
      "has no symbolic links. Install it from its tarball."
    )
  }
  config <- tryCatch(start_python(), error = function(error) {
    refuse(
      "unavailable_error", "pyl1kde could not start Python: ", conditionMessage(error), "\n",
      remedy(Sys.getenv("RETICULATE_PYTHON"), FALSE)
    )
  })
  import <- function(module) {
    tryCatch(reticulate::import_from_path(module, carried()), error = function(error) {
      refuse_python(config, paste("which failed with:", conditionMessage(error)))
    })
  }
  unmet <- unlist(import("pyl1kde_needs")$unmet(c(python_itself, python_packages)))
  if (length(unmet)) refuse_python(config, paste("which lacks", toString(unmet)))
  import("pyl1kde.r._serve.entry")
}

start_python <- function() {
  if (reticulate::py_available()) return(reticulate::py_config())
  # A Python that the user has chosen takes precedence.
  if (reticulate::virtualenv_exists(own_environment)) {
    reticulate::use_virtualenv(own_environment, required = FALSE)
  }
  # reticulate takes any environment that lies in the working folder, so start elsewhere.
  if (!nzchar(Sys.getenv("RETICULATE_PYTHON")) && has_unrelated_environment()) {
    folder <- setwd(tempdir())
    on.exit(setwd(folder))
  }
  reticulate::py_config()
}

has_unrelated_environment <- function() {
  folders <- file.path(".", c("venv", "virtualenv", ".venv", ".virtualenv"))
  found <- Find(function(folder) file.exists(file.path(folder, "pyvenv.cfg")), folders)
  !is.null(found) && !meets(reticulate::virtualenv_python(found), c(python_itself, python_packages))
}

meets <- function(python, needs) {
  run_python(python, carried("pyl1kde_needs.py"), needs, output = FALSE)
}

run_python <- function(python, ..., output = "") {
  # R puts the system's libraries first, which would hand another Python the system's libpython.
  folders <- strsplit(Sys.getenv("LD_LIBRARY_PATH"), ":")[[1]]
  own <- paste(folders[!startsWith(folders, "/usr/lib")], collapse = ":")
  settings <- if (length(folders)) paste0("LD_LIBRARY_PATH=", shQuote(own))
  suppressWarnings(system2(python, shQuote(c(...)), output, output, env = settings)) == 0
}

refuse_python <- function(config, fault) {
  is_chosen <- length(config$forced) && config$forced != "PATH"
  refuse(
    "unavailable_error", "pyl1kde is using the Python at ", config$python, ", ", fault, "\n",
    remedy(if (is_chosen) config$python else "", config$version >= package_version(least_python))
  )
}

# A chosen Python would be taken again after a restart, so it is mended in place or given up.
remedy <- function(chosen, can_be_mended) {
  in_place <- nzchar(chosen) && can_be_mended
  paste0(
    "To mend this, run pyl1kde::install_pyl1kde(", if (in_place) encodeString(chosen, quote = '"'),
    ") and restart R",
    if (nzchar(chosen) && !in_place) paste(", without the setting that chose", chosen), "."
  )
}
