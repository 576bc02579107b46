from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0005_batch"), ("batches", "0004_drop_copies")]

    operations = [
        migrations.RenameField("job", "attempt", "lease_number"),
        migrations.RenameField("job", "lost_attempts", "lost_leases"),
        migrations.AlterField(
            "job",
            "lease_number",
            models.PositiveIntegerField(default=0, help_text="Only the holder of the latest lease may write."),
        ),
        migrations.AlterField(
            "modelcall",
            "step_number",
            models.PositiveIntegerField(null=True, help_text="Null if it ended after its worker lost the job."),
        ),
    ]
