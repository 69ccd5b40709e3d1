test_that("fits that earlier releases saved with saveRDS give the same numbers", {
  files <- test_path("saved", c("fits-0.1.0.rds", "fits-version-2.rds"))
  stored <- do.call(Map, c(c, lapply(files, readRDS)))
  source(test_path("saved", "answers.R"), local = TRUE)
  for (i in seq_along(stored$fits)) {
    fit <- stored$fits[[i]]
    expect_equal(answers(fit), stored$answers[[i]], tolerance = 1e-9, label = names(stored$fits)[i])
    expect_output(print(summary(fit)), "Variable")
    expect_silent(drawn(plot(fit)))
    file <- tempfile()
    write_l1kde(fit, file)
    expect_identical(summary(read_l1kde(file)), summary(fit))
  }
})

test_that("a file without the data holds the same distribution", {
  file <- tempfile()
  fit <- l1kde(inflated)
  write_l1kde(fit, file, remove.data = TRUE)
  back <- read_l1kde(file)
  expect_length(back$state$data$values, 0)
  expect_identical(back[c("x", "y", "n", "atoms")], fit[c("x", "y", "n", "atoms")])
  expect_identical(pl1kde(0:2, back), pl1kde(0:2, fit))
  expect_silent(drawn(plot(back)))
  expect_error(predict(back), "saved with remove.data = TRUE")
  expect_error(summary(back), "saved with remove.data = TRUE")

  joint <- l1kde(faithful, degree = 2)
  write_l1kde(joint, file, remove.data = TRUE)
  expect_identical(predict(read_l1kde(file), faithful), predict(joint))
})
