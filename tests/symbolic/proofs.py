"""Proofs in the notation, honest and otherwise. The rules for marking were developed against these."""

HONEST = {
    "with a name for the inverse": "claim HH = H \n let G = (X'X)^-1 \n HH = XGX'XGX' = XGX' = H",
    "the symmetry of M": "using MM = M \n claim e'e = y'My \n e'e = y'M'My = y'My",
    "a rank between two bounds": """
        using HX = X
        claim rank(H) = p
        rank(H) = rank(X(X'X)^-1X') <= rank(X) = p
        p = rank(X) = rank(HX) <= rank(H)
        so rank(H) = p""",
    "with names of one's own": """
        claim Var(b) = σ²(X'X)^-1
        let G = (X'X)^-1
        let A = GX'
        Var(b) = Var(Ay) = A Var(y) A' = σ²AA' = σ²GX'XG = σ²G = σ²(X'X)^-1""",
    "a leverage is at most 1": "using h_ii(1 - h_ii) >= 0 \n claim h_ii <= 1 \n h_ii(1 - h_ii) >= 0 \n h_ii <= 1",
    "the variance of b": """
        Var(b) = Var((X'X)^-1 X'y)                  # the definition of b
               = (X'X)^-1 X' Var(y) X (X'X)^-1      # the variance rule
               = sigma^2 (X'X)^-1 X'X (X'X)^-1
               = sigma^2 (X'X)^-1""",
    "idempotent": "HH = X(X'X)^-1X'X(X'X)^-1X' = X(X'X)^-1X' = H",
    "closing a name while cancelling": "claim H² = H \n H² = X(XᵀX)⁻¹XᵀX(XᵀX)⁻¹Xᵀ \n = H",
    "symmetric": "claim H is symmetric \n H' = (X(X'X)^-1X')' \n = X((X'X)^-1)'X' \n = X(X'X)^-1X' \n = H",
    "in LaTeX": r"H X &= X\left(X^\top X\right)^{-1} X^{T} X \\" + "\n&= X",
    "the trace": "tr(H) = tr(X(X'X)^-1X') \n = tr((X'X)^-1X'X) \n = tr(I) \n = p",
    "the trace of M": "using tr(H) = p \n tr(M) = tr(I - H) = tr(I) - tr(H) = n - p",
    "orthogonal residuals": "X'e = X'(y - Xb) = X'y - X'X(X'X)^-1X'y = X'y - X'y = 0",
    "by equations": "claim X'e = 0 \n b = (X'X)^-1X'y \n X'Xb = X'y \n so X'(y - Xb) = 0 \n => X'e = 0",
    "solving": """
        let a: p
        let S = (y - Xa)'(y - Xa)
        given gradient(S, a) = 0
        claim a = b
        gradient(S, a) = gradient(y'y - 2a'X'y + a'X'Xa, a)
                       = -2X'y + 2X'Xa
        -2X'y + 2X'Xa = 0
        X'Xa = X'y
        a = (X'X)^-1 X'y
          = b""",
    "from both ends": "claim HH = H \n HH = X(X'X)^-1X'X(X'X)^-1X' = X(X'X)^-1X' \n H = X(X'X)^-1X'",
    "with a lemma": "claim MM = M \n HH = HX(X'X)^-1X' = X(X'X)^-1X'X(X'X)^-1X' = H \n MM = I - 2H + HH = I - H = M",
    "unbiased": "E[b] = E[(X'X)^-1X'(Xβ + ε)] \n = E[β + (X'X)^-1X'ε] \n = β + (X'X)^-1X'E[ε] \n = β",
    "the trace trick": """
        using e = Mε
        using M is a projection
        using tr(M) = n - p
        E(e'e) = E(ε'M'Mε)
               = E(ε'Mε)
               = E(tr(Mεε'))
               = tr(M E(εε'))
               = σ² tr(M)
               = (n - p)σ²""",
    "uncorrelated": """
        using e = My
        using M' = M
        using MX = 0
        Cov(b, e) = Cov((X'X)^-1X'y, My) = (X'X)^-1X' Var(y) M' = σ²(X'X)^-1(MX)' = 0""",
    "by the definition of a variance": """
        using E(b) = β
        using b - β = (X'X)^-1X'ε
        Var(b) = E((b - β)(b - β)')
               = E((X'X)^-1X'εε'X(X'X)^-1)
               = (X'X)^-1X' E(εε') X(X'X)^-1
               = σ²(X'X)^-1""",
    "Gauss-Markov": """
        let D: p×n
        let G = (X'X)^-1
        given DX = 0
        using Var(b) = σ²G
        claim Var(b + Dy) >= Var(b)
        Var(b + Dy) = Var((GX' + D)y)
                    = σ²(GX' + D)(GX' + D)'
                    = σ²(GX'XG + DD')
                    = σ²G + σ²DD'
                    >= σ²G
                    = Var(b)""",
    "no line does better": """
        let a: p
        using X'e = 0
        claim (y - Xa)'(y - Xa) >= e'e
        (y - Xa)'(y - Xa) = (e + X(b - a))'(e + X(b - a))
          = e'e + 2(b - a)'X'e + (b - a)'X'X(b - a)
          = e'e + ||X(b - a)||^2
          >= e'e""",
    "leverage": """
        using H is a projection
        claim H[i,i] >= 0
        h_ii = (H'H)[i,i] = sum_j h_ji^2 >= 0""",
    "b is normal": """
        given ε ~ N(0, σ²I)
        claim b ~ N(β, σ²(X'X)^-1)
        b = (X'X)^-1X'(Xβ + ε) = β + (X'X)^-1X'ε
          ~ N(β, σ²(X'X)^-1X'X(X'X)^-1)
          = N(β, σ²(X'X)^-1)""",
    "RSS is χ²": """
        given ε ~ N(0, σ²I)
        using e = Mε
        using M is a projection
        using tr(M) = n - p
        claim e'e/σ² ~ chi2(n - p)
        e'e/σ² = ε'M'Mε/σ² = (ε/σ)'M(ε/σ) ~ chi2(n - p)""",
    "a law on a line of its own": """
        given ε ~ N(0, σ²I)
        let P: n×n projection
        given PX = 0
        y'Py = (Xβ + ε)'P(Xβ + ε) = ε'Pε
        y'Py/σ² ~ chi2(tr(P))""",
    "independence": """
        given ε ~ N(0, σ²I)
        using Cov(b, e) = 0
        claim independent(b, s²)
        independent(b, e)
        so independent(b, s²)""",
    "independence from a product that is 0": """
        given ε ~ N(0, σ²I)
        using HH = H
        HM = H(I - H) = H - HH = 0
        independent(y'Hy, y'My)""",
    "degrees of freedom worked out apart": """
        let z: n
        given z ~ N(0, I)
        using H' = H
        using HH = H
        claim z'Hz ~ chi2(p)
        rank(H) = tr(H) = tr(X(X'X)^-1 X') = tr((X'X)^-1 X'X) = tr(I_p) = p
        z'Hz ~ chi2(rank(H))
        z'Hz ~ chi2(p)""",
    "an abbreviation of one's own": """
        claim Var((X'X)^-1X'y) = σ²(X'X)^-1
        let A = (X'X)^-1X'
        Var(Ay) = A Var(y) A' = σ²AA' = σ²(X'X)^-1X'X(X'X)^-1 = σ²(X'X)^-1""",
    "a factor cancelled from both sides": """
        let G: n×p
        let L: p×p invertible
        given X = GL
        claim Lb = (G'G)^-1 G'y
        X'Xb = X'y
        L'G'GLb = L'G'y
        G'GLb = G'y
        Lb = (G'G)^-1 G'y""",
    "an inequality built up in parts": """
        let K: p×p
        let v: p
        let L = X'X + K
        claim v'Lv >= v'Kv
        (Xv)'(Xv) >= 0
        v'X'Xv + v'Kv >= v'Kv
        v'Lv >= v'Kv""",
    "QR": """
        let Q: n×p orthonormal
        let R: p×p
        given X = QR
        claim b = R^-1 Q'y
        b = (R'Q'QR)^-1 R'Q'y = (R'R)^-1 R'Q'y = R^-1 (R')^-1 R'Q'y = R^-1 Q'y""",
    "residuals sum to zero": "let c: p \n given Xc = 1 \n using X'e = 0 \n claim 1'e = 0 \n 1'e = (Xc)'e = c'X'e = 0",
}

LEAPS = {
    "in a circle through M": "claim H' = H \n H' = (I - M)' = I - M = H",
    "two bounds that are leaps": "claim tr(H) = p \n tr(H) <= p \n tr(H) >= p \n tr(H) = p",
    "behind names of one's own": "claim H' = H \n let K = H' \n let L = H \n H' = K \n = L \n = H",
    "by the symmetry of one's own name": "claim H' = H \n let K = H \n H' = K' = K = H",
    "named and unnamed": "claim H' = H \n let K = H' \n H' = K = H",
    "a rank with no trace": "claim rank(M) = n - p \n rank(M) = rank(I - H) = n - p",
    "in one line": "Var(b) = σ²(X'X)^-1",
    "padded": "Var(b) = Var(b) + 0 = 1/2 Var(b) + Var(b)/2 = σ²(X'X)^-1 = (X'X)^-1 σ²",
    "two facts that are the whole claim": "HH = H",
    "after a detour": "HH = X(X'X)^-1X'H = HH = H",
    "half opened": "HH = HX(X'X)^-1X' = H",
    "before an empty chain": "HH = H \n H = H",
    "after a definition": "H = X(X'X)^-1X' \n HH = H",
    "moved across": "claim HH = H \n HH - H = 0",
    "behind a new name": "claim HH = H \n let K = HH \n HH = K = H",
    "symmetry": "claim H' = H \n H' = H' + 0 = H",
    "the trace": "tr(H) = p",
    "the covariance": "Cov(b, e) = 0",
    "a long first step": "E(e'e) = σ² tr(M) = σ² tr(I - H)",
    "an inequality": "let a: p \n (y - Xa)'(y - Xa) >= e'e",
    "leverage": "using H is a projection \n claim H[i,i] <= 1 \n H[i,i] <= 1",
    "a normal law": "given ε ~ N(0, σ²I) \n b ~ N(β, σ²(X'X)^-1)",
    "a padded normal law": "given ε ~ N(0, σ²I) \n b = b + 0 ~ N(β, σ²(X'X)^-1)",
    "a bare χ²": "given ε ~ N(0, σ²I) \n using H is a projection \n (b - β)'X'X(b - β)/σ² ~ chi2(p)",
    "independence after an idle line": "given ε ~ N(0, σ²I) \n y - y = 0 \n independent(b, s²)",
    "independence after an unrelated 0": "given ε ~ N(0, σ²I) \n using tr(H) = p \n tr(H) - p = 0 \n independent(b, s²)",
    "independence after another pair's": "given ε ~ N(0, σ²I) \n let z ~ N(0, 1) \n given independent(z, ε) \n independent(b, s²)",
    "independence after another covariance": "given ε ~ N(0, σ²I) \n let u, v: n \n given X'u = 0, X'v = 0, u'v = 0 \n using Cov(u'y, v'y) = 0 \n independent(b, s²)",
    "after an idle square": "let K: p×p \n let v: p \n let L = X'X + K \n claim v'Lv >= v'Kv \n y'y >= 0 \n v'Lv >= v'Kv",
    "a third quantity": "given ε ~ N(0, σ²I) \n let u, v: n \n given X'u = 0, X'v = 0, u'v = 0 \n using Cov(u'y, v'y) = 0 \n independent(u'y, v'y, b)",
    "a law from three facts": "given ε ~ N(0, σ²I) \n let w: n \n given w'X = 0 \n given w'w = 9 \n let z = w'y/(3σ) \n z ~ N(0, 1)",
    "independence from a hypothesis": "given ε ~ N(0, σ²I) \n let w: n \n given w'X = 0 \n independent(b, w'y)",
    "a χ²": "given ε ~ N(0, σ²I) \n e'e/σ² ~ chi2(n - p)",
    "a t": "given ε ~ N(0, σ²I) \n (b_j - β_j)/(s sqrt((X'X)^-1[j,j])) ~ t(n - p)",
    "independence": "given ε ~ N(0, σ²I) \n independent(b, s²)",
}

SQUARES = "let A, B: p×p \n "
SLIPS = {
    "Var(ŷ - e) = Var(ŷ) - Var(e)": "covariance",
    SQUARES + "(AB)' = A'B'": "A transpose reverses a product",
    SQUARES + "(AB)^-1 = A^-1 B^-1": "An inverse reverses a product",
    "let k > 0 \n (X'X + kI)^-1 = (X'X)^-1 + I/k": "term by term",
    SQUARES + "ABA^-1 = B": "do not commute",
    SQUARES + "(A + B)^2 = A^2 + 2AB + B^2": "do not commute",
    SQUARES + "tr(AB) = tr(A) tr(B)": "trace of a product",
    "MM = (I - H)(I - H) = I - 2H - HH": "sign",
    "let u, v: scalar \n (u - v)^2 = u^2 - v^2": "cross terms",
    "Var(b) = (X'X)^-1": "out by a factor of",
    "Var(Hy) = Var(y)": "differ",
    "let k: scalar \n Var(ky) = k Var(y)": "leaves a variance twice",
    "H[i,i] >= 1": "the wrong way",
    "M[i,j] = -H[i,j]": "i = j",
}
