"""Makes the verdict from what was played, and weighs a change's faults against those of its base."""

import re
from collections.abc import Collection, Hashable, Iterator

from harness.judge.faults import word_fault
from harness.judge.feedback import Explainer, as_text, play_log, sample_views
from harness.judge.gates import GATES, NOT_REACHED, find_gates
from harness.judge.legibility import legibility_notes
from harness.judge.rules import judge_rule, runs_by_rule
from harness.messages import HarnessError, Message, say
from harness.play.observations import Run, to_ms
from harness.play.schedule import Schedule
from harness.play.trials import RULE_LIST
from harness.project.build import project_code
from harness.project.files import KIT_FILE, Files, checksum
from harness.project.sourcemap import GAME_URL
from harness.project.validate import source_line
from harness.verdict import Gate, Replay, Rule, UnusedFunction, Verdict, Wins

MAX_TEXTS = 200
MAX_UNUSED_FUNCTIONS = 30
GETTER = re.compile(r"\(\)=>[\w$]+")


class Ruling:
    """Reads a schedule, both while it plays and when it has ended."""

    def __init__(self, files: Files, played: Schedule) -> None:
        self.files, self.played = files, played
        self.explainer = Explainer(files, played.game)

    def gates(self, letters: Collection[str] = GATES) -> dict[str, list[Gate]]:
        return find_gates(self.played.game.spec, self.played.runs, letters)

    def rule(self, says: str, runs: list[Run]) -> Rule:
        rule = judge_rule(says, runs)
        if rule.status != "proved":
            rule.feedback = as_text([self._explain_rule(rule)])
        return rule

    def rules(self) -> list[Rule]:
        return [self.rule(says, runs) for says, runs in runs_by_rule(self.played.runs).items()]

    def _explain_rule(self, rule: Rule) -> list[Message]:
        return self.explainer.rule(rule, self.played.runs.get(rule.run or RULE_LIST))

    def _identity(self, letter: str, gate: Gate) -> Hashable:
        """What stays the same of a fault from one version to the next: its words and its line, but no number."""
        fault = self.played.runs[gate.run].fault if gate.run else None
        places = self.explainer.places_of(fault) if fault and word_fault(fault) == (letter, gate.message) else []
        return letter, re.sub(r"-?\d[\d.]*", "0", gate.detail), (places and str(places[0].values["code"])) or ""

    def faults(self) -> set[Hashable]:
        """All that is wrong or could not be judged, in a form that `verdict` takes as a base's."""
        gates = ((letter, gate) for letter, found in self.gates().items() for gate in found if gate.status != "pass")
        rules = ((rule.says, rule.status) for rule in self.rules() if rule.failed)
        return {*(self._identity(letter, gate) for letter, gate in gates), *rules}

    def verdict(self, of_base: Collection[Hashable] = ()) -> Verdict:
        played, runs = self.played, self.played.runs
        bot, gates, rules = runs["bot"], {}, self.rules()
        for letter, found in self.gates().items():
            own = [gate for gate in found if not of_base or self._identity(letter, gate) not in of_base]
            gates[letter] = own[0] if own else found[0]
        # A base's fault is excused only in a game that the bot could play, and that it kept from no other gate.
        unjudged = [letter for letter, gate in gates.items() if gate == NOT_REACHED]
        if of_base and bot.round and all(self._identity(letter, NOT_REACHED) in of_base for letter in unjudged):
            for letter, gate in gates.items():
                if gate.status == "fail" and self._identity(letter, gate) in of_base:
                    gates[letter] = gate.model_copy(update=_inherited(gate.message))
            for at, rule in enumerate(rules):
                if (rule.says, rule.status) in of_base:
                    rules[at] = rule.model_copy(update=_inherited(rule.message))
        if unjudged and not any(gate.status == "fail" for gate in gates.values()):
            raise HarnessError(say("The harness left a gate unjudged."))
        explanations = [
            self.explainer.gate(letter, gate, runs[gate.run or "bot"])
            for letter, gate in gates.items()
            if gate.status == "fail" and not gate.inherited
        ]
        if explanations and (hint := self.explainer.idle_driver(bot)):
            explanations.append(hint)
        explanations += [self._explain_rule(rule) for rule in rules if rule.failed]
        rounds = [run.round for name, run in runs.items() if run.round and name.startswith(("bot", "rounds"))]
        results = [each.won for each in rounds]
        return Verdict(
            passed=not explanations,
            stage="play",
            gates=gates,
            rules=rules,
            feedback=as_text(explanations),
            explanation=[line for lines in explanations for line in lines],
            round_ms=bot.round.duration_ms if bot.round else 0,
            played_ms=to_ms(sum(run.frame for run in runs.values())),
            seed=played.seed,
            checksum=checksum(played.game.bundle),
            form=played.game.spec.form,
            levels=bot.levels,
            bot=bot.round,
            idle=runs["idle"].round,
            wins=Wins(played=len(results), won=results.count(True), lost=results.count(False)),
            # A fault cuts runs short, and what they then leave unused says nothing.
            never_ran=[] if any(run.fault for run in runs.values()) else list(self._never_ran())[:MAX_UNUSED_FUNCTIONS],
            legibility=legibility_notes(bot),
            runs_left_out=len(played.left_out),
            views=sample_views(bot),
            events=bot.events,
            texts=list(dict.fromkeys(text for run in runs.values() for text in run.texts))[:MAX_TEXTS],
            log=play_log(bot),
        )

    def _never_ran(self) -> Iterator[UnusedFunction]:
        bundle, spans = self.played.game.bundle, self.played.coverage.never_ran()
        first = len(bundle) - len(project_code(bundle))
        # The host's functions and esbuild's getters are sifted out first, which spares most verdicts the source map.
        starts = [start for start, end in spans if start >= first and not GETTER.fullmatch(bundle, start, end)]
        places = map(self.explainer.maps[GAME_URL].place_of, starts)
        for name, line in dict.fromkeys(filter(None, places)):
            if name != KIT_FILE:  # No game uses all of the library, whose rest would crowd out the game's own.
                yield UnusedFunction(file=name, line=line, code=source_line(self.files, name, line))

    def replay(self, verdict: Verdict) -> Replay:
        """The further seeds are kept only where a gate or a rule points to them."""
        trials, seed = self.played.trials, self.played.seed
        named = {each.run for each in (*verdict.gates.values(), *verdict.rules)}
        kept = named | {name for name, trial in trials.items() if not trial.further and name != "mouse"}
        runs = self.played.runs.items()
        return Replay(seed=seed, runs={name: run.recording(seed) for name, run in runs if name in kept and run.frame})


def _inherited(message: Message) -> dict[str, object]:
    return {"inherited": True, "message": say("The version before has this fault too: {fault}", fault=message)}
