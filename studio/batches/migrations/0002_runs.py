from typing import Any

from django.db import migrations, models
from django.utils.timezone import now

BATCH: dict[str, "models.Field[Any, Any]"] = {
    "run_count": models.PositiveIntegerField(default=0, help_text="The fields below are of the latest."),
    "started_at": models.DateTimeField(default=now),
    "deadline": models.DateTimeField(default=now),
    "ended_at": models.DateTimeField(null=True, db_index=True),
    "reason": models.CharField(max_length=60, blank=True, help_text="Why it stopped, or is stopping."),
    "message_json": models.JSONField(null=True),
    "earlier_ms": models.PositiveBigIntegerField(default=0, help_text="The time of the runs before it."),
    "next_call_at": models.DateTimeField(default=now),
}


class Migration(migrations.Migration):
    dependencies = [("batches", "0001_initial"), ("jobs", "0005_batch")]

    operations = [
        *(migrations.AddField("batch", name, field) for name, field in BATCH.items()),
        migrations.AddField("item", "idea", models.TextField(default=""), preserve_default=False),
        migrations.AddField("item", "expected", models.CharField(max_length=10, blank=True)),
        migrations.AddField("item", "details", models.JSONField(default=dict)),
        migrations.CreateModel(
            "CallSlot",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("job", models.ForeignKey("jobs.Job", models.CASCADE, related_name="+")),
                ("lease_number", models.PositiveIntegerField()),
                ("starts_at", models.DateTimeField()),
            ],
        ),
    ]
