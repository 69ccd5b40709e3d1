cloud <- cbind(a = skewed, b = log(skewed) + seeded(2, rnorm(300)))
joint <- l1kde(cloud)

in_python_joint <- function(expression) {
  bound <- paste0("(lambda x: ", expression, ")(np.c_[a, b])")
  in_python(bound, a = cloud[, 1], b = cloud[, 2])
}

test_that("a joint fit is Python's", {
  expect_same(c(joint$H), in_python_joint("L1KDE(x).fit().H"))
  expect_same(predict(joint), in_python_joint("L1KDE(x).fit().predict()"))
  expect_same(c(logLik(joint)), in_python_joint("[L1KDE(x).fit().llf]"))
  expect_same(l1_hdr(joint, 0.5), in_python_joint("L1KDE(x).fit().hdr_level(0.5)"))
  marginal <- l1_marginal(joint, "b")
  expect_same(predict(marginal), in_python_joint("L1KDE(x).fit().marginal(1).predict()"))
  expect_same(c(Hyatracos(cloud)), in_python_joint("bw_yatracos(x)"))
})

test_that("options go to the columns that they name", {
  fit <- l1kde(cloud, bw = c(0.3, 0.6), bounds = list(b = c(-9, 9)), transform = list(a = "log"))
  expected <- "L1KDE(x, bounds={1: (-9, 9)}).fit(bw=[0.3, 0.6], transform={0: 'log'}).logpdf(x)"
  expect_same(dl1kde(cloud, fit, log = TRUE), in_python_joint(expected))
  expect_identical(dl1kde(c(1, 9.01), fit), 0)
  expect_identical(l1kde(cloud, bw = fit$H, transform = fit$transform)$transform, fit$transform)
  expect_equal(l1kde(cloud, bw = cov)$H, cov(cloud))
})

test_that("Hyatracos feeds ks, whose density is ours", {
  skip_if_not_installed("ks")
  H <- Hyatracos(faithful)
  expect_identical(attributes(H), list(dim = c(2L, 2L)))
  theirs <- ks::kde(faithful, H = H, binned = FALSE, eval.points = faithful)$estimate
  expect_lt(max(abs(predict(l1kde(faithful, bw = H)) - theirs)), 1e-3 * max(theirs))
})

test_that("points are read by name where they have names", {
  expected <- predict(joint)[1:2]
  expect_equal(dl1kde(unname(cloud[1:2, ]), joint), expected)
  expect_equal(dl1kde(cloud[1:2, 2:1], joint), expected)
  expect_equal(predict(joint, data.frame(note = "x", cloud[1:2, 2:1])), expected)
  expect_equal(dl1kde(cloud[1, 2:1], joint), expected[1])
  expect_identical(dl1kde(cloud[0, ], joint), double())
  expect_error(dl1kde(1:3, joint), "x must have 2 values")
  expect_error(predict(joint, data.frame(a = 1)), "newdata must have the column")
})

test_that("a formula drops incomplete rows, and serves new data", {
  fit <- l1kde(~ log(Ozone) + Temp, airquality, weights = Wind, bw = "hns")
  rows <- airquality[!is.na(airquality$Ozone), ]
  expect_identical(fit$n, nrow(rows))
  expect_equal(predict(fit, rows), predict(fit))
  expect_match(summary(l1_marginal(fit, 2))$text, "37 missing dropped", all = FALSE)
})

test_that("draws have a column for each variable, and follow set.seed", {
  draws <- seeded(1, rl1kde(2000, joint))
  expect_identical(draws, seeded(1, rl1kde(2000, joint)))
  expect_equal(apply(draws, 2, IQR), apply(cloud, 2, IQR), tolerance = 0.2)
  expect_identical(dim(rl1kde(1, joint)), 1:2)
})

test_that("a joint fit survives saveRDS and JSON", {
  answers <- function(fit) list(predict(fit), summary(fit), capture.output(fit)[-(1:4)])
  expect_identical(in_new_r(answers, joint), answers(joint))
  file <- tempfile()
  write_l1kde(joint, file)
  expect_identical(answers(read_l1kde(file)), answers(joint))
})

test_that("two variables give contours, and three a pairs plot", {
  expect_match(drawn(plot(joint, levels = 0.9))$page, "(90%)", fixed = TRUE)
  page <- drawn({
    plot(l1kde(trees))
    expect_identical(par("mfrow"), c(1L, 1L))
  })$page
  for (text in c(names(trees), "Mass enclosed")) expect_match(page, text)
})

test_that("bad tables are refused by name", {
  expect_error(l1kde(iris), "column Species of x must be numeric")
  expect_error(l1kde(cbind(skewed, twice = 2 * skewed)), "'skewed', 'twice' are collinear")
  expect_error(l1kde(airquality), "na.rm = TRUE")
  expect_error(l1kde(cloud, bounds = list(c = 0:1)), "bounds must be named by columns: a, b")
  expect_error(l1kde(cloud, atoms = 0), "atoms must name their column")
  expect_error(l1kde(cbind(mpg, factor(cyl)) ~ am, mtcars), "got factor")
  expect_error(Hyatracos(skewed), "two or more columns")
  expect_error(l1_marginal(joint, 3), "column must be")
  expect_error(pl1kde(1, joint), "a fit of one variable")
})
