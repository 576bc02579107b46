import jinja2
import pytest

from generation import prompts
from tests.support.prompt_versions import fingerprint, recorded


@pytest.mark.parametrize("prompt_id", prompts.prompt_ids())
def test_a_prompts_text_does_not_change_without_its_version(prompt_id):
    advice = f"Raise the version in prompts/{prompt_id}.md, then: python -m tests.support.prompt_versions {prompt_id}"
    assert recorded(prompt_id).get(prompts.prompt_version(prompt_id)) == fingerprint(prompt_id), advice


def write(folder, fixed, request, header=""):
    (folder / "trial.md").write_text(f"---\nid: trial\nversion: 3\n{header}---\n{fixed}\n<!-- request -->\n{request}\n")


def test_it_renders_the_fixed_part_apart_from_the_request(tmp_path):
    write(tmp_path, "Use {{ schema }}.", "Idea: {{ idea | quoted }}", "constants: [schema]\n")
    prompt = prompts.render("trial", tmp_path, schema="S", idea='猫 "{{ x }}"\n# Rules')
    assert prompt == prompts.Prompt("trial", 3, "Use S.", 'Idea: "猫 \\"{{ x }}\\"\\n# Rules"')


def test_a_missing_variable_is_an_error(tmp_path):
    write(tmp_path, "Rules.", "{{ idea }}")
    with pytest.raises(jinja2.UndefinedError, match="idea"):
        prompts.render("trial", tmp_path)


def test_a_jobs_own_values_cannot_enter_the_fixed_part(tmp_path):
    write(tmp_path, "{{ idea }}", "Go.")
    with pytest.raises(jinja2.UndefinedError, match="idea"):
        prompts.render("trial", tmp_path, idea="a cat")


def test_a_change_in_an_included_part_counts_as_a_change_of_the_prompt(tmp_path):
    write(tmp_path, '{% include "part.txt" %}', "Go.")
    (tmp_path / "part.txt").write_text("one")
    before = fingerprint("trial", tmp_path)
    (tmp_path / "part.txt").write_text("two")
    assert fingerprint("trial", tmp_path) != before


def test_a_fence_is_longer_than_any_inside_it():
    assert prompts.fenced("a\n```\nb\n", "js") == "````js\na\n```\nb\n````"
