work <- seeded(1, within(data.frame(age = rnorm(400, 40, 10), kids = rbinom(400, 2, 0.4)), {
  hours <- pmax(0, age - 10 * kids + rnorm(400, -20, 10))
  g <- c("a", "b")
}))
joint <- l1kde(~ age + hours, work)
three <- l1kde(~ age + hours + kids, work)
fits <- l1kde(cbind(age, hours) ~ g, work)

test_that("atoms and discrete columns reach the fit, its draws and its grid", {
  zeros <- mean(!work$hours)
  expect_equal(joint$atoms, data.frame(variable = "hours", value = 0, probability = zeros))
  expect_identical(summary(three)$atoms, three$atoms)
  draws <- seeded(1, rl1kde(4000, three))
  expect_equal(mean(draws[, "hours"] == 0), zeros, tolerance = 0.1)
  expect_setequal(draws[, "kids"], 0:2)
  grid <- as.data.frame(three, n = 4)
  expect_identical(unique(grid$kids), c(0, 1, 2))
  expect_true(0 %in% grid$hours)
  expect_equal(grid$density, predict(three, grid))
  expect_identical(nrow(l1kde(~ age + hours, work, atoms = NULL)$atoms), 0L)
  expect_identical(l1kde(~ age + hours, work, atoms = list(hours = 0))$atoms, joint$atoms)
  expect_whole(three)
  expect_whole(l1kde(~ kids + sign(hours), work))
})

test_that("atoms and clusters are replayed from the fit's choices", {
  for (case in list(list(work[c("age", "hours")], joint), list(faithful, l1kde(faithful)))) {
    fit <- case[[2]]
    again <- l1kde(case[[1]], bw = fit$H, transform = fit$transform, degree = fit$degree)
    expect_equal(predict(again), predict(fit))
  }
  expect_output(print(joint$transform), "atoms and clusters")
  other <- l1kde(~ age + hours, work, bw = 2 * joint$H, transform = joint$transform)
  expect_identical(nrow(other$atoms), 0L)
})

test_that("a conditional is Python's, and answers like a fit", {
  fit <- l1_conditional(joint, age = 40)
  call <- "L1KDE(np.c_[a, h]).fit().conditional({0: 40}).cdf([0, 10, 30])"
  expect_same(pl1kde(c(0, 10, 30), fit), in_python(call, a = work$age, h = work$hours))
  expect_identical(l1_conditional(joint, list(age = 40))$y, fit$y)
  expect_output(print(fit), "Given: +age = 40")
  expect_whole(fit)
  pair <- l1_conditional(three, kids = 1)
  expect_identical(pair$data.name, c("age", "hours"))
  at_once <- l1_conditional(three, age = 40, kids = 1)
  expect_equal(mean(l1_conditional(pair, age = 40)), mean(at_once))
  expect_whole(pair)
  expect_error(l1_conditional(joint, age = 400), "age", class = "pyl1kde_value_error")
  expect_error(l1_conditional(three, kids = 0.5), "kids")
  expect_error(l1_conditional(joint, 40), "must be named")
  expect_error(logLik(fit), "has none of its own")
})

test_that("joint fits come by group", {
  own <- work$g == "b"
  expect_identical(predict(fits$b), predict(l1kde(~ age + hours, work[own, ])))
  expect_equal(predict(fits, work)[own], predict(fits$b))
  shared <- c("g", "hours", ".fitted")
  expect_equal(augment(fits)[shared], augment(fits, work)[shared])
  expect_identical(dimnames(mean(fits)), list(c("a", "b"), c("age", "hours")))
  expect_identical(dim(simulate(fits)$sim_1), c(400L, 2L))
  expect_identical(summary(fits)$statistics$variable, rep(c("age", "hours"), 2))
  expect_whole(fits)
  expect_whole(l1_marginal(fits, "age"))
  given <- l1_conditional(fits, age = 40)
  expect_identical(mean(given)[["b"]], mean(l1_conditional(fits$b, age = 40)))
  expect_whole(given)

  sums <- l1kde(cbind(log(mpg), load = wt / cyl) ~ am, mtcars, bw = "hns")
  expect_identical(sums[[1]]$data.name, c("log(mpg)", "load"))
  expect_equal(predict(sums, mtcars), predict(sums))
  petals <- l1kde(cbind(Petal.Length, Sepal.Width) ~ Species, iris)
  expect_warning(given <- l1_conditional(petals, Petal.Length = 4.8), "setosa")
  expect_named(given, c("versicolor", "virginica"))
})
