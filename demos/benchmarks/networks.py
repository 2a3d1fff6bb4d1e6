"""The autoencoder and the VAE, against the same networks in PyTorch with its fused Adam."""

from itertools import pairwise

import numpy as np
import torch
from torch import nn

from minidr import VAE, Autoencoder, datasets

from .data import matrix, pictures
from .harness import Job
from .recipe import jobs as recipe_jobs


def stack(widths, dropout):
    layers = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.ReLU(), *[nn.Dropout(dropout)] * bool(dropout)]
    return nn.Sequential(*layers[: -2 if dropout else -1])


def torch_fit(X, widths, epochs, batch_size, dropout=0.0, kl_weight=None):
    """Returns a function that gives the mean squared error on any rows."""
    torch.manual_seed(0)
    k = widths[-1]
    encoder, decoder = stack([*widths[:-1], 2 * k if kl_weight else k], dropout), stack(widths[::-1], dropout)
    both, rows = nn.ModuleList([encoder, decoder]), torch.tensor(X, dtype=torch.float32)
    optimizer = torch.optim.Adam(both.parameters(), lr=0.001, fused=True)
    for _ in range(epochs):
        for batch in (
            [rows] if batch_size >= len(X) else (rows[i] for i in torch.randperm(len(X)).split(batch_size))
        ):
            code, penalty = encoder(batch), 0
            if kl_weight:
                mu, log_variance = code.split(k, dim=1)
                code = mu + torch.exp(log_variance / 2) * torch.randn_like(mu)
                penalty = (
                    kl_weight * (mu**2 + log_variance.exp() - 1 - log_variance).sum() / 2 / batch.numel()
                )
            loss = nn.functional.mse_loss(decoder(code), batch)
            optimizer.zero_grad()
            (loss + penalty if kl_weight else loss).backward()
            optimizer.step()
    both.eval()
    return lambda A: np.mean((decoder(encoder(torch.tensor(A).float())[:, :k]).detach().numpy() - A) ** 2)


def errors_on(test):
    return lambda ours, theirs: (
        f"held-out error {ours.reconstruction_error(test).mean():.4f}; peer {theirs(test):.4f}"
    )


def jobs():
    Z = matrix(datasets.load("holzinger_swineford").data)
    Z = np.random.default_rng(0).permutation((Z - Z.mean(axis=0)) / Z.std(axis=0, ddof=1))
    plain = {"start": "random", "learning_rate": 0.001, "validation_fraction": 0}
    small = Autoencoder(6, hidden=(16, 12), dropout=0.2, epochs=1000, batch_size=240, **plain)
    yield Job(
        "Autoencoder 24-16-12-6, 240×24, 1,000 steps",
        lambda: small.fit(Z[:240]),
        "torch",
        lambda: torch_fit(Z[:240], [24, 16, 12, 6], 1000, 240, 0.2),
        errors_on(Z[240:]),
    )

    yield from recipe_jobs()

    train, test = np.split(pictures()[0], [55_000])
    goal = torch_fit(train, [784, 256, 64, 16], 10, 256)(test)
    models = (
        Autoencoder(16, hidden=(256, 64), epochs=epochs, validation_fraction=0) for epochs in range(1, 11)
    )
    large = next(
        model
        for model in models
        if model.fit(train).reconstruction_error(test).mean() <= goal or model.epochs == 10
    )
    name = f"Autoencoder 784-256-64-16, 55,000×784, to the error of ten plain epochs (takes {large.epochs})"
    yield Job(
        name,
        lambda: large.fit(train),
        "torch",
        lambda: torch_fit(train, [784, 256, 64, 16], 10, 256),
        errors_on(test),
    )
    same = Autoencoder(16, hidden=(256, 64), epochs=2, batch_size=256, **plain)
    name = "Autoencoder 784-256-64-16, two epochs from a random start"
    yield Job(
        name,
        lambda: same.fit(train),
        "torch",
        lambda: torch_fit(train, [784, 256, 64, 16], 2, 256),
        errors_on(test),
    )

    for rows, held_out, widths, epochs, size in (
        (Z[:240], Z[240:], [24, 64, 3], 100, 32),
        (train[:20_000], test, [784, 256, 64, 8], 3, 256),
    ):
        yield vae_job(rows, held_out, widths, epochs, size)


def vae_job(X, test, widths, epochs, batch_size):
    model = VAE(widths[-1], hidden=widths[1:-1], epochs=epochs, batch_size=batch_size, validation_fraction=0)
    # Minidr's weight is twice this.
    left_by_pca = np.linalg.eigvalsh(np.cov(X.T))[: -widths[-1]].sum() / X.shape[1]
    name = f"VAE {'-'.join(map(str, widths))}, {len(X):,} rows, {epochs} epochs"
    return Job(
        name,
        lambda: model.fit(X),
        "torch",
        lambda: torch_fit(X, widths, epochs, batch_size, 0, 2 * left_by_pca),
        errors_on(test),
    )
