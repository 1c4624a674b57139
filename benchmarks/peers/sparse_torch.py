"""Times the bag model with PyTorch's sparse EmbeddingBag and SGD. Arguments: ARCHIVE WIDTH."""

import sys

import torch
from _batches import VOCABULARY, print_speed, read_batches


def main(archive: str, width: str) -> None:
    table = torch.nn.EmbeddingBag(VOCABULARY, int(width), mode="sum", sparse=True)
    torch.nn.init.normal_(table.weight, std=2 / int(width) ** 0.5)
    optimizer = torch.optim.SGD(table.parameters(), lr=1e-3)

    def step(windows: torch.Tensor, real: torch.Tensor, right: torch.Tensor) -> None:
        queries, bags = table(windows).split([len(real), len(windows) - len(real)])
        products = (bags * queries.index_select(0, real.nonzero()[:, 0])).sum(1)
        logits = torch.full(real.shape, -1e9).masked_scatter(real, products)
        target = logits.masked_fill(~right, -1e9).argmax(1)
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(logits, target, reduction="sum").backward()
        optimizer.step()

    batches = []
    for batch in read_batches(archive):
        memories, question, answer = map(torch.from_numpy, batch)
        real, right = memories[..., 2] > 0, memories[..., 2] == answer[:, None]
        batches.append((torch.cat([question, memories[real]]), real, right))  # No padding is read.
    print_speed(step, batches)


if __name__ == "__main__":
    main(*sys.argv[1:])
