# The only use of reticulate. pyl1kde.r.export() replaces transport() and takes_arrays().

python <- new.env()

transport <- function(operation, arguments) {
  if (is.null(python$call)) python$call <- start_python()$call
  python$call(operation, arguments)
}

# Earlier versions of reticulate cannot use NumPy 2.
takes_arrays <- function() package_version(getNamespaceVersion("reticulate")) >= "1.39"

start_python <- function() {
  # install.R makes this environment. A Python that the user has chosen takes precedence.
  if (!reticulate::py_available() && reticulate::virtualenv_exists("r-pyl1kde")) {
    reticulate::use_virtualenv("r-pyl1kde", required = FALSE)
  }
  tryCatch(reticulate::import("pyl1kde.r._serve.entry"), error = function(error) {
    refuse(
      "unavailable_error",
      "the Python side of pyl1kde could not be loaded. In a clone, run ",
      "'Rscript r_bridge/install.R', or set RETICULATE_PYTHON to a Python that has pyl1kde; ",
      "then restart R.\n", conditionMessage(error)
    )
  })
}
