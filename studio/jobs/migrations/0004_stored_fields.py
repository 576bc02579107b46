from django.db import migrations

from studio.games.fields import BlobField, StoredField, StoredIfLargeField, StoredIfPicturesField


class Migration(migrations.Migration):
    dependencies = [("jobs", "0003_move_content_to_blobs")]

    operations = [
        migrations.RemoveField("step", "evidence_folder"),
        migrations.RenameField("step", "evidence_names", "evidence"),
        migrations.AlterField("step", "evidence", BlobField(default=list)),
        migrations.AlterField("step", "state", StoredField(help_text="Empty once it has been erased.")),
        migrations.AlterField("job", "input", StoredIfLargeField(default=dict)),
        migrations.AlterField("job", "result", StoredIfPicturesField(default=dict)),
        migrations.AlterField("modelcall", "call_json", StoredIfLargeField()),
    ]
