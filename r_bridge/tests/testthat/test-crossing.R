# The ways in which values change between R and Python, if nothing stops them.

test_that("a vector of length 1 stays a vector, and names are kept", {
  fit <- l1kde(inflated)
  expect_identical(nrow(fit$atoms), 1L)
  expect_identical(nrow(l1_hdr(l1kde(skewed, bw = 5))), 1L)
  expect_identical(dl1kde(c(a = 1), fit), dl1kde(c(a = 1, b = 2), fit)["a"])
  expect_identical(l1kde(inflated, atoms = 0)$atoms, fit$atoms)
  expect_error(l1kde(1), "x needs at least 2 values")
  expect_length(yatracos_distances(0, 1, 1), 1)
})

test_that("a double serves as a count, unless it has a fraction", {
  fit <- l1kde(skewed, degree = 2, seed = 3)
  expect_identical(fit$degree, 2)
  expect_length(rl1kde(3, fit), 3)
  expect_error(rl1kde(2.5, fit), "n must be a whole number")
  expect_error(predict(fit, 1, band = "pointwise", resamples = 30.5), "resamples must be a whole")
  expect_error(minimum_distance(m = 2.5), "m must be a whole number")
})

test_that("NA of any type is never taken for a value", {
  expect_error(l1kde(c(1:20, NA)), "1 missing value.*na.rm = TRUE")
  expect_identical(l1kde(c(1:20, NA), na.rm = TRUE)$y, l1kde(1:20)$y)
  expect_error(l1kde(skewed, weights = c(NA, 1:299)), "weights has 1 missing")
  expect_identical(dl1kde(NA_integer_, l1kde(skewed)), NA_real_)
  expect_error(minimum_distance(refit = NA), "refit must not be NA")
  expect_error(l1kde(skewed, na.rm = NA), "na.rm must be TRUE or FALSE")
  expect_error(l1kde(skewed, kernel = NA_character_), "kernel must not be NA")

  data <- data.frame(x = skewed, g = c(NA, "NA", "b"))
  expect_identical(l1kde(x ~ g, data)[["NA"]]$n, 100L)
  expect_error(l1kde(x ~ g, data, na.rm = FALSE), "no group")
})

test_that("NA and NaN are both dropped from data, and told apart in answers", {
  fit <- l1kde(c(NA, skewed, NaN), na.rm = TRUE)
  expect_identical(fit[c("n", "has.na")], list(n = 300L, has.na = TRUE))
  expect_match(summary(fit)$text, "2 missing dropped", all = FALSE)
  expect_identical(is.nan(pl1kde(c(NA, NaN), fit)), c(FALSE, TRUE))
})

test_that("factors, text and logicals are not taken for numbers", {
  for (x in list(factor(c(10, 20, 40)), c("1", "2"), c(TRUE, FALSE), 1:3 + 0i)) {
    expect_error(l1kde(x), "x must be numeric", class = "pyl1kde_type_error")
    expect_error(bw.yatracos(x), "x must be numeric")
  }
  expect_error(l1kde(1:3, weights = factor(1:3)), "weights must be numeric")
  expect_error(l1kde(skewed, bw = factor(2)), "bw cannot be of class factor")
  expect_error(dl1kde(factor(1), l1kde(skewed)), "x must be numeric")
})

test_that("large whole numbers and empty vectors come back as doubles", {
  counts <- l1kde(2^40 + c(0, 0, 1), atoms = "all")
  expect_identical(counts$atoms$value, 2^40 + 0:1)
  expect_identical(ql1kde(0.5, counts), 2^40)
  fit <- l1kde(skewed)
  expect_identical(fit$atoms$value, double())
  expect_identical(dl1kde(double(), fit), double())
  expect_identical(rl1kde(0, fit), double())
  expect_same(bw.yatracos(skewed, seed = 2^40), in_python("bw_yatracos(x, rng=2**40)", x = skewed))
})

test_that("matrices and arrays keep their shape and order, and gain no other attributes", {
  fit <- l1kde(skewed)
  grid <- matrix(1:6, 2, dimnames = list(c("a", "b"), NULL))
  expect_identical(pl1kde(grid, fit), array(pl1kde(1:6, fit), 2:3, dimnames(grid)))
  expect_null(attributes(fit$x))
  expect_identical(l1kde(matrix(skewed))$y, fit$y)
  expect_identical(l1kde(ts(skewed))$y, fit$y)
})

test_that("long data cross whole, and are neither changed nor copied back", {
  x <- seeded(2, rnorm(20000))
  fit <- l1kde(x)
  expect_identical(x, seeded(2, rnorm(20000)))
  expect_same(predict(fit), in_python("L1KDE(x).fit().predict()", x = x))
  skip_if_not(capabilities("profmem"))
  expect_identical(tracemem(fit$state$data$values), tracemem(x))
})

test_that("set.seed governs draws and resampling", {
  fit <- l1kde(skewed)
  other <- l1kde(1.1 * rev(skewed)[1:100])
  random <- list(
    function() rl1kde(3, fit),
    function() predict(fit, 1, band = "pointwise", resamples = 20),
    function() l1_test(fit, other)$p.value,
    function() bw.yatracos(skewed, seed = NULL)
  )
  for (f in random) {
    expect_identical(seeded(1, f()), seeded(1, f()))
    expect_gt(length(unique(seeded(1, list(f(), f(), f())))), 1)
  }
})

test_that("a fit leaves R's random numbers alone", {
  expect_identical(seeded(1, c(l1kde(skewed)$n, runif(1))), c(300, seeded(1, runif(1))))
})

test_that("Python's warnings are R's, every time", {
  data <- data.frame(x = skewed, g = c("lone", rep("rest", 299)))
  for (again in 1:2) {
    caught <- expect_warning(l1kde(x ~ g, data), "'lone' was not fitted: x needs")
    expect_identical(class(caught)[1:3], c("pyl1kde_group_warning", "pyl1kde_warning", "warning"))
  }
})

test_that("Python's errors have one class, and R's words", {
  caught <- expect_error(l1kde(c(1, 2, Inf)), "^x must be finite.*is.finite")
  expect_s3_class(caught, c("pyl1kde_value_error", "pyl1kde_error", "error", "condition"), TRUE)
  expect_error(l1kde(skewed, adjust = "a"), "adjust must be", class = "pyl1kde_type_error")
  expect_error(read_l1kde(tempfile()), class = "pyl1kde_file_not_found_error")
})

test_that("conditions in a user's function reach the user unchanged", {
  fails <- function(x) stop(errorCondition("no", class = "mine"))
  expect_error(l1kde(skewed, bw = fails), class = "mine")
  expect_error(difficulty(fails), class = "mine")
  expect_warning(l1kde(skewed, bw = function(x) nchar(warning("hm"))), "hm")
  expect_error(l1kde(skewed, bw = function(x) "wide"), "the value of bw must be numeric")
  expect_error(difficulty(function(x) 1), "f must return one value for each x")
})

test_that("a fit holds no pointer, and works in a new process", {
  fits <- list(l1kde(inflated), l1kde(Sepal.Length ~ Species, iris))
  answers <- function(fits) {
    list(pl1kde(0:2, fits[[1]]), summary(fits[[1]]), summary(fits[[2]]), logLik(fits[[2]]$setosa))
  }
  expect_identical(in_new_r(answers, fits), answers(fits))
  expect_setequal(rapply(fits[[1]]$state, typeof), c("double", "character", "logical"))
})

test_that("a fit from a later release is refused", {
  fit <- l1kde(skewed)
  fit$state$version <- fit$state$version + 1
  expect_error(dl1kde(1, fit), "upgrade pyl1kde")
})

test_that("Python starts only when needed, and never imports rpy2 or Matplotlib", {
  found <- in_new_r(function(fit) {
    capture.output(print(fit))
    early <- reticulate::py_available()
    pdf(NULL)
    plot(fit, band = "pointwise")
    summary(l1kde(Sepal.Length ~ Species, iris))
    plot(l1kde(faithful))
    c(early, c("rpy2", "matplotlib") %in% reticulate::py_eval("list(__import__('sys').modules)"))
  }, l1kde(skewed))
  expect_identical(found, c(FALSE, FALSE, FALSE))
})

test_that("a class whose numbers mean something else is refused", {
  classed <- function(x, class) structure(x, class = class)
  surv <- classed(cbind(time = skewed, status = 0:1), "Surv")
  expect_error(bw.yatracos(surv), "got Surv. Censored", class = "pyl1kde_type_error")
  fit <- l1kde(skewed)
  for (class in c("integer64", "units", "circular", "unheard_of")) {
    x <- classed(skewed, class)
    expect_error(l1kde(x), paste("x must be numeric; got", class))
    expect_error(l1kde(skewed, weights = x), paste("weights must be numeric; got", class))
    expect_error(pl1kde(x, fit), paste("q must be numeric; got", class))
  }
  expect_error(l1kde(skewed, bw = classed(1, "integer64")), "bw must be numeric")
})

test_that("a class that only labels its numbers is read", {
  for (x in list(ts(skewed), I(skewed), structure(skewed, class = c("labelled", "numeric")))) {
    expect_identical(l1kde(x)$y, l1kde(skewed)$y)
  }
  expect_identical(unname(l1kde(ts(faithful))$H), unname(l1kde(faithful)$H))
})

test_that("declared missing codes are missing", {
  spss <- function(x, ...) structure(x, ..., class = c("haven_labelled_spss", "haven_labelled"))
  data <- list2DF(list(
    x = spss(c(skewed, 999, 9001, 9002), na_values = 999, na_range = c(9000, Inf)),
    g = spss(rep(c(1, 2, 9), 101), na_values = 9)
  ))
  expect_error(l1kde(data$x), "3 missing")
  expect_identical(l1kde(data$x, na.rm = TRUE)$y, l1kde(skewed)$y)
  fit <- l1kde(~ log(unclass(x)), data)
  expect_identical(fit$y, l1kde(log(skewed))$y)
  expect_identical(which(is.na(predict(fit, data))), 301:303)
  expect_named(l1kde(x ~ g, data), c("1", "2"))
})

test_that("errors spell values as R does", {
  fit <- l1kde(skewed)
  expect_error(l1_hdr(fit, c(0.5, 0.9)), "got c(0.5, 0.9)", fixed = TRUE)
  expect_error(l1kde(skewed, adjust = Inf), "got Inf$")
  expect_error(l1kde(skewed, degree = 1:2), "got c(1, 2)", fixed = TRUE)
  expect_error(l1kde(skewed, bounds = c(1, Inf)), "bounds = c(1, Inf)", fixed = TRUE)
})
