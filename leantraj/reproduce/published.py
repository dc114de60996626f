"""The papers' figures, on the Lean Workbook.

Samoylov and Vosoughi: "Modeling Tactics as Operators" (MathNLP 2025), Tables 1 and 2, and
"Representing Lean Proofs as Trajectories in Latent Space", Tables 2 to 6.
"""

from leantraj.model.patterns import PATTERNS

WORKBOOK = "internlm/Lean-Workbook"
WORKBOOK_REVISION = "2e066e310b2c6d2c27616927ae131f82901c8f1c"
PROOFS, STEPS = 13_517, 25_214
STATISTICS = (f"{PROOFS:,}", f"{STEPS:,}", "1.865", "1", "58.3%", "13,537", "–")

#: MRR, R@1, R@5 and R@10.
TACTIC_RETRIEVAL = {
    ("delta-sgns", "full"): (0.032, 0.017, 0.047, 0.054),
    ("delta-sgns", "tokens"): (0.039, 0.021, 0.056, 0.069),
    ("delta-sgns", "typed"): (0.009, 0.004, 0.009, 0.012),
    ("cbow-delta", "full"): (0.085, 0.058, 0.116, 0.144),
    ("cbow-delta", "tokens"): (0.068, 0.051, 0.085, 0.095),
    ("cbow-delta", "typed"): (0.037, 0.012, 0.053, 0.086),
    ("sequence-sgns", "full"): (0.081,),
}
#: Δ-SGNS's mean cosine and rank.
ANALOGY = {"full": "0.67 / 422.3", "tokens": "0.62 / 429.2", "typed": "0.00 / 1.0"}
#: Accuracy, R@5 and MRR.
STEP_RETRIEVAL = {
    "surface-transformer": (0.099, 0.134, 0.103),
    "delta-transformer": (0.139, 0.209, 0.155),
}
#: For each metric, the number of proofs, mean, median and standard deviation.
OVERALL = (
    "5,635 2.287 1.443 2.772",
    "5,635 1.206 1.265 0.223",
    "5,635 1.315 1.339 0.178",
    "5,635 0.788 1.000 0.282",
    "2,307 1.955 1.918 0.244",
    "1,129 0.801 0.842 0.163",
)
#: For each range of lengths, the number of proofs and the six means.
BY_LENGTH = (
    "3,328 1.301 1.301 1.301 1.000 – –",
    "1,701 2.510 1.093 1.333 0.561 1.928 0.857",
    "606 7.070 0.993 1.344 0.264 2.033 0.753",
)
#: L, D, R, κ and τ of each pattern's example.
CASES = dict(
    zip(
        PATTERNS,
        (
            "1.572 1.572 1.000 – –",
            "1.585 1.368 0.863 1.842 0.994",
            "2.731 0.700 0.256 1.649 0.514",
            "5.271 0.635 0.120 2.606 0.569",
            "6.257 1.015 0.162 2.539 0.358",
        ),
        strict=True,
    )
)
