from django.db import migrations

from studio.games.fields import StoredIfLargeField

PLAN = StoredIfLargeField(default=dict, help_text="Once confirmed, the plan as the creator edited it.")


class Migration(migrations.Migration):
    dependencies = [("changes", "0001_initial"), ("jobs", "0003_move_content_to_blobs")]
    operations = [migrations.AlterField("turn", "plan_json", PLAN)]
