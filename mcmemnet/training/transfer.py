"""Equation 6 as a weight for each question."""


def domain_weights(
    transfer: str, gamma: float, targets: int, sources: int, mean_losses: bool = False
) -> list[tuple[float, float]]:
    """Returns (a target question's weight, a source question's) for each stage of training.

    The loss is 2γ L(target) + 2(1 - γ) F L(source), where F is 1 for "joint" and
    N_target / N_source for "weighted".

    Args:
        transfer: The regime. "pretrain" has two stages, and the others one.
        gamma: γ.
        targets: N_target.
        sources: N_source.
        mean_losses: Take each L as a mean, not a sum, which shrinks the source by that ratio again.
    """
    if transfer == "none":
        return [(1.0, 0.0)]
    if transfer == "pretrain":
        return [(0.0, 1.0), (1.0, 0.0)]
    if transfer == "source_only":
        gamma = 0.0
    ratio = targets / sources
    factor = (ratio if transfer == "weighted" else 1.0) * (ratio if mean_losses else 1.0)
    return [(2 * gamma, 2 * (1 - gamma) * factor)]
