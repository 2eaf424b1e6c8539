# The 3PL with its prior, and the nominal model on the options of a multiple-choice test.
source("tests/reference/common.R")

three_pl <- function(data) describe(data, fit_family(data, "3pl", SE = TRUE), family = "3pl")

# mirt fixes the last option's scoring weight, which fails where the first and last options are
# alike. With a1 = 1 instead, each ak is an option's slope. The key starts as the steepest.
nominal <- function(data, key) {
  start <- mirt(data$x, 1, "nominal", pars = "values")
  start[start$name == "a1", c("value", "est")] <- list(1, FALSE)
  for (k in seq_len(max(data$x, na.rm = TRUE) - 1)) {
    start[start$name == paste0("ak", k), c("value", "est")] <- list((key == k + 1) - (key == 1), TRUE)
  }
  describe(data, fit(data, itemtype = "nominal", pars = start), family = "nominal")
}

# An option that hardly anyone chose can have no finite estimate, so such items are left out.
well_used <- sapply(read_set("sat12")[SAT], function(x) min(tabulate(x)[1:5]) >= 10)
choices <- responses("sat12", SAT[well_used])
choices$x[choices$x == 8] <- NA
choices$about$omitted <- "missing"

# Ratings stand in for a second test: item j's rating k becomes option scramble[[j]][k].
scramble <- list(c(3, 1, 5, 2, 4, 6), c(2, 4, 1, 6, 3, 5), c(4, 2, 6, 1, 5, 3), c(1, 5, 3, 6, 2, 4), c(5, 3, 2, 4, 6, 1))
scrambled <- responses("spi", COMPASSION)
scrambled$x[] <- Map(function(x, option) option[x], scrambled$x, scramble)
scrambled$about$scramble <- scramble

write_values(list(
  lsat7 = three_pl(responses("lsat7")), sat12 = three_pl(sat12_scored(NA)),
  sat12_omitted_wrong = three_pl(sat12_without_item_12()),
  sat12_options = nominal(choices, SAT_KEY[well_used]), spi_options = nominal(scrambled, sapply(scramble, `[`, 6))
), "guessing")
