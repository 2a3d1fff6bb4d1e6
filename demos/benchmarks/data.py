"""Inputs for the benchmarks."""

import gzip
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse

from minidr import datasets

# Debian's dataset-fashion-mnist.
FASHION = Path("/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz")


@cache
def pictures():
    """60,000 × 784 pixels from 0 to 1, and their classes: Fashion-MNIST, or else shifted copies of the digits."""
    if FASHION.exists():
        labels = gzip.decompress(FASHION.with_name("train-labels-idx1-ubyte.gz").read_bytes())[8:]
        pixels = gzip.decompress(FASHION.read_bytes())[16:]
        return np.frombuffer(pixels, np.uint8).reshape(-1, 784) / 255, np.frombuffer(labels, np.uint8)
    digits, labels, _ = datasets.load("mnist")
    shifts = [down * 28 + across for down in (-1, 0, 1) for across in (-2, -1, 0, 1)]
    return np.vstack([np.roll(digits, shift, axis=1) for shift in shifts]) / 255, np.tile(labels["digit"], 12)


def numbers(n, p, rank=10):
    """A few strong directions, noise, and a mean that is not zero."""
    rng = np.random.default_rng(n + p)
    X = rng.standard_normal((n, p))
    X += (rng.standard_normal((n, rank)) * 0.9 ** np.arange(rank)) @ rng.standard_normal((rank, p)) + 5
    return X


def answers(n, Q):
    """Related text columns with five levels each."""
    words = np.array(["never", "rarely", "sometimes", "often", "always"], object)
    return {f"q{j}": words[np.digitize(x, [2.5, 4.3, 5.7, 7.5])] for j, x in enumerate(numbers(n, Q).T)}


def word_counts(n, p, topics=20):
    """Sparse documents of 100 words each. A topic bends Zipf's law in its own way."""
    rng = np.random.default_rng(0)
    topic, words = rng.integers(topics, size=n), np.empty((n, 100), np.int32)
    for t in range(topics):
        chances = rng.gamma(0.5, size=p) / np.arange(1, p + 1) ** 0.8
        words[topic == t] = rng.choice(p, (np.sum(topic == t), 100), p=chances / chances.sum())
    documents = np.repeat(np.arange(n, dtype=np.int32), 100)
    return sparse.csr_array((np.ones(words.size), (documents, words.ravel())), (n, p))


def named(X):
    return {f"v{j}": np.ascontiguousarray(x) for j, x in enumerate(X.T)}


def matrix(table):
    return np.column_stack(list(table.values())).astype(float)


def worst_gap(a, b):
    """The largest relative difference."""
    return float(np.max(np.abs(np.asarray(a) / np.asarray(b) - 1)))
