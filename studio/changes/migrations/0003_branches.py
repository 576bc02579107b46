from django.apps.registry import Apps
from django.db import migrations, models

NO_MODEL = "No model is connected, so your words cannot be turned into a plan."


def mark_turns_without_model(apps: Apps, schema_editor: object) -> None:
    """They were known only by the sentence in their plan."""
    turns = apps.get_model("changes", "Turn").objects
    for turn in turns.filter(job=None).iterator():
        if (turn.plan_json.get("clarify") or {}).get("template") == NO_MODEL:
            turns.filter(pk=turn.pk).update(without_model=True)


class Migration(migrations.Migration):

    dependencies = [
        ('changes', '0002_stored_plans'),
    ]

    operations = [
        migrations.AddField(
            model_name='turn',
            name='branches',
            field=models.BooleanField(default=False, help_text='It stays on its base, whichever version is current.'),
        ),
        migrations.AddField(
            model_name='turn',
            name='without_model',
            field=models.BooleanField(default=False, help_text='No model was connected to plan from the words.'),
        ),
        migrations.RunPython(mark_turns_without_model, migrations.RunPython.noop),
    ]
