"""Announces each gate and rule as soon as the runs that it rests on have ended."""

from collections.abc import Callable, Iterable

from harness.judge.gates import GATES, NOT_REACHED
from harness.judge.rules import runs_by_rule
from harness.judge.ruling import Ruling
from harness.play.observations import Run
from harness.verdict import Gate, Rule, RunName


class News:
    def __init__(self, on_gate: Callable[[str, Gate], None], on_rule: Callable[[Rule], None]) -> None:
        self._on_gate, self._on_rule = on_gate, on_rule
        self._ended: set[RunName] = set()
        self._gates: dict[str, Gate] = {}
        self._rules: dict[str, Rule] = {}

    def tell_ended(self, ruling: Ruling, run: Run) -> None:
        self._ended.add(run.name)
        runs = ruling.played.runs
        if run.says is not None:
            seeds = runs_by_rule(runs).get(run.says, [run])
            if all(each.name in self._ended for each in seeds):
                self.tell({}, [ruling.rule(run.says, seeds)])
        waiting = runs.keys() - self._ended
        due = [
            letter
            for letter, check in GATES.items()
            if letter not in self._gates and not (waiting if check.needs is None else waiting & set(check.needs))
        ]
        if due:
            self.tell({letter: gate for letter, (gate, *_) in ruling.gates(due).items() if gate != NOT_REACHED}, [])

    def tell(self, gates: dict[str, Gate], rules: Iterable[Rule]) -> None:
        """Announce those that are new, or have changed."""
        for letter, gate in gates.items():
            if self._gates.get(letter) != gate:
                self._gates[letter] = gate
                self._on_gate(letter, gate)
        for rule in rules:
            if self._rules.get(rule.says) != rule:
                self._rules[rule.says] = rule
                self._on_rule(rule)
