from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Blob",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "digest",
                    models.CharField(help_text="Null while it comes or goes.", blank=True, max_length=64, null=True, unique=True),
                ),
                ("unused_since", models.DateTimeField(db_index=True, null=True)),
                (
                    "file",
                    models.CharField(blank=True, help_text="Its name in the storage, if it is a file.", max_length=100),
                ),
                (
                    "parts",
                    models.JSONField(default=list, help_text="The ids of the blobs that fill the gaps in `data`."),
                ),
                ("data", models.BinaryField(default=b"")),
            ],
        )
    ]
