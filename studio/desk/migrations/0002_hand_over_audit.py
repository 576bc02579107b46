from django.db import migrations

MOVED = ("alert", "auditentry")


class Migration(migrations.Migration):
    """The tables go to the audit app, with their rows."""

    dependencies = [("desk", "0001_initial")]
    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[migrations.AlterModelTable(name, f"audit_{name}") for name in MOVED],
            state_operations=[migrations.DeleteModel(name) for name in MOVED],
        )
    ]
