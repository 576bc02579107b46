"""planck, the one library that a game may import. It is built once, and a project only names its parts."""

import re
from functools import cache

from harness.project.toolchain import PLANCK_MODULE, install, script

PLANCK = "planck"
LINK = "__ninegatePlanck"
CREDIT = "/*! Includes Planck.js, MIT License, Copyright (c) Erin Catto, Ali Shakiba */"


@cache
def exported_names() -> frozenset[str]:
    listed = (install() / PLANCK_MODULE).read_text(encoding="utf-8").rpartition("export {")[2].partition("}")[0]
    return frozenset(re.findall(r"(\w+)\s*(?:,|$)", listed))


@cache
def stand_in() -> str:
    """The module that esbuild takes for planck."""
    parts = (
        f'export const {name} = /* @__PURE__ */ part("{name}");' for name in sorted(exported_names() - {"default"})
    )
    return f"const all = {LINK}(), part = (name) => all[name]; export default all;{''.join(parts)}"


def with_library(loader: str) -> str:
    """The same expression, with the library before it if it uses that."""
    if LINK not in loader:
        return loader
    return f"(function(){{var {LINK}=(function(){{{script(PLANCK)}return planck.fresh}})();{CREDIT}return {loader}}})()"
