"""The default autoencoder on a small table, against the same recipe in PyTorch with its fused Adam."""

import math

import numpy as np
import torch
from torch import nn

from minidr import Autoencoder, datasets, train_test_split

from .harness import Job


class Half(nn.Module):
    """A linear shortcut that starts as PCA, beside hidden layers that start silent."""

    def __init__(self, W, first, second):
        super().__init__()
        inputs, outputs = W.shape
        self.shortcut = nn.Linear(inputs, outputs)
        layers = (
            nn.Linear(inputs, first),
            nn.ReLU(),
            nn.Linear(first, second),
            nn.ReLU(),
            nn.Linear(second, outputs),
        )
        self.curved = nn.Sequential(*layers)
        self.shortcut.weight.data = W.T.contiguous()
        for zero in (self.shortcut.bias, layers[-1].weight, layers[-1].bias):
            nn.init.zeros_(zero)

    def forward(self, X):
        return self.shortcut(X) + self.curved(X)


def torch_fit(table, hidden, k=2):
    """Two rounds of 1,000 steps: with validation rows, and then on all rows. Returns the error on any table."""
    torch.manual_seed(0)
    numeric = [name for name, x in table.items() if x.dtype.kind in "if"]
    levels = {name: np.unique(x) for name, x in table.items() if name not in numeric}

    def coded(rows):
        parts = [rows[name][:, None] for name in numeric] + [
            rows[name][:, None] == v for name, v in levels.items()
        ]
        return torch.tensor(np.hstack(parts), dtype=torch.float32)

    T, p, sizes = coded(table), len(numeric), [len(v) for v in levels.values()]
    mean = T.mean(0)
    unit = torch.cat([T[:, :p].std(0), mean[p:].sqrt()])
    Z = (T - mean) / unit
    V = torch.linalg.eigh(Z.T @ Z)[1][:, -k:]
    encoder, decoder = Half(V, *hidden), Half(V.T / torch.cat([torch.ones(p), unit[p:]]), *hidden[::-1])
    decoder.shortcut.bias.data[p:] = mean[p:].log()

    def loss_of(rows, noise):
        output = decoder(encoder(Z[rows] + noise * torch.randn(len(rows), Z.shape[1])))
        loss = nn.functional.mse_loss(output[:, :p], Z[rows, :p], reduction="sum")
        for logits, answers in (
            zip(output[:, p:].split(sizes, 1), T[rows, p:].split(sizes, 1)) if sizes else ()
        ):
            loss = loss + nn.functional.cross_entropy(logits, answers, reduction="sum")
        return loss / output.numel()

    order = torch.randperm(len(Z))
    for held in (math.ceil(len(Z) / 10), 0):
        rows, decay = order[held:], 10 * k**2 / (len(Z) - held)
        decayed = [w for half in (encoder, decoder) for w in half.curved.parameters() if w.ndim == 2]
        others = [
            w for half in (encoder, decoder) for w in half.parameters() if all(w is not d for d in decayed)
        ]
        groups = [{"params": decayed, "weight_decay": decay}, {"params": others, "weight_decay": 0}]
        optimizer = torch.optim.AdamW(groups, lr=0.01, fused=True)
        epochs, error = math.ceil(1000 / math.ceil(len(rows) / 32)), loss_of(rows, 0).item()
        for epoch in range(epochs):
            for group in optimizer.param_groups:
                group["lr"] = 0.01 * (1 - epoch / epochs)
            noise, error = 0.9 * error**0.5, 0
            for batch in rows[torch.randperm(len(rows))].split(32):
                optimizer.zero_grad()
                (loss := loss_of(batch, noise)).backward()
                optimizer.step()
                error += loss.item() * len(batch) / len(rows)
            if held:
                with torch.no_grad():
                    loss_of(order[:held], 0)

    def error_on_numbers(rows):
        Z = (coded(rows) - mean) / unit
        return ((decoder(encoder(Z)) - Z)[:, :p] ** 2).mean().item()

    return error_on_numbers


def job(kind, table):
    train, test = train_test_split(table)
    model = Autoencoder(scale="standard").fit(train)

    def errors(ours, theirs):
        rebuilt = dict(zip(ours.columns_, ours.inverse_transform(ours.transform(test)).T))
        squares = [
            ((rebuilt[name] - test[name]) / train[name].std(ddof=1)) ** 2 for name in ours.numeric_columns_
        ]
        return f"held-out error of the numbers {np.mean(squares):.3f}; peer {theirs(test):.3f}"

    name = f"Default autoencoder, {model.n_rows_}×{len(table)} {kind}"
    return Job(
        name, lambda: model.fit(train), "torch", lambda: torch_fit(train, model._design.hidden), errors
    )


def jobs():
    data, labels, _ = datasets.load("athletes")
    return job("numbers", data), job("numbers and categories", data | labels)
