from typing import Any

from django.db import migrations, models


def note_misfits(apps: Any, schema_editor: Any) -> None:
    """A game that is only the nearest starter does not meet its idea, and neither do its changes."""
    reason = {"template": "No starter plays as the idea asks; this is only the nearest.", "values": {}}
    versions = apps.get_model("games", "Version").objects.using(schema_editor.connection.alias)
    misfits: dict[int, Any] = {}
    for version in versions.order_by("pk").iterator():
        if version.details.get("fitsIdea") is False:
            misfits[version.pk] = [{"says": version.words, "status": "not_met", "reason": reason}]
        elif version.origin in ("change", "edit") and version.base_version_id in misfits:
            misfits[version.pk] = misfits[version.base_version_id]
    for pk, asks in misfits.items():
        versions.filter(pk=pk).update(asks_json=asks)


class Migration(migrations.Migration):
    dependencies = [("games", "0004_free_the_space")]

    operations = [
        migrations.AddField(
            model_name="version",
            name="asks_json",
            field=models.JSONField(default=list, help_text="What was asked for, and how each ask stands in it."),
        ),
        migrations.RunPython(note_misfits, migrations.RunPython.noop),
    ]
