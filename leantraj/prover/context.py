"""All that is known about one goal before any candidate runs."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from leantraj import delta
from leantraj.core.goal import Definition, GoalInfo, Local, Premise
from leantraj.lean.checker import Checker
from leantraj.lean.protocol import GoalLocation, HistoryStep
from leantraj.prover.algebra.goal_terms import GoalTerms
from leantraj.prover.ranking.models import RankingModels
from leantraj.prover.ranking.policy_value import Prediction, StepHistory
from leantraj.prover.ranking.premises import rank_premises
from leantraj.prover.retrieval import tactics
from leantraj.prover.retrieval.proof_index import ProofIndexes, RetrievedTactic
from leantraj.prover.retrieval.templates import create_fresh_names
from leantraj.prover.retrieval.words import diff_words, extract_words

#: How many premises Lean is asked for, and how many of them earlier proofs may name.
PREMISE_COUNT, RETRIEVED_NAME_COUNT = 200, 40


class SimpScreening(NamedTuple):
    """The best lemmas, by what `simp` does with each of them alone."""

    #: It terminates.
    safe: Sequence[str] = ()
    #: It gives another result than plain `simp`.
    useful: Sequence[str] = ()
    looping: Sequence[str] = ()


@dataclass
class GoalContext:
    models: RankingModels
    location: GoalLocation
    proof_indexes: ProofIndexes
    goal: GoalInfo = GoalInfo(text="")  # noqa: RUF009
    #: For the ablation that measures what the history adds.
    hide_history: bool = False
    simp_screening: SimpScreening = SimpScreening()  # noqa: RUF009
    #: Sends the request for the premises, once a rule needs them.
    _select_premises: Callable[[], Sequence[Premise]] | None = None

    def load_goal(
        self, checker: Checker, *, for_rules: bool = True, excluded_lemmas: Container[str] = ()
    ) -> GoalContext:
        """Without `for_rules`, the goal has no terms and no premises."""

        @cache
        def select_premises() -> list[Premise]:
            usage = self.name_usage
            names = sorted(usage, key=lambda name: -usage[name].total_weight)
            premises = checker.inspect_goal(PREMISE_COUNT, names[:RETRIEVED_NAME_COUNT]).premises
            return [premise for premise in premises if premise.full_name not in excluded_lemmas]

        self.goal = checker.inspect_goal(with_terms=for_rules)
        self._select_premises = select_premises if for_rules else None
        return self

    @property
    def unranked_premises(self) -> Sequence[Premise]:
        return self._select_premises() if self._select_premises else self.goal.premises

    def precompute_features(self) -> None:
        """Compute what scoring needs and Lean does not provide, while Lean is busy."""
        _ = self.prediction, self.continuations, self.last_word_diff, self.new_locals, self.words

    # The structured goal

    @cached_property
    def terms(self) -> GoalTerms:
        return GoalTerms(self.goal)

    @cached_property
    def locals(self) -> dict[str, Local]:
        """The accessible locals, without instances."""
        return {x.name: x for x in self.goal.locals if x.is_accessible and not x.is_instance}

    @cached_property
    def hypotheses(self) -> list[Local]:
        """The accessible proofs, the latest first."""
        return [local for local in reversed(self.locals.values()) if local.is_proof]

    @cached_property
    def definitions(self) -> list[str]:
        """The goal's functions. Those that the user defines or tends to unfold come first."""
        file_index, project_index = self.proof_indexes

        def get_sort_key(definition: Definition) -> tuple[bool, bool, bool]:
            suffix = definition.name.rpartition(".")[2]
            is_used = suffix in file_index.mentions or suffix in project_index.mentions
            is_common = definition.name in self.models.tables.usage_counts
            is_relevant = definition.is_in_file or is_used or is_common
            return not definition.is_in_file, not is_relevant, not definition.is_in_target

        functions = (d for d in self.goal.definitions if d.kind != "predicate")
        return [definition.name for definition in sorted(functions, key=get_sort_key)]

    @cached_property
    def local_definitions(self) -> list[str]:
        """The goal's functions that the file defines or has unfolded before."""
        mentions = self.proof_indexes.file.mentions
        return [
            d.name
            for d in self.goal.definitions
            if d.kind != "predicate" and (d.is_in_file or d.name.rpartition(".")[2] in mentions)
        ][:6]

    @cached_property
    def premises(self) -> list[tuple[Premise, float]]:
        """The premises, with the log-odds that a proof uses them, the best first."""
        return rank_premises(self)

    @cached_property
    def lemmas(self) -> list[str]:
        return list(dict.fromkeys(premise.name for premise, _ in self.premises))

    def create_fresh_names(self, stems: Sequence[str]) -> list[str]:
        return create_fresh_names({x.name for x in self.goal.locals if x.is_accessible}, stems)

    # Lexical features. They are compared with source text and corpora, which have no terms.

    @cached_property
    def tokenized_goals(self) -> tuple[delta.Goal, ...]:
        return delta.parse_state(self.location.state)

    @cached_property
    def target_words(self) -> frozenset[str]:
        return extract_words("".join(goal.target for goal in self.tokenized_goals[:1]))

    @cached_property
    def words(self) -> frozenset[str]:
        types = (local.type for goal in self.tokenized_goals[:1] for local in goal.locals)
        return self.target_words.union(*map(extract_words, types))

    # The history

    @property
    def history(self) -> tuple[HistoryStep, ...]:
        return () if self.hide_history else self.location.history

    @cached_property
    def last_word_diff(self) -> tuple[frozenset[str], frozenset[str]]:
        """The words that the last step added to this goal, and those that it removed."""
        before = self.history[-1].before if self.history else self.location.state
        return diff_words(before, self.location.state)

    @cached_property
    def new_locals(self) -> frozenset[str]:
        """The names of the locals that the last step created or changed."""
        if not self.history:
            return frozenset()
        old, new = (
            {(x.name, x.type) for goal in delta.parse_state(state)[:1] for x in goal.locals}
            for state in (self.history[-1].before, self.location.state)
        )
        return frozenset(name for name, _ in new - old)

    @cached_property
    def step_history(self) -> StepHistory:
        embedded = self.models.embed_history(self.history)
        return embedded.hide() if self.hide_history else embedded

    @cached_property
    def prediction(self) -> Prediction:
        return self.models.predict_next_steps([(self.location.state, self.step_history)])[0]

    # Retrieval

    @cached_property
    def retrieved_tactics(self) -> dict[str, list[RetrievedTactic]]:
        return tactics.retrieve_tactics(
            self.location, self.words, self.proof_indexes, self.hide_history
        )

    @cached_property
    def continuations(self) -> list[RetrievedTactic]:
        return tactics.select_continuations(self.retrieved_tactics)

    @cached_property
    def name_usage(self) -> dict[str, tactics.NameUsage]:
        return tactics.compute_name_usage(self.retrieved_tactics)
