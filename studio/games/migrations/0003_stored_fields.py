from django.db import migrations

from studio.games.fields import BlobField, StoredField, StoredIfPicturesField

DETAILS = StoredIfPicturesField(default=dict, help_text="What the job that made it had to say.")


class Migration(migrations.Migration):
    dependencies = [("games", "0002_blobs"), ("jobs", "0004_stored_fields")]

    operations = [
        migrations.RemoveField("build", "evidence_folder"),
        migrations.RenameField("build", "evidence_names", "evidence"),
        migrations.AlterField("build", "evidence", BlobField(default=list)),
        migrations.RenameField("build", "files_json", "files"),
        migrations.AlterField("build", "files", StoredField()),
        migrations.AlterField("build", "bundle", StoredField()),
        migrations.AlterField("version", "details", DETAILS),
    ]
