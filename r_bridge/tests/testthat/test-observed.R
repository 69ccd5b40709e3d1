counted <- seeded(1, round(rlnorm(2000, 3, 0.4)))
lines <- data.frame(x = sort(unique(counted)), n = as.vector(table(counted)))
edges <- c(0, 10, 20, 40, 80, Inf)
brackets <- data.frame(low = edges[-6], high = edges[-1], n = c(90, 260, 370, 220, 60))

test_that("a table gives the fit of its rows", {
  expected <- pl1kde(5:60, l1kde(counted))
  fits <- list(l1kde(lines$x, freq = lines$n), l1kde(table(counted)), l1kde(~x, lines, freq = n))
  for (fit in fits) expect_equal(pl1kde(5:60, fit), expected, tolerance = 1e-6)
  expect_identical(fits[[2]][c("n", "data.name")], list(n = 2000L, data.name = "counted"))
  expect_identical(augment(fit)$freq, as.double(lines$n))
  expect_identical(nrow(simulate(fit)), 2000L)
  expect_whole(fit)
  both <- l1kde(table(faithful), bw = 1)
  expect_equal(predict(both, faithful), predict(l1kde(faithful, bw = 1)))
})

test_that("counts may pass the largest integer, be missing, and come in groups", {
  fit <- l1kde(lines$x, freq = 1e7 * lines$n, bw = 1)
  expect_identical(nobs(fit), 2e10)
  expect_output(print(fit), "20,000,000,000 obs")
  expect_error(simulate(fit), "at most 1e8 rows")
  fit <- l1kde(table(c(counted, NA, NA), useNA = "ifany"), na.rm = TRUE)
  expect_match(summary(fit)$text, "2 missing dropped", all = FALSE)

  two <- rbind(cbind(lines, g = "a"), transform(lines, x = x + 5, n = 2 * n, g = "b"))
  fits <- l1kde(x ~ g, two, freq = n, bw = 2)
  rows <- l1kde(x ~ g, two[rep(seq_len(nrow(two)), two$n), ], bw = 2)
  expect_equal(quantile(fits), quantile(rows), tolerance = 1e-6)
  expect_identical(c(nrow(augment(fits)), nrow(simulate(fits))), c(nrow(two), 6000L))
  expect_whole(fits)
})

test_that("counts are an aesthetic", {
  skip_if_not_installed("ggplot2")
  curve <- function(...) ggplot2::layer_data(ggplot2::ggplot(...) + geom_l1kde())
  table <- curve(lines, ggplot2::aes(x, freq = n))
  rows <- curve(data.frame(x = counted), ggplot2::aes(x))
  expect_equal(table[c("x", "count")], rows[c("x", "count")], tolerance = 1e-4)
})

test_that("bad counts are refused, and weights that look like counts get a warning", {
  expect_error(l1kde(1:3, freq = c(1, 2.5, 1)), "^freq must be whole")
  expect_error(l1kde(1:3, freq = c(1, -2, 1)), "^freq ")
  expect_error(l1kde(1:3, freq = 1:2), "freq must have 3 values")
  expect_error(l1kde(table(iris$Species)), "names of a table must be numbers; got 'setosa'")
  expect_error(l1kde(table(counted), freq = lines$n), "x holds the counts")
  expect_warning(l1kde(lines$x, weights = lines$n), "as freq$", class = "pyl1kde_weight_warning")
})

test_that("brackets and histograms are Python's intervals", {
  fit <- l1kde(~ l1_intervals(low, high), brackets, freq = n)
  call <- "L1KDE.from_intervals(low, high, freq_weights=n).fit().ppf([0.1, 0.5, 0.99])"
  expect_same(quantile(fit, c(0.1, 0.5, 0.99)), do.call(in_python, c(call, brackets)))
  expect_equal(augment(fit)$.probability, diff(pl1kde(edges, fit)))
  expect_equal(sum(brackets$n * l1_loglikeobs(fit, brackets)), c(logLik(fit)))
  expect_true(all(is.na(summary(fit)$quantiles$sample)))
  expect_whole(fit)
  bins <- hist(rivers, 20, plot = FALSE)
  fit <- l1kde(bins)
  expect_identical(fit[c("n", "data.name")], list(n = 141L, data.name = "rivers"))
  expect_lt(max(abs(pl1kde(bins$breaks[-1], fit) - cumsum(bins$counts) / 141)), 0.04)

  held <- data.frame(x = l1_intervals(c(1, 2, NA), c(1, Inf, 3)), g = 1:3)
  expect_identical(format(held[2:1, ]$x), c("(2, Inf)", "1"))
  expect_error(l1kde(held$x), "missing")
  expect_error(l1kde(l1_intervals(2:4, 1:3)), "reversed")
  expect_error(l1kde(l1_intervals(2:5, 1:4) ~ rep(1:2, 2)), "reversed")
  expect_error(l1_intervals(edges, edges[-1]), "one length")
})

test_that("each kind of Surv is read as its intervals", {
  skip_if_not_installed("survival")
  Surv <- survival::Surv
  kind <- rep(c(0, 1, 1, 2, 3), 60)
  low <- ifelse(kind == 2, -Inf, skewed)
  high <- ifelse(kind == 0, Inf, skewed + (kind == 3))
  expect_read <- function(x, low, high) {
    expect_identical(as.list(augment(l1kde(x, bw = 1))[1:2]), list(lower = low, upper = high))
  }
  expect_read(Surv(skewed, kind > 0), skewed, ifelse(kind > 0, skewed, Inf))
  expect_read(Surv(skewed, kind != 2, type = "left"), low, skewed)
  expect_read(Surv(skewed, skewed + 1, kind, type = "interval"), low, high)
  expect_read(Surv(low, replace(high, kind == 0, NA), type = "interval2"), low, high)
  expect_error(l1kde(Surv(skewed, skewed + 1, kind > 0)), "counting", class = "pyl1kde_value_error")
  expect_error(l1kde(Surv(skewed, factor(kind))), "competing events")
})

test_that("lifetimes keep inside the Kaplan-Meier band, and nothing is invented beyond them", {
  skip_if_not_installed("survival")
  fit <- l1kde(~ survival::Surv(time, status), survival::lung)
  steps <- summary(survival::survfit(survival::Surv(time, status) ~ 1, survival::lung), 1:8 * 100)
  curve <- predict(fit, steps$time, type = "sf")
  expect_true(all(steps$lower < curve & curve < steps$upper))
  expect_equal(hl1kde(steps$time, fit), dl1kde(steps$time, fit) / curve)

  fits <- l1kde(survival::Surv(time, status) ~ rx, survival::colon, etype == 2)
  one <- fits$Obs
  expect_equal(one$mass.beyond, pl1kde(one$known.range[2], one, lower.tail = FALSE))
  expect_gt(min(glance(fits)$mass.beyond), 0.2)
  expect_true(all(is.nan(c(mean(one), ql1kde(0.95, one), dl1kde(5000, one)))))
  expect_output(print(one), "of the mass lies outside")
  deaths <- survival::colon[survival::colon$etype == 2, ]
  expect_equal(augment(fits, deaths)$.loglik, augment(fits)$.loglik)
  expect_equal(sum(augment(fits)$.loglik), sum(glance(fits)$logLik))
  expect_whole(fits)
})
