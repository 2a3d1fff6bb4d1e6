# Writes the JSON files in this folder. Run it from here: Rscript make.R
source("oracles.R")
table_of <- function(name) read_table(file.path("..", "..", "minidr", "datasets", paste0(name, ".csv")))
pupils <- table_of("holzinger_swineford")
athletes <- table_of("athletes")
flowers <- table_of("iris")
tea <- table_of("tea")
bfi <- table_of("bfi")
data(smoke, package = "ca")

write_reference(list(
  holzinger_swineford = pca_oracle(pupils[5:28], 5, pupils[c("school", "sex")]),
  athletes = pca_oracle(athletes[1:11], 3, athletes[c("sex", "sport")]),
  iris = pca_oracle(flowers[1:4], 4)
), "pca.json")

write_reference(list(
  tea = mca_oracle(tea[1:18], 5, extra = tea[c("sex", "occupation", "age_group", "frequency")]),
  tea_weighted_by_age = mca_oracle(tea[1:18], 5, weights = tea$age),
  tea_without_unknown_price = mca_oracle(tea[1:18], 5, exclude = c("price", "p_unknown"))
), "mca.json")

write_reference(list(smoke = ca_oracle(smoke, 3)), "ca.json")

write_reference(list(
  iris = lda_oracle(flowers[1:4], flowers$species),
  athletes_by_sport = lda_oracle(athletes[1:11], athletes$sport)
), "lda.json")

write_reference(list(holzinger_swineford = efa_oracle(pupils[5:28], 4)), "efa.json")

three_factors <- c(
  "visual =~ t01_visperc + t02_cubes + t04_lozenges",
  "textual =~ t06_paracomp + t07_sentcomp + t09_wordmean",
  "speed =~ t10_addition + t12_countdot + t13_sccaps"
)
cfa_of <- function(...) cfa_oracle(pupils, paste(c(...), collapse = "\n"))
write_reference(list(
  holzinger_swineford = cfa_of(three_factors),
  with_modifiers = cfa_of(
    "visual =~ NA*t01_visperc + a*t02_cubes + a*t04_lozenges + t13_sccaps  # a comment",
    "textual =~ 2*t06_paracomp + t07_sentcomp +", "  t09_wordmean",
    "speed =~ t10_addition + t12_countdot + t13_sccaps",
    "visual ~~ 1*visual; textual ~~ 0*speed", "t02_cubes ~~ t10_addition"
  ),
  second_order = cfa_of(
    three_factors, "memory =~ t14_wordrecg + t15_numbrecg + t16_figrrecg", "g =~ visual + textual + speed + memory"
  ),
  single_indicator = cfa_of(three_factors[1:2], "series =~ t23_series")
), "cfa.json")

write_reference(list(bfi_agreeableness = scale_oracle(bfi[1:5], "A1")), "scales.json")

traits <- paste(
  "tense =~ N1 + N2 + N3 + N4 + N5", "tidy =~ C1 + C2 + C3 + C4 + C5", "outgoing =~ E3 + E4 + E5",
  sep = "\n"
)
answered <- na.omit(bfi[c(paste0("N", 1:5), paste0("C", 1:5), paste0("E", 3:5))])
answered[c("C4", "C5")] <- 7 - answered[c("C4", "C5")]
write_reference(list(
  famd_athletes = famd_oracle(athletes, 4),
  famd_athletes_weighted_by_wt = famd_oracle(athletes, 4, athletes$wt),
  pca_athletes_rows = rows_oracle(PCA(athletes[1:11], graph = FALSE), 3),
  mca_tea_rows = rows_oracle(MCA(tea[1:18], graph = FALSE), 3),
  pca_athletes_weighted_by_wt = weighted_pca_oracle(athletes[1:11], 3, athletes$wt),
  harman74 = matrix_oracle(Harman74.cor$cov, 145, 4),
  cfa_bfi_fiml = fiml_oracle(bfi, traits),
  cfa_bfi_complete_rows_robust = robust_oracle(answered, traits)
), "analysis.json")
