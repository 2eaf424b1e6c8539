# Warm's estimates, sum-score tables and reliability.
source("tests/reference/common.R")

scored <- function(data, family) {
  fitted <- fit_family(data, family)
  on_grid <- function(...) fscores(fitted, ..., quadpts = points(1), theta_lim = limits(1), verbose = FALSE)
  sums <- on_grid(method = "EAPsum", full.scores = FALSE)
  eap <- on_grid(full.scores.SE = TRUE)
  # The share of the trait's variance that EAP scores recover, over every possible pattern.
  patterns <- if (ncol(data$x) <= 5) as.matrix(expand.grid(lapply(data$x, function(x) sort(unique(x)))))
  recovered <- if (!is.null(patterns)) {
    theta <- seq(-8, 8, length.out = points(1))
    joint <- dnorm(theta) / sum(dnorm(theta))
    for (j in seq_along(data$x)) {
      joint <- joint * probtrace(extract.item(fitted, j), matrix(theta))[, patterns[, j] - min(patterns[, j]) + 1]
    }
    sum(colSums(joint * theta)^2 / colSums(joint))
  }
  wle <- first_scores(fitted, "WLE")
  wle$from_information <- testinfo(fitted, matrix(wle$theta))^-0.5
  describe(
    data, fitted, family = family, wle = wle,
    sum_scores = list(score = sums$Sum.Scores, mean = sums$F, sd = sums$SE_F),
    reliability = list(
      all_patterns = recovered, empirical = unname(empirical_rxx(eap)), from_information = marginal_rxx(fitted),
      alpha = ncol(data$x) / (ncol(data$x) - 1) * (1 - sum(diag(cov(data$x))) / sum(cov(data$x)))
    )
  )
}

write_values(list(
  bfi = scored(responses("bfi", N, complete = TRUE), "grm"),
  science = scored(responses("science"), "gpcm"),
  verbal_aggression = scored(responses("verbal_aggression"), "grm"),
  lsat7 = scored(responses("lsat7"), "3pl")
), "scores")
