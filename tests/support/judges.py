"""Many tests take the same few games through a job. Each is really played, but only once in a run."""

import json
import pickle
from functools import partial
from pathlib import Path
from uuid import uuid4

from harness.project.files import checksum


class RememberingJudge:
    """The real judge, which keeps its answers in a folder that test processes may share. Errors are not kept."""

    def __init__(self, judge, folder):
        self._judge, self._folder = judge, Path(folder)
        self.replay = judge.replay

    def build(self, files):
        return self._once(["build", files], lambda: self._judge.build(files))

    def try_rules(self, files, *, seed=1, frozen=False):
        return self._once(
            ["rules", files, seed, frozen], lambda: self._judge.try_rules(files, seed=seed, frozen=frozen)
        )

    def retrace(self, olds, new, recorded):
        question = ["retrace", olds, new, recorded.model_dump_json()]
        return self._once(question, lambda: self._judge.retrace(olds, new, recorded))

    def judge(self, files, *, seed=1, base=None, **callbacks):
        """A caller who gets a kept judgement hears all that the first one heard, in the same order."""
        heard = []

        def tell(name, *news):
            heard.append((name, news))
            if name in callbacks:
                callbacks[name](*news)

        def play():
            names = ("on_stage", "on_gate", "on_rule", "on_shot")
            listeners = {name: partial(tell, name) for name in names}
            return self._judge.judge(files, seed=seed, base=base, **callbacks | listeners), heard

        judgement, told = self._once(["judge", files, seed, base], play)
        if told is not heard:
            for name, news in told:
                tell(name, *news)
        return judgement

    def _once(self, question, work_out):
        path = self._folder / checksum(json.dumps(question, sort_keys=True))
        if path.exists():
            return pickle.loads(path.read_bytes())
        answer = work_out()
        # No lock, since a test may hold a play up for as long as it likes.
        draft = self._folder / uuid4().hex
        draft.write_bytes(pickle.dumps(answer))
        draft.replace(path)
        return answer
