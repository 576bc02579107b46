from typing import Any

from django.db import migrations


def hand_over(apps: Any, editor: Any) -> None:
    for switches in apps.get_model("gallery.PublishingSettings").objects.values("auto_approve", "allows_links"):
        apps.get_model("jobs.Controls").objects.update_or_create(pk=1, defaults=switches)


class Migration(migrations.Migration):
    dependencies = [("gallery", "0004_links"), ("jobs", "0007_publishing_switches")]
    operations = [migrations.RunPython(hand_over), migrations.DeleteModel("PublishingSettings")]
