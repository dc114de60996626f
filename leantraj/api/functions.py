"""The functions of the Python interface, for one call each. A `Session` suits many."""

from annotationlib import Format
from collections.abc import Callable, Iterable
from functools import update_wrapper
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate

from leantraj.api.session import PathLike, Session

if TYPE_CHECKING:
    import numpy as np


def _wrap_in_session[**P, T](method: Callable[Concatenate[Session, P], T]) -> Callable[P, T]:
    def call_in_session(*args: P.args, **kwargs: P.kwargs) -> T:
        with Session() as session:
            return method(session, *args, **kwargs)

    update_wrapper(call_in_session, method, assigned=("__name__", "__doc__"))
    call_in_session.__qualname__ = method.__name__
    vars(call_in_session)["__signature__"] = signature(
        method.__get__(Session), annotation_format=Format.STRING
    )
    return call_in_session


trace = _wrap_in_session(Session.trace)
suggest = _wrap_in_session(Session.suggest)
prove = _wrap_in_session(Session.prove)
repair = _wrap_in_session(Session.repair)
golf = _wrap_in_session(Session.golf)


def embed(triples: Iterable[tuple[str, str, str]], model: PathLike | None = None) -> np.ndarray:
    """A float32 unit row for each (state_before, tactic, state_after). It needs no Lean.

    A step's vector is that of its effect, so the tactic's text does not change it.
    """
    from leantraj.model import load_model

    pairs = ((before, after) for before, _tactic, after in triples)
    return load_model(Path(model) if model else None).embed(pairs)
