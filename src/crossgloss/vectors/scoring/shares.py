"""A share of right answers, and how far it can be trusted."""


def share(part: float, whole: int) -> float | None:
    """Divide, or return None where there was nothing to count."""
    return part / whole if whole else None


def share_interval(right: int, asked: int) -> tuple[float, float] | None:
    """Compute Wilson's 95% interval, or None where nothing was asked."""
    from scipy.stats import binomtest

    if not asked:
        return None
    low, high = binomtest(right, asked).proportion_ci(method="wilson")
    return float(low), float(high)
