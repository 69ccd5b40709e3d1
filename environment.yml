# What `make test` needs: Python, R, and the bridges between them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  # rpy2 and reticulate load R and Python into one process, so compiled packages come from here.
  - matplotlib-base
  - numpy
  - pandas
  - scipy
  - statsmodels
  - rpy2
  - qpdf  # R CMD check --as-cran asks for it.
  - r-base=4.4
  - r-circular  # A peer for angles.
  - r-generics
  - r-ggplot2
  - r-ggridges
  - r-kde1d  # A peer in the speed benchmark. It is not yet built for R 4.5.
  - r-knitr
  - r-ks
  - r-markdown
  - r-mass
  - r-mclust  # A peer in the study of accuracy.
  - r-multimode  # A peer in the study of modes.
  - r-reticulate
  - r-roxygen2
  - r-survival
  - r-testthat
