from django.db import migrations, models

SUMMED = ["created_at", "cost", "prompt_tokens", "completion_tokens", "status"]


class Migration(migrations.Migration):
    dependencies = [("jobs", "0004_stored_fields"), ("batches", "0001_initial")]

    operations = [
        migrations.AddField(
            "job", "batch", models.ForeignKey("batches.Batch", models.PROTECT, null=True, related_name="jobs")
        ),
        migrations.AddField(
            "job",
            "idea_number",
            models.PositiveIntegerField(null=True, help_text="The line of its batch's ledger that it counts in."),
        ),
        migrations.RemoveIndex("modelcall", "jobs_modelc_created_cfed53_idx"),
        migrations.RemoveIndex("modelcall", "jobs_modelc_owner_i_1cfe10_idx"),
        migrations.AddIndex("modelcall", models.Index(fields=SUMMED, name="jobs_modelc_created_62d72e_idx")),
        migrations.AddIndex("modelcall", models.Index(fields=["owner", *SUMMED], name="jobs_modelc_owner_i_86a0cb_idx")),
    ]
