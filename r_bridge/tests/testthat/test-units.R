waits <- seeded(1, rgamma(400, 4, 0.1))
start <- as.POSIXct("2024-01-01", "Europe/Paris")
data <- data.frame(
  day = as.Date("2024-01-01") + round(waits), time = start + round(86400 * waits),
  wait = as.difftime(waits, units = "days"), g = c("a", "b"),
  wind = seeded(2, rnorm(400, 0, 30)) %% 360
)

test_that("times are fitted as Python fits them", {
  fit <- l1kde(data$time)
  model <- "L1KDE(np.array(x, 'i8').view('M8[s]')).fit()"
  theirs <- function(call) in_python(paste0(model, call), x = as.double(data$time))
  expect_lt(abs(as.double(median(fit)) - theirs(".median.astype('i8')") / 1e6), 1e-3)
  expect_equal(dl1kde(start + 86400 * 31 + 3600, fit), theirs(".pdf('2024-02-01')"))
  expect_identical(pl1kde(as.Date("2024-02-01"), fit), pl1kde(start + 86400 * 31, fit))
  expect_error(pl1kde(3, fit), "q must be a POSIXct", class = "pyl1kde_type_error")
  expect_error(l1kde(data[c("day", "wind")]), "column day of x must be numeric")
  expect_error(l1kde(c(data$day, NA)), "na.rm = TRUE")
})

test_that("every place has the data's class, zone and units", {
  for (name in c("day", "time", "wait")) {
    x <- data[[name]]
    fit <- l1kde(reformulate(name), data)
    places <- list(
      mean(fit), median(fit), ql1kde(0.4, fit), l1_modes(fit, test = TRUE)$lwr, glance(fit)$mean,
      l1_hdr(fit, 0.3)$upper, confint(fit, "50%", resamples = 20)$lwr, mean(rl1kde(50, fit)),
      mean(simulate(fit)$sim_1), summary(fit)$quantiles$estimate[3], l1_moments(fit)$mean,
      l1_bootstrap(fit, median, resamples = 20)$upr, tidy(fit, n = 2, from = median(x))$x[1],
      predict(fit, median(x), band = "pointwise", resamples = 20)$x
    )
    for (place in places) {
      expect_mapequal(attributes(place), attributes(x))
      expect_true(place > sort(x)[40] && place < sort(x)[360])
    }
    expect_equal(as.double(glance(fit)$sd, units = "days"), sd(waits), tolerance = 0.1)
    expect_equal(augment(fit)[[name]], x)
    expect_equal(predict(fit, data), predict(fit))
    expect_equal(l1_expect(fit, function(at) at <= median(x)), 0.5, tolerance = 0.1)
    limits <- drawn(plot(fit))$usr[1:2]
    expect_true(limits[1] < as.double(median(x)) && as.double(median(x)) < limits[2])
    expect_whole(fit)
  }
})

test_that("dates come in groups and options, and on ggplot2's scales", {
  fits <- l1kde(day ~ g, data, bounds = c(as.Date("2024-01-01"), NA))
  expect_identical(unname(median(fits)), quantile(fits)[["50%"]])
  expect_identical(confint(fits, "50%", resamples = 20)$estimate, unname(median(fits)))
  expect_identical(ql1kde(0, fits$a), as.Date("2024-01-01"))
  expect_equal(augment(fits)$.cdf, augment(fits, data)$.cdf)
  expect_whole(fits)
  expect_equal(l1kde(data$time, bw = as.difftime(12, units = "hours"))$bw, 0.5)
  piled <- l1kde(c(data$day, rep(as.Date("1900-01-01"), 100)))
  expect_identical(piled$atoms$value, as.Date("1900-01-01"))
  expect_equal(l1_pmf(piled$atoms$value, piled), 0.2)
  expect_gt(l1_distance(l1kde(data$day), l1kde(data$day + 1000)), 1.9)

  skip_if_not_installed("ggplot2")
  plot <- ggplot2::ggplot(data, ggplot2::aes(day)) + geom_l1kde(bounds = c(data$day[1] - 99, NA))
  curve <- ggplot2::layer_data(plot)
  expect_equal(sum(diff(curve$x) * curve$density[-1]), 1, tolerance = 0.02)
})

test_that("a period joins the ends", {
  fit <- l1kde(~wind, data, period = 360)
  expected <- in_python("L1KDE(x, period=360).fit().pdf([350, 5])", x = data$wind)
  expect_same(dl1kde(c(-10, 5), fit), expected)
  expect_identical(nrow(l1_modes(fit)), 1L)
  expect_gt(cospi(median(fit) / 180), 0.99)
  expect_whole(fit)
  expect_whole(l1kde(wind ~ g, data, period = c(-180, 180)))
  expect_equal(drawn(plot(fit, polar = FALSE))$usr[1:2], c(0, 360))
  expect_error(l1kde(data$wind, period = 360, bounds = c(0, 360)), "period cannot")

  evenings <- start + 86400 * (1:400 %% 60) + 3600 * 20 + 20 * ((data$wind + 180) %% 360 - 180)
  daily <- l1kde(evenings, period = as.difftime(24, units = "hours"))
  expect_equal(mean(daily), as.difftime(20, units = "hours"), tolerance = 0.01)
  expect_equal(mean(l1kde(evenings, period = "24h")), as.difftime(72000, units = "secs"),
    tolerance = 0.01
  )
  expect_error(l1kde(evenings, period = 24), "such as as.difftime")
  expect_equal(dl1kde(start + 3600 * 20, daily), dl1kde(as.difftime(20, units = "hours"), daily))

  skip_if_not_installed("ggplot2")
  curve <- ggplot2::layer_data(ggplot2::ggplot(data, ggplot2::aes(wind)) + geom_l1kde(period = 360))
  expect_equal(range(curve$x), c(0, 360))
  expect_equal(curve$density, dl1kde(curve$x, fit), tolerance = 0.01)
})

test_that("an object of the package circular brings its period", {
  skip_if_not_installed("circular")
  angles <- circular::circular(data$wind, units = "degrees", template = "geographics")
  fit <- l1kde(angles)
  expect_mapequal(attributes(mean(fit)), attributes(angles))
  expect_equal(dl1kde(angles, fit), predict(l1kde(data$wind, period = 360)))
  expect_error(dl1kde(circular::circular(1), fit), "units, zero and rotation")
  expect_whole(fit)
})
