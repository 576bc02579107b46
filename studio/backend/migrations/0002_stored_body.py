from typing import Any

from django.db import migrations

from studio.games.fields import StoredIfLargeField


def move_bodies(apps: Any, editor: Any) -> None:
    callbacks = apps.get_model("backend.Callback").objects
    for pk in list(callbacks.values_list("pk", flat=True)):
        callbacks.filter(pk=pk).update(text=bytes(callbacks.get(pk=pk).body).decode())


class Migration(migrations.Migration):
    dependencies = [("backend", "0001_initial"), ("games", "0002_blobs")]

    operations = [
        migrations.AddField("callback", "text", StoredIfLargeField(default=str)),
        migrations.RunPython(move_bodies),
        migrations.RemoveField("callback", "body"),
    ]
