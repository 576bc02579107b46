from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    """The desk's migrations made the tables."""

    dependencies = [("desk", "0002_hand_over_audit")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    "Alert",
                    [
                        ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                        ("message", models.JSONField()),
                        ("link", models.CharField(blank=True, max_length=200)),
                    ],
                ),
                migrations.CreateModel(
                    "AuditEntry",
                    [
                        ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                        ("created_at", models.DateTimeField(auto_now_add=True)),
                        ("action", models.JSONField(help_text="A message.")),
                        ("link", models.CharField(blank=True, db_index=True, max_length=200)),
                        ("by", models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")),
                    ],
                ),
            ]
        )
    ]
