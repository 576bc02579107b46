from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0006_lease_number")]
    operations = [
        migrations.AddField("controls", "auto_approve", models.BooleanField(default=False)),
        migrations.AddField("controls", "allows_links", models.BooleanField(default=True)),
    ]
