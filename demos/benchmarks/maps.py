"""t-SNE and UMAP."""

import numpy as np
import openTSNE
import umap
from sklearn import manifold

from minidr import PCA, TSNE, UMAP, datasets, trustworthiness
from minidr.maths.maps import affinities, neighbors, tsne

from .data import pictures
from .harness import Job, best_time


def tsne_job(name, X):
    """The quicker peer is timed, and the better one's KL divergence is the one to match."""
    peers = {
        "openTSNE": lambda: np.asarray(openTSNE.TSNE(n_jobs=-1, random_state=0).fit(X)),
        "scikit-learn": lambda: manifold.TSNE(n_jobs=-1, random_state=0).fit_transform(X),
    }
    runs = {peer: best_time(fit) for peer, fit in peers.items()}
    quicker = min(runs, key=lambda peer: runs[peer][0])
    index, squared = neighbors.nearest(X, 90)
    P = affinities.joint_probabilities(index, affinities.perplexity_ties(squared, 30))
    best = min(tsne.kl_divergence(P, Y.astype(float)) for _, Y in runs.values())
    return Job(
        f"t-SNE, {name}",
        lambda: TSNE().fit_transform(X),
        quicker,
        runs[quicker][0],
        lambda Y, _: f"KL {tsne.kl_divergence(P, Y):.3f}; best peer {best:.3f}",
    )


def umap_job(name, X):
    def quality(ours, theirs):
        return f"trustworthiness {trustworthiness(X, ours):.4f}; peer {trustworthiness(X, theirs):.4f}"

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
    clothes, (pixels, labels, _) = PCA(50).fit_transform(pictures()[0][:10_000]), datasets.load("mnist")
    digits, known = PCA(30).fit_transform(pixels), slice(3000)
    yield tsne_job("1,000×50", clothes[:1000])
    yield tsne_job("10,000×50", clothes)
    yield tsne_job("digits, 2,500×30", digits[:2500])
    yield umap_job("10,000×50", clothes)
    yield umap_job("digits, 2,500×30", digits[:2500])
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
