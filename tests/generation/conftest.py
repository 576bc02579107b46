from dataclasses import dataclass
from types import SimpleNamespace

import pytest

from generation.create import create_game
from generation.report import make_report
from generation.runner.context import Context
from generation.state import Request
from tests.support.memory_store import MemoryStore
from tests.support.model import ScriptedModel


@dataclass
class Run:
    creation: SimpleNamespace
    model: ScriptedModel
    store: MemoryStore

    @property
    def path(self):
        return [step.node for step in self.store.steps]

    @property
    def outcome(self):
        return self.creation.outcome


@pytest.fixture
def create(remembering_judge):
    """`create(script)` runs the graph against a scripted endpoint, or with no model if the script is None."""

    def create(script, *, store=None, judge=remembering_judge, context=None, models=None, **request):
        store = store or MemoryStore()
        with ScriptedModel(script or {}) as model:
            given = None if script is None else model.models(**models or {})
            request = Request(**{"idea": "a child pops balloons", **request})
            state, outcome = create_game(request, Context(given, judge, store, **context or {}))
            creation = SimpleNamespace(
                state=state,
                outcome=outcome,
                report=make_report(state, outcome, given.calls if given else []),
                files=state.build.files if state.build else {},
                judgement=state.build and state.build.judgement(store),
            )
            return Run(creation, model, store)

    return create
