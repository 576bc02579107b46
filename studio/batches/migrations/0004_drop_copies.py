from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("batches", "0003_one_account")]

    operations = [
        *(migrations.RemoveField("batch", name) for name in ("job", "runs", "second_reviewer")),
        *(migrations.RemoveField("item", name) for name in ("decision", "entry_json")),
    ]
