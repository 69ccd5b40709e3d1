# make demo    run the demonstration; needs only Python
# make test    run every check; R comes from micromamba, mamba or conda

PYTHON ?= python3
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)

.PHONY: demo test check-python check-r document-r

demo: .venv/plot.done
	.venv/bin/python -m validation.demo

ifneq ($(CONDA),)
test: .env/test.done
	"$(CONDA)" run -p "$(CURDIR)/.env" $(MAKE) check-python check-r
else
test: .venv/test.done
	PATH="$(CURDIR)/.venv/bin:$$PATH" $(MAKE) check-python
	@echo "Left out: R CMD check, testthat, and the Python tests that need R."
	@echo "To run them too, install micromamba, mamba or conda."
	@test -z "$$CI"
endif

# These three use whichever Python and R are on PATH.
check-python:
	python -m ruff check .
	python -m ruff format --check .
	python -m mypy
	lint-imports --no-cache
	OPENBLAS_NUM_THREADS=1 python -m pytest -n auto --dist loadfile

# Write R's help pages and NAMESPACE from the comments in r_bridge/R.
document-r:
	Rscript -e 'roxygen2::roxygenise("r_bridge")'

# R CMD build runs the vignette. R CMD check runs the examples and testthat, but exits with 0 after
# a warning or a note.
# The last step runs those three again with no Python, where their guards must hold.
# R_LIBS_USER keeps out packages that were built for another R.
check-r document-r: export R_LIBS_USER = $(CURDIR)/build/r/none
check-r: export RETICULATE_PYTHON = $(shell command -v python)
# These parts of --as-cran need the network, or depend on the machine's load.
check-r: export R_PROFILE_USER = $(CURDIR)/.ci/offline.R
check-r: export _R_CHECK_EXAMPLE_TIMING_THRESHOLD_ = 600
check-r: export _R_CHECK_CRAN_INCOMING_REMOTE_ = false
check-r: export _R_CHECK_SYSTEM_CLOCK_ = false
check-r:
	rm -rf build/r && mkdir -p build/r
	cp -RL r_bridge build/r/fresh
	Rscript -e 'roxygen2::roxygenise("build/r/fresh")'
	diff -r -x DESCRIPTION r_bridge build/r/fresh || (echo "Run make document-r." && false)
	cd build/r && R CMD build ../../r_bridge && \
		R CMD check --as-cran --no-manual --no-vignettes pyl1kde_*.tar.gz
	@grep FAIL build/r/pyl1kde.Rcheck/tests/testthat.Rout | tail -n 1
	@grep '^Status: OK' build/r/pyl1kde.Rcheck/00check.log
	cd build/r/pyl1kde.Rcheck && export CI= RETICULATE_PYTHON=none R_LIBS=$$PWD && \
		for script in pyl1kde-Ex.R tests/testthat.R; do Rscript $$script > /dev/null || exit; done && \
		Rscript -e 'knitr::knit("pyl1kde/doc/pyl1kde.Rmd", quiet = TRUE)'

.venv/%.done: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --editable ".[$*]"
	touch $@

.env/conda.done: environment.yml
	rm -rf .env
	CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$(CONDA)" env create -p "$(CURDIR)/.env" -f $<
	touch $@

.env/test.done: .env/conda.done pyproject.toml
	.env/bin/python -m pip install --quiet --editable ".[test]"
	touch $@
