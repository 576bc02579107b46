import subprocess
import sys
import zipfile
from urllib.request import Request

from tests.support.model import ScriptedModel
from tests.support.replies import starter_route
from tests.support.servers import ROOT, clean_environment, direct, ninegate, serving


def test_the_wheel_holds_all_that_the_main_job_needs(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    env = clean_environment(tmp_path / "data", PYTHONPATH=str(tmp_path / "site"), NINEGATE_WORKERS="1")
    assert "not installed with the package" in ninegate("test", "--version", env=env, cwd=tmp_path).stderr

    with ScriptedModel(starter_route()) as model:
        made = ninegate(
            "create", "balloons", "--route=starter", "--out=game", env=env | model.environment, cwd=tmp_path
        )
    assert made.returncode == 0, made.stderr

    with serving(env, cwd=tmp_path) as studio:
        page = direct.open(Request(studio.url, headers={"Accept-Language": "zh-CN"})).read().decode()
        assert 'type="password"' in page and "跳到" in page and "<svg" in page
        assert direct.open(f"{studio.url}/static/fonts/Figtree%5Bwght%5D.ttf").status == 200
        assert direct.open(f"{studio.url}/static/js/studio.js").read() == (ROOT / "static/js/studio.js").read_bytes()
