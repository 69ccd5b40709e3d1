# Python's packages, for those whom reticulate does not supply.

#' The Python That pyl1kde Uses
#'
#' pyl1kde carries its own Python code, which needs Python 3.11 or later with NumPy, SciPy, pandas,
#' statsmodels and three small packages. \pkg{reticulate} 1.41 and later fetches all of these on
#' first use. `install_pyl1kde` is for an older \pkg{reticulate}, for a Python of your own choice,
#' and for preparing to work offline.
#'
#' @details
#' Python starts on the first call that needs it, and is the first of these:
#'
#' 1. The one that is running, or that you chose with `RETICULATE_PYTHON`,
#'    [reticulate::use_python()] or an activated environment.
#' 2. An environment such as `.venv` in the working folder, if it has the packages.
#' 3. The environment `"r-pyl1kde"`, which `install_pyl1kde()` makes.
#' 4. \pkg{reticulate}'s default.
#'
#' If it will not do, an error of class `"pyl1kde_unavailable_error"` names it, and gives the
#' command that mends it.
#'
#' @param python the path of a Python into which to install the packages. By default they go into
#'   the virtual environment `"r-pyl1kde"`, which is made from a Python on the `PATH`.
#' @return
#' `install_pyl1kde` gives the path of the Python, invisibly. If Python is already running, restart
#' R afterwards.
#'
#' `pyl1kde_available` starts Python, and says whether pyl1kde can run.
#' @examples
#' \dontrun{
#' install_pyl1kde()
#' pyl1kde_available()
#' }
#' @order 1
#' @export
install_pyl1kde <- function(python = NULL) {
  python <- if (is.null(python)) own_python() else as_path(python, "python")
  if (!meets(python, python_itself)) {
    refuse("value_error", "python must be Python ", least_python, " or later; got ", python)
  }
  # Some tools make environments without pip.
  if (!run_python(python, "-c", "import pip", output = FALSE)) run_module(python, "ensurepip")
  run_module(python, "pip", "install", python_packages)
  invisible(python)
}

#' @rdname install_pyl1kde
#' @export
pyl1kde_available <- function() {
  tryCatch(ask("is_ready"), pyl1kde_unavailable_error = function(error) FALSE)
}

own_python <- function() {
  folder <- path.expand(file.path(reticulate::virtualenv_root(), own_environment))
  if (!reticulate::virtualenv_exists(folder)) {
    found <- Sys.which(c("python3", "python", "py", paste0("python3.", 14:11)))
    base <- Find(function(python) meets(python, python_itself), found[nzchar(found)])
    if (is.null(base)) {
      refuse("unavailable_error", "install Python ", least_python, " or later, on the PATH")
    }
    run_module(base, "venv", folder)
  }
  reticulate::virtualenv_python(folder)
}

run_module <- function(python, module, ...) {
  if (!run_python(python, "-m", module, ...)) {
    refuse("unavailable_error", python, " -m ", module, " failed; its output is above")
  }
}
