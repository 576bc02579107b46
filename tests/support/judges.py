from harness.project.files import source_hash


class RememberingJudge:
    """The real judge. Many tests take the same few games through the graph, and each is played only once."""

    def __init__(self, judge):
        self.build, self._judge, self._judgements = judge.build, judge, {}
        self.retrace = judge.retrace

    def judge(self, files, *, seed, base=None, **callbacks):
        key = source_hash(files), seed, base and source_hash(base)
        if key not in self._judgements:
            self._judgements[key] = self._judge.judge(files, seed=seed, base=base, **callbacks)
        return self._judgements[key]

    def try_rules(self, files, **options):
        key = source_hash(files), *options.values()
        if key not in self._judgements:
            self._judgements[key] = self._judge.try_rules(files, **options)
        return self._judgements[key]
