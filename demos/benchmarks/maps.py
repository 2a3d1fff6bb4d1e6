"""t-SNE and UMAP."""

import time

import numpy as np
import openTSNE
import umap
from sklearn import manifold

from minidr import PCA, TSNE, UMAP, datasets
from minidr.maths.maps import affinities, neighbors, trust, tsne

from .data import pictures
from .harness import Job, best_time


def clothes(n):
    """The first 50 principal components of n pictures. Past 60,000, the pictures come again, shifted."""
    pixels = pictures()[0][:n]
    pca = PCA(50).fit(pixels)
    shifts = [0, 1, 28, -1, -28, 29, -29, 27, -27, 2][: -(-n // len(pixels))]
    return np.vstack([pca.transform(np.roll(pixels, shift, axis=1)) for shift in shifts])[:n]


def exact_ties(X):
    index, squared = neighbors.nearest(X, 90)
    return affinities.joint_probabilities(index, affinities.perplexity_ties(squared, 30))


def tsne_job(name, X):
    """The quicker peer is timed, and the better one's KL divergence is the one to match."""
    peers = {
        "openTSNE": lambda: np.asarray(openTSNE.TSNE(n_jobs=-1, random_state=0).fit(X)),
        "scikit-learn": lambda: manifold.TSNE(n_jobs=-1, random_state=0).fit_transform(X),
    }
    runs = {peer: best_time(fit) for peer, fit in peers.items()}
    quicker = min(runs, key=lambda peer: runs[peer][0])
    P = exact_ties(X)
    best = min(tsne.kl_divergence(P, Y.astype(float)) for _, Y in runs.values())
    return Job(
        f"t-SNE, {name}",
        lambda: TSNE().fit_transform(X),
        quicker,
        runs[quicker][0],
        lambda Y, _: f"KL {tsne.kl_divergence(P, Y):.3f}; best peer {best:.3f}",
    )


def large_tsne_job(name, X):
    """scikit-learn is far slower at this size, and is left out."""

    def peer(rows=X):
        return np.asarray(openTSNE.TSNE(n_jobs=-1, random_state=0).fit(rows))

    def quality(*maps):
        P = exact_ties(X)
        return "KL {:.3f}; peer {:.3f}".format(*(tsne.kl_divergence(P, Y) for Y in maps))

    peer(X[:500])
    return Job(f"t-SNE, {name}", lambda: TSNE().fit_transform(X), "openTSNE", peer, quality)


def growth_job(name, model, X):
    def fit():
        start = time.perf_counter()
        model.fit(X)
        return time.perf_counter() - start

    def quality(seconds, _):
        tenth = best_time(lambda: model.fit(X[: len(X) // 10]))[0]
        return f"from a tenth of the rows: time ×{seconds / tenth:.1f}"

    return Job(f"{name}, {len(X):,} rows", fit, quality=quality, trace=False)


def umap_job(name, X):
    def quality(*maps):
        every = max(1, len(X) // 10_000)
        return "trustworthiness {:.4f}; peer {:.4f}".format(
            *(trust.trustworthiness(X, Y, 5, every) for Y in maps)
        )

    umap.UMAP().fit(X[:5000])  # compiles it
    return Job(
        f"UMAP, {name}",
        lambda: UMAP().fit_transform(X),
        "umap-learn",
        lambda: umap.UMAP().fit_transform(X),
        quality,
    )


def placing_job(name, ours, peer_name, peer, X, y):
    def quality(*placed):
        maps = (ours.embedding_, np.asarray(getattr(peer, "embedding_", peer)))
        right = [
            np.mean(y[neighbors.nearest(A, 1, np.asarray(Y)).rows[:, 0]] == y[3000:])
            for A, Y in zip(maps, placed)
        ]
        return "beside their own class {:.3f}; peer {:.3f}".format(*right)

    return Job(
        f"{name}, 2,000 new rows on 3,000",
        lambda: ours.transform(X[3000:]),
        peer_name,
        lambda: peer.transform(X[3000:]),
        quality,
    )


def jobs():
    pixels, labels, _ = datasets.load("mnist")
    digits, known = PCA(30).fit_transform(pixels), slice(3000)
    few, many = clothes(10_000), clothes(600_000)
    yield tsne_job("1,000×50", few[:1000])
    yield tsne_job("10,000×50", few)
    yield large_tsne_job("60,000×50", many[:60_000])
    yield tsne_job("digits, 2,500×30", digits[:2500])
    yield umap_job("10,000×50", few)
    yield umap_job("60,000×50", many[:60_000])
    rng = np.random.default_rng(0)
    centres = 3 * rng.standard_normal((25, 40))
    yield umap_job("25 blobs, 150,000×40", rng.choice(centres, 150_000) + rng.standard_normal((150_000, 40)))
    yield umap_job("180,000×50", many[:180_000])
    yield umap_job("digits, 2,500×30", digits[:2500])
    yield growth_job("t-SNE", TSNE(), many)
    yield growth_job("UMAP", UMAP(), many)
    peer = openTSNE.TSNE(n_jobs=-1, random_state=0).fit(digits[known])
    yield placing_job("t-SNE", TSNE().fit(digits[known]), "openTSNE", peer, digits, labels["digit"])
    yield placing_job(
        "UMAP",
        UMAP().fit(digits[known]),
        "umap-learn",
        umap.UMAP().fit(digits[known]),
        digits,
        labels["digit"],
    )
