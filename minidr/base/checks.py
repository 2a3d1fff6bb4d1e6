"""Refusals that several estimators share."""


def require_rows(n: int, least: int, reason: str = "") -> None:
    if n < least:
        raise ValueError(
            f"At least {least} usable rows are needed{reason}, but there are {n} (n_samples={n})."
        )


def require_at_most(k: int | None, most: int, what: str) -> None:
    if k is not None and k > most:
        raise ValueError(
            f"n_components={k} is more than the {most} that {what}. Ask for {max(most, 1)} or fewer."
        )
