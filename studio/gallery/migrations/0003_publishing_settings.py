from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("gallery", "0002_withdrawal")]
    operations = [migrations.RenameModel("PublishingPolicy", "PublishingSettings")]
