# R CMD check looks for cycles of dependencies in CRAN and Bioconductor. Give it an empty stand-in.
local({
  folder <- file.path(tempdir(), "empty", "src", "contrib")
  dir.create(folder, recursive = TRUE)
  file.create(file.path(folder, "PACKAGES"))
  empty <- paste0("file://", dirname(dirname(folder)))
  options(repos = c(CRAN = empty, BioCsoft = empty, BioCann = empty, BioCexp = empty))
})
