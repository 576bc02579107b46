from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("gallery", "0005_hand_over_switches")]

    operations = [migrations.RenameModel(old_name="Round", new_name="CountedRound")]
