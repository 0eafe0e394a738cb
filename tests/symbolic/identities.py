"""True identities from the lessons, as arguments of `verify`. The rules were developed against these."""

from helpers import symbolic as sym
from helpers.symbolic import (
    Cov,
    E,
    H,
    I,
    I_p,
    J,
    M,
    Var,
    X,
    b,
    beta,
    block,
    det,
    e,
    epsilon,
    exp,
    eye,
    gradient,
    hessian,
    hstack,
    inv,
    kron,
    let,
    log,
    matrix,
    n,
    ones,
    p,
    s2,
    scalar,
    sigma,
    sqrt,
    total,
    trace,
    vec,
    vector,
    vstack,
    y,
    y_bar,
    y_hat,
)

q, m, p1, p2 = map(sym.dimension, ["q", "m", "p_1", "p_2"])
k, v = scalar("k"), scalar("v", positive=True)
a, x, c, mu = (vector(name, p) for name in ["a", "x", "c", "μ"])
z, u, d = vector("z", n), vector("u", n), vector("d", q)
A, B, R, V = (matrix(name, p, p) for name in "ABRV")
Q, Z, D, C, P = matrix("Q", n, p), matrix("Z", n, p), matrix("D", p, n), matrix("C", q, p), matrix("P", n, n)
W, Omega = matrix("W", n, n, symmetric=True), matrix("Ω", n, n, symmetric=True)
L, Sigma = matrix("Λ", p, p, symmetric=True), matrix("Σ", m, m, symmetric=True)
S = matrix("S", p, p, diagonal=True)
X1, X2, Y = matrix("X_1", n, p1), matrix("X_2", n, p2), matrix("Y", n, m)
beta1, beta2 = vector("β_1", p1), vector("β_2", p2)


def hat(design):
    return design @ inv(design.T @ design) @ design.T


def fit(design, response=y):
    return inv(design.T @ design) @ design.T @ response


def square(w):
    return w.T @ w


G = inv(X.T @ X)
H1, M1 = let("H_1", hat(X1)), let("M_1", I - hat(X1))
both = hstack(X1, X2)
centre = I - J / n
line = hstack(ones, z)
z_bar = total(z) / n
S_zz = total(z - z_bar * ones, z - z_bar * ones)
h = x.T @ G @ x
y_i = scalar("y_i")
without = inv(X.T @ X - x @ x.T)
K = inv(X.T @ X + k * I_p)
ridge = K @ X.T @ y
G_W = inv(X.T @ W @ X)
H_W = X @ G_W @ X.T @ W
gls = inv(X.T @ inv(Omega) @ X) @ X.T @ inv(Omega) @ y
restricted = b - G @ C.T @ inv(C @ G @ C.T) @ (C @ b - d)
posterior = inv(X.T @ X + L) @ (X.T @ y + L @ mu)
loglik = -n / 2 * log(v) - square(y - X @ beta) / (2 * v)
new_error = sym.random("ε_0", 1, mean=0, variance=sigma**2)
t = scalar("t")

constant = [(H @ ones, ones)]
nested = [(H @ X1, X1)]
unbiased = [(D @ X, 0)]
qr = [(X, Q @ R), (Q.T @ Q, I_p)]
svd = [(X, Q @ S @ V.T), (Q.T @ Q, I_p), (V.T @ V, I_p)]
unequal = [(Var(epsilon), sigma**2 * Omega)]
whitening = [(P.T @ P, inv(Omega))]
two_parts = [(y, X1 @ beta1 + X2 @ beta2 + epsilon)]
several = [(E(Y), X @ matrix("Β", p, m)), (Var(vec(Y)), kron(Sigma, I))]

IDENTITIES = {
    "01 transpose of a product": ((X @ A).T, A.T @ X.T),
    "01 inverse of a product": (inv(A @ B), inv(B) @ inv(A)),
    "01 inverse of a transpose": (inv(A.T), inv(A).T),
    "01 trace of an outer product": (trace(x @ x.T), x.T @ x),
    "01 symmetric part": (x.T @ A @ x, x.T @ (A + A.T) @ x / 2),
    "01 determinant of a product": (det(A @ B.T), det(A) * det(B)),
    "01 2 × 2 inverse": (inv(block([[k, v], [t, 1]])), block([[1, -v], [-t, k]]) / (k - v * t)),
    "02 the mean as a regression": (fit(ones), y_bar),
    "02 the model": (y, X @ beta + epsilon),
    "03 expanding the cost": (square(y - X @ a), y.T @ y - 2 * a.T @ X.T @ y + a.T @ X.T @ X @ a),
    "03 gradient": (gradient(square(y - X @ a), a), 2 * X.T @ (X @ a - y)),
    "03 Hessian": (hessian(square(y - X @ a), a), 2 * X.T @ X),
    "03 solving": (a, b, [], [(X.T @ X @ a, X.T @ y)]),
    "03 completing the square": (square(y - X @ a), e.T @ e + (a - b).T @ X.T @ X @ (a - b)),
    "03 orthogonal residuals": (X.T @ e, 0),
    "03 residuals sum to zero": (total(e), 0, [], [(X @ c, ones)]),
    "03 sums in XᵀX": (line.T @ line, block([[n, total(z)], [total(z), total(z, z)]])),
    "03 determinant in sums": (det(line.T @ line), n * S_zz),
    "03 inverse in sums": (
        inv(line.T @ line),
        block([[total(z, z), -total(z)], [-total(z), n]]) / (n * S_zz),
    ),
    "03 familiar slope": (hstack(0, 1) @ fit(line), total(z - z_bar * ones, y - y_bar * ones) / S_zz),
    "04 idempotent H": (H @ H, H),
    "04 symmetric H": (H.T, H),
    "04 trace of M": (trace(M), n - p),
    "04 powers of M": (M**5, M),
    "04 change of basis, H": (hat(X @ A), H),
    "04 change of basis, b": (fit(X @ A), inv(A) @ b),
    "04 leverage": (square(H @ u), u.T @ H @ u),
    "04 eigenvalues": (k**2 * u, k * u, [], [(H @ u, k * u)]),
    "05 unbiased": (E(b), beta),
    "05 variance of b": (Var(b), sigma**2 * G),
    "05 by the definition": (E((b - beta) @ (b - beta).T), sigma**2 * G),
    "05 second moment": (Var(b), E(b @ b.T) - E(b) @ E(b).T),
    "05 trace trick": (E(trace(M @ epsilon @ epsilon.T)), (n - p) * sigma**2),
    "05 unbiased s²": (E(s2), sigma**2),
    "06 sums of squares": (square(y - y_bar * ones), square(y_hat - y_bar * ones) + e.T @ e, [], constant),
    "06 idempotent H - J/n": ((H - J / n) ** 2, H - J / n, [], constant),
    "06 degrees of freedom": (trace(H - J / n), p - 1),
    "06 expected ESS": (
        E(y.T @ (H - J / n) @ y),
        (p - 1) * sigma**2 + beta.T @ X.T @ centre @ X @ beta,
    ),
    "06 R² as a correlation": (
        (y.T @ centre @ y_hat) ** 2 / (y.T @ centre @ y * (y_hat.T @ centre @ y_hat)),
        1 - e.T @ e / (y.T @ centre @ y),
        [],
        constant,
    ),
    "06 n = p": (hat(A), I_p),
    "07 Gauss-Markov": (Var((G @ X.T + D) @ y), Var(b) + sigma**2 * D @ D.T, [], unbiased),
    "07 any unbiased rival": (Var(D @ y) - Var(b), Var(D @ y - b), [], [(D @ X, I_p)]),
    "07 b and e uncorrelated": (Cov(b, e), 0),
    "07 score for the variance": (gradient(loglik, v), (square(epsilon) - n * v) / (2 * v**2)),
    "07 information": (-E(hessian(loglik, v)), n / (2 * v**2), [], [(Var(y), v * I)]),
    "07 cross information": (E(gradient(gradient(loglik, beta), v)), 0),
    "07 normal density": (log(det(sigma**2 * I)), 2 * n * log(sigma)),
    "08 nested projections": ((H - H1) @ (H - H1), H - H1, [], nested),
    "08 nested by columns": (M @ H1, 0, [], [(X1, X @ matrix("F", p, p1))]),
    "08 nested by H": (trace((H - H1) ** 2), p - p1, [], [(H @ H1, H1)]),
    "08 restriction holds": (C @ restricted, d),
    "08 cost of a restriction": (
        square(y - X @ restricted) - e.T @ e,
        (C @ b - d).T @ inv(C @ G @ C.T) @ (C @ b - d),
    ),
    "08 F is t²": ((c.T @ b).T @ inv(c.T @ G @ c) @ (c.T @ b) / s2, (c.T @ b / sqrt(s2 * c.T @ G @ c)) ** 2),
    "08 prediction error": (Var(x.T @ beta + new_error - x.T @ b), sigma**2 * (1 + h)),
    "08 band of a line": (Var(hstack(1, k) @ fit(line)), sigma**2 * (1 / n + (k - z_bar) ** 2 / S_zz)),
    "08 Lagrange": (a, restricted, [], [(X.T @ X @ a + C.T @ vector("λ", q), X.T @ y), (C @ a, d)]),
    "09 centring": (centre @ centre, centre),
    "09 slopes from deviations": (hstack(0, I_p) @ fit(hstack(ones, X)), fit(centre @ X, centre @ y)),
    "09 standardized": (fit(X @ inv(S), y / v), S @ b / v),
    "10 FWL, stacked": (hstack(sym.zeros(p2, p1), eye(p2)) @ fit(both), fit(M1 @ X2, M1 @ y)),
    "10 FWL, normal equations": (
        beta2,
        inv(X2.T @ M1 @ X2) @ X2.T @ M1 @ y,
        [],
        [(X1.T @ (y - X1 @ beta1 - X2 @ beta2), 0), (X2.T @ (y - X1 @ beta1 - X2 @ beta2), 0)],
    ),
    "10 splitting H": (hat(both), H1 + hat(M1 @ X2)),
    "10 omitted variables": (E(fit(X1)), beta1 + fit(X1, X2) @ beta2, [], two_parts),
    "10 orthogonal design": (fit(both), vstack(fit(X1), fit(X2)), [], [(X1.T @ X2, 0)]),
    "10 variance inflation": (Var(fit(M1 @ z)), sigma**2 / (z.T @ M1 @ z)),
    "10 one more column": (hat(hstack(X, z)), H + M @ z @ z.T @ M / (z.T @ M @ z)),
    "11 variance of e": (Var(e), sigma**2 * M),
    "11 Sherman-Morrison": (inv(A + x @ c.T), inv(A) - inv(A) @ x @ c.T @ inv(A) / (1 + c.T @ inv(A) @ x)),
    "11 leave one out": (b - without @ (X.T @ y - x * y_i), G @ x * (y_i - x.T @ b) / (1 - h)),
    "11 PRESS residual": (y_i - x.T @ without @ (X.T @ y - x * y_i), (y_i - x.T @ b) / (1 - h)),
    "11 Cook's distance": (
        square(X @ (b - without @ (X.T @ y - x * y_i))),
        (y_i - x.T @ b) ** 2 * h / (1 - h) ** 2,
    ),
    "11 dropping a row": (
        inv(X.T @ (I - u @ u.T) @ X) @ X.T @ (I - u @ u.T) @ y,
        b - G @ X.T @ u * (u.T @ e) / (1 - u.T @ H @ u),
    ),
    "12 QR, b": (b, inv(R) @ Q.T @ y, [], qr),
    "12 QR, H": (H, Q @ Q.T, [], qr),
    "12 Cholesky": (b, inv(R) @ inv(R.T) @ X.T @ y, [], [(X.T @ X, R.T @ R)]),
    "12 SVD": (b, V @ inv(S) @ Q.T @ y, [], svd),
    "12 descent": (a - k * gradient(square(y - X @ a), a) / 2 - b, (I_p - k * X.T @ X) @ (a - b)),
    "12 minimum norm": (D @ (D.T @ inv(D @ D.T) @ a), a),
    "13 recoding": (Var(fit(X @ A)), inv(A) @ Var(b) @ inv(A).T),
    "14 delta method": (gradient(exp(x.T @ a), a), exp(x.T @ a) * x),
    "14 ratio": (gradient(x.T @ a / (c.T @ a), a), x / (c.T @ a) - (x.T @ a) * c / (c.T @ a) ** 2),
    "15 weighted projection": (H_W @ H_W, H_W),
    "15 weights as scaling": (fit(sqrt(W) @ X, sqrt(W) @ y), G_W @ X.T @ W @ y),
    "15 sandwich": (Var(b), sigma**2 * G @ X.T @ Omega @ X @ G, [], unequal),
    "15 one cluster": (inv(I + k * J), I - k / (1 + n * k) * J),
    "16 variance of GLS": (Var(gls), sigma**2 * inv(X.T @ inv(Omega) @ X), [], unequal),
    "16 whitened fit": (fit(P @ X, P @ y), gls, [], whitening),
    "16 whitened errors": (Var(P @ epsilon), sigma**2 * I, [], whitening + unequal),
    "16 Aitken": (Var(b) - Var(gls), Var(b - gls), [], unequal),
    "17 ridge as extra rows": (
        fit(vstack(X, sqrt(v) * I_p), vstack(y, sym.zeros(p))),
        inv(X.T @ X + v * I_p) @ X.T @ y,
    ),
    "17 bias": (E(ridge) - beta, -k * K @ beta),
    "17 variance": (Var(ridge), sigma**2 * (K - k * K @ K)),
    "17 shrinking b": (ridge, inv(I_p + k * G) @ b),
    "17 push-through": (K @ X.T, X.T @ inv(X @ X.T + k * I)),
    "17 degrees of freedom": (trace(X @ K @ X.T), p - k * trace(K)),
    "17 SVD view": (ridge, V @ inv(S**2 + k * I_p) @ S @ Q.T @ y, [], svd),
    "17 SVD degrees of freedom": (trace(X @ K @ X.T), trace(S**2 @ inv(S**2 + k * I_p)), [], svd),
    "17 mean squared error": (E(square(ridge - beta)), trace(Var(ridge)) + k**2 * square(K @ beta)),
    "18 completing the square": (
        square(y - X @ a) + (a - mu).T @ L @ (a - mu),
        (a - posterior).T @ (X.T @ X + L) @ (a - posterior)
        + y.T @ y
        + mu.T @ L @ mu
        - posterior.T @ (X.T @ X + L) @ posterior,
    ),
    "18 weighted average": (posterior, b + inv(X.T @ X + L) @ L @ (mu - b)),
    "18 one more point": (
        inv(X.T @ X + c @ c.T + x @ x.T) @ x,
        inv(X.T @ X + c @ c.T) @ x / (1 + x.T @ inv(X.T @ X + c @ c.T) @ x),
    ),
    "18 Woodbury": (
        inv(W + X @ L @ X.T),
        inv(W) - inv(W) @ X @ inv(inv(L) + X.T @ inv(W) @ X) @ X.T @ inv(W),
    ),
    "18 ridge as a prior": (
        inv(X.T @ X / sigma**2 + I_p / v) @ X.T @ y / sigma**2,
        inv(X.T @ X + sigma**2 / v * I_p) @ X.T @ y,
    ),
    "19 residual cross-products": (square(Y - X @ fit(X, Y)), Y.T @ M @ Y),
    "19 gradient in a matrix": (gradient(trace(square(Z - X @ B)), B), -2 * X.T @ (Z - X @ B)),
    "19 vec": (vec(fit(X, Y)), kron(eye(m), G @ X.T) @ vec(Y)),
    "19 Kronecker sandwich": (
        kron(eye(m), G @ X.T) @ kron(Sigma, I) @ kron(eye(m), G @ X.T).T,
        kron(Sigma, G),
    ),
    "19 variance of vec B": (Var(vec(fit(X, Y))), kron(Sigma, G), [], several),
    "19 residual covariance": (E(Y.T @ M @ Y), (n - p) * Sigma, [], several),
    "19 RV coefficient": (trace(X @ X.T @ Y @ Y.T), trace(square(X.T @ Y))),
    "20 Newton's step": (a + G_W @ X.T @ (y - u), G_W @ X.T @ W @ (X @ a + inv(W) @ (y - u))),
    "20 score of one row": (
        gradient(y_i * x.T @ a - log(1 + exp(x.T @ a)), a),
        (y_i - 1 / (1 + exp(-x.T @ a))) * x,
    ),
    "20 Hessian of one row": (
        hessian(log(1 + exp(x.T @ a)), a),
        exp(x.T @ a) / (1 + exp(x.T @ a)) ** 2 * x @ x.T,
    ),
}
