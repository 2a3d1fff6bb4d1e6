"""The mathematics: arrays in, arrays out, numpy only. docs/reading-guide.md gives an order to read it in.

One notation holds throughout.

    n, p, k    the numbers of rows, of columns, and of dimensions kept
    i, j, a    a row; a column, or another row; an axis
    m          the number of neighbours
    X          the data, (n, p), one observation in each row
    Z          the data made ready: centred and scaled, or for categories the indicator matrix
    C, R       the covariance matrix and the correlation matrix, (p, p)
    λ, V       eigenvalues, largest first, and their unit eigenvectors as the columns of V
    U, σ       from the singular value decomposition (SVD), Z = U diag(σ) Vᵀ
    Y          the reduced data, (n, k): scores, codes or map positions
    L          loadings, (p, k)
    dA         the gradient of a loss with respect to A, with A's shape

A file's opening lines define any other symbol that it uses. Capitals are matrices unless it says
otherwise, and a trailing comment such as `# (n, k)` gives a shape. Functions leave their arguments
alone unless they say so.
"""
