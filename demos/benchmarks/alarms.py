"""How often is `diagnose` right about new rows? Run as python -m demos.benchmarks.alarms."""

import numpy as np

from minidr import FAMD, MCA, PCA, Autoencoder, diagnose

from .coverage import population

N_SAMPLES, SIZES, N_NEW = 20, (50, 300, 5000), 2000
NUMBERS, ANSWERS = [f"x{j}" for j in range(8)], [f"q{j}" for j in range(8)]


def shares_flagged(model, names, is_skewed, n):
    """Of ordinary rows, and of rows in which one number was moved by six standard deviations."""
    rng = np.random.default_rng(0)

    def draw(n):
        table = population(n, rng)
        return {name: np.exp(table[name] / 2) if is_skewed else table[name] for name in names}

    shares = []
    for _ in range(N_SAMPLES):
        model.fit(draw(n))
        new, found = draw(N_NEW), np.nan
        false_alarms = diagnose(model, new).unusual.mean()
        if numeric := [name for name in names if name in NUMBERS]:
            name = rng.choice(numeric)
            found = diagnose(model, new | {name: new[name] + 6 * new[name].std()}).unusual.mean()
        shares.append((false_alarms, found))
    return np.mean(shares, axis=0)


if __name__ == "__main__":
    for title, model, names, is_skewed in (
        ("`PCA`, normal columns", PCA(2, scale="standard"), NUMBERS, False),
        ("`PCA`, skewed columns", PCA(2, scale="standard"), NUMBERS, True),
        ("`MCA`", MCA(2), ANSWERS, False),
        ("`FAMD`", FAMD(2), NUMBERS[::2] + ANSWERS[1::2], False),
        ("`Autoencoder`, normal columns", Autoencoder(2, scale="standard"), NUMBERS, False),
    ):
        false_alarms, found = np.transpose([shares_flagged(model, names, is_skewed, n) for n in SIZES])
        cells = [f"{x:.1%}" for x in false_alarms] + ["" if np.isnan(x) else f"{x:.0%}" for x in found]
        print(f"| {title} | {' | '.join(cells)} |", flush=True)
