"""The proof exercises pass honest routes that are not their solutions."""

import pytest

from helpers.exercises.catalogue import find

ROUTES = {
    "first-proof": [
        "g = a + k*w = (v - k*u) + k*w = v + k(w - u)",
        "v + k(w - u) = v - ku + kw = a + kw = g",
    ],
    "cancelling-a-matrix": [
        "AB = AC \n A^-1AB = A^-1AC \n so B = C",
        "B = IB = A^-1(AB) = A^-1(AC) = IC = C",
    ],
    "squaring-the-eigenvalues": [
        "AA = (VDV')(VDV') = VD(V'V)DV' = VDIDV' = VD^2V'",
        "AV = VDV'V = VD \n AA = AVDV' = VDDV'",
    ],
    "deviations-sum-to-zero": [
        "ones'y_c = ones'y - y_bar ones'ones = n y_bar - n y_bar = 0",
        "1'y_c = sum(y_i - ybar) = sum(y_i) - n ybar = 0",
    ],
    "residuals-meet-the-columns": [
        "X'e = X'y - X'Xb = X'y - X'X(X'X)^-1X'y = X'y - X'y = 0",
        "X'e = X'(y - y_hat) = X'y - X'Xb = 0",
    ],
    "no-line-does-better": [
        "let v = a - c \n y - Xa = u - Xv \n (y - Xa)'(y - Xa) = (u - Xv)'(u - Xv) = u'u + v'X'Xv >= u'u",
        "(y - Xa)'(y - Xa) = (u + Xc - Xa)'(u + Xc - Xa) = u'u + 2u'X(c - a) + ||X(c - a)||^2"
        " = u'u + ||X(c - a)||^2 >= u'u",
        "let v = a - c \n (y - Xa)'(y - Xa) = (u - Xv)'(u - Xv) = u'u - 2v'X'u + v'X'Xv"
        " = u'u + (Xv)'(Xv) >= u'u",
    ],
    "one-more-tree": [
        "v'Av - v'X'Xv = v'zz'v = (v'z)^2 >= 0",
        "v'Av = v'X'Xv + v'zz'v >= v'X'Xv",
    ],
    "when-residuals-sum-to-zero": [
        "1' = c'X' \n 1'e = c'X'e = c'0 = 0",
        "ones'e = e'ones = e'Xc = (X'e)'c = 0",
    ],
    "residual-maker-is-idempotent": [
        "MM = (I - H)(I - H) = I - H - H + H^2 = I - H - H + H = M",
        "MH = H - HH = 0 \n MM = M(I - H) = M - MH = M",
    ],
    "rank-of-the-residual-maker": [
        "tr(M) = tr(I) - tr(H) = n - p \n rank(M) = tr(M) = n - p",
        "rank(M) = tr(M) = tr(I_n - H) = n - p",
        "rank(M) = rank(I - H) = tr(I - H) = n - p",
    ],
    "leverages-add-to-p": [
        "sum(h_ii) = tr(H) = tr(X(X'X)^-1X') = tr((X'X)^-1X'X) = tr(I) = p",
        "sum(h_ii) = sum(x_i'(X'X)^-1 x_i) = sum(tr((X'X)^-1 x_i x_i')) = tr((X'X)^-1 X'X) = p",
    ],
    "leverage-is-at-most-one": [
        "M[i,i] = (M'M)[i,i] >= 0 \n h_ii = 1 - M[i,i] <= 1",
        "h_ii = 1 - M[i,i] = 1 - sum_j M[i,j]^2 <= 1",
    ],
    "residuals-average-zero": [
        "E(e) = E(y - Xb) = E(X beta + epsilon) - X E(b) = X beta - X E(b) = 0",
        "E(e) = E(y) - E(Xb) = X beta - X E(b) = X beta - X beta = 0",
    ],
    "s-squared-is-unbiased": [
        "E(s^2) = E(e'e)/(n - p) = (n - p) sigma^2/(n - p) = sigma^2",
        "E[s^2] = E[e'e/(n-p)] = 1/(n-p) E[e'e] = sigma^2",
    ],
    "covariance-of-the-residuals": [
        "Var(e) = Var(My) = M Var(y) M' = M sigma^2 I M' = sigma^2 MM = sigma^2 M",
        "Var(e) = E(ee') = E(M epsilon epsilon' M') = M E(epsilon epsilon') M' = sigma^2 MM' = sigma^2 M",
        "Var(e) = Var((I - H)y) = sigma^2 (I - H)(I - H)' = sigma^2 (I - H) = sigma^2 M",
    ],
    "expected-distance-of-b": [
        "E((b - β)'(b - β)) = E(ε'X(X'X)^-1(X'X)^-1X'ε) = tr(X(X'X)^-1(X'X)^-1X' E(εε'))"
        " = σ² tr(X(X'X)^-1(X'X)^-1X') = σ² tr((X'X)^-1(X'X)^-1X'X) = σ² tr((X'X)^-1)",
        "Var(b) = E((b - β)(b - β)') \n E((b - β)'(b - β)) = tr(E((b - β)(b - β)')) = tr(Var(b))"
        " = tr(σ²(X'X)^-1) = σ² tr((X'X)^-1)",
    ],
    "rss-never-rises": [
        "y'(I - H_1)y - e'e = y'(I - H_1)y - y'(I - H)y = y'(H - H_1)y = y'(H - H_1)'(H - H_1)y >= 0",
    ],
    "explained-dimensions": [
        "tr(J) = tr(ones ones') = ones'ones = n \n rank(H - J/n) = tr(H - J/n) = tr(H) - tr(J)/n = p - 1",
    ],
    "sums-from-zero": [
        "y'y = (Xb + e)'(Xb + e) = b'X'Xb + 2b'X'e + e'e = b'X'Xb + e'e = y_hat'y_hat + e'e",
        "y'y = (y_hat + e)'(y_hat + e) = y_hat'y_hat + 2y_hat'e + e'e = y_hat'y_hat + e'e",
        "y_hat'e = (Xb)'e = b'X'e = 0 \n y'y = (y_hat + e)'(y_hat + e) = y_hat'y_hat + e'e",
        "y_hat'y_hat + e'e = y'H'Hy + y'M'My = y'Hy + y'My = y'y",
    ],
    "best-weighted-sum": [
        "Var(w'y) - Var(w'Hy) = sigma^2 w'w - sigma^2 w'HH'w = sigma^2 w'(I - H)w = sigma^2 w'Mw"
        " = sigma^2 (Mw)'(Mw) >= 0",
    ],
    "distance-of-the-fit": [
        "y_hat - X beta = Hy - HX beta = H epsilon \n norm(y_hat - X beta)^2/sigma^2"
        " = (H epsilon)'(H epsilon)/sigma^2 = epsilon'H epsilon/sigma^2 ~ chi2(p)",
    ],
    "variance-of-s-squared": [
        "Var(s^2) = Var(e'e/(n - p)) = sigma^4 Var(e'e/sigma^2)/(n - p)^2 = 2 sigma^4/(n - p)",
    ],
    "variance-of-the-miss": [
        "Var(u) = Var(Cb) = C σ²G C' = σ²W",
        "Var(u) = C Var(b) C' = C σ²(X'X)^-1 C' = σ² CGC' = σ²W",
    ],
    "nested-f-law": [
        "y'Py = (X beta + epsilon)'P(X beta + epsilon) = epsilon'P epsilon \n y'Py/sigma^2"
        " = epsilon'P epsilon/sigma^2 ~ chi2(q) \n Cov(Py, e) = P Var(y) M' = sigma^2 PM = 0"
        " \n independent(y'Py, e'e) \n so y'Py/(q s^2) ~ F(q, n - p)",
    ],
    "slopes-in-new-units": [
        "((XA)'(XA))^-1 (XA)'y = A^-1 (X'X)^-1 A'^-1 A'X'y = A^-1 (X'X)^-1 X'y = A^-1 b",
    ],
    "omitted-variable-bias": [
        "E(b_short) = E((X1'X1)^-1 X1'y) = (X1'X1)^-1 X1'E(y)"
        " = (X1'X1)^-1 X1'X1 beta1 + (X1'X1)^-1 X1'X2 beta2 = beta1 + Delta beta2",
    ],
    "partialling-shortens": [
        "z'z - z'Mz = z'Hz = z'H'Hz = (Hz)'(Hz) >= 0",
        "z'z = z'(H + M)z = (Hz)'(Hz) + z'Mz >= z'Mz",
    ],
    "deleted-residual": [
        "y_i - x_i'a = y_i - x_i'(b - G x_i e_i/(1 - h_i)) = e_i + x_i'G x_i e_i/(1 - h_i)"
        " = e_i + h_i e_i/(1 - h_i) = e_i/(1 - h_i)",
    ],
    "change-in-the-fit": [
        "b - a = G x_i e_i/(1 - h_i) \n norm(X(b - a))^2 = (b - a)'X'X(b - a)"
        " = (e_i/(1 - h_i))^2 x_i'G X'X G x_i = (e_i/(1 - h_i))^2 x_i'G x_i = h_i e_i^2/(1 - h_i)^2",
    ],
    "a-mirror-keeps-lengths": [
        "P'P = (I - 2vv')'(I - 2vv') = I - 4vv' + 4vv'vv' = I \n (Pu)'(Pu) = u'P'Pu = u'u",
    ],
    "means-under-any-coding": [
        "b = ((GL)'(GL))^-1 (GL)'y = L^-1 (G'G)^-1 (L')^-1 L'G'y = L^-1 (G'G)^-1 G'y \n Lb"
        " = L L^-1 (G'G)^-1 G'y = (G'G)^-1 G'y",
    ],
    "two-tangents": [
        "Cov(g + d'(b - beta), f + c'(b - beta)) = d' Cov(b, b) c = d' Var(b) c = sigma^2 d'(X'X)^-1 c",
        "Cov(g + d'(b - beta), f + c'(b - beta)) = E(d'(b - beta)(b - beta)'c)"
        " = d'E((b - beta)(b - beta)')c = d' Var(b) c = sigma^2 d'(X'X)^-1 c",
    ],
    "wrong-weights-are-unbiased": [
        "E(b_w) = E((X'WX)^-1 X'W(X beta + epsilon)) = E(beta + (X'WX)^-1 X'W epsilon)"
        " = beta + (X'WX)^-1 X'W E(epsilon) = beta",
    ],
    "variance-of-gls": [
        "Var(K X' Omega^-1 y) = (K X' Omega^-1) Omega (K X' Omega^-1)' = K X' Omega^-1 X K = K K^-1 K = K",
    ],
    "bias-of-ridge": [
        "E(G_k Z'y) = G_k Z' E(y) = G_k Z'Z beta = G_k(Z'Z + kI - kI) beta = beta - k G_k beta",
    ],
    "data-add-precision": [
        "v'K_n v - v'Kv = v'X'Xv = (Xv)'(Xv) >= 0",
    ],
    "fitting-a-total": [
        "(n - p) c'Sc = c'Y'M'MYc = c'Y'MYc = (Yc)'M(Yc)",
    ],
    "probabilities-add-up": [
        "X'mu = X'y \n ones'mu = c'X'mu = c'X'y = (Xc)'y = ones'y",
        "ones'(y - mu) = c'X'(y - mu) = 0 \n so ones'mu = ones'y",
    ],
}


@pytest.mark.parametrize("name", ROUTES)
def test_another_route_passes(name):
    for route in ROUTES[name]:
        verdict = find(name).judge(route)
        assert verdict.passed, verdict
