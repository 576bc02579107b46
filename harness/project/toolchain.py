"""esbuild, LittleJS, planck and the emoji sets from npm, and our own scripts built with them, in the user's cache."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from harness.messages import HarnessError, say

SOURCES = Path(__file__).parent.parent / "js"
ENTRIES = {
    **{name: f"{name}/index.js" for name in ("host", "probe", "player", "tracer")},
    **{name: f"{name}.js" for name in ("guest", "planck", "viewer")},
}
PLANCK_MODULE = "planck/dist/planck.mjs"
ENGINE_PARTS = "Release Math Utilities Settings Object Draw Input Audio TileLayer Particles WebGL Logo"
ENGINE_SOURCES = (
    *(f"src/engine{part}" for part in ["", *ENGINE_PARTS.split()]),
    "plugins/zzfxm",
    "plugins/tweenSystem",
)
ENGINE_SWITCHES_OFF = ("debug", "glEnable", "headlessMode", "showSplashScreen", "touchGamepadEnable")
BUNDLE_FLAGS = ("--bundle", "--format=iife", "--target=es2019", "--legal-comments=none", "--tsconfig-raw={}")


def cached(kind: str, sources: list[Path]) -> Path:
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    return user_cache_path("ninegate", ensure_exists=True) / f"{kind}-{digest}"


@cache
def install() -> Path:
    """Install the npm packages unless they are there. Returns their node_modules."""
    manifests = [SOURCES / "package.json", SOURCES / "package-lock.json"]
    folder = cached("npm", manifests)
    with FileLock(f"{folder}.lock"):
        if not (folder / "installed").exists():
            if not (npm := shutil.which("npm")):
                raise HarnessError(say("npm was not found. Install Node.js, which games are built with."))
            print("Installing esbuild, LittleJS, planck and the emoji sets from npm...", file=sys.stderr)
            folder.mkdir(exist_ok=True)
            for manifest in manifests:
                shutil.copy(manifest, folder)
            command = [npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
            result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            if result.returncode:
                raise HarnessError(say("npm could not install the build tools: {output}", output=result.stderr[-600:]))
            (folder / "installed").touch()
    return folder / "node_modules"


def esbuild(*arguments: str, folder: Path, source: str = "") -> subprocess.CompletedProcess[str]:
    """Run the native binary directly: its Node wrapper would triple the time of a build."""
    packages = install()
    try:
        binary = next(packages.glob("@esbuild/*/bin/esbuild"))
        return subprocess.run(
            [binary, *arguments, "--color=false", "--log-level=error"],
            input=source,
            cwd=folder,
            env={},
            capture_output=True,
            encoding="utf-8",
            timeout=60,
        )
    except (StopIteration, OSError, subprocess.TimeoutExpired) as error:
        raise HarnessError(
            say(
                "esbuild did not run ({error}). Delete {folder} to install it again.",
                error=repr(error),
                folder=str(packages.parent),
            )
        ) from error


def _built_once(path: Path, *arguments: str, source: str = "") -> Path:
    if not path.exists():
        result = esbuild(*arguments, folder=SOURCES, source=source)
        if result.returncode:
            raise HarnessError(say("The game host could not be built: {output}", output=result.stderr[-600:]))
        draft = path.with_suffix(f".{os.urandom(4).hex()}")
        draft.write_text(result.stdout.strip(), encoding="utf-8")
        draft.replace(path)
    return path


def engine_module() -> Path:
    """LittleJS from its sources, with what the host never uses switched off. That is 10 KB less in every game."""
    folder = install() / "littlejsengine"
    source = "\n".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in ENGINE_SOURCES)
    source = re.sub(r"(?<!function )\b(ASSERT|LOG)\(", r"false && \1(", source)
    # esbuild folds only a name that is neither declared nor assigned.
    switches = "|".join(ENGINE_SWITCHES_OFF)
    source = re.sub(rf"(?m)^(let|const) ({switches}) =.*|\b({switches}) = ", "", source)
    names = re.findall(r"(?m)^(?:async function|function|class|let|const) (\w+)", source)
    flags = ("--format=esm", "--minify", *(f"--define:{name}=false" for name in ENGINE_SWITCHES_OFF))
    path = cached("engine", [Path(__file__), SOURCES / "package-lock.json"]).with_suffix(".js")
    return _built_once(path, *flags, source=f"{source}\nexport {{{','.join(names)}}}")


@cache
def script(name: str) -> str:
    """One of ENTRIES as a minified script that sets `var <name>`. Built once, not with every game."""
    built = cached(name, [Path(__file__), SOURCES / "package-lock.json", *sorted(SOURCES.rglob("*.js"))])
    if not built.exists():
        flags = [*BUNDLE_FLAGS, "--minify", f"--global-name={name}", f"--alias:littlejsengine={engine_module()}"]
        flags.append(f"--alias:planck={install() / PLANCK_MODULE}")
        if name == "player":  # Only the judge's browser runs it, and private fields are slow in older syntax.
            flags.append("--target=es2022")
        _built_once(built, ENTRIES[name], *flags)
    return built.read_text(encoding="utf-8")


if __name__ == "__main__":
    try:
        for entry in ENTRIES:
            script(entry)
    except HarnessError as error:
        sys.exit(str(error))
