# S-X2, infit and outfit, person fit and C2, all on complete cases.
source("tests/reference/common.R")

overall <- function(fitted, traits = 1) {
  as.list(M2(fitted, type = "C2", quadpts = points(traits), theta_lim = limits(traits)))
}

checked <- function(data, family, ..., traits = 1, about = NULL) {
  fitted <- fit_family(data, family, ..., traits = traits)
  values <- c(list(data = data$about, family = family, overall = overall(fitted, traits)), about)
  theta <- fscores(fitted, quadpts = points(traits), theta_lim = limits(traits))
  s_x2 <- itemfit(fitted, "S_X2", quadpts = points(traits), theta_lim = limits(traits))
  c(values, list(
    s_x2 = as.list(s_x2[c("S_X2", "df.S_X2", "p.S_X2")]),
    mean_squares = as.list(itemfit(fitted, "infit", Theta = theta)[c("infit", "outfit")]),
    people = as.list(personfit(fitted, Theta = theta)[1:10, c("infit", "outfit", "Zh")])
  ))
}

in_groups <- function(data, free = character()) {
  list(data = data$about, family = "grm", free = I(free), overall = overall(fit_groups(data, "graded", free)))
}

# mirt has two forms of this model, whose C2 differ: for science, 16.34 as "gpcm" and 19.04 as
# "gpcmIRT". Summing over all 256 patterns confirms the second.
partial_credit <- function(data) {
  list(data = data$about, family = "gpcm", overall = overall(fit(data, itemtype = "gpcmIRT")))
}

with_pair <- function(data) {
  traits <- list(general = names(data$x), specific = names(data$x)[1:2])
  checked(data, "grm", model = mirt.model("G = 1-5\nS = 1-2\nCONSTRAIN = (1-2, a2)"), traits = 2, about = list(traits = traits))
}

correlated <- function(dataset, first, second) {
  data <- responses(dataset, c(first, second), complete = TRUE)
  fitted <- fit_family(data, "grm", mirt.model("F1 = 1-3\nF2 = 4-6\nCOV = F1*F2"), traits = 2)
  list(data = data$about, family = "grm", traits = list(first = first, second = second), overall = overall(fitted, 2))
}

bfi <- responses("bfi", N, complete = TRUE)
science <- responses("science")
spi <- responses("spi", COMPASSION, complete = TRUE)
write_values(list(
  bfi = checked(bfi, "grm"),
  science = checked(science, "grm"),
  science_gpcm = partial_credit(science),
  bfi_gpcm = partial_credit(bfi),
  verbal_aggression = checked(responses("verbal_aggression"), "grm"),
  lsat7 = checked(responses("lsat7"), "2pl"),
  sat12 = checked(sat12_without_item_12(), "3pl"),
  bfi_pair = with_pair(bfi),
  spi_pair = with_pair(spi),
  bfi_correlated = correlated("bfi", N[1:3], E[3:5]),
  spi_correlated = correlated("spi", COMPASSION[1:3], TRUST[1:3]),
  bfi_groups = in_groups(responses("bfi", N, group = "gender", complete = TRUE), "N5"),
  spi_groups = in_groups(responses("spi", COMPASSION, group = "sex", complete = TRUE))
), "fit_checks")
