"""Right answers pass however they are written. Wrong ones fail, and are told their own mistake and no other."""

import runpy
from pathlib import Path

import pytest

from minidr import Autoencoder
from minidr.exercises import check
from minidr.exercises.exercise import EXERCISES

SOLUTIONS = Path(__file__).parents[2] / "demos/course/solutions"

EIGH = "w, V = np.linalg.eigh(np.cov(X.T))\n"
SVD = "n = len(X); U, s, Vt = np.linalg.svd(X - X.mean(0))\n"
POWER = "v = {}\nfor _ in range({}):\n    v = C @ v; v = v / np.linalg.norm(v)\n"
UNTIL = POWER + "    if np.linalg.norm(C @ v - (v.T @ C @ v) * v) < 1e-10: break\n"
RANDOM = "np.random.default_rng(0).normal(size=len(C))"
SHARES = "P = N / N.sum(); r = P.sum(1)[:, None]; c = P.sum(0)[:, None]; E = r * c.T\n"
CA = SHARES + "U, s, Vt = np.linalg.svd((P - E) / E**0.5); U, s, V = U[:, :k], s[:k], Vt[:k].T\n"
MCA = SHARES.replace("N / N", "Z / Z") + "svd = lambda S: np.linalg.svd(S)[1]\n"
ADAM = "m = .9 * m + .1 * g; v = .999 * v + .001 * g * g; M = m / (1 - .9**t); V = v / (1 - .999**t)\n"
FORWARD = "H = np.tanh(X @ W1); D = 2 * (H @ W2 - X) / X.size\n"
STANDARD = (
    "Z = (X - X.mean(0)) / X.std(0, ddof=1); w, V = np.linalg.eigh(np.cov(Z.T)); w, V = w[::-1], V[:, ::-1]\n"
)
EIG = "w, V = np.linalg.eig(np.cov(X.T))\n"
SOFTMAX = "E = np.exp(O - O.max(1, keepdims=True)); Q = E / E.sum(1, keepdims=True)\n"
PLANE = "V = np.linalg.svd(Z - Z.mean(0))[2][:k].T; flat = lambda X: (X - Z.mean(0)) @ V @ V.T + Z.mean(0)\n"
# Keep the first k columns, and get the last by regression on their squares.
PARABOLA = (
    "terms = lambda X: np.column_stack([X[:, :k]**2, np.ones(len(X))])\n"
    "w = np.linalg.lstsq(terms(Z), Z[:, k], rcond=None)[0]\n"
    "curved = lambda X: np.column_stack([X[:, :k], terms(X) @ w])\n"
)
AXES = "m = X.mean(0); V = np.linalg.svd(X - m)[2][:k].T; Y = (X - m) @ V\n"
WEIGHTS = "w = np.linalg.lstsq(Y, y, rcond=None)[0]\n"
PREDICT = "return lambda N: y.mean() + (N - m) @ V @ w"
INTERCEPT = "b, *w = np.linalg.lstsq(np.c_[np.ones(len(X)), Y], y, rcond=None)[0]\n"
BLOCKS = (
    "x = x.copy(); m = np.isnan(x); o = ~m; z = (x - mean)[o]\n"
    "A = C[m][:, o]; B = C[o][:, o]; inv = np.linalg.inv\n"
)
ITEMS = "n, p = X.shape; own = X.var(0).sum(); total = X.sum(1).var()\n"

RIGHT = [
    ("component_regression", AXES + WEIGHTS + PREDICT),
    ("component_regression", AXES + INTERCEPT + "return lambda N: [b + (x - m) @ V @ w for x in N]"),
    ("component_regression", AXES + "Y = X @ V\n" + INTERCEPT + "return lambda N: b + N @ V @ w"),
    (
        "component_regression",
        EIGH + "V = -V[:, -k:]; b = V @ (V.T @ np.cov(X.T, y)[-1, :-1] / w[-k:])\n"
        "return lambda N: (y.mean() + (N - X.mean(0)) @ b)[:, None]",
    ),
    ("expected_row", BLOCKS + "x[m] = mean[m] + A @ inv(B) @ z; return x"),
    ("expected_row", BLOCKS + "return mean + C[:, o] @ np.linalg.pinv(B) @ z"),
    ("expected_row", BLOCKS + "x[m] = mean[m] + A @ np.linalg.lstsq(B, z, rcond=None)[0]; return list(x)"),
    ("expected_row", BLOCKS + "P = inv(C)[m]; x[m] = mean[m] - inv(P[:, m]) @ P[:, o] @ z; return x"),
    ("cronbach_alpha", ITEMS + "return p / (p - 1) * (1 - own / total)"),
    ("cronbach_alpha", "C = np.cov(X.T); return (1 - C.trace() / C.sum()) / (1 - 1 / len(C))"),
    ("cronbach_alpha", "C = np.cov(X.T); return C[np.triu_indices(len(C), 1)].mean() / C.mean()"),
    ("variance_along", "return v @ np.cov(X, rowvar=False) @ v / (v @ v)"),
    (
        "variance_along",
        "v /= np.linalg.norm(v); X -= X.mean(0); return sum((x @ v)**2 for x in X) / (len(X) - 1)",
    ),
    ("variance_along", "v = np.matrix(v); return v * np.cov(X.T) * v.T / (v * v.T)"),
    ("pca_by_eigh", EIGH + "return list(w[::-1][:k]), (-V[:, ::-1][:, :k]).tolist()"),
    (
        "pca_by_eigh",
        "w, V = np.linalg.eig(np.cov(X.T)); o = np.argsort(-w)[:k]; return w[o] + 0j, V[:, o] + 0j",
    ),
    ("pca_by_svd", SVD + "return [s[:k]**2 / (n - 1), np.matrix(Vt[:k].T * (-1)**np.arange(k))]"),
    ("pca_by_svd", "X = X.astype('float32')\n" + SVD + "return s[:k]**2 / (n - 1), Vt.T[:, :k]"),
    ("reconstruct", "return [mean + sum(((x - mean) @ v) * v for v in V.T) for x in X]"),
    ("power_iteration", UNTIL.format(RANDOM, 5000) + "return v @ C @ v, -v"),
    ("power_iteration", UNTIL.format(RANDOM, 1000) + "return np.linalg.norm(C @ v), list(v)"),
    (
        "power_iteration",
        UNTIL.format("np.random.default_rng(1).normal(size=(len(C), 1))", 300) + "return v.T @ C @ v, v",
    ),
    (
        "power_iteration",
        f"v = {RANDOM}; old = 0\nwhile True:\n    v = C @ v; v /= np.linalg.norm(v); new = v @ C @ v\n"
        "    if abs(new - old) < 1e-6: return new, v\n    old = new",
    ),
    (
        "standardised_residuals",
        "E = np.outer(N.sum(1), N.sum(0)) / N.sum(); return (N - E) / (E * N.sum())**0.5",
    ),
    ("standardised_residuals", "N /= N.sum(); E = np.outer(N.sum(1), N.sum(0)); return (N - E) / E**0.5"),
    ("ca_coordinates", CA + "G = -V / c**0.5; return P / r @ G, G * s"),
    (
        "indicator_matrix",
        "return [[bool(a == c) for a, q in zip(row, codes.T) for c in set(q)] for row in codes]",
    ),
    ("indicator_matrix", "return np.hstack([np.eye(q.max() + 1, dtype=int)[q] for q in codes.T])"),
    ("mca_inertias", MCA + "return svd(P / E**0.5)[1 : k + 1] ** 2"),
    ("mca_inertias", "Z = Z.T @ Z\n" + MCA + "return tuple(svd((P - E) / E**0.5)[:k])"),
    ("mse_gradient", "output -= target; output *= 2 / output.size; return output"),
    ("dense_backward", "return (W @ dY.T).T, sum(map(np.outer, X, dY)), dY.sum(0, keepdims=True)"),
    ("relu_backward", "dY[X < 0] = 0; return dY"),
    ("relu_backward", "return np.where(X > 0, dY, 0).tolist()"),
    (
        "adam_step",
        "m += .1 * (g - m); v += .001 * (g * g - v)\n"
        "w -= rate * (1 - .999**t)**0.5 / (1 - .9**t) * m / (v**0.5 + 1e-8); return w, m, v",
    ),
    ("autoencoder_gradients", FORWARD + "return X.T @ (D @ W2.T / np.cosh(X @ W1)**2), H.T @ D"),
    ("loadings", STANDARD + "return -V[:, :k] * abs(w[:k])**0.5"),
    ("loadings", STANDARD + "return [[np.corrcoef(x, Z @ v)[0, 1] for v in V.T[:k]] for x in X.T]"),
    ("softmax_gradient", SOFTMAX + "return (Q - T) / len(O)"),
    ("softmax_gradient", SOFTMAX + "Q[np.arange(len(O)), T.argmax(1)] -= 1; return Q / len(O)"),
    ("train_autoencoder", PARABOLA + "return curved"),
    ("train_autoencoder", PARABOLA + "return lambda X: curved(X.astype('float32')).astype('float32')"),
]

# The exercise, a wrong body, and words from each hint that it should get.
WRONG = [
    ("component_regression", AXES + WEIGHTS + PREDICT.replace("N - m", "N - N.mean(0)"), "their own mean"),
    ("component_regression", AXES + WEIGHTS + PREDICT.replace("N - m", "N"), "new rows are not centred"),
    ("component_regression", AXES + WEIGHTS + PREDICT.replace("y.mean() + ", ""), "intercept is missing"),
    ("component_regression", AXES + WEIGHTS + PREDICT.replace("N - m", "X - m"), "for the training rows"),
    ("component_regression", AXES + WEIGHTS + "return y.mean() + Y @ w", "no function"),
    ("component_regression", AXES.replace("[:k]", "") + WEIGHTS + PREDICT, "k is not used"),
    ("component_regression", AXES.replace("[:k].T", "[:, :k]") + WEIGHTS + PREDICT, "Rows and columns"),
    ("component_regression", AXES.replace("[:k]", "[-k:]") + WEIGHTS + PREDICT, "smallest come first"),
    ("component_regression", AXES.replace("svd(X - m)", "svd(X)") + WEIGHTS + PREDICT, "X is not centred"),
    ("component_regression", AXES + INTERCEPT + PREDICT + " + b", "added twice"),
    (
        "component_regression",
        "s = X.std(0, ddof=1); X = X / s\n" + AXES + WEIGHTS + PREDICT.replace("N - m", "N / s - m"),
        "scaled as well",
    ),
    ("expected_row", "return np.where(np.isnan(x), mean, x)", "only given its column's mean"),
    ("expected_row", "return np.where(x == np.nan, mean, x)", "np.isnan"),
    ("expected_row", BLOCKS + "x[m] = mean[m] + A @ inv(B) @ x[o]; return x", "not centred"),
    ("expected_row", BLOCKS + "x[m] = A @ inv(B) @ z; return x", "not put back"),
    ("expected_row", BLOCKS + "x[m] = A @ inv(B) @ x[o]; return x", "not centred", "not put back"),
    ("expected_row", BLOCKS + "x[m] = mean[m] + A @ z; return x", "used as weights"),
    ("expected_row", BLOCKS + "x[m] = mean[m] + A @ (z / np.diag(B)); return x", "treated as unrelated"),
    ("expected_row", BLOCKS + "x[m] = mean[m] + inv(C[m][:, m]) @ A @ z; return x", "of the missing columns"),
    ("expected_row", BLOCKS + "x[m] = mean[m] + A @ inv(C)[o][:, o] @ z; return x", "block first"),
    ("expected_row", BLOCKS + "x[m] = mean[m] - A @ inv(B) @ z; return x", "sign is reversed"),
    ("expected_row", BLOCKS + "return mean[m] + A @ inv(B) @ z", "whole row"),
    ("expected_row", BLOCKS + "x[m] = mean[m] + C[m, o] @ inv(C[o, o]) @ z; return x", "np.ix_"),
    ("expected_row", BLOCKS + "x[m] = mean[m] + C[m, o] @ np.linalg.solve(B, z); return x", "np.ix_"),
    ("expected_row", BLOCKS + "x[m] = mean[m] + C[m][o] @ inv(B) @ z; return x", "np.ix_"),
    ("expected_row", BLOCKS + "x[m] = mean[m] + A.T @ inv(B) @ z; return x", "np.ix_"),
    (
        "expected_row",
        BLOCKS.removeprefix("x = x.copy(); ") + "x[m] = mean[m] + A @ inv(B) @ z; return x",
        "changed the caller's x to [5, 11]. Work on x.copy()",
    ),
    ("expected_row", BLOCKS + "mean += C[:, o] @ inv(B) @ z; return mean", "Work on mean.copy()"),
    (
        "expected_row",
        BLOCKS + "x[m] = mean[m] + A @ inv(B) @ z if o.any() else 0; return x",
        "Nothing is known",
    ),
    ("cronbach_alpha", ITEMS + "return 1 - own / total", "is missing"),
    ("cronbach_alpha", ITEMS + "return n / (n - 1) * (1 - own / total)", "count the people"),
    ("cronbach_alpha", ITEMS + "return p / (p - 1) * own / total", "not taken from 1"),
    ("cronbach_alpha", ITEMS + "return p / (p - 1) * (1 - own / X.sum(1).var(ddof=1))", "Either will do"),
    ("cronbach_alpha", ITEMS + "return p / (p - 1) * (1 - own / X.mean(1).var())", "mean rating"),
    ("cronbach_alpha", ITEMS + "return p / (p - 1) * (1 - own / X.var())", "all the ratings together"),
    ("cronbach_alpha", ITEMS + "return p / (p - 1) * (1 - own / p / total)", "Add them up"),
    ("cronbach_alpha", ITEMS + "return max(0, p / (p - 1) * (1 - own / total))", "Do not hide"),
    ("cronbach_alpha", ITEMS + "return p / (p - 1) * 1 - own / total", "needs brackets"),
    ("cronbach_alpha", ITEMS.replace("var", "std") + "return p / (p - 1) * (1 - own / total)", "deviations"),
    ("cronbach_alpha", "C = np.cov(X); return (1 - C.trace() / C.sum()) / (1 - 1 / len(C))", "mixed up"),
    (
        "cronbach_alpha",
        "R = np.corrcoef(X.T); return (1 - len(R) / R.sum()) / (1 - 1 / len(R))",
        "standardised",
    ),
    ("power_iteration", "w, V = np.linalg.eigh(C); return w[-1], V[:, -1]", "as many steps"),
    ("power_iteration", POWER.format(RANDOM, 200) + "return v @ C @ v, v", "as many steps"),
    ("power_iteration", POWER.format(RANDOM, 2000) + "return v @ C @ v, v", "as many steps"),
    ("relu_backward", "return dY * X > 0", "in brackets"),
    ("variance_along", "return np.var(X @ v, ddof=1)", "not normalised"),
    ("variance_along", "return np.std(X @ v, ddof=1) / (v @ v)**0.5", "standard deviation"),
    ("variance_along", "return ((X @ v)**2).sum() / (v @ v) / (len(X) - 1)", "not centred"),
    ("variance_along", "return np.var(X @ v) / (v @ v)", "divide by n"),
    ("variance_along", "return np.mean((X @ v)**2)", "not normalised", "not centred", "divide by n"),
    (
        "pca_by_eigh",
        "w, V = np.linalg.eigh(X.T @ X / (len(X) - 1)); return w[::-1][:k], V[:, ::-1][:, :k]",
        "not centred",
    ),
    ("pca_by_eigh", EIGH + "return V[:, ::-1][:, :k], w[::-1][:k]", "wrong order"),
    ("pca_by_eigh", EIGH + "return w[:k], V[:, :k]", "smallest come first"),
    ("pca_by_eigh", EIGH + "return w[-k:], V[:, -k:]", "smallest come first"),
    ("pca_by_eigh", EIGH + "return w[::-1][:k], V[:, :k]", "smallest come first"),
    ("pca_by_eigh", EIGH + "return w[::-1][:k], V[::-1][:k]", "Rows and columns"),
    ("pca_by_eigh", EIGH + "return w[::-1][:k], V[::-1][:, :k]", "Rows and columns"),
    ("pca_by_eigh", EIGH + "return w[::-1][:k], V[:, ::-1][:k]", "Rows and columns"),
    ("pca_by_eigh", EIGH + "return w[::-1], V[:, ::-1]", "should be (1,)"),
    ("pca_by_svd", "U, s, Vt = np.linalg.svd(X); return s[:k]**2 / (len(X) - 1), Vt[:k].T", "not centred"),
    ("pca_by_svd", SVD + "return s[:k]**2 / (n - 1), Vt[:k]", "Rows and columns"),
    ("pca_by_svd", SVD + "return s[:k]**2 / (n - 1), Vt[:, :k]", "Rows and columns"),
    ("pca_by_svd", SVD + "return s[:k] / (n - 1), Vt[:k].T", "not squared"),
    ("pca_by_svd", SVD + "return s[:k], Vt[:k].T", "not squared"),
    ("pca_by_svd", SVD + "return s[::-1][:k]**2 / (n - 1), Vt[::-1][:k].T", "smallest come first"),
    ("pca_by_svd", SVD + "return s[:k]**2 / n, Vt[:k].T", "divide by n"),
    ("pca_by_svd", SVD + "return s[:k]**2 / (n - 1), abs(Vt[:k].T)", "not the signs"),
    ("reconstruct", "return X @ V @ V.T + mean", "not taken off"),
    ("reconstruct", "return (X - mean) @ V @ V.T", "not put back"),
    ("reconstruct", "return X @ V @ V.T", "not taken off", "not put back"),
    ("reconstruct", "return (X - X.mean(0)) @ V @ V.T + X.mean(0)", "mean that you are given"),
    (
        "power_iteration",
        "v = np.linalg.matrix_power(C, 50)[0]; return v @ C @ v / (v @ v), v",
        "not normalised",
    ),
    ("power_iteration", "v = C[0]\nfor _ in range(1000): v = C @ v\nreturn v @ C @ v, v", "not normalised"),
    ("power_iteration", POWER.format("np.ones(len(C))", 300) + "return v @ C @ v, v", "Start at random"),
    ("power_iteration", POWER.format("np.eye(len(C))[0]", 300) + "return v @ C @ v, v", "Start at random"),
    ("power_iteration", POWER.format("np.eye(len(C))[-1]", 300) + "return v @ C @ v, v", "Start at random"),
    ("power_iteration", POWER.format(RANDOM, 300) + "return v, v @ C @ v", "wrong order"),
    ("power_iteration", POWER.format("np.ones(len(C))", 3) + "return v @ C @ v, v", "Too few steps"),
    ("power_iteration", POWER.format("np.ones(len(C))", 10) + "return v @ C @ v, v", "Too few steps"),
    ("power_iteration", POWER.format("np.ones(len(C))", 300) + "return v @ v, v", "not the eigenvalue"),
    (
        "standardised_residuals",
        "E = np.outer(N.sum(1), N.sum(0)) / N.sum(); return (N - E) / E**0.5",
        "counts where",
    ),
    ("standardised_residuals", "E = np.outer(N.sum(1), N.sum(0)); return (N - E) / E**0.5", "counts where"),
    ("standardised_residuals", SHARES + "return (P - E) / E", "root is missing"),
    ("standardised_residuals", SHARES + "return (P - E.T) / E.T**0.5", "on paper"),
    ("standardised_residuals", SHARES + "return (E - P) / E**0.5", "sign is reversed"),
    ("ca_coordinates", CA + "n = N.sum(); return U * s / (n * r)**0.5, V * s / (n * c)**0.5", "counts where"),
    ("ca_coordinates", CA + "return U * s, V * s", "masses are left out"),
    ("ca_coordinates", CA + "return U / r**0.5, V / c**0.5", "standard coordinates"),
    ("ca_coordinates", CA + "return U * s / r**0.5, V / c**0.5", "standard coordinates"),
    ("ca_coordinates", CA + "return U, V", "masses are left out", "standard coordinates"),
    ("ca_coordinates", CA + "return U * s / r**0.5, -V * s / c**0.5", "not the signs"),
    ("indicator_matrix", "return np.eye(codes.max() + 1)[codes].max(1)", "share columns"),
    ("indicator_matrix", "return np.eye(codes.max() + 1)[codes].sum(1)", "share columns"),
    ("indicator_matrix", "return np.eye((codes.max(0) + 1).sum())[codes].max(1)", "share columns"),
    (
        "indicator_matrix",
        "return np.hstack([np.eye(codes.max() + 1)[q] for q in codes.T])",
        "columns are empty",
    ),
    ("mca_inertias", "Z = Z.T @ Z\n" + MCA + "return svd((P - E) / E**0.5)[:k]**2", "Burt"),
    ("mca_inertias", MCA + "return svd(P / E**0.5)[:k]**2", "trivial 1"),
    ("mca_inertias", MCA + "return svd((P - E) / E**0.5)[:k]", "singular values"),
    ("mca_inertias", MCA + "m = Z.mean(0); return svd((Z - m) / (m * len(Z))**0.5)[:k]**2", "Q times"),
    ("mca_inertias", MCA + "return svd((P / r - c.T) / c.T**0.5)[:k]**2 / (len(Z) - 1)", "n - 1"),
    ("mca_inertias", MCA + "return svd((P / r - c.T) / c.T**0.5)[:k]**2", "not weighted"),
    ("mse_gradient", "return (output - target) / output.size", "factor of 2"),
    ("mse_gradient", "return 2 * (output - target) / len(output)", "rows only"),
    ("mse_gradient", "return 2 * (target - output) / output.size", "sign is reversed"),
    ("dense_backward", "return dY @ W.T, X.T @ dY, dY.mean(0)", "mean where a sum"),
    ("dense_backward", "return dY @ W.T, X.T @ dY / len(X), dY.sum(0)", "mean where a sum"),
    ("dense_backward", "return dY @ W, X.T @ dY, dY.sum(0)", "transpose"),
    ("dense_backward", "return dY @ W.T, np.dot(X, dY), dY.sum(0)", "transpose"),
    ("dense_backward", "return dY @ W.T, dY.T @ X, dY.sum(0)", "transpose"),
    ("dense_backward", "return X.T @ dY, dY @ W.T, dY.sum(0)", "wrong order"),
    ("relu_backward", "return dY * (X < 0)", "wrong way round"),
    ("relu_backward", "return np.maximum(dY, 0)", "dY's sign"),
    ("adam_step", ADAM + "return w - rate * m / (v**0.5 + 1e-8), m, v", "correction is missing"),
    ("adam_step", ADAM + "return w - rate * M / (V + 1e-8), m, v", "root is missing"),
    ("adam_step", ADAM + "return w - rate * M / V**0.5, m, v", "0 by 0"),
    ("adam_step", ADAM + "return w - rate * M / (V**0.5 + 1e-8), M, V", "corrects them twice"),
    ("adam_step", ADAM.replace("g * g", "g") + "return w - rate * M / (V**0.5 + 1e-8), m, v", "not squared"),
    ("adam_step", ADAM.replace("**t", "") + "return w - rate * M / (V**0.5 + 1e-8), m, v", "never fade"),
    ("autoencoder_gradients", FORWARD + "return X.T @ (D @ W2.T * (1 - H)), H.T @ D", "lost its square"),
    ("autoencoder_gradients", FORWARD + "return X.T @ D @ W2.T, H.T @ D", "derivative is left out"),
    (
        "autoencoder_gradients",
        FORWARD + "return X.T @ (D @ W2.T * (1 - H**2)) / 2, H.T @ D / 2",
        "factor of 2",
    ),
    ("variance_along", "return v @ np.cov(X) @ v / (v @ v)", "np.cov(X.T)"),
    ("pca_by_eigh", EIGH.replace("X.T", "X") + "return w[::-1][:k], V[:, ::-1][:, :k]", "np.cov(X.T)"),
    ("pca_by_eigh", EIG + "return w[:k], V[:, :k]", "no fixed order"),
    ("pca_by_eigh", EIG + "return w[::-1][:k], V[:, ::-1][:, :k]", "no fixed order"),
    ("pca_by_svd", EIGH + "return w[::-1][:k], V[:, ::-1][:, :k]", "lost to rounding"),
    ("pca_by_svd", "U, s, _ = np.linalg.svd(np.cov(X.T)); return s[:k], U[:, :k]", "lost to rounding"),
    ("power_iteration", POWER.format(RANDOM, 30) + "return v @ C @ v, v", "Too few steps"),
    ("standardised_residuals", SHARES + "E = P.sum(1) * P.sum(0); return (P - E) / E**0.5", "np.outer"),
    (
        "ca_coordinates",
        CA.replace("r * c.T", "r.T * c.T") + "return U * s / r**0.5, V * s / c**0.5",
        "np.outer",
    ),
    ("mca_inertias", MCA + "E = P.sum(1) * P.sum(0); return svd((P - E) / E**0.5)[:k]**2", "np.outer"),
    (
        "indicator_matrix",
        "return np.hstack([np.eye(q.max() + 1)[q] for q in codes.T[::-1]])",
        "not in the order",
    ),
    (
        "indicator_matrix",
        "return np.column_stack([q == c for q in codes.T for c in dict.fromkeys(q)])",
        "not in the order",
    ),
    ("loadings", STANDARD + "return V[:, :k]", "These are the weights"),
    ("loadings", STANDARD + "return V[:, :k] * w[:k]", "by its standard deviation."),
    ("loadings", STANDARD + "return (V * abs(w)**0.5)[:, ::-1][:, :k]", "smallest come first"),
    ("loadings", STANDARD.replace(", ddof=1", "") + "return (V * abs(w)**0.5)[:, :k]", "same divisor"),
    ("loadings", EIGH + "return (V * abs(w)**0.5)[:, ::-1][:, :k]", "not standardised"),
    (
        "loadings",
        EIGH + "return np.corrcoef(X.T, (X @ V[:, ::-1]).T)[: len(V), len(V) :][:, :k]",
        "not standardised",
    ),
    ("softmax_gradient", SOFTMAX + "return Q - T", "sum over the rows"),
    ("softmax_gradient", SOFTMAX + "return (Q - T) / O.size", "number of cells"),
    ("softmax_gradient", SOFTMAX + "return (T - Q) / len(O)", "sign is reversed"),
    ("softmax_gradient", "return (O - T) / len(O)", "softmax is missing"),
    ("softmax_gradient", "return (np.exp(O) / np.exp(O).sum() - T) / len(O)", "add up to 1"),
    ("softmax_gradient", "E = np.exp(O); return (E / E.sum(1)[:, None] - T) / len(O)", "overflows"),
    ("softmax_gradient", "E = np.exp(O - O.max()); return (E / E.sum(1)[:, None] - T) / len(O)", "overflows"),
    ("train_autoencoder", PARABOLA + "return curved(Z)", "should return a function"),
    ("train_autoencoder", PARABOLA + "return lambda X: curved(Z)", "returned shape"),
    ("train_autoencoder", PLANE + "return flat", "1.00 of PCA's"),
    ("train_autoencoder", "return lambda X: X * np.nan", "learning rate"),
    ("train_autoencoder", PARABOLA + "return lambda X: np.maximum(curved(X), 0)", "learning rate"),
    ("train_autoencoder", "return lambda X: X", "bottleneck of width k"),
    ("train_autoencoder", PLANE + "return lambda X: (X + flat(X)) / 2", "bottleneck of width k"),
]


@pytest.fixture(scope="module")
def solutions():
    return {
        name: value for path in SOLUTIONS.glob("*.py") for name, value in runpy.run_path(str(path)).items()
    }


@pytest.mark.parametrize("name", EXERCISES)
def test_there_is_a_worked_solution_to_every_exercise_and_it_passes(solutions, name):
    assert check(solutions[name])


@pytest.mark.slow
def test_minidrs_own_network_passes_the_training_exercise(verdict):
    body = "model = Autoencoder(k).fit(Z); return lambda X: model.inverse_transform(model.transform(X))"
    passed, said = verdict("train_autoencoder", body, Autoencoder=Autoencoder)
    assert passed, said


@pytest.mark.parametrize(("name", "body"), RIGHT)
def test_a_right_answer_passes_however_it_is_written(verdict, name, body):
    passed, said = verdict(name, body)
    assert passed, said


@pytest.mark.parametrize("row", WRONG, ids=lambda row: f"{row[0]}: {row[2]}")
def test_a_wrong_answer_is_told_its_own_mistake_and_no_other(verdict, row):
    name, body, *hints = row
    every_hint = {hint for other in WRONG if other[0] == name for hint in other[2:]}
    passed, said = verdict(name, body)
    assert not passed
    assert {hint for hint in every_hint if hint in said} == set(hints), said


def test_the_smallest_failing_input_is_shown_with_both_answers(verdict):
    _, said = verdict("mse_gradient", "return 2 * (output - target) / len(output)")
    assert (
        "output = [[3, 0]], target = [[1, 4]] Expected gradient = [[2, -4]] Got gradient = [[4, -8]]" in said
    )
