"""Steps and proofs: what every source is read into."""

from typing import TYPE_CHECKING

from msgspec import Struct, structs

if TYPE_CHECKING:
    import networkx

NO_GOALS = "no goals"


class Step(Struct, frozen=True, kw_only=True):
    """One tactic as its author wrote it. Lines count from 1, columns are code points from 0."""

    index: int
    parent: int | None
    tactic: str
    state_before: str
    state_after: str
    line: int | None = None
    column: int | None = None
    #: How many other steps this one is written inside.
    depth: int = 0
    #: Full names of the constants that the tactic's own text names.
    lemmas: tuple[str, ...] = ()
    #: Whether `tactic`, run by itself at this position, gives `state_after`. None if unknown.
    replayable: bool | None = None

    @property
    def elided(self) -> bool:
        """Whether Lean printed `⋯` for a proof or a deep subterm in one of the states."""
        return "⋯" in self.state_before or "⋯" in self.state_after


class Proof(Struct, frozen=True, kw_only=True):
    """A declaration's steps in source order. `steps[i].index == i`."""

    id: str
    steps: tuple[Step, ...]
    complete: bool = True
    module: str | None = None
    line: int | None = None

    def top_level(self) -> Proof:
        """The proof without the steps that are written inside other steps."""
        kept = [step for step in self.steps if step.depth == 0]
        renumbered: dict[int | None, int] = {step.index: i for i, step in enumerate(kept)}
        steps = tuple(
            structs.replace(step, index=i, parent=renumbered.get(step.parent))
            for i, step in enumerate(kept)
        )
        return structs.replace(self, steps=steps)

    def graph(self) -> networkx.DiGraph:
        """The goal tree: a node for each step index, and an edge from its parent."""
        import networkx

        graph = networkx.DiGraph()
        graph.add_nodes_from((step.index, {"step": step}) for step in self.steps)
        graph.add_edges_from((s.parent, s.index) for s in self.steps if s.parent is not None)
        return graph
