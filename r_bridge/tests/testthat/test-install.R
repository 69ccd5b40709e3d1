# Which Python is used, and what is said when it will not do. Nothing here is downloaded.

stopifnot(pyl1kde_available())
good <- reticulate::py_config()$python

project <- tempfile()
system2(good, c("-m", "venv", "--without-pip", shQuote(file.path(project, ".venv"))))
bare <- reticulate::virtualenv_python(file.path(project, ".venv"))

test_that("the core that runs is the package's own", {
  core <- reticulate::py_eval("__import__('pyl1kde').__file__")
  expect_true(startsWith(normalizePath(core), normalizePath(carried("pyl1kde"))))
})

test_that("an unrelated environment in the working folder is passed over", {
  found <- in_new_r(function(project, good) {
    setwd(project)
    before <- getwd()
    Sys.unsetenv(c("RETICULATE_PYTHON", "VIRTUAL_ENV", "PYTHON_SESSION_INITIALIZED"))
    reticulate::use_python(good, required = FALSE)
    c(pyl1kde_available(), getwd() == before, isNamespaceLoaded("ggplot2"))
  }, project, good)
  expect_identical(found, c(TRUE, TRUE, FALSE))
})

test_that("a failure names the Python, what it lacks, and the command that mends it", {
  message <- in_new_r(function(bare) {
    Sys.unsetenv(c("PYTHONPATH", "PYTHON_SESSION_INITIALIZED"))
    Sys.setenv(RETICULATE_PYTHON = bare)
    tryCatch(bw.yatracos(precip), pyl1kde_unavailable_error = conditionMessage)
  }, bare)
  expect_match(message, "Python at .*[.]venv.*, which lacks .*numpy>=2.0")
  expect_match(message, 'run pyl1kde::install_pyl1kde\\(".*[.]venv.*"\\) and restart R')
})

test_that("needs are compared as versions", {
  expect_true(meets(good, c("python>=3.9", "numpy>=1.100")))
  expect_false(meets(good, "numpy>=10"))
  expect_error(install_pyl1kde(tempfile()), "python must be Python 3.11 or later")
})

test_that("the citation names the package and the paper", {
  expect_match(toString(toBibtex(citation("pyl1kde"))), "pyl1kde developers.*Devroye")
})
