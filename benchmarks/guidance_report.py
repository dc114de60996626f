"""The tables of `guidance.py`, with 95% Wilson intervals."""

from math import sqrt
from statistics import fmean, median, stdev


def format_share(hits):
    hits = [bool(hit) for hit in hits]
    count, hit_count, z = len(hits), sum(hits), 1.96
    if not count:
        return "–"
    spread = z * sqrt(hit_count * (count - hit_count) / count + z * z / 4)
    low, high = ((hit_count + z * z / 2 + sign * spread) / (count + z * z) for sign in (-1, 1))
    return f"{hit_count}/{count} = {hit_count / count:.0%} ({low:.0%} to {high:.0%})"


def generate_peer_rows(rows):
    for peer in dict.fromkeys(peer for row in rows for peer in row["peers"]):
        yield peer, format_share(row["peers"].get(peer) for row in rows)
    yield "any peer", format_share(any(row["peers"].values()) for row in rows)


def generate_ablation_rows(rows):
    """On the steps where the author's is among the candidates that leave a goal."""
    pairs = [(r["author_rank"], r["author_rank_hidden"]) for r in rows if r.get("author_rank")]
    if len(pairs) > 1:
        for label, ranks in zip(("shown", "hidden"), zip(*pairs, strict=True), strict=True):
            mrr, first = fmean(1 / rank for rank in ranks), format_share(p == 1 for p in ranks)
            yield f"author's step, history {label}", f"MRR {mrr:.3f}, first in {first}"
        gains = [1 / shown - 1 / hidden for shown, hidden in pairs]
        margin = 1.96 * stdev(gains) / sqrt(len(gains))
        yield "author's step, gain", f"MRR {fmean(gains):+.3f} ± {margin:.3f}"


def generate_step_rows(rows):
    yield "top 5", format_share(row.get("place") for row in rows)
    yield "top 1", format_share(row.get("place") == 1 for row in rows)
    yield "closes", format_share(row.get("closes") for row in rows)
    yield from generate_peer_rows(rows)
    later = [row for row in rows if row.get("history")]
    for label, key in (("history shown", ""), ("history hidden", "_hidden")):
        yield f"top 5, {label}", format_share(row[f"place{key}"] for row in later)
    yield from generate_ablation_rows(later)
    yield "median seconds", f"{median(row.get('seconds', 0) for row in rows):.2f}"


def generate_theorem_rows(rows):
    yield "prove", format_share(row.get("proved") for row in rows)
    yield from generate_peer_rows(rows)
    if any("early" in row for row in rows):
        yield "in 10 s, history shown", format_share(row.get("early") for row in rows)
        yield "in 10 s, history hidden", format_share(row.get("early_hidden") for row in rows)


KINDS = {
    "step": generate_step_rows,
    "open step": generate_ablation_rows,
    "theorem": generate_theorem_rows,
}


def print_report(rows):
    rows = [row for row in rows if not row.get("skipped")]
    for source in [*dict.fromkeys(row["source"] for row in rows), None]:
        for kind, lines in KINDS.items():
            selected = [r for r in rows if r["case"][2] == kind and source in (None, r["source"])]
            if selected:
                print(f"\n{source or 'all'}: {kind}s, {sum('error' in r for r in selected)} errors")
                for label, value in lines(selected):
                    print(f"  {label:32}{value}")
